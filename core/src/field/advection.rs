//! ∂u/∂t + c ∂u/∂x = 0, on a ring.

use super::grid::{Grid, around, at, sweep};
use crate::number::{Real, hash_bits};
use crate::{Dimension, Error, Units, Vector};
use core::hash::{Hash, Hasher};

/// A way to advect by one step, from a point and its two neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Scheme {
    /// Forward in time and centred in space. It is unstable at any step, so it is for teaching.
    Centred,
    /// The same, from the mean of the two neighbours. Stable up to a Courant number of 1.
    Lax,
    /// From the side that the flow comes from. Stable up to a Courant number of 1, and smears less.
    Upwind,
}

impl Scheme {
    /// The shares of the left and right neighbours. The point itself has the rest.
    fn shares(self, courant: f64) -> [f64; 2] {
        match self {
            Self::Centred => [courant / 2.0, -courant / 2.0],
            Self::Lax => [(1.0 + courant) / 2.0, (1.0 - courant) / 2.0],
            Self::Upwind => [courant.max(0.0), (-courant).max(0.0)],
        }
    }

    /// Von Neumann's factor: what one step multiplies the amplitude of a sine wave by.
    ///
    /// `phase` is the wave's advance from one point to the next in rad, 2π × spacing / wavelength.
    pub fn amplification(self, courant_number: f64, phase: f64) -> f64 {
        let [left, right] = self.shares(courant_number);
        let real = 1.0 - (left + right) * (1.0 - Real::cos(phase));
        Vector([real, (right - left) * Real::sin(phase)]).length()
    }
}

/// A profile of up to `POINTS` heights that is carried round a ring at a steady speed.
///
/// ```
/// use pendulo_core::Units;
/// use pendulo_core::field::{Advection, Grid, Scheme};
///
/// let grid = Grid::new(4, 1.0, 0.5)?;
/// let mut ring = Advection::<f32, 4>::new(grid, -2.0, Scheme::Upwind, Units::SI)?;
/// ring.set_shape(|x| x)?;
/// ring.step();
/// assert_eq!(ring.stored_heights(), [1.0, 2.0, 3.0, 0.0]);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Advection<T, const POINTS: usize> {
    pub(crate) heights: [T; POINTS],
    weights: [T; 3],
    saturations: u32,
    grid: Grid,
    units: Units,
}

impl<T: Real, const POINTS: usize> Advection<T, POINTS> {
    /// Flat, with a `speed` in m/s of either sign. An unstable Courant number is not refused.
    ///
    /// Of the `units`, only that of length is used, for the heights.
    pub fn new(grid: Grid, speed: f64, scheme: Scheme, units: Units) -> Result<Self, Error> {
        const NAME: &str = "the Courant number";
        grid.check_capacity(POINTS)?;
        Error::check_finite("speed", speed)?;
        let courant = grid.courant_number(speed);
        Units::SI.coefficient::<T>(NAME, courant, Dimension::NUMBER)?;
        let weight = |share| Units::SI.encode::<T>("a point's weight", share, Dimension::NUMBER);
        let [left, right] = scheme.shares(courant);
        let (left, right) = (weight(left)?, weight(right)?);
        // From the rounded shares, so that a flat profile keeps its height.
        let own = weight(1.0 - (left.to_f64() + right.to_f64()))?;
        Ok(Self {
            heights: [T::ZERO; POINTS],
            weights: [left, own, right],
            saturations: 0,
            grid,
            units,
        })
    }

    /// Sets each height in m, from its place in m.
    pub fn set_shape(&mut self, shape: impl Fn(f64) -> f64) -> Result<(), Error> {
        self.heights = self.grid.sample(shape, self.units)?;
        Ok(())
    }

    /// Takes one step.
    pub fn step(&mut self) {
        let old = self.heights;
        let old = old.get(..self.grid.points()).unwrap_or(&[]);
        sweep(old, around(old), &mut self.heights, |three| {
            let (height, saturated) = T::take_mark(T::dot(self.weights, three));
            self.saturations = self.saturations.saturating_add(saturated.into());
            height
        });
    }

    /// The stored heights, which need no floating point.
    pub fn stored_heights(&self) -> &[T] {
        self.heights.get(..self.grid.points()).unwrap_or(&[])
    }

    /// In m. It is zero for an absent point.
    pub fn height(&self, index: usize) -> f64 {
        self.units
            .decode(at(self.stored_heights(), index), Dimension::LENGTH)
    }

    /// How often a fixed-point value has been held at the end of its range.
    pub const fn saturations(&self) -> u32 {
        self.saturations
    }
}

/// The same bytes on every processor.
impl<T: Real, const POINTS: usize> Hash for Advection<T, POINTS> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hash_bits(self.stored_heights(), hasher);
        hasher.write(&self.saturations.to_le_bytes());
    }
}
