//! When an island has been still for long enough to sleep.
//!
//! Each body must stay within a 64th of its size, and of a radian, for as long as it would take to fall
//! 32 times its size. That suits any scale, and nothing sleeps without a force to measure the time by.

use super::islands::Islands;
use super::row::of_body;
use crate::integrate::Timing;
use crate::integrate::system::Point;
use crate::number::Real;

/// How long one body has been still.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest<T, const K: usize, const SPINS: bool> {
    body: usize,
    size: T,
    /// Where it has stayed.
    place: [T; K],
    /// A 32nd of the speed and the depth of a fall since it came there.
    speed: T,
    fallen: T,
    is_asleep: bool,
}

impl<T: Real, const K: usize, const SPINS: bool> Rest<T, K, SPINS> {
    pub(crate) const fn new(body: usize, size: T) -> Self {
        Self {
            body,
            size,
            place: [T::ZERO; K],
            speed: T::ZERO,
            fallen: T::ZERO,
            is_asleep: false,
        }
    }

    pub(crate) const fn is_asleep(&self) -> bool {
        self.is_asleep
    }

    pub(crate) fn wake(&mut self) {
        (self.speed, self.fallen, self.is_asleep) = (T::ZERO, T::ZERO, false);
    }

    /// Wakes it if it has been moved or given a velocity since the last step. These are of all the axes.
    #[inline]
    pub(crate) fn wake_if_disturbed(&mut self, position: &[T], velocity: &[T]) {
        if self.is_asleep
            && (of_body(position, self.body) != self.place
                || of_body(velocity, self.body) != [T::ZERO; K])
        {
            self.wake();
        }
    }

    fn has_moved(&self, position: &[T]) -> bool {
        let place: [T; K] = of_body(position, self.body);
        !(0..K).all(|axis| {
            let size = if SPINS && axis.wrapping_add(1) == K {
                T::one()
            } else {
                self.size
            };
            T::is_within(place[axis] - self.place[axis], T::shifted_down(size, 5))
        })
    }

    /// By body, whether all of its island is asleep.
    pub(crate) fn sleeping<'a, const AXES: usize>(
        rests: impl Iterator<Item = &'a Self>,
        islands: &Islands<AXES>,
    ) -> [bool; AXES]
    where
        T: 'a,
    {
        let mut sleeping = [false; AXES];
        for rest in rests {
            if let Some(sleeps) = sleeping.get_mut(rest.body) {
                *sleeps = rest.is_asleep;
            }
        }
        for island in islands.all() {
            let all = (islands.bodies(island)).all(|body| sleeping.get(body) == Some(&true));
            for body in islands.bodies(island) {
                if let Some(sleeps) = sleeping.get_mut(body) {
                    *sleeps = all;
                }
            }
        }
        sleeping
    }

    /// Counts a step that an island was awake for, and stops it if its time has come. The forces alone
    /// would have changed a speed by `kick`, which is `None` if it must stay awake.
    #[inline(never)]
    pub(crate) fn settle<const AXES: usize>(
        rests: &mut [impl AsMut<Self>],
        (islands, island): (&Islands<AXES>, usize),
        point: &mut Point<T, AXES>,
        kick: Option<T>,
        timing: &Timing<T>,
    ) {
        let is_here = |rest: &&mut Self| islands.of(rest.body) == Some(island);
        let kick = kick.filter(|_| {
            !(rests.iter_mut().map(AsMut::as_mut).filter(is_here))
                .any(|rest| rest.has_moved(&point.position))
        });
        // A body with no size to judge it by has no `Rest`, and keeps the island awake.
        let mut restless = islands.bodies(island).count();
        for rest in rests.iter_mut().map(AsMut::as_mut).filter(is_here) {
            rest.is_asleep = false;
            match kick {
                Some(_) if rest.fallen > rest.size => restless = restless.saturating_sub(1),
                Some(kick) => {
                    rest.speed = rest.speed + T::shifted_down(kick, 4);
                    rest.fallen = rest.fallen + timing.change(rest.speed);
                }
                None => {
                    rest.wake();
                    rest.place = of_body(&point.position, rest.body);
                }
            }
        }
        if restless > 0 {
            return;
        }
        for rest in rests.iter_mut().map(AsMut::as_mut).filter(is_here) {
            (rest.place, rest.is_asleep) = (of_body(&point.position, rest.body), true);
            if let Some(velocity) = point.velocity.as_chunks_mut().0.get_mut(rest.body) {
                *velocity = [T::ZERO; K];
            }
        }
    }
}
