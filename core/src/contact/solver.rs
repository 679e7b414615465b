//! One step's impulses.
//!
//! 1. Each row starts from its impulse of the last step, and sweeps find the velocities to move by.
//! 2. If a contact has stopped an impact, more sweeps give it its rebound.
//! 3. What is open or overlaps is corrected in the positions alone, so that adds no kinetic energy.

use super::list::List;
use super::masses::Masses;
use super::row::{Key, Law, Row, WORLD, is_zero};
use super::rows::Rows;
use super::sweeps::{Pass, solve};
use crate::integrate::{Status, Timing};
use crate::number::engine::{Signals, Weights};
use crate::number::{Number, Real, hash_bits, larger};
use core::cell::Cell;
use core::hash::Hasher;

/// What is kept from step to step. There is room for `COUNT × EACH` rows.
#[derive(Clone, Debug)]
pub(crate) struct Solver<
    T,
    const K: usize,
    const SPINS: bool,
    const AXES: usize,
    const COUNT: usize,
    const EACH: usize,
> {
    masses: Masses<T, K, SPINS, AXES>,
    /// The last impulses that were not zero.
    impulses: List<(Key, T), COUNT, EACH>,
    per_step: Timing<T>,
}

/// A step's velocities and displacements.
pub(crate) struct Motion<'a, T, const AXES: usize> {
    pub(crate) timing: &'a Timing<T>,
    /// The velocities before the step.
    pub(crate) approach: &'a [T; AXES],
    /// It is given those that the forces alone would leave, and ends as those after the step.
    pub(crate) velocity: &'a mut [T; AXES],
    /// It ends as what the impulses add to the step's displacement.
    pub(crate) shift: &'a mut [T; AXES],
    /// The most that the forces change a speed by in a step.
    pub(crate) kick: T,
    /// It counts a step in which an impulse or a torque was held at the end of its range.
    pub(crate) saturations: &'a mut u32,
}

impl<
    T: Real,
    const K: usize,
    const SPINS: bool,
    const AXES: usize,
    const COUNT: usize,
    const EACH: usize,
> Solver<T, K, SPINS, AXES, COUNT, EACH>
{
    #[inline(always)] // So that it is made in place.
    pub(crate) fn new(timing: &Timing<T>) -> Self {
        Self {
            masses: Masses::NONE,
            impulses: List::new(),
            per_step: timing.inverse(),
        }
    }

    /// From each axis's 1 / mass or 1 / inertia. Impulses are on the masses' scale, so they are forgotten if
    /// that changes.
    pub(crate) fn set_masses(&mut self, inverse: impl Fn(usize) -> T) {
        let heaviest = self.masses.heaviest;
        self.masses.set(inverse);
        self.impulses.retain(|_| self.masses.heaviest == heaviest);
    }

    /// The bodies of each row that pushed in the last step, or before they slept. The world is first.
    pub(crate) fn pushed(&self) -> impl Iterator<Item = [usize; 2]> {
        let index = |body: u16| if body == u16::MAX { WORLD } else { body.into() };
        (self.impulses.items().iter())
            .map(move |(key, _)| [index(key.bodies[0]), index(key.bodies[1])])
    }

    /// Solves the rows that `add` adds. It is unconverged if there was no room for some. The impulses of
    /// a body that `is_asleep` are kept for when it wakes.
    #[inline(never)]
    pub(crate) fn step(
        &mut self,
        mut motion: Motion<'_, T, AXES>,
        sweeps: u32,
        is_asleep: impl Fn(usize) -> bool,
        add: impl FnOnce(&mut Rows<'_, T, K, SPINS, AXES, COUNT, EACH>),
    ) -> Status {
        let mut list = List::new();
        let mut rows = Rows {
            list: &mut list,
            masses: &self.masses,
            per_step: &self.per_step,
            approach: motion.approach,
            least_rebound: motion.kick + motion.kick,
            sag: T::halved(motion.timing.change(motion.kick)),
            has_drift: (self.masses.roots.iter().zip(motion.approach))
                .any(|(&root, &speed)| root == T::ZERO && speed != T::ZERO),
            has_overflowed: false,
            mark: T::ZERO,
            island: 0,
        };
        add(&mut rows);
        let status = match rows.has_overflowed {
            true => Status::Unconverged,
            false => Status::Converged,
        };
        let (mut mark, rows) = (rows.mark, list.items_mut());
        self.recall(rows);
        (self.impulses).retain(|(key, _)| is_asleep(key.bodies[1].into()));
        self.solve(rows, &mut motion, sweeps, &mut mark);
        T::counted(mark, Cell::from_mut(motion.saturations));
        status
    }

    fn recall(&self, rows: &mut [Row<T, K>]) {
        // Rows come in much the same order as before, so each search starts after the last find.
        let (impulses, mut next) = (self.impulses.items(), 0);
        for row in rows {
            let is_own = |&index: &usize| impulses.get(index).is_some_and(|it| it.0 == row.key);
            if let Some(index) = (next..impulses.len()).chain(0..next).find(is_own) {
                row.impulse = T::to_bare(impulses.get(index).map_or(T::ZERO, |it| it.1));
                next = index.wrapping_add(1);
            }
        }
    }

    /// It marks `mark` if an impulse was held at the end of its range.
    #[inline(never)]
    fn solve(
        &mut self,
        rows: &mut [Row<T, K>],
        motion: &mut Motion<'_, T, AXES>,
        sweeps: u32,
        mark: &mut T,
    ) {
        let (scales, zeros) = (&self.masses.scales, [Number::ZERO; AXES]);
        let mut free = zeros;
        for ((free, &speed), &scale) in free.iter_mut().zip(&*motion.velocity).zip(scales) {
            if speed != T::ZERO {
                *free = T::to_bare(speed * scale);
            }
        }
        let enough = T::to_bare(T::shifted_down(motion.kick * self.masses.least_scale, 7));
        let mut moving = free;
        for island in islands(rows) {
            solve(island, &mut moving, (Pass::Velocities, sweeps, enough));
        }
        for row in rows.iter().filter(|row| !is_zero(row.impulse)) {
            let impulse = T::from_bare(row.impulse);
            self.impulses.push((row.key, T::unmarked(impulse)));
            *mark = T::pass_mark(*mark, impulse);
        }
        let (mut leaving, mut corrections) = (moving, zeros);
        for island in islands(rows) {
            if aim_at_rebounds(island) {
                solve(island, &mut leaving, (Pass::Rebounds, sweeps, enough));
                for row in &*island {
                    *mark = T::pass_mark(*mark, T::from_bare(row.impulse));
                }
            }
            let largest = aim_at_corrections(island);
            if !is_zero(largest) {
                let enough = T::Bare::shifted_down(largest, 5);
                solve(
                    island,
                    &mut corrections,
                    (Pass::Positions, sweeps.div_ceil(2), enough),
                );
            }
        }
        for axis in 0..AXES {
            let gained = |to, from| match to == from {
                true => T::ZERO,
                false => unscaled([to, from], scales[axis]),
            };
            let mut change = gained(moving[axis], free[axis]);
            motion.shift[axis] = gained(corrections[axis], Number::ZERO);
            if change != T::ZERO {
                motion.shift[axis] = motion.shift[axis] + motion.timing.change(change);
            }
            if leaving[axis] != moving[axis] {
                change = gained(leaving[axis], free[axis]);
            }
            motion.velocity[axis] = motion.velocity[axis] + change;
        }
    }

    /// The same bytes on every processor, and none before the first step.
    pub(crate) fn hash(&self, hasher: &mut impl Hasher) {
        for &(_, impulse) in self.impulses.items() {
            hash_bits(&[impulse], hasher);
        }
    }
}

/// As `chunk_by_mut`, which links a panic.
fn islands<T: Real, const K: usize>(
    mut rows: &mut [Row<T, K>],
) -> impl Iterator<Item = &mut [Row<T, K>]> {
    core::iter::from_fn(move || {
        let first = rows.first()?.island;
        let count = rows.iter().take_while(|row| row.island == first).count();
        let island;
        (island, rows) = core::mem::take(&mut rows).split_at_mut_checked(count)?;
        Some(island)
    })
}

/// The change of an axis with this `scale`.
#[inline(never)]
fn unscaled<T: Real>([to, from]: [T::Bare; 2], scale: T) -> T {
    match scale > T::ZERO {
        true => (T::from_bare(to) - T::from_bare(from)) / scale,
        false => T::ZERO,
    }
}

/// It tells whether any contact bounces.
fn aim_at_rebounds<T: Real, const K: usize>(rows: &mut [Row<T, K>]) -> bool {
    let mut bounces = false;
    for row in rows {
        if let Law::Contact { rebound } = row.law
            && (rebound < row.goal || !is_zero(row.impulse))
        {
            bounces |= rebound > row.goal;
            row.goal = rebound;
        }
    }
    bounces
}

/// It returns the largest that is needed.
fn aim_at_corrections<T: Real, const K: usize>(rows: &mut [Row<T, K>]) -> T::Bare {
    let mut largest = Number::ZERO;
    for row in rows {
        (row.goal, row.impulse, row.change) = (row.correction, Number::ZERO, Number::ZERO);
        let size = match row.law {
            Law::Joint => T::Bare::magnitude(row.goal),
            _ => row.goal,
        };
        largest = larger(largest, size);
    }
    largest
}
