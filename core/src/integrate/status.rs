//! How a step that can fall short went.

/// Whether an implicit or adaptive step met its goal. Either way, the state is a whole step on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub enum Status {
    /// It did.
    Converged,
    /// It reached its bound on work first, and kept its best answer.
    Unconverged,
}

impl From<Status> for () {
    #[inline(always)]
    fn from(_: Status) {}
}
