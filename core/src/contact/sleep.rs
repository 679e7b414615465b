//! When a body has been still for long enough to sleep.
//!
//! It must stay within a 64th of its size, and of a radian, for as long as it would take to fall 32 times its
//! size. That suits any scale, and nothing sleeps without a force to measure the time by.

use crate::integrate::Timing;
use crate::number::Real;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest<T, const K: usize, const SPINS: bool> {
    /// Where it has stayed.
    place: [T; K],
    /// A 32nd of the speed and the depth of a fall since it came there.
    speed: T,
    fallen: T,
    pub(crate) is_asleep: bool,
}

impl<T: Real, const K: usize, const SPINS: bool> Rest<T, K, SPINS> {
    pub(crate) const fn at(place: [T; K]) -> Self {
        Self {
            place,
            speed: T::ZERO,
            fallen: T::ZERO,
            is_asleep: false,
        }
    }

    #[inline]
    pub(crate) fn has_moved(&self, place: [T; K], size: T) -> bool {
        !(0..K).all(|axis| {
            let size = if SPINS && axis.wrapping_add(1) == K {
                T::one()
            } else {
                size
            };
            T::is_within(place[axis] - self.place[axis], T::shifted_down(size, 5))
        })
    }

    /// Wakes it if something has moved it or given it a velocity since the last step.
    #[inline]
    pub(crate) fn wake_if_disturbed(&mut self, place: [T; K], velocity: [T; K]) {
        if self.is_asleep && (place != self.place || velocity != [T::ZERO; K]) {
            *self = Self::at(place);
        }
    }

    /// Counts a step in which it stayed, and forces alone would have changed its speed by `kick`. It tells
    /// whether it may now sleep.
    pub(crate) fn stay(&mut self, size: T, kick: T, timing: &Timing<T>) -> bool {
        self.is_asleep = false;
        if self.fallen <= size {
            self.speed = self.speed + T::shifted_down(kick, 4);
            self.fallen = self.fallen + timing.change(self.speed);
        }
        self.fallen > size
    }

    pub(crate) fn sleep(&mut self, place: [T; K]) {
        (self.place, self.is_asleep) = (place, true);
    }
}
