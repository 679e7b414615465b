//! A sampled plant.

use crate::refusal::refused;
use crate::state_space::StateSpace;
use pendulo_core::Error as Refusal;
use pendulo_message::Error;

/// The plant next x = A x + B u, whose sensors read y = C x + D × the last u.
///
/// D takes the last commands, since the next ones are worked out from the readings.
#[derive(Clone, Debug, PartialEq)]
pub struct Discrete {
    pub(crate) plant: StateSpace,
    /// In s.
    pub(crate) period: f64,
}

impl Discrete {
    /// From the rows of A and B, for a control `period` in s. Sensor `i` reads state `i`, until
    /// [`Self::with_sensors`].
    pub fn new(
        a: &[impl AsRef<[f64]>],
        b: &[impl AsRef<[f64]>],
        period: f64,
    ) -> Result<Self, Error> {
        Refusal::check_positive("the control period", period).map_err(refused)?;
        let plant = StateSpace::from_rows(a, b)?;
        Ok(Self { plant, period })
    }

    /// From the rows of C and D, one for each sensor.
    pub fn with_sensors(
        self,
        c: &[impl AsRef<[f64]>],
        d: &[impl AsRef<[f64]>],
    ) -> Result<Self, Error> {
        let plant = self.plant.with_sensors(c, d)?;
        Ok(Self { plant, ..self })
    }

    /// The rows of A, B, C and D.
    pub fn matrices(&self) -> [Vec<Vec<f64>>; 4] {
        self.plant.rows()
    }
}
