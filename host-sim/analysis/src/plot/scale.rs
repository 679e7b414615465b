//! The range of an axis.

/// Across, and up.
pub type Point = (f64, f64);

/// `bounds`, with one widened so that a unit takes as many of the `pixels` across as up.
pub fn evened(bounds: [(f64, f64); 2], pixels: [f64; 2]) -> [(f64, f64); 2] {
    let [across, up] = bounds.map(|(low, high)| high - low);
    let size = (across / pixels[0]).max(up / pixels[1]);
    [0, 1].map(|axis| {
        let (middle, half) = (
            bounds[axis].0.midpoint(bounds[axis].1),
            size * pixels[axis] / 2.0,
        );
        (middle - half, middle + half)
    })
}

/// An axis in a unit that keeps its numbers short, and far from overflow and from zero width.
pub struct Scale {
    exponent: i32,
    pub low: f64,
    pub high: f64,
}

impl Scale {
    /// `margin` is the share of the span that is added at each end.
    pub fn new((low, high): (f64, f64), margin: f64) -> Self {
        let size = low.abs().max(high.abs());
        let exponent = if size == 0.0 || (1e-3..1e5).contains(&size) {
            0
        } else {
            (size.log10().floor() as i32).max(-300)
        };
        let mut scale = Self {
            exponent,
            low,
            high,
        };
        let (low, high, size) = (scale.of(low), scale.of(high), scale.of(size));
        let margin = match high - low {
            _ if size < 1e-3 => 1.0,
            // Labels of six digits could not tell the ends apart.
            span if span < 1e-4 * size => 1e-4 * size,
            span => margin * span,
        };
        (scale.low, scale.high) = (low - margin, high + margin);
        scale
    }

    pub fn of(&self, value: f64) -> f64 {
        value / 10f64.powi(self.exponent)
    }

    /// The value that is a `share` of the way along.
    pub(super) fn at(&self, share: f64) -> f64 {
        (self.low + share * (self.high - self.low)) * 10f64.powi(self.exponent)
    }

    /// Such as "angle (rad)" or "angle (1e-6 rad)".
    pub fn label(&self, name: &str, symbol: &str) -> String {
        match (self.exponent, symbol) {
            (0, "") => name.into(),
            (0, _) => format!("{name} ({symbol})"),
            (exponent, "") => format!("{name} (1e{exponent})"),
            (exponent, _) => format!("{name} (1e{exponent} {symbol})"),
        }
    }
}
