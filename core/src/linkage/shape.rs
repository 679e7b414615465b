//! Discs, capsules and boxes. Each is a rectangle, which may have no width or height, with a radius round it.

use super::surface::Surface;
use crate::contact::Rest;
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};
use core::f64::consts::PI;

/// The outline of a body, in m. It has no friction and no bounce until they are set.
///
/// A contact takes the larger of its two sides' coefficients.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Shape {
    size: [f64; 2],
    radius: Option<f64>,
    friction: f64,
    restitution: f64,
    rolling_resistance: f64,
}

impl Shape {
    const fn new(size: [f64; 2], radius: Option<f64>) -> Self {
        Self {
            size,
            radius,
            friction: 0.0,
            restitution: 0.0,
            rolling_resistance: 0.0,
        }
    }

    /// A disc.
    pub const fn disc(radius: f64) -> Self {
        Self::capsule(0.0, radius)
    }

    /// A rod with round ends, whose centres are `length` apart. At an angle of zero it is upright, as a
    /// [rod](super::Body::rod) is.
    pub const fn capsule(length: f64, radius: f64) -> Self {
        Self::new([0.0, length], Some(radius))
    }

    /// A box.
    pub const fn rectangle(width: f64, height: f64) -> Self {
        Self::new([width, height], None)
    }

    /// Sets Coulomb's coefficient, for sticking and sliding alike.
    pub const fn with_friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the share of its speed of approach that it leaves with, from 0 to 1. A bounce also loses the
    /// height that it falls in a step or two.
    pub const fn with_restitution(self, restitution: f64) -> Self {
        Self {
            restitution,
            ..self
        }
    }

    /// Sets the most torque that a contact resists turning with, over its load, in m. Without it, a body
    /// that rocks never stops.
    pub const fn with_rolling_resistance(self, rolling_resistance: f64) -> Self {
        Self {
            rolling_resistance,
            ..self
        }
    }

    /// About its centre, if it is uniform.
    pub(super) fn inertia(&self, mass: f64) -> f64 {
        let ([width, height], radius) = (self.size, self.radius.unwrap_or(0.0));
        let width = width + 2.0 * radius;
        let (middle, ends) = (width * height, PI * radius * radius);
        // Each half disc's centroid is 4r / 3π beyond the rectangle.
        let of_ends = radius * (radius / 2.0 + 4.0 * height / (3.0 * PI)) + height * height / 4.0;
        mass * (middle * (width * width + height * height) / 12.0 + ends * of_ends)
            / (middle + ends)
    }

    pub(super) fn prepare<T: Real>(self, body: usize, units: Units) -> Result<Solid<T>, Error> {
        let [width, height] = self.size;
        let thickness = if let Some(radius) = self.radius {
            Error::check_positive("radius", radius)?;
            Error::check_not_negative("a capsule's length", height)?;
            2.0 * radius
        } else {
            Error::check_positive("width", width)?;
            Error::check_positive("height", height)?;
            width.min(height)
        };
        let (half, radius) = ([width / 2.0, height / 2.0], self.radius.unwrap_or(0.0));
        let length = |value| units.coefficient("a shape's size", value, Dimension::LENGTH);
        length(thickness / 2.0)?;
        let name = "rolling_resistance";
        Error::check_not_negative(name, self.rolling_resistance)?;
        let reach = length(Vector(half).length() + radius)?;
        Ok(Solid {
            body,
            half: [length(half[0])?, length(half[1])?],
            radius: length(radius)?,
            reach,
            slop: T::narrow(units.from_si(thickness / 256.0, Dimension::LENGTH)),
            surface: Surface::new(self.friction, self.restitution)?,
            rolling_resistance: units.encode(name, self.rolling_resistance, Dimension::LENGTH)?,
            rest: Rest::new(body, reach),
        })
    }
}

/// A body's [`Shape`] in stored numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Solid<T> {
    pub(super) body: usize,
    /// Of the rectangle's width and height.
    pub(super) half: [T; 2],
    pub(super) radius: T,
    /// From the centre to the furthest point.
    pub(super) reach: T,
    /// The overlap that is left alone.
    pub(super) slop: T,
    pub(super) surface: Surface<T>,
    pub(super) rolling_resistance: T,
    pub(super) rest: Rest<T, 3, true>,
}

impl<T: Real> Solid<T> {
    /// How much further than it moves it looks for contacts, to allow for what the impulses add.
    #[inline]
    pub(super) fn skin(&self) -> T {
        T::shifted_down(self.reach, 4)
    }
}

impl<T> AsMut<Rest<T, 3, true>> for Solid<T> {
    fn as_mut(&mut self) -> &mut Rest<T, 3, true> {
        &mut self.rest
    }
}
