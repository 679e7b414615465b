//! An integrator chosen at run time.

use super::dynamic::Dynamic;
use super::system::{Point, Scheme, Shortcut, Substep, System};
use super::{
    Adaptive, Euler, ImplicitEuler, Integrator, Midpoint, Rk4, SemiImplicitEuler, Status, Verlet,
};
use crate::number::Number;

/// Any of the integrators. Each gives the same bits as the type of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Method {
    /// [`Euler`]
    Euler,
    /// [`SemiImplicitEuler`]
    SemiImplicitEuler,
    /// [`Midpoint`]
    Midpoint,
    /// [`Verlet`]
    Verlet,
    /// [`Rk4`]
    Rk4,
    /// [`ImplicitEuler`]
    ImplicitEuler,
    /// [`Adaptive`]
    Adaptive(Adaptive),
}

impl Method {
    /// Every method that needs no settings: all but [`Self::Adaptive`].
    pub const FIXED_STEP: &[Self] = &[
        Self::Euler,
        Self::SemiImplicitEuler,
        Self::Midpoint,
        Self::Verlet,
        Self::Rk4,
        Self::ImplicitEuler,
    ];
}

macro_rules! dispatch {
    ($method:expr, $($call:tt)*) => {
        match $method {
            Method::Euler => Euler.$($call)*,
            Method::SemiImplicitEuler => SemiImplicitEuler.$($call)*,
            Method::Midpoint => Midpoint.$($call)*,
            Method::Verlet => Verlet.$($call)*,
            Method::Rk4 => Rk4.$($call)*,
            Method::ImplicitEuler => ImplicitEuler.$($call)*,
            Method::Adaptive(adaptive) => adaptive.$($call)*,
        }
    };
}

impl Integrator for Method {
    type Outcome = Status;

    fn name(self) -> &'static str {
        dispatch!(self, name())
    }

    fn order(self) -> u32 {
        dispatch!(self, order())
    }
}

impl Scheme for Method {
    const IS_SHARED: bool = true;

    fn shortcut(self) -> Option<Shortcut> {
        dispatch!(self, shortcut())
    }

    fn advance<N: Number, const AXES: usize>(
        self,
        system: &impl System<N, AXES>,
        point: &mut Point<N, AXES>,
        over: Substep,
    ) -> Status {
        advance(self, &Dynamic::of(system), point, over)
    }
}

#[inline(never)] // One copy serves every equation.
fn advance<N: Number, const AXES: usize>(
    method: Method,
    system: &Dynamic<'_, N, AXES>,
    point: &mut Point<N, AXES>,
    over: Substep,
) -> Status {
    dispatch!(method, advance(system, point, over))
}
