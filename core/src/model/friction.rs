//! Kinds of friction at a pivot. They combine by type, so one that is left out costs nothing.

use crate::Error;
use crate::signal::{Arithmetic, Signal, Sum};
use crate::words::{NO_FORM, form};

/// [`Viscous`], [`Dry`] or [`Quadratic`] friction; `()` for none; a pair or triple of them; or an
/// `Option` of one, to choose at run time. It is sealed.
///
/// Each is given as the deceleration that it causes: divide a friction torque by the inertia.
#[expect(private_bounds)] // A private supertrait seals it, and users cannot call its items.
pub trait Friction: Terms {}

impl<F: Terms> Friction for F {}

pub(super) trait Terms: Copy {
    /// `None` if the type alone does not say.
    const KINDS: Option<Kinds>;

    fn check(&self) -> Result<(), Error>;

    /// `acceleration`, less the friction that varies smoothly with the velocity.
    #[inline(always)]
    fn oppose<A: Arithmetic>(&self, acceleration: Sum<A>, _: Signal<A>) -> Sum<A> {
        acceleration
    }

    #[inline(always)]
    fn dry(&self) -> Option<f64> {
        None
    }
}

/// A deceleration of this (in 1/s) times the velocity, as from a lubricated bearing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Viscous(pub f64);

/// A constant deceleration (in rad/s²) against the motion. At rest it holds up to as much.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Dry(pub f64);

/// A deceleration of this (in 1/rad) times the square of the velocity, as from air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Quadratic(pub f64);

impl Terms for () {
    const KINDS: Option<Kinds> = Kinds::of(0, false);

    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl Terms for Viscous {
    const KINDS: Option<Kinds> = Kinds::of(1, false);

    fn check(&self) -> Result<(), Error> {
        Error::check_not_negative("damping", self.0)
    }

    #[inline(always)]
    fn oppose<A: Arithmetic>(&self, acceleration: Sum<A>, velocity: Signal<A>) -> Sum<A> {
        acceleration - self.0 * velocity
    }
}

impl Terms for Dry {
    const KINDS: Option<Kinds> = Kinds::of(0, true);

    fn check(&self) -> Result<(), Error> {
        Error::check_not_negative("dry_friction", self.0)
    }

    #[inline(always)]
    fn dry(&self) -> Option<f64> {
        Some(self.0)
    }
}

impl Terms for Quadratic {
    const KINDS: Option<Kinds> = Kinds::of(2, false);

    fn check(&self) -> Result<(), Error> {
        Error::check_not_negative("quadratic_friction", self.0)
    }

    #[inline(always)]
    fn oppose<A: Arithmetic>(&self, acceleration: Sum<A>, velocity: Signal<A>) -> Sum<A> {
        acceleration - self.0 * velocity * velocity.abs()
    }
}

impl<F: Terms> Terms for Option<F> {
    const KINDS: Option<Kinds> = None;

    fn check(&self) -> Result<(), Error> {
        self.as_ref().map_or(Ok(()), F::check)
    }

    #[inline(always)]
    fn oppose<A: Arithmetic>(&self, acceleration: Sum<A>, velocity: Signal<A>) -> Sum<A> {
        match self {
            Some(friction) => friction.oppose(acceleration, velocity),
            None => acceleration,
        }
    }

    #[inline(always)]
    fn dry(&self) -> Option<f64> {
        self.as_ref()?.dry()
    }
}

impl<F: Terms, G: Terms> Terms for (F, G) {
    const KINDS: Option<Kinds> = Kinds::joined(F::KINDS, G::KINDS);

    fn check(&self) -> Result<(), Error> {
        self.0.check().and(self.1.check())
    }

    #[inline(always)]
    fn oppose<A: Arithmetic>(&self, acceleration: Sum<A>, velocity: Signal<A>) -> Sum<A> {
        self.1
            .oppose(self.0.oppose(acceleration, velocity), velocity)
    }

    #[inline(always)]
    fn dry(&self) -> Option<f64> {
        match (self.0.dry(), self.1.dry()) {
            (Some(first), Some(second)) => Some(first + second),
            (first, second) => first.or(second),
        }
    }
}

impl<F: Terms, G: Terms, H: Terms> Terms for (F, G, H) {
    const KINDS: Option<Kinds> = <((F, G), H)>::KINDS;

    fn check(&self) -> Result<(), Error> {
        ((self.0, self.1), self.2).check()
    }

    #[inline(always)]
    fn oppose<A: Arithmetic>(&self, acceleration: Sum<A>, velocity: Signal<A>) -> Sum<A> {
        ((self.0, self.1), self.2).oppose(acceleration, velocity)
    }

    #[inline(always)]
    fn dry(&self) -> Option<f64> {
        ((self.0, self.1), self.2).dry()
    }
}

/// The kinds of friction in an equation.
#[derive(Clone, Copy)]
pub(super) struct Kinds {
    /// Two bits for each term, in the order of their slots.
    terms: u32,
    is_dry: bool,
}

impl Kinds {
    const fn of(terms: u32, is_dry: bool) -> Option<Self> {
        Some(Self { terms, is_dry })
    }

    const fn joined(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        let (Some(first), Some(second)) = (first, second) else {
            return None;
        };
        let width = (u32::BITS - second.terms.leading_zeros()).next_multiple_of(2);
        let terms = first.terms.rotate_left(width) ^ second.terms;
        Self::of(terms, first.is_dry || second.is_dry)
    }
}

/// The [`form`] of a model that has the friction `F`.
pub(crate) const fn form_with<F: Friction>(name: &str) -> u16 {
    match F::KINDS {
        Some(kinds) => form(name, &[kinds.terms, kinds.is_dry as u32]),
        None => NO_FORM,
    }
}
