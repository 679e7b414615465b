//! A point that flies under gravity and drag, for a fall and for a throw.

use super::assessed::Assessed;
use super::estimate::{Estimate, Measured};
use super::model::{State, hermite};
use pendulo_core::Units;
use pendulo_core::integrate::Rk4;
use pendulo_core::particle::{Drag, Gravity, Particle, Particles};

/// For the whole of a log.
pub(super) const STEPS: f64 = 200.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Law {
    Linear,
    Quadratic,
}

impl Law {
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
        }
    }

    /// The deceleration is the coefficient times the speed to this power.
    pub(super) const fn power(self) -> i32 {
        match self {
            Self::Linear => 1,
            Self::Quadratic => 2,
        }
    }

    /// From the parameters at these places. `None` if the data show no drag.
    pub(super) fn measure_terminal_speed(
        self,
        found: &Assessed,
        gravity: usize,
        drag: usize,
    ) -> Option<Measured> {
        // As a reciprocal, since that passes smoothly through no drag.
        let (ratio, error) = found.measure(&|p| (p[drag] / p[gravity]).abs());
        let root = f64::from(self.power()).recip();
        (ratio > 2.0 * error && !found.is_negligible(drag))
            .then(|| found.measure(&|p| (p[gravity] / p[drag]).abs().powf(root)))
    }
}

/// What is reported when the data set no upper limit on the terminal speed.
pub(super) fn terminal_speed(name: &'static str, unit: &str, found: Option<Measured>) -> Estimate {
    Estimate::new(name, unit, found.unwrap_or((f64::INFINITY, f64::INFINITY)))
}

pub(super) struct Flight {
    /// Across and then up.
    pub(super) start: State,
    /// Downwards, so it is negative if the second coordinate grows downwards.
    pub(super) gravity: f64,
    pub(super) law: Law,
    /// For a unit of mass.
    pub(super) drag: f64,
}

impl Flight {
    /// The state after each step.
    pub(super) fn steps(&self, step: f64) -> Option<impl Iterator<Item = State>> {
        let [across, along, height, up] = self.start;
        let mut world = Particles::<f64, 2, 2>::new(step, Units::SI).ok()?;
        world
            .add(Particle::at([across, height]).with_velocity([along, up]))
            .ok()?;
        let drag = match self.law {
            Law::Linear => Drag::linear(self.drag, Units::SI),
            Law::Quadratic => Drag::quadratic(self.drag, Units::SI),
        };
        let forces = (Gravity::down(self.gravity, Units::SI).ok()?, drag.ok()?);
        Some(std::iter::repeat_with(move || {
            world.step(Rk4, &forces);
            let ([across, height], [along, up]) = (world.position(0).0, world.velocity(0).0);
            [across, along, height, up]
        }))
    }

    pub(super) fn trace(&self, step: f64, times: &[f64]) -> Option<Vec<State>> {
        /// The step suits the free motion, which may be a small part of the log.
        const MOST_STEPS: f64 = 100.0 * STEPS;
        let step = step.max(times.last().unwrap_or(&0.0) / MOST_STEPS);
        let mut steps = self.steps(step)?;
        let (mut before, mut after, mut taken) = (self.start, steps.next()?, 1.0);
        let mut states = Vec::with_capacity(times.len());
        for &time in times {
            while taken * step < time {
                (before, after, taken) = (after, steps.next()?, taken + 1.0);
            }
            let [[across, along], [height, up]] = [0, 2].map(|at| {
                let pair = |state: State| [state[at], state[at + 1]];
                hermite(pair(before), pair(after), step, time / step - (taken - 1.0))
            });
            states.push([across, along, height, up]);
        }
        Some(states)
    }
}
