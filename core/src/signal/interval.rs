//! Interval arithmetic, for following how large a value can get.

/// Every value from `low` to `high`.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Interval {
    pub(super) fn between(a: f64, b: f64) -> Self {
        Self {
            low: a.min(b),
            high: a.max(b),
        }
    }

    pub(super) fn around_zero(limit: f64) -> Self {
        Self::between(-limit, limit)
    }

    pub(super) fn largest_magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    pub(super) fn least_magnitude(self) -> f64 {
        self.low.max(-self.high).max(0.0)
    }

    pub(super) fn magnitudes(self) -> Self {
        Self::between(self.least_magnitude(), self.largest_magnitude())
    }

    /// The image under a function that only rises or only falls.
    pub(super) fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::between(function(self.low), function(self.high))
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        Self::between(self.low * factor, self.high * factor)
    }

    pub(super) fn kept_within(self, bounds: Self) -> Self {
        self.map(|value| value.max(bounds.low).min(bounds.high))
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self::between(self.low + other.low, self.high + other.high)
    }

    pub(super) fn minus(self, other: Self) -> Self {
        self.plus(other.scaled(-1.0))
    }

    pub(super) fn widened(self, margin: f64) -> Self {
        self.plus(Self::around_zero(margin))
    }

    pub(super) fn times(self, other: Self) -> Self {
        let (first, second) = (self.scaled(other.low), self.scaled(other.high));
        Self::between(first.low.min(second.low), first.high.max(second.high))
    }
}
