//! A pendulum on a cart.

use super::{Axis, Model, Motion, Pendulum, Viscous};
use crate::Error;
use crate::signal::{Arithmetic, Sum};
use crate::words::form;

/// A cart on a level track, with a pendulum on it. The input is the force on the cart, in N.
///
/// Axis 0 is the cart's position. Axis 1 is the pendulum's angle, which is zero when it hangs, and
/// grows as it swings forwards from there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct CartPole {
    cart_mass: f64,
    cart_damping: f64,
    pole: Pendulum<Viscous>,
}

impl CartPole {
    /// A cart of `cart_mass` kg that carries `pole`, with no friction.
    pub const fn new(cart_mass: f64, pole: Pendulum) -> Self {
        Self {
            cart_mass,
            cart_damping: 0.0,
            pole: pole.with_friction(Viscous(0.0)),
        }
    }

    /// Sets the viscous friction: the `cart`'s in N·s/m, and the `pole`'s in 1/s, as for [`Viscous`].
    pub const fn with_damping(mut self, cart: f64, pole: f64) -> Self {
        self.cart_damping = cart;
        self.pole = self.pole.with_friction(Viscous(pole));
        self
    }

    /// The energy in J, from SI values for each axis. It is zero hanging at rest.
    pub fn energy(&self, [_, angle]: [f64; 2], [speed, spin]: [f64; 2]) -> f64 {
        0.5 * self.mass() * speed * speed
            + self.pole.moment() * libm::cos(angle) * speed * spin
            + self.pole.energy(angle, spin)
    }

    #[inline(always)]
    const fn mass(&self) -> f64 {
        self.cart_mass + self.pole.mass()
    }
}

impl Model<2, 1> for CartPole {
    const FORM: u16 = form("CartPole", &[]);
    const AXES: [Axis; 2] = [Axis::Linear, Axis::Rotary];

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 2, 1>) -> [Sum<A>; 2] {
        let (sin, cos, spin) = (now.angle(1).sin(), now.angle(1).cos(), now.velocity(1));
        let moment = self.pole.moment();
        let coupling = moment / self.pole.inertia();

        let swing = self.pole.swing(sin, spin, None).signal();
        let force = now.input(0) - self.cart_damping * now.velocity(0)
            + moment * (sin * spin * spin - cos * swing);
        // The pole gives way, so the cart feels only a part of its mass.
        let cart = force / (self.mass() - moment * coupling * cos * cos);
        [cart.into(), swing - coupling * cos * cart]
    }

    fn check(&self) -> Result<(), Error> {
        Error::check_positive("cart_mass", self.cart_mass)?;
        Error::check_not_negative("cart_damping", self.cart_damping)?;
        self.pole.check()
    }
}
