//! Holds a signal near what a run has seen of it, where its proved range would be of no use.
//!
//! In `Fixed`, a value beyond its guard counts as a saturation. A guard that is not needed costs nothing.

use pendulo_core::internal::Interval;

/// A proved range may be this many times what was seen, which costs eight bits.
const TOLERATED: f64 = 256.0;
/// A guard leaves room for this many times what was seen: a cube of twice the motion.
const ROOM: f64 = 8.0;
/// What was seen may be only the rounding of `f64`, so no guard narrows a range by more than this.
const MOST_NARROWING: f64 = 4096.0;

/// When a signal is held, and where. The figures are in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard {
    /// It was seen to reach this magnitude.
    Size(f64),
    /// If it can leave the first interval, it is held within the second, which lies inside that.
    Within(Interval, Interval),
}

impl Guard {
    /// Where a signal with this proved `span` is held, if it must be.
    pub(crate) fn held(self, span: Interval) -> Option<Interval> {
        let size = span.largest_magnitude();
        match self {
            Self::Size(seen) => (seen > 0.0 && size > TOLERATED * seen)
                .then(|| Interval::around_zero((ROOM * seen).max(size / MOST_NARROWING))),
            Self::Within(allowed, held) => (span.kept_within(allowed) != span).then_some(held),
        }
    }

    /// The same with finite ends, which are beyond any word if it need not be held.
    pub(crate) fn bounds(self, span: Interval) -> Interval {
        let any = Interval::around_zero(f64::MAX);
        self.held(span).map_or(any, |held| held.kept_within(any))
    }

    /// All that it can give for an `operand`, whether it is needed or not.
    pub(crate) fn enclose(self, operand: Interval) -> Interval {
        match self {
            Self::Size(seen) => {
                operand.hull(operand.kept_within(Interval::around_zero(ROOM * seen)))
            }
            Self::Within(allowed, held) => {
                operand.kept_within(allowed).hull(operand.kept_within(held))
            }
        }
    }
}
