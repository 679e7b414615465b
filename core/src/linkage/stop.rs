//! What can push but not pull: angle limits and the ground.

use super::pose::{Anchor, Placed, Pose, angle_past};
use super::row::Row;
use super::surface::Surface;
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};
use core::f64::consts::TAU;

/// A level floor, as one point of a body meets it, or the surface of
/// [any ground](super::Linkage::add_ground).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Ground {
    pub(super) height: f64,
    pub(super) friction: f64,
    pub(super) restitution: f64,
}

impl Ground {
    /// At `height` m, with no friction and no bounce.
    pub const fn at(height: f64) -> Self {
        Self {
            height,
            friction: 0.0,
            restitution: 0.0,
        }
    }

    /// Sets Coulomb's coefficient, for sticking and sliding alike.
    pub const fn with_friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the share of its speed of approach that a point leaves with, from 0 to 1.
    pub const fn with_restitution(self, restitution: f64) -> Self {
        Self {
            restitution,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Stop<T> {
    Limit {
        bodies: [usize; 2],
        middle: T,
        half_range: T,
    },
    Contact {
        anchor: Anchor<T>,
        height: T,
        friction: T,
        restitution: T,
    },
}

/// A stop as it stands.
#[derive(Clone, Copy)]
pub(super) struct Touch<T> {
    /// Below zero, it is passed.
    pub(super) gap: T,
    /// Along which the gap opens.
    pub(super) normal: Row<T>,
    /// Along which friction acts, and its coefficient.
    pub(super) tangent: Option<(Row<T>, T)>,
    pub(super) restitution: T,
}

impl<T: Real> Stop<T> {
    /// For a joint that is now at `angle`.
    pub(super) fn limit(
        bodies: [usize; 2],
        [low, high]: [f64; 2],
        angle: f64,
    ) -> Result<Self, Error> {
        let allowed = "from zero to under a full turn";
        let (range, middle) = (high - low, low.midpoint(high));
        Error::check(
            (0.0..TAU).contains(&range),
            "a joint's range",
            range,
            allowed,
        )?;
        // The margin is for an angle that was given as the limit itself, and then rounded.
        let margin = 8.0 * T::spacing(TAU);
        let is_inside = libm::remainder(angle - middle, TAU).abs() <= range / 2.0 + margin;
        Error::check(is_inside, "a joint's angle", angle, "within its limits")?;
        Ok(Self::Limit {
            bodies,
            middle: T::narrow(libm::remainder(middle, TAU)),
            half_range: T::narrow(range / 2.0),
        })
    }

    /// For an `anchor` that is now at `height`.
    pub(super) fn contact(
        anchor: Anchor<T>,
        height: f64,
        ground: Ground,
        units: Units,
    ) -> Result<Self, Error> {
        let Surface {
            friction,
            restitution,
        } = Surface::new(ground.friction, ground.restitution)?;
        let stop = Self::Contact {
            anchor,
            height: units.encode("the ground's height", ground.height, Dimension::LENGTH)?,
            friction,
            restitution,
        };
        let allowed = "at or above the ground's";
        Error::check(
            height >= ground.height,
            "a contact point's height",
            height,
            allowed,
        )?;
        Ok(stop)
    }

    /// One that it acts on, which is not the world.
    pub(super) fn body(&self) -> usize {
        match self {
            Self::Limit { bodies, .. } => bodies[1],
            Self::Contact { anchor, .. } => anchor.body,
        }
    }

    pub(super) fn touch<const AXES: usize>(&self, pose: &Pose<'_, T, AXES>) -> Touch<T> {
        match *self {
            Self::Limit {
                bodies: [first, second],
                middle,
                half_range,
            } => {
                let past = angle_past(pose.position(), [first, second], middle);
                let opening = match past > T::ZERO {
                    true => [second, first],
                    false => [first, second],
                };
                Touch {
                    gap: half_range - past.abs(),
                    normal: Row::turning(opening, pose.inverses()),
                    tangent: None,
                    restitution: T::ZERO,
                }
            }
            Self::Contact {
                anchor,
                height,
                friction,
                restitution,
            } => {
                let ends = [Placed::ORIGIN, pose.place(anchor)];
                let along = |direction| Row::sliding(&ends, Vector(direction), pose.inverses());
                Touch {
                    gap: ends[1].point.0[1] - height,
                    normal: along([T::ZERO, T::one()]),
                    tangent: (friction > T::ZERO).then(|| (along([T::one(), T::ZERO]), friction)),
                    restitution,
                }
            }
        }
    }
}
