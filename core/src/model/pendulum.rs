//! A rigid body that swings on a pivot.

use super::friction::form_with;
use super::{Axis, Friction, GRAVITY, Model, Motion};
use crate::Error;
use crate::signal::{Arithmetic, Signal, Sum};
use core::f64::consts::TAU;

/// A pendulum with the friction `F`, and with a torque input if `INPUTS` is 1.
///
/// I θ″ = −m g d sin θ + torque − I × friction, where d runs from the pivot to the centre of mass.
/// The angle θ is zero when it hangs, and a positive torque increases it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Pendulum<F = (), const INPUTS: usize = 0> {
    body: Body,
    friction: F,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Body {
    mass: f64,
    length: f64,
    gravity: f64,
    shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Shape {
    Point,
    Rod,
    Rigid { inertia: f64 },
}

impl Pendulum {
    const fn new(mass: f64, length: f64, shape: Shape) -> Self {
        let body = Body {
            mass,
            length,
            gravity: GRAVITY,
            shape,
        };
        Self { body, friction: () }
    }

    /// A `mass` in kg at the end of a weightless arm of `length` m.
    pub const fn point_mass(mass: f64, length: f64) -> Self {
        Self::new(mass, length, Shape::Point)
    }

    /// A uniform rod of `mass` kg and `length` m, hung from one end.
    pub const fn rod(mass: f64, length: f64) -> Self {
        Self::new(mass, length, Shape::Rod)
    }

    /// Any body of `mass` kg, with its centre of mass `length` m from the pivot, and a moment of
    /// `inertia` in kg·m² about the pivot.
    pub const fn rigid(mass: f64, length: f64, inertia: f64) -> Self {
        Self::new(mass, length, Shape::Rigid { inertia })
    }
}

impl<F: Friction> Pendulum<F> {
    /// Adds an input: the torque at the pivot, in N·m.
    pub const fn with_torque(self) -> Pendulum<F, 1> {
        let Self { body, friction } = self;
        Pendulum { body, friction }
    }
}

impl<F: Friction, const INPUTS: usize> Pendulum<F, INPUTS> {
    /// Sets the gravity in m/s², in place of [`GRAVITY`].
    pub const fn with_gravity(mut self, gravity: f64) -> Self {
        self.body.gravity = gravity;
        self
    }

    /// Sets the friction, such as `Viscous(0.1)` or `(Viscous(0.1), Dry(0.5))`.
    pub const fn with_friction<G: Friction>(self, friction: G) -> Pendulum<G, INPUTS> {
        let body = self.body;
        Pendulum { body, friction }
    }

    /// The moment of inertia about the pivot, in kg·m².
    #[inline(always)]
    pub const fn inertia(&self) -> f64 {
        let Body { mass, length, .. } = self.body;
        match self.body.shape {
            Shape::Point => mass * length * length,
            Shape::Rod => 4.0 * crate::rod::inertia(mass, length),
            Shape::Rigid { inertia } => inertia,
        }
    }

    /// The torque that holds it level, in N·m.
    #[inline(always)]
    pub const fn gravity_torque(&self) -> f64 {
        self.body.mass * self.body.gravity * self.pivot_to_centre()
    }

    #[inline(always)]
    const fn pivot_to_centre(&self) -> f64 {
        match self.body.shape {
            Shape::Rod => self.body.length / 2.0,
            Shape::Point | Shape::Rigid { .. } => self.body.length,
        }
    }

    /// In kg.
    #[inline(always)]
    pub(super) const fn mass(&self) -> f64 {
        self.body.mass
    }

    /// In m/s².
    #[inline(always)]
    pub(super) const fn gravity(&self) -> f64 {
        self.body.gravity
    }

    /// The mass times its distance from the pivot, in kg·m. It couples the swing to a moving pivot.
    #[inline(always)]
    pub(super) const fn moment(&self) -> f64 {
        self.body.mass * self.pivot_to_centre()
    }

    /// The acceleration from gravity, smooth friction and any `torque`, if the pivot is still.
    #[inline(always)]
    pub(super) fn swing<A: Arithmetic>(
        &self,
        sine: Signal<A>,
        velocity: Signal<A>,
        torque: Option<Signal<A>>,
    ) -> Sum<A> {
        let mut acceleration = Sum::from(-self.gravity_torque() / self.inertia() * sine);
        if let Some(torque) = torque {
            acceleration = acceleration + torque / self.inertia();
        }
        self.friction.oppose(acceleration, velocity)
    }

    /// The energy in J at an `angle` in rad and a `velocity` in rad/s. It is zero hanging at rest.
    pub fn energy(&self, angle: f64, velocity: f64) -> f64 {
        // 1 − cos θ would cancel at small angles.
        let half_sine = libm::sin(angle / 2.0);
        0.5 * self.inertia() * velocity * velocity
            + 2.0 * self.gravity_torque() * half_sine * half_sine
    }

    /// The exact period in s of a frictionless swing out to `amplitude` rad.
    pub fn period(&self, amplitude: f64) -> f64 {
        // The elliptic integral by the arithmetic–geometric mean, which doubles its digits each time.
        let (mut arithmetic, mut geometric) = (1.0, libm::cos(amplitude / 2.0).abs());
        for _ in 0..12 {
            (arithmetic, geometric) = (
                (arithmetic + geometric) / 2.0,
                libm::sqrt(arithmetic * geometric),
            );
        }
        TAU * libm::sqrt(self.inertia() / self.gravity_torque()) / arithmetic
    }
}

impl<F: Friction, const INPUTS: usize> Model<1, INPUTS> for Pendulum<F, INPUTS> {
    const FORM: u16 = form_with::<F>("Pendulum");
    const AXES: [Axis; 1] = [Axis::Rotary];

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 1, INPUTS>) -> [Sum<A>; 1] {
        let torque = if INPUTS > 0 { Some(now.input(0)) } else { None };
        [self.swing(now.angle(0).sin(), now.velocity(0), torque)]
    }

    #[inline(always)]
    fn dry_friction(&self) -> Option<[f64; 1]> {
        Some([self.friction.dry()?])
    }

    fn check(&self) -> Result<(), Error> {
        let Body { mass, length, .. } = self.body;
        Error::check_positive("mass", mass)?;
        Error::check_positive("length", length)?;
        Error::check_not_negative("gravity", self.body.gravity)?;
        if let Shape::Rigid { inertia } = self.body.shape {
            // The margin lets in a point mass whose inertia was rounded.
            let possible = inertia >= 0.999 * mass * length * length;
            let allowed = "about the pivot, so at least mass × length²";
            Error::check(possible, "inertia", inertia, allowed)?;
        }
        Error::check_positive("mass × length²", self.inertia())?;
        self.friction.check()
    }
}
