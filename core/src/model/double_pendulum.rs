//! One pendulum hung from another, in joint coordinates.

use super::{Axis, Model, Motion, Pendulum};
use crate::Error;
use crate::linkage::Servo;
use crate::signal::{Arithmetic, Signal, Sum};
use crate::words::form;

/// Two links in a plane, with no friction. With `SERVOS` at 2 it is an arm.
///
/// Axis 0 is the upper link's angle, and axis 1 is the lower one's. Both are from hanging.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct DoublePendulum<const SERVOS: usize = 0> {
    upper: Pendulum,
    joint_distance: f64,
    lower: Pendulum,
    servos: [Servo; SERVOS],
}

impl DoublePendulum {
    /// `lower`, hung `joint_distance` m along `upper` from its pivot. Give both the same gravity.
    pub const fn new(upper: Pendulum, joint_distance: f64, lower: Pendulum) -> Self {
        Self {
            upper,
            joint_distance,
            lower,
            servos: [],
        }
    }

    /// Adds a servo at the pivot, and one between the links. The second's angle is from straight.
    pub const fn with_servos(self, servos: [Servo; 2]) -> DoublePendulum<2> {
        DoublePendulum {
            upper: self.upper,
            joint_distance: self.joint_distance,
            lower: self.lower,
            servos,
        }
    }
}

impl<const SERVOS: usize> DoublePendulum<SERVOS> {
    /// The links' energy in J, from SI values for each axis. It is zero hanging at rest.
    pub fn energy(&self, [first, second]: [f64; 2], [spin1, spin2]: [f64; 2]) -> f64 {
        self.upper.energy(first, spin1)
            + self.carried().energy(first, spin1)
            + self.lower.energy(second, spin2)
            + self.coupling() * libm::cos(first - second) * spin1 * spin2
    }

    /// The lower link's mass, as a load at the joint.
    #[inline(always)]
    const fn carried(&self) -> Pendulum {
        Pendulum::point_mass(self.lower.mass(), self.joint_distance)
            .with_gravity(self.lower.gravity())
    }

    /// The torque on either axis for each rad/s² of the other, when they are in line, in kg·m².
    #[inline(always)]
    const fn coupling(&self) -> f64 {
        self.lower.moment() * self.joint_distance
    }

    /// `torques` are at the pivot and the joint, in N·m.
    #[inline(always)]
    fn swing<A: Arithmetic>(
        &self,
        now: &Motion<A, 2>,
        torques: Option<[Signal<A>; 2]>,
    ) -> [Sum<A>; 2] {
        let (first, second) = (now.angle(0), now.angle(1));
        let (spin1, spin2) = (now.velocity(0), now.velocity(1));
        let (sin, cos) = ((first - second).sin(), (first - second).cos());
        let inertia = self.upper.inertia() + self.carried().inertia();
        let weight = self.upper.gravity_torque() + self.carried().gravity_torque();
        let (coupling, ratio) = (self.coupling(), self.coupling() / self.lower.inertia());

        // The lower link's acceleration if the upper one keeps its velocity.
        let coasting = self
            .lower
            .swing(second.sin(), spin2, torques.map(|both| both[1]));
        let coasting = (coasting + ratio * sin * (spin1 * spin1)).signal();
        let mut torque =
            -weight * first.sin() - coupling * (sin * (spin2 * spin2) + cos * coasting);
        if let Some([pivot, joint]) = torques {
            torque = torque + pivot - joint;
        }
        // The lower link gives way. By the sine, a light upper link's share is not lost in rounding.
        let given = coupling * ratio / inertia;
        let upper = (torque / inertia) / (1.0 - given + given * (sin * sin));
        [upper.into(), coasting - ratio * cos * upper]
    }

    fn check_links(&self) -> Result<(), Error> {
        self.upper.check()?;
        self.lower.check()?;
        Error::check_positive("joint_distance", self.joint_distance)
    }
}

impl Model<2> for DoublePendulum {
    const FORM: u16 = form("DoublePendulum", &[0]);
    const AXES: [Axis; 2] = [Axis::Rotary; 2];

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 2>) -> [Sum<A>; 2] {
        self.swing(now, None)
    }

    fn check(&self) -> Result<(), Error> {
        self.check_links()
    }
}

impl Model<2, 0, 32> for DoublePendulum<2> {
    const FORM: u16 = form("DoublePendulum", &[2]);
    const AXES: [Axis; 2] = [Axis::Rotary; 2];

    #[inline(always)]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 2>) -> [Sum<A>; 2] {
        let [pivot, joint] = &self.servos;
        let pivot = pivot.signal(now.angle(0), now.velocity(0).into());
        let joint = joint.signal(
            now.angle(1) - now.angle(0),
            now.velocity(1) - now.velocity(0),
        );
        self.swing(now, Some([pivot, joint]))
    }

    fn check(&self) -> Result<(), Error> {
        self.check_links()?;
        self.servos.iter().try_for_each(Servo::check)
    }
}
