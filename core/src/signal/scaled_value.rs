//! What the planner for `Fixed` knows of a signal and of a sum.
//!
//! A value's *unit* is the SI worth of its lowest bit. Products and quotients only combine units,
//! at no cost. The terms of a sum must share one, which their coefficients bring about.

use super::interval::Interval;
use super::pool::SumId;

/// A signal or an angle.
#[derive(Clone, Copy)]
pub struct Value {
    pub(super) unit: f64,
    pub(super) bits: Interval,
    /// Tells a square, which is never negative, from other products.
    pub(super) id: u32,
}

impl Value {
    /// The SI worth of its lowest bit.
    pub fn unit(self) -> f64 {
        self.unit
    }

    /// In SI units.
    pub fn span(self) -> Interval {
        self.bits.scaled(self.unit)
    }

    /// For a caller who knows that it stays within `span`, rounding included.
    pub fn narrowed(self, span: Interval) -> Self {
        let bits = self.bits.kept_within(span.scaled(1.0 / self.unit));
        Self { bits, ..self }
    }
}

/// A sum whose unit is still open.
#[derive(Clone, Copy)]
pub struct Total {
    pub(super) id: SumId,
    /// In SI units, before its terms are rounded.
    pub(super) span: Interval,
    /// The finest unit in which every coefficient fits.
    pub(super) finest_unit: f64,
    /// In bits.
    pub(super) error: f64,
}

impl Total {
    /// The most that rounding its terms can change it by, in bits.
    pub fn error(self) -> f64 {
        self.error
    }

    /// For a caller who knows that it stays within `span`, before its terms are rounded.
    pub fn narrowed(self, span: Interval) -> Self {
        let span = self.span.kept_within(span);
        Self { span, ..self }
    }

    /// The finest unit in which the sum, with `extra` (SI) added, stays within `capacity` bits.
    pub(crate) fn unit_to_fit(self, capacity: f64, extra: f64) -> f64 {
        /// For a sum that is always zero. Its square is still a normal number.
        const FINEST: f64 = 1e-150;
        let by_size = (self.span.largest_magnitude() + extra) / (capacity - self.error - 1.0);
        by_size.max(self.finest_unit).max(FINEST)
    }

    pub(super) fn bits(self, unit: f64) -> Interval {
        self.span.scaled(1.0 / unit).widened(self.error)
    }
}
