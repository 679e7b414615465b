//! A rigid body in a plane, in SI units.

use super::shape::Shape;
use crate::Vector;

/// One body, in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[must_use]
pub struct Body {
    /// In kg.
    pub mass: f64,
    /// About the centre of mass, in kg·m². If it is infinite, nothing changes the spin.
    pub inertia: f64,
    /// Of the centre of mass, in m.
    pub position: [f64; 2],
    /// In rad, with whole turns.
    pub angle: f64,
    /// In m/s.
    pub velocity: [f64; 2],
    /// In rad/s.
    pub spin: f64,
}

impl Body {
    /// Of `mass` kg and `inertia` kg·m², at rest at `position` m and an angle of zero.
    pub const fn new(mass: f64, inertia: f64, position: [f64; 2]) -> Self {
        Self {
            mass,
            inertia,
            position,
            angle: 0.0,
            velocity: [0.0; 2],
            spin: 0.0,
        }
    }

    /// A point of `mass` kg at `position` m, which does not turn.
    pub const fn point(mass: f64, position: [f64; 2]) -> Self {
        Self::new(mass, f64::INFINITY, position)
    }

    /// A thin uniform rod of `mass` kg and `length` m, with one end at `from`. At an `angle` of 0 rad
    /// it hangs from that end. Its other end is `locate([0.0, -length / 2.0])`.
    pub fn rod(mass: f64, length: f64, from: [f64; 2], angle: f64) -> Self {
        let rod = Self::new(mass, crate::rod::inertia(mass, length), from).with_angle(angle);
        let position = rod.locate([0.0, -length / 2.0]);
        Self { position, ..rod }
    }

    /// A uniform `shape` of `mass` kg, centred at `position` m.
    pub fn solid(mass: f64, shape: Shape, position: [f64; 2]) -> Self {
        Self::new(mass, shape.inertia(mass), position)
    }

    /// Sets the angle, in rad.
    pub const fn with_angle(self, angle: f64) -> Self {
        Self { angle, ..self }
    }

    /// Sets the velocity, in m/s.
    pub const fn with_velocity(self, velocity: [f64; 2]) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the spin, in rad/s.
    pub const fn with_spin(self, spin: f64) -> Self {
        Self { spin, ..self }
    }

    /// Where a point of the body is, in m, from its `offset` from the centre at an angle of zero.
    pub fn locate(&self, offset: [f64; 2]) -> [f64; 2] {
        (Vector(self.position) + Vector(offset).rotated(self.angle)).0
    }

    /// The inverse of [`Self::locate`].
    pub(super) fn offset_of(&self, point: [f64; 2]) -> [f64; 2] {
        (Vector(point) - Vector(self.position))
            .rotated(-self.angle)
            .0
    }

    /// Its kinetic energy and that of its height above zero, in J, under `gravity` in m/s².
    pub fn energy(&self, gravity: f64) -> f64 {
        let velocity = Vector(self.velocity);
        let turning = match self.inertia.is_finite() {
            true => self.inertia * self.spin * self.spin / 2.0,
            false => 0.0,
        };
        self.mass * (velocity.dot(velocity) / 2.0 + gravity * self.position[1]) + turning
    }
}
