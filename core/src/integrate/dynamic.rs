//! A system with its type hidden, so that one copy of the integrators serves every equation that
//! has the same number type and size.

use super::system::{Scales, Strides, System, Travel};
use crate::number::Number;
use core::cell::Cell;

/// The part of a [`System`] that can be called through a pointer.
pub(super) trait Erased<N, const AXES: usize> {
    fn evaluate(&self, position: &[N; AXES], velocity: &[N; AXES], fraction: u32) -> [N; AXES];
    fn notify(&self, velocity: &[N; AXES]);
}

impl<S: System<N, AXES>, N: Number, const AXES: usize> Erased<N, AXES> for S {
    fn evaluate(&self, position: &[N; AXES], velocity: &[N; AXES], fraction: u32) -> [N; AXES] {
        self.acceleration(*position, *velocity, fraction)
    }

    fn notify(&self, velocity: &[N; AXES]) {
        self.committed(velocity);
    }
}

pub(super) struct Dynamic<'a, N, const AXES: usize> {
    system: &'a dyn Erased<N, AXES>,
    travel: [Travel; AXES],
    strides: [&'a Strides; AXES],
    scales: &'a [Scales; AXES],
    step: f64,
    saturations: &'a Cell<u32>,
}

impl<'a, N: Number, const AXES: usize> Dynamic<'a, N, AXES> {
    #[inline]
    pub(super) fn of(system: &'a impl System<N, AXES>) -> Self {
        Self {
            system,
            travel: system.travel(),
            strides: crate::each(&Strides::EMPTY, |axis| system.strides(axis)),
            scales: system.scales(),
            step: system.step(),
            saturations: system.saturations(),
        }
    }
}

impl<N: Number, const AXES: usize> System<N, AXES> for Dynamic<'_, N, AXES> {
    fn acceleration(&self, position: [N; AXES], velocity: [N; AXES], fraction: u32) -> [N; AXES] {
        self.system.evaluate(&position, &velocity, fraction)
    }

    fn committed(&self, velocity: &[N; AXES]) {
        self.system.notify(velocity);
    }

    fn travel(&self) -> [Travel; AXES] {
        self.travel
    }

    fn strides(&self, axis: usize) -> &Strides {
        self.strides.get(axis).unwrap_or(&&Strides::EMPTY)
    }

    fn scales(&self) -> &[Scales; AXES] {
        self.scales
    }

    fn step(&self) -> f64 {
        self.step
    }

    fn saturations(&self) -> &Cell<u32> {
        self.saturations
    }
}
