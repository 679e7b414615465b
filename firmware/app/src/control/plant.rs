//! The pendulum that a board runs: a real one, or its own simulation. An LED show can take its place.

use super::angle_sensor::AngleSensor;
use crate::config::{self, Plant};
use crate::demos::DemoState;
use pendulo_core::integrate::{State, Verlet};
use pendulo_core::model::{Pendulum, PreparedModel, Viscous};
use pendulo_core::number::{Fixed, Number};
use pendulo_link::Fault;

/// It gives the equation its shape. The coefficients come in the words.
const STAND_IN: Pendulum<Viscous, 1> =
    (Pendulum::point_mass(1.0, 1.0).with_friction(Viscous(0.0))).with_torque();

#[allow(clippy::large_enum_variant)] // There is no heap.
pub(crate) enum PlantState {
    /// The scenario is damaged.
    Missing,
    Simulated(SimulatedPendulum),
    Real(AngleSensor),
    Demo(DemoState),
}

impl PlantState {
    pub(crate) fn new(plant: Plant<'_>) -> Result<Self, Fault> {
        Ok(match plant {
            Plant::Sensed(sensing) => Self::Real(AngleSensor::new(sensing)),
            Plant::Demo(_) => Self::Demo(DemoState::default()),
            Plant::Simulated {
                words,
                angle,
                velocity,
                kick,
            } => {
                let pendulum = PreparedModel::from_words(STAND_IN, &config::words(words));
                let mut state = State::at_rest([Fixed::from_bits(angle)]);
                state.add_velocity([Fixed::from_bits(velocity)]);
                Self::Simulated(SimulatedPendulum {
                    pendulum: pendulum.map_err(|_| Fault::BadScenario)?,
                    state,
                    kick: Fixed::from_bits(kick),
                })
            }
        })
    }

    /// Zero is hanging. It is never −π, which a desktop would take as the value beside it.
    #[inline]
    pub(crate) fn angle(&self) -> Fixed {
        let angle = match self {
            Self::Missing | Self::Demo(_) => Fixed::ZERO,
            Self::Simulated(swing) => swing.state.position()[0],
            Self::Real(sensor) => sensor.angle(),
        };
        Fixed::from_bits(angle.to_bits().max(-i32::MAX))
    }

    pub(crate) fn count(&self) -> Option<i32> {
        match self {
            Self::Real(sensor) => Some(sensor.count()),
            _ => None,
        }
    }

    pub(crate) fn saturations(&self) -> u32 {
        match self {
            Self::Simulated(swing) => swing.state.saturations(),
            Self::Demo(demo) => demo.saturations(),
            _ => 0,
        }
    }
}

pub(crate) struct SimulatedPendulum {
    pendulum: PreparedModel<Pendulum<Viscous, 1>, Fixed, 1, 1>,
    state: State<Fixed>,
    kick: Fixed,
}

impl SimulatedPendulum {
    #[inline]
    pub(crate) fn step(&mut self, torque: Fixed) {
        self.pendulum.step(Verlet, &mut self.state, [torque]);
    }

    /// Speeds it up, the way that it is already going.
    pub(crate) fn kick(&mut self) {
        let backwards = self.state.velocity()[0] < Fixed::ZERO;
        (self.state).add_velocity([if backwards { -self.kick } else { self.kick }]);
    }
}
