//! A string that is let go from a shape.

use super::viewport::Viewport;
use crate::Frame;
use pendulo_core::field::{Ends, Grid, Wave};
use pendulo_core::integrate::Verlet;
use pendulo_core::number::{Number, Real};
use pendulo_core::{Dimension, Error, Scaled, Units};
use serde::{Deserialize, Serialize};

/// The keys of `wave`, in SI units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct WaveConfig<'a> {
    /// Each point's height at the start, as an `f64` with its least significant byte first.
    pub heights: &'a [u8],
    pub spacing: f64,
    pub amplitude: f64,
    pub speed: f64,
    pub damping: f64,
    pub is_ring: bool,
    /// Whether its ends slide, if it has any.
    pub is_free: bool,
}

impl WaveConfig<'_> {
    pub(super) fn units(&self) -> Units {
        Units::fitting(self.amplitude.abs(), 0.0, 0.0)
    }
}

pub(super) struct WaveDemo<const POINTS: usize> {
    wave: Wave<Scaled, POINTS>,
    shape: [Scaled; POINTS],
    /// It is still while every point is within this of the first. Free ends may settle off zero.
    ripple: Scaled,
}

impl<const POINTS: usize> WaveDemo<POINTS> {
    #[inline(always)] // Or it would pass through the stack once more.
    pub(super) fn flat(config: &WaveConfig<'_>, step: f64) -> Result<Self, Error> {
        let grid = Grid::new(config.heights.len() / 8, config.spacing, step)?;
        let ends = match (config.is_ring, config.is_free) {
            (true, _) => Ends::Joined,
            (_, true) => Ends::Free,
            _ => Ends::Fixed,
        };
        let (units, ripple) = (config.units(), config.amplitude.abs() / 8.0);
        Ok(Self {
            ripple: units.encode("amplitude", ripple, Dimension::LENGTH)?,
            wave: Wave::new(grid, config.speed, ends, units)?.with_damping(config.damping)?,
            shape: [Scaled::ZERO; POINTS],
        })
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, config: &WaveConfig<'_>) -> Result<(), Error> {
        let units = config.units();
        for (height, &bytes) in self.shape.iter_mut().zip(config.heights.as_chunks().0) {
            *height = units.encode("height", f64::from_le_bytes(bytes), Dimension::LENGTH)?;
        }
        self.kick(Scaled::ZERO);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn step(&mut self) {
        self.wave.step(Verlet);
    }

    /// Lets it go from its shape again. A pluck on top of the motion would build up without bound.
    #[inline(never)]
    pub(super) fn kick(&mut self, _speed: Scaled) {
        // Zero fits any units.
        let _ = self.wave.set_shape(|_| 0.0);
        for (index, &height) in self.shape.iter().enumerate() {
            self.wave.pluck(index, height);
        }
    }

    pub(super) fn is_still(&self, _speed: Scaled) -> bool {
        let heights = self.wave.stored_heights();
        (heights.iter()).all(|&height| (height - heights[0]).abs() < self.ripple)
    }

    pub(super) fn draw(&self, viewport: &Viewport) -> Frame {
        viewport.plot(self.wave.stored_heights())
    }

    pub(super) fn saturations(&self) -> u32 {
        self.wave.saturations()
    }
}
