//! A thin uniform rod.

/// Its moment of inertia about its centre, in kg·m². About an end it is exactly four times this.
#[inline(always)]
pub(crate) const fn inertia(mass: f64, length: f64) -> f64 {
    mass * length * length / 12.0
}
