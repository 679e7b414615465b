//! What acts on particles.

use crate::integrate::Moment;
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};
use core::ops::Range;

/// Something that acts on particles. A tuple, an array, a slice, an `Option` or a `heapless::Vec` of
/// forces is one too, so a list of `&dyn Force` can mix yours with these.
///
/// ```
/// use pendulo_core::number::Real;
/// use pendulo_core::particle::{Force, Swarm};
///
/// /// On a unit charge, across the plane.
/// struct Magnetic<T>(T);
///
/// impl<T: Real> Force<T, 2> for Magnetic<T> {
///     fn apply(&self, swarm: &mut Swarm<'_, T, 2>) {
///         for i in swarm.indices() {
///             swarm.push(i, -swarm.velocity(i).perpendicular() * self.0);
///         }
///     }
/// }
/// ```
pub trait Force<T: Real, const D: usize> {
    /// Adds its share. An integrator may call it several times in a step, on trial states.
    fn apply(&self, swarm: &mut Swarm<'_, T, D>);
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Inertia<T> {
    /// In kg.
    pub(super) mass: f64,
    pub(super) inverse: T,
    /// Whether it is pinned, dragged or infinitely heavy.
    pub(super) is_held: bool,
    /// Until a dragged one stops.
    pub(super) steps_left: u32,
}

/// Particles at one instant, as stored. An index with no particle reads zero, and takes no force.
pub struct Swarm<'a, T, const D: usize> {
    pub(super) inertias: &'a [Inertia<T>],
    pub(super) positions: &'a [[T; D]],
    pub(super) velocities: &'a [[T; D]],
    pub(super) forces: &'a mut [[T; D]],
    pub(super) accelerations: &'a mut [[T; D]],
    /// Whether any of `forces` may have been added to.
    pub(super) is_pushed: bool,
    pub(super) indices: Range<usize>,
    pub(super) clock: (Moment, Units),
}

impl<T: Real, const D: usize> Swarm<'_, T, D> {
    /// The particles to act on.
    #[inline(always)]
    pub fn indices(&self) -> Range<usize> {
        self.indices.clone()
    }

    /// In s. It comes from the count of steps, in `f64`, and costs nothing unless it is asked for.
    pub fn time(&self) -> f64 {
        self.clock.0.time_in(self.clock.1)
    }

    /// The stored position of one.
    #[inline(always)]
    pub fn position(&self, index: usize) -> Vector<T, D> {
        pick(self.positions, index)
    }

    /// The stored velocity of one.
    #[inline(always)]
    pub fn velocity(&self, index: usize) -> Vector<T, D> {
        pick(self.velocities, index)
    }

    /// Whether forces do nothing to one, so that there is no need to work them out.
    #[inline(always)]
    pub fn is_held(&self, index: usize) -> bool {
        self.inertias
            .get(index)
            .is_none_or(|inertia| inertia.is_held)
    }

    /// Adds a stored force to one.
    #[inline(always)]
    pub fn push(&mut self, index: usize, force: Vector<T, D>) {
        self.is_pushed = true;
        add_to(self.forces, index, force);
    }

    /// Adds a stored force to `first`, and its opposite to `second`.
    #[inline(always)]
    pub fn push_pair(&mut self, first: usize, second: usize, force: Vector<T, D>) {
        self.push(first, force);
        self.push(second, -force);
    }

    /// Adds a stored acceleration to one, whatever its mass.
    #[inline(always)]
    pub fn accelerate(&mut self, index: usize, acceleration: Vector<T, D>) {
        add_to(self.accelerations, index, acceleration);
    }
}

#[inline(always)]
pub(super) fn pick<T: Real, const D: usize>(vectors: &[[T; D]], index: usize) -> Vector<T, D> {
    vectors
        .get(index)
        .map_or(Vector::ZERO, |&components| Vector(components))
}

#[inline(always)]
fn add_to<T: Real, const D: usize>(sums: &mut [[T; D]], index: usize, more: Vector<T, D>) {
    if let Some(sum) = sums.get_mut(index) {
        add(sum, more);
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
pub(super) fn add<T: Real, const D: usize>(sum: &mut [T; D], more: Vector<T, D>) {
    for axis in 0..D {
        T::accumulate(&mut sum[axis], more.0[axis]);
    }
}

/// The same acceleration everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gravity<T, const D: usize>(Vector<T, D>);

impl<T: Real, const D: usize> Gravity<T, D> {
    /// In m/s².
    pub fn new(acceleration: [f64; D], units: Units) -> Result<Self, Error> {
        units
            .encode_vector("gravity", acceleration, Dimension::ACCELERATION)
            .map(Self)
    }

    /// Against the last axis, in m/s².
    pub fn down(gravity: f64, units: Units) -> Result<Self, Error> {
        let strength: T = units.coefficient("gravity", gravity, Dimension::ACCELERATION)?;
        Ok(Self(upwards(-strength)))
    }
}

impl<T: Real, const D: usize> Force<T, D> for Gravity<T, D> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        let gravity = Vector::<T, D>::each(|axis| T::unmarked(self.0.0[axis]));
        for sum in swarm
            .accelerations
            .get_mut(swarm.indices.clone())
            .unwrap_or_default()
        {
            add(sum, gravity);
        }
    }
}

#[inline(always)]
pub(super) fn upwards<T: Real, const D: usize>(size: T) -> Vector<T, D> {
    Vector::each(|axis| if axis == D - 1 { size } else { T::ZERO })
}

#[inline(always)]
pub(super) fn height<T: Real, const D: usize>(vector: Vector<T, D>) -> T {
    vector.0.last().copied().unwrap_or(T::ZERO)
}

/// A force that is a function of the time in s and of the position. Both vectors are as stored.
#[derive(Clone, Copy, Debug)]
pub struct Field<F>(pub F);

impl<T: Real, const D: usize, F: Fn(f64, Vector<T, D>) -> Vector<T, D>> Force<T, D> for Field<F> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        let time = swarm.time();
        swarm
            .indices()
            .for_each(|i| swarm.push(i, self.0(time, swarm.position(i))));
    }
}

/// A force on these particles alone. Springs name their own, and ignore it.
#[derive(Clone, Debug)]
pub struct Only<F>(pub Range<usize>, pub F);

impl<T: Real, const D: usize, F: Force<T, D>> Force<T, D> for Only<F> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        let all = swarm.indices();
        swarm.indices = all.start.max(self.0.start)..all.end.min(self.0.end);
        self.1.apply(swarm);
        swarm.indices = all;
    }
}

macro_rules! lists {
    ($([$($parameter:tt)*] $list:ty, |$self:ident| $members:expr;)*) => {$(
        impl<T: Real, const D: usize, $($parameter)*> Force<T, D> for $list {
            #[inline]
            fn apply(&$self, swarm: &mut Swarm<'_, T, D>) {
                $members.into_iter().for_each(|force| force.apply(swarm));
            }
        }
    )*};
}

lists! {
    [F: Force<T, D> + ?Sized] &F, |self| [*self];
    [F: Force<T, D>] [F], |self| self;
    [F: Force<T, D>] Option<F>, |self| self;
    [F: Force<T, D>, const LEN: usize] [F; LEN], |self| self;
    [F: Force<T, D>, const LEN: usize] heapless::Vec<F, LEN>, |self| self;
}

macro_rules! tuples {
    ($(($($force:ident $index:tt),*))*) => {$(
        impl<T: Real, const D: usize, $($force: Force<T, D>),*> Force<T, D> for ($($force,)*) {
            #[inline]
            fn apply(&self, _swarm: &mut Swarm<'_, T, D>) {
                $(self.$index.apply(_swarm);)*
            }
        }
    )*};
}

tuples! {
    ()
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, E 3)
    (A 0, B 1, C 2, E 3, F 4)
    (A 0, B 1, C 2, E 3, F 4, G 5)
}
