//! From places to dots.

use crate::Frame;
use pendulo_core::{Dimension, Error, Scaled, Units, Vector};
use serde::{Deserialize, Serialize};

/// The rectangle that the screen covers, in m. A string is drawn across the whole width, whatever it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// Its bottom left.
    pub corner: [f64; 2],
    /// Its width and height.
    pub size: [f64; 2],
}

/// A [`Window`] in stored numbers.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    corner: Vector<Scaled, 2>,
    dot: Vector<Scaled, 2>,
    /// Along each side, up to 8.
    dots: u8,
}

impl Viewport {
    pub(super) fn new(window: Window, dots: u8, units: Units) -> Result<Self, Error> {
        let dot = window.size.map(|side| side / f64::from(dots));
        Ok(Self {
            corner: units.encode_vector("the screen's corner", window.corner, Dimension::LENGTH)?,
            dot: units.encode_vector("the size of a dot", dot, Dimension::LENGTH)?,
            dots,
        })
    }

    /// Demo the dot at each place that is in view.
    pub(super) fn draw(&self, places: impl Iterator<Item = Vector<Scaled, 2>>) -> Frame {
        let mut frame = Frame::default();
        for Vector([x, y]) in places {
            if let (Some(column), Some(level)) = (self.dot_at(0, x), self.dot_at(1, y)) {
                frame[usize::from(self.dots - 1 - level) & 7] |= 0x80 >> column;
            }
        }
        frame
    }

    /// Demo a dot in each column, at the one of `heights` that is nearest to its middle.
    pub(super) fn plot(&self, heights: &[Scaled]) -> Frame {
        let mut frame = Frame::default();
        for column in 0..self.dots {
            let index = usize::from(2 * column + 1) * heights.len() / usize::from(2 * self.dots);
            if let Some(level) = heights.get(index).and_then(|&y| self.dot_at(1, y)) {
                frame[usize::from(self.dots - 1 - level) & 7] |= 0x80 >> column;
            }
        }
        frame
    }

    /// A few additions cost less than a division.
    fn dot_at(&self, axis: usize, place: Scaled) -> Option<u8> {
        let mut edge = self.corner.0[axis];
        if place < edge {
            return None;
        }
        (0..self.dots).find(|_| {
            edge = edge + self.dot.0[axis];
            place < edge
        })
    }
}
