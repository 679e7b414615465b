//! The slots of an equation while it is being prepared.

use crate::Error;
use crate::number::engine::Constant;
use core::cell::Cell;
use core::f64::consts::PI;

/// Names a sum by the position of its first term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SumId(usize);

/// A part of a sum whose scale is still open.
#[derive(Clone, Copy)]
pub(super) enum Part {
    /// What one stored unit of the signal adds to the sum.
    Term(f64),
    Constant(f64),
}

#[derive(Clone, Copy)]
enum Entry {
    Open(SumId, Part),
    Settled(Constant),
}

/// Room for one slot.
#[derive(Clone, Copy)]
pub struct Draft(Entry);

impl Draft {
    /// Before it is used.
    pub const EMPTY: Self = Self(Entry::Settled(Constant::EMPTY));

    /// The first of them, and empty slots after those.
    pub(crate) fn slots<const SLOTS: usize>(drafts: &[Self]) -> [Constant; SLOTS] {
        crate::each(Constant::EMPTY, |i| {
            drafts.get(i).unwrap_or(&Self::EMPTY).slot()
        })
    }

    /// It is still open, and so empty, only if the equation dropped its sum unused.
    pub fn slot(self) -> Constant {
        match self.0 {
            Entry::Settled(slot) => slot,
            Entry::Open(..) => Constant::EMPTY,
        }
    }
}

/// Slots in the order that the equation uses them, and the first thing that went wrong.
pub struct ConstantPool<'a> {
    drafts: &'a [Cell<Draft>],
    /// Those that did not fit too.
    needed: Cell<usize>,
    error: Cell<Option<Error>>,
    /// In s.
    pub(super) step: f64,
}

impl ConstantPool<'_> {
    /// Lets `plan` fill `drafts` from the start.
    pub fn record(
        drafts: &mut [Draft],
        step: f64,
        plan: &mut dyn FnMut(&ConstantPool<'_>),
    ) -> Result<(), Error> {
        let capacity = drafts.len();
        let pool = ConstantPool {
            drafts: Cell::from_mut(drafts).as_slice_of_cells(),
            needed: Cell::new(0),
            error: Cell::new(None),
            step,
        };
        plan(&pool);
        let needed = pool.needed.get();
        if needed > capacity {
            pool.fail(Error::SlotsFull { capacity, needed });
        }
        pool.error.get().map_or(Ok(()), Err)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.error.get().is_some()
    }

    pub(super) fn fail(&self, error: Error) {
        self.error.set(self.error.get().or(Some(error)));
    }

    /// The value of `result`, if it has one; otherwise preparing fails.
    pub(crate) fn accept<T>(&self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    fn append(&self, entry: impl FnOnce(SumId) -> Entry) -> SumId {
        let id = SumId(self.needed.replace(self.needed.get().saturating_add(1)));
        if let Some(draft) = self.drafts.get(id.0) {
            draft.set(Draft(entry(id)));
        }
        id
    }

    fn parts(&self, sum: SumId) -> impl Iterator<Item = (&Cell<Draft>, Part)> {
        let filled = self.drafts.iter().take(self.needed.get()).skip(sum.0);
        filled.filter_map(move |draft| match draft.get().0 {
            Entry::Open(owner, part) if owner == sum => Some((draft, part)),
            _ => None,
        })
    }

    fn rewrite(&self, sum: SumId, rewritten: &dyn Fn(Part) -> Entry) {
        for (draft, part) in self.parts(sum) {
            draft.set(Draft(rewritten(part)));
        }
    }

    pub(super) fn push(&self, slot: Constant) {
        self.append(|_| Entry::Settled(slot));
    }

    /// Starts a sum.
    pub(super) fn open(&self, part: Part) -> SumId {
        self.append(|id| Entry::Open(id, part))
    }

    pub(super) fn scale(&self, sum: SumId, factor: f64) {
        self.rewrite(sum, &|part| match part {
            Part::Term(weight) => Entry::Open(sum, Part::Term(weight * factor)),
            Part::Constant(value) => Entry::Open(sum, Part::Constant(value * factor)),
        });
    }

    /// Puts two sums on one scale.
    pub(super) fn merge(&self, a: SumId, b: SumId) -> SumId {
        let (kept, absorbed) = (SumId(a.0.min(b.0)), SumId(a.0.max(b.0)));
        self.rewrite(absorbed, &|part| Entry::Open(kept, part));
        kept
    }

    /// Gives each part of a sum its slot, now that the sum's use is known.
    pub(super) fn settle(&self, sum: SumId, slot: impl Fn(Part) -> Constant) {
        self.rewrite(sum, &|part| {
            let (Part::Term(value) | Part::Constant(value)) = part;
            self.accept(Error::check_finite(COEFFICIENT, value));
            Entry::Settled(slot(part))
        });
    }

    /// Whether `sum` is a remembered value and changes of under [`SLOW`] of it. `one` is the weight
    /// that leaves that value as it is, and `limit` is its limit.
    pub(super) fn is_slow(&self, sum: SumId, one: f64, limit: f64) -> bool {
        let (mut has_itself, mut changes) = (false, 0.0);
        for (_, part) in self.parts(sum) {
            match part {
                Part::Term(weight) => {
                    let share = (weight / one).abs();
                    match !has_itself && (share - 1.0).abs() < SLOW {
                        true => has_itself = true,
                        false => changes += share,
                    }
                }
                Part::Constant(value) => changes += (value / limit).abs(),
            }
        }
        has_itself && changes > 0.0 && changes < SLOW
    }

    /// `most_change` is in one step, and may be infinite.
    pub(super) fn check_slew(&self, most_change: f64) {
        if most_change != f64::INFINITY {
            self.accept(Error::check_positive("slew_limit", most_change / self.step));
        }
    }

    pub(super) fn check_bounds(&self, low: f64, high: f64) {
        let allowed = "finite, and under the upper limit";
        self.accept(Error::check(low < high, LOWER_LIMIT, low, allowed));
    }

    /// The slot of an oscillation at `frequency` rad/s.
    pub(super) fn push_oscillation(&self, frequency: f64) {
        self.accept(Error::check_finite("a frequency", frequency));
        let half_turns = frequency * self.step / PI;
        if half_turns.abs() >= 1.0 {
            self.fail(Error::StepTooLong {
                step: self.step,
                workable: 1.0 / frequency.abs(),
            });
        }
        let phase = (half_turns * (1u64 << 63) as f64) as i64;
        self.push(Constant::from_word(phase as u64));
    }
}

/// A value that changes by less than this share of itself in a step has a dead band from rounding:
/// over about 1e-4 of its input's range in `Fixed`, and 1e-3 of itself in `f32`.
const SLOW: f64 = 1.0 / (1 << 15) as f64;

/// The name of a slot's value in errors.
pub(super) const COEFFICIENT: &str = "a coefficient of the equation";
pub(super) const SLEW: &str = "the slew limit times the step";
pub(super) const LOWER_LIMIT: &str = "a lower limit";
pub(super) const UPPER_LIMIT: &str = "an upper limit";
pub(super) const LONGEST_TIME: &str = "the longest time";
