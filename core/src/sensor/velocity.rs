//! Velocity from positions.

use crate::control::{Controller, Sample};
use crate::signal::{Arithmetic, Sum};
use crate::words::form;

/// Turns positions into a filtered velocity, which is zero at the first sample.
///
/// It is prepared and updated as a [`Controller`]. Inside a controller of your own, use
/// [`Sample::rate`].
///
/// ```
/// use pendulo_core::control::{Controller, Memory};
/// use pendulo_core::number::Range;
/// use pendulo_core::sensor::Velocity;
///
/// let speed = Velocity::new(50.0).wrapping().prepare::<f32>(0.01, [Range::ANGLE])?;
/// let mut memory = Memory::new();
/// speed.update(&mut memory, [1.0]);
/// assert!((speed.update(&mut memory, [1.1])[0] - 10.0).abs() < 1e-4);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Velocity<const WRAPS: bool = false> {
    limit: f64,
    filter_time: f64,
}

impl Velocity {
    /// With no filter, for velocities within ±`limit` m/s or rad/s.
    pub const fn new(limit: f64) -> Self {
        Self {
            limit,
            filter_time: 0.0,
        }
    }
}

impl<const WRAPS: bool> Velocity<WRAPS> {
    /// Smooths the positions, with a time constant in s.
    pub const fn with_filter(mut self, filter_time: f64) -> Self {
        self.filter_time = filter_time;
        self
    }

    /// Takes the positions as angles, which move the short way round.
    pub const fn wrapping(self) -> Velocity<true> {
        let Self { limit, filter_time } = self;
        Velocity { limit, filter_time }
    }
}

impl<const WRAPS: bool> Controller<1, 1, 1> for Velocity<WRAPS> {
    const FORM: u16 = form("Velocity", &[WRAPS as u32]);

    #[inline(always)]
    fn limits(&self) -> [f64; 1] {
        [self.limit]
    }

    #[inline(always)]
    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 1, 1>) -> [Sum<A>; 1] {
        let rate = match WRAPS {
            true => now.angle_rate(now.angle(0), self.filter_time),
            false => now.rate(now.input(0), self.filter_time),
        };
        [rate.into()]
    }
}
