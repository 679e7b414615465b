//! The masses, as the solver takes them.
//!
//! It works on each velocity times the root of its mass or inertia, over the root of the heaviest mass.
//! There the kinetic energy is a squared length and each row is a unit vector. So a sweep multiplies only
//! by cosines, and never divides, and masses 1,000 times apart cost five bits, not ten.

use super::row::{Cosines, Line, of_body};
use crate::number::{Real, larger};

#[derive(Clone, Debug)]
pub(super) struct Masses<T, const K: usize, const SPINS: bool, const AXES: usize> {
    /// √(1 / mass) or √(1 / inertia). It is zero where nothing can change the velocity.
    pub(super) roots: [T; AXES],
    /// What each velocity is multiplied by.
    pub(super) scales: [T; AXES],
    /// The root of the heaviest body that can move.
    pub(super) heaviest: T,
    /// The scale of the lightest.
    pub(super) least_scale: T,
}

impl<T: Real, const K: usize, const SPINS: bool, const AXES: usize> Masses<T, K, SPINS, AXES> {
    pub(super) const NONE: Self = Self {
        roots: [T::ZERO; AXES],
        scales: [T::ZERO; AXES],
        heaviest: T::ZERO,
        least_scale: T::ZERO,
    };

    /// From each axis's 1 / mass or 1 / inertia.
    #[inline(never)]
    pub(super) fn set(&mut self, inverse: impl Fn(usize) -> T) {
        let (mut heaviest, mut lightest) = (T::ZERO, T::ZERO);
        for (axis, root) in self.roots.iter_mut().enumerate() {
            *root = inverse(axis).sqrt();
            if axis.is_multiple_of(K) && *root > T::ZERO {
                if heaviest == T::ZERO || *root < heaviest {
                    heaviest = *root;
                }
                lightest = larger(lightest, *root);
            }
        }
        self.heaviest = heaviest;
        self.least_scale = self.scale(lightest);
        for axis in 0..AXES {
            self.scales[axis] = self.scale(self.roots[axis]);
        }
    }

    /// For an axis or a row whose mobility has this `root`.
    #[inline]
    pub(super) fn scale(&self, root: T) -> T {
        match root > T::ZERO {
            true => self.heaviest / root,
            false => T::ZERO,
        }
    }

    /// A line as a unit vector, and the root of its mobility.
    #[inline]
    #[allow(clippy::needless_range_loop)] // A counted loop unrolls where an iterator may not.
    pub(super) fn normalised(&self, line: &Line<T, K>) -> (Cosines<T, K>, T) {
        let is_angle = |axis: usize| SPINS && axis.wrapping_add(1) == K;
        let slides = (0..K).any(|axis| !is_angle(axis) && line.gradients[0][axis] != T::ZERO);
        let mut parts = [T::ZERO; 4];
        for side in 0..2 {
            let (roots, gradient) = (
                of_body::<T, K>(&self.roots, line.bodies[side]),
                &line.gradients[side],
            );
            if slides {
                parts[side] = roots[0];
            }
            if SPINS && roots[K - 1] > T::ZERO {
                parts[side + 2] = roots[K - 1] * gradient[K - 1];
            }
        }
        let (root, unit) = T::quick_polar(parts);
        let mut cosines = [[T::NO_COSINE; K]; 2];
        for side in 0..2 {
            for axis in 0..K {
                let (weight, share) = match is_angle(axis) {
                    true => (unit[side + 2], T::one()),
                    false => (unit[side], line.gradients[side][axis]),
                };
                cosines[side][axis] = T::cosine_from(
                    if side == 0 {
                        T::negated(weight)
                    } else {
                        weight
                    },
                    share,
                );
            }
        }
        (cosines, root)
    }
}
