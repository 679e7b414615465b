//! A pendulum on the tip of an arm that turns in a level plane.

use super::friction::form_with;
use super::{Axis, Friction, Model, Motion, Pendulum, Viscous};
use crate::Error;
use crate::signal::{Angle, Arithmetic, Signal, Sum};
use crate::words::form;

/// A pendulum on an arm whose motion is given, as by a position servo.
///
/// The inputs are the arm's velocity in rad/s and its acceleration in rad/s². The pivot lies along
/// the arm. The angle is zero when the pendulum hangs, and grows as it swings from there the way
/// that the arm's angle grows. The pendulum is slender: it has no inertia about its own length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct ArmPendulum<F = ()> {
    arm_length: f64,
    pendulum: Pendulum<F>,
}

impl<F: Friction> ArmPendulum<F> {
    /// `pendulum`, hung `arm_length` m from the arm's axis.
    pub const fn new(arm_length: f64, pendulum: Pendulum<F>) -> Self {
        Self {
            arm_length,
            pendulum,
        }
    }

    /// The pendulum's energy in J, from its `angle` in rad and both velocities in rad/s.
    pub fn energy(&self, angle: f64, velocity: f64, arm_velocity: f64) -> f64 {
        let sin = libm::sin(angle);
        let about_axis = self.inertia_at_tip() + self.pendulum.inertia() * sin * sin;
        0.5 * about_axis * arm_velocity * arm_velocity
            + self.coupling() * libm::cos(angle) * arm_velocity * velocity
            + self.pendulum.energy(angle, velocity)
    }

    /// How far the hanging pendulum swings back for each radian that the arm suddenly turns.
    #[inline(always)]
    pub const fn swing_ratio(&self) -> f64 {
        self.coupling() / self.pendulum.inertia()
    }

    /// What the hanging pendulum adds to the arm's inertia, in kg·m².
    #[inline(always)]
    const fn inertia_at_tip(&self) -> f64 {
        self.pendulum.mass() * self.arm_length * self.arm_length
    }

    /// The torque on either axis for each rad/s² of the other, when it hangs, in kg·m².
    #[inline(always)]
    const fn coupling(&self) -> f64 {
        self.pendulum.moment() * self.arm_length
    }

    /// The pendulum's acceleration if the arm keeps its velocity.
    #[inline(always)]
    fn coasting<A: Arithmetic>(
        &self,
        [sin, sin_cos]: [Signal<A>; 2],
        [arm_spin, spin]: [Signal<A>; 2],
    ) -> Sum<A> {
        self.pendulum.swing(sin, spin, None) + sin_cos * (arm_spin * arm_spin)
    }
}

/// The sine, the cosine and their product. From the double angle, `Fixed` sees that the product
/// stays within a half, and so allows a longer step.
#[inline(always)]
fn trigonometry<A: Arithmetic>(angle: Angle<A>) -> [Signal<A>; 3] {
    [angle.sin(), angle.cos(), 0.5 * (angle + angle).sin()]
}

impl<F: Friction> Model<1, 2> for ArmPendulum<F> {
    const FORM: u16 = form_with::<F>("ArmPendulum");
    const AXES: [Axis; 1] = [Axis::Rotary];

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 1, 2>) -> [Sum<A>; 1] {
        let [sin, cos, sin_cos] = trigonometry(now.angle(0));
        let coasting = self.coasting([sin, sin_cos], [now.input(0), now.velocity(0)]);
        [coasting - self.swing_ratio() * cos * now.input(1)]
    }

    #[inline(always)]
    fn dry_friction(&self) -> Option<[f64; 1]> {
        self.pendulum.dry_friction()
    }

    fn check(&self) -> Result<(), Error> {
        Error::check_positive("arm_length", self.arm_length)?;
        self.pendulum.check()
    }
}

/// Furuta's pendulum: an [`ArmPendulum`] whose arm is turned by a torque, the input, in N·m.
///
/// Axis 0 is the arm's angle, and axis 1 is the pendulum's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Furuta {
    arm_inertia: f64,
    arm_damping: f64,
    load: ArmPendulum<Viscous>,
}

impl Furuta {
    /// An arm of `arm_length` m that carries `pendulum`, with no friction. `arm_inertia`, in kg·m²,
    /// is that of all that turns but the pendulum.
    pub const fn new(arm_length: f64, arm_inertia: f64, pendulum: Pendulum) -> Self {
        Self {
            arm_inertia,
            arm_damping: 0.0,
            load: ArmPendulum::new(arm_length, pendulum.with_friction(Viscous(0.0))),
        }
    }

    /// Sets the viscous friction: the `arm`'s in N·m·s/rad, and the `pendulum`'s in 1/s, as for
    /// [`Viscous`].
    pub const fn with_damping(mut self, arm: f64, pendulum: f64) -> Self {
        self.arm_damping = arm;
        self.load.pendulum = self.load.pendulum.with_friction(Viscous(pendulum));
        self
    }

    /// The energy in J, from SI values for each axis. It is zero hanging at rest.
    pub fn energy(&self, [_, angle]: [f64; 2], [arm_spin, spin]: [f64; 2]) -> f64 {
        0.5 * self.arm_inertia * arm_spin * arm_spin + self.load.energy(angle, spin, arm_spin)
    }
}

impl Model<2, 1> for Furuta {
    const FORM: u16 = form("Furuta", &[]);
    const AXES: [Axis; 2] = [Axis::Rotary; 2];

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 2, 1>) -> [Sum<A>; 2] {
        let [sin, cos, sin_cos] = trigonometry(now.angle(1));
        let (arm_spin, spin) = (now.velocity(0), now.velocity(1));
        let (load, coupling) = (&self.load, self.load.coupling());
        let inertia = load.pendulum.inertia();

        let coasting = load.coasting([sin, sin_cos], [arm_spin, spin]).signal();
        let torque = now.input(0) - self.arm_damping * arm_spin
            + coupling * (sin * spin * spin - cos * coasting)
            - 2.0 * inertia * sin_cos * spin * arm_spin;
        let felt = self.arm_inertia + load.inertia_at_tip() + inertia * sin * sin
            - coupling * load.swing_ratio() * cos * cos;
        // Both sides are in units of the arm's inertia, or a Q format would hold few of their bits.
        let arm = (torque / self.arm_inertia) / (felt / self.arm_inertia);
        [arm.into(), coasting - load.swing_ratio() * cos * arm]
    }

    fn check(&self) -> Result<(), Error> {
        Error::check_positive("arm_inertia", self.arm_inertia)?;
        Error::check_not_negative("arm_damping", self.arm_damping)?;
        self.load.check()
    }
}
