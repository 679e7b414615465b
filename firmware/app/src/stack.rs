//! Keeps large values from sharing a stack frame.

/// Gives each call a stack frame of its own, where one frame for all would hold every value at once.
#[inline(never)]
pub(crate) fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}
