//! Interval arithmetic, for following how large a value can get.

#![allow(missing_docs)] // It is hidden, and the names say it all.

/// Every value from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn between(a: f64, b: f64) -> Self {
        Self {
            low: a.min(b),
            high: a.max(b),
        }
    }

    pub fn around_zero(limit: f64) -> Self {
        Self::between(-limit, limit)
    }

    pub fn largest_magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    pub fn least_magnitude(self) -> f64 {
        self.low.max(-self.high).max(0.0)
    }

    pub fn magnitudes(self) -> Self {
        Self::between(self.least_magnitude(), self.largest_magnitude())
    }

    /// The image under a function that only rises or only falls.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::between(function(self.low), function(self.high))
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self::between(self.low * factor, self.high * factor)
    }

    pub fn kept_within(self, bounds: Self) -> Self {
        self.map(|value| value.max(bounds.low).min(bounds.high))
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self::between(self.low.min(other.low), self.high.max(other.high))
    }

    /// Of the greater of two values, or the lesser.
    pub fn extreme(self, other: Self, is_greater: bool) -> Self {
        let pick = if is_greater { f64::max } else { f64::min };
        Self::between(pick(self.low, other.low), pick(self.high, other.high))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::between(self.low + other.low, self.high + other.high)
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.scaled(-1.0))
    }

    pub fn widened(self, margin: f64) -> Self {
        self.plus(Self::around_zero(margin))
    }

    pub fn times(self, other: Self) -> Self {
        self.scaled(other.low).hull(self.scaled(other.high))
    }
}

/// The largest n for which 2ⁿ is at most `ratio`, within ±2000.
pub(crate) fn floor_log2(ratio: f64) -> i32 {
    libm::ilogb(ratio).clamp(-2000, 2000)
}
