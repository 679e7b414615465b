//! The kinds of file that a plot can be, and the style that all plots share.

use pendulo_message::text::brief;
use pendulo_sim::Error;
use plotters::prelude::*;
use std::path::Path;

pub(crate) const FONT: &str = "sans-serif";
pub(crate) const LINE_WIDTH: u32 = 3;
pub(crate) const GRID: RGBColor = RGBColor(225, 225, 225);
/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
pub(crate) const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

pub(crate) type Drawn<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
pub enum Picture {
    Svg,
    Png,
}

impl Picture {
    pub fn for_path(path: &Path) -> Result<Self, Error> {
        match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => Ok(Self::Svg),
            Some(ending) if ending == "png" => Ok(Self::Png),
            _ => Err(Error::Input(format!(
                "--plot needs a name that ends in .svg or .png, but is given {}",
                path.display()
            ))),
        }
    }

    /// A line in the pieces to draw it in. On a bitmap, plotters mitres a sharp corner into a spike far
    /// beyond the data.
    pub(crate) fn pieces<T>(self, line: &[T]) -> impl Iterator<Item = &[T]> {
        line.windows(match self {
            Self::Svg => line.len().max(2),
            Self::Png => 2,
        })
    }
}

/// Ticks are sums of a spacing, so the one at zero may be a rounding error away from it.
pub(crate) fn tick_label(value: f64, span: f64) -> String {
    brief(if value.abs() < 1e-9 * span {
        0.0
    } else {
        value
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tick_at_zero_says_zero() {
        assert_eq!(super::tick_label(0.06 - 0.02 - 0.02 - 0.02, 0.1), "0");
        assert_eq!(super::tick_label(2e-18, 1e-17), "2e-18");
    }
}
