//! A system with its type hidden, so that one copy of the integrators serves every equation that
//! has the same number type and size.

use super::Status;
use super::system::{Point, Scales, Scheme, Strides, Substep, System, Travel};
use crate::number::Number;
use core::cell::Cell;

/// The part of a [`System`] that can be called through a pointer.
pub(super) trait Erased<N, const AXES: usize> {
    fn call(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]);
    fn notify(&self, velocity: &[N; AXES]);
}

impl<S: System<N, AXES>, N: Number, const AXES: usize> Erased<N, AXES> for S {
    fn call(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]) {
        self.evaluate(at, fraction, result);
    }

    fn notify(&self, velocity: &[N; AXES]) {
        self.committed(velocity);
    }
}

pub(super) struct Dynamic<'a, N, const AXES: usize> {
    system: &'a dyn Erased<N, AXES>,
    travel: [Travel; AXES],
    used: usize,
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
            travel: crate::each(Travel::Still, |axis| system.travel(axis)),
            used: system.used(),
            strides: crate::each(&Strides::EMPTY, |axis| system.strides(axis)),
            scales: system.scales(),
            step: system.step(),
            saturations: system.saturations(),
        }
    }
}

impl<N: Number, const AXES: usize> System<N, AXES> for Dynamic<'_, N, AXES> {
    fn evaluate(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]) {
        self.system.call(at, fraction, result);
    }

    fn committed(&self, velocity: &[N; AXES]) {
        self.system.notify(velocity);
    }

    fn travel(&self, axis: usize) -> Travel {
        self.travel.get(axis).copied().unwrap_or(Travel::Still)
    }

    fn used(&self) -> usize {
        self.used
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

/// A method that has one copy of its code, however many places call it.
#[derive(Clone, Copy)]
pub(crate) struct Shared<S>(pub(crate) S);

impl<S: Scheme> Scheme for Shared<S> {
    #[inline(always)]
    fn advance<N: Number, const AXES: usize>(
        self,
        system: &impl System<N, AXES>,
        point: &mut Point<N, AXES>,
        over: Substep,
    ) -> Status {
        match S::IS_SHARED {
            true => self.0.advance(system, point, over),
            false => advance(self.0, &Dynamic::of(system), point, over),
        }
    }
}

#[inline(never)]
fn advance<N: Number, const AXES: usize>(
    scheme: impl Scheme,
    system: &Dynamic<'_, N, AXES>,
    point: &mut Point<N, AXES>,
    over: Substep,
) -> Status {
    scheme.advance(system, point, over)
}
