//! The slots of an equation while it is being prepared.

use crate::Error;
use crate::number::engine::Constant;
use core::cell::{Cell, RefCell};
use core::f64::consts::PI;
use heapless::vec::{Vec, VecView};

/// Names a sum by the position of one of its terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SumId(usize);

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

/// Slots in the order that the equation uses them, and the first thing that went wrong.
pub(crate) struct ConstantPool<'a> {
    entries: RefCell<&'a mut VecView<Entry>>,
    /// Those that did not fit too.
    needed: Cell<usize>,
    error: Cell<Option<Error>>,
    /// In s.
    step: f64,
}

impl ConstantPool<'_> {
    /// Lets `plan` fill a new pool, and returns the slots.
    pub(crate) fn record<const SLOTS: usize>(
        step: f64,
        plan: &mut dyn FnMut(&ConstantPool<'_>),
    ) -> Result<[Constant; SLOTS], Error> {
        let mut entries = Vec::<Entry, SLOTS>::new();
        let pool = ConstantPool {
            entries: RefCell::new(entries.as_mut_view()),
            needed: Cell::new(0),
            error: Cell::new(None),
            step,
        };
        plan(&pool);
        let (capacity, needed) = (SLOTS, pool.needed.get());
        if needed > capacity {
            pool.fail(Error::SlotsFull { capacity, needed });
        }
        if let Some(error) = pool.error.get() {
            return Err(error);
        }
        // An entry is still open only if the equation dropped its sum unused.
        Ok(crate::each(Constant::EMPTY, |index| {
            match entries.get(index) {
                Some(&Entry::Settled(slot)) => slot,
                _ => Constant::EMPTY,
            }
        }))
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
        if let Ok(mut entries) = self.entries.try_borrow_mut() {
            let _ = entries.push(entry(id));
        }
        id
    }

    fn rewrite(&self, sum: SumId, rewritten: &dyn Fn(Part) -> Entry) {
        let Ok(mut entries) = self.entries.try_borrow_mut() else {
            return;
        };
        for entry in entries.iter_mut() {
            if let Entry::Open(owner, part) = *entry
                && owner == sum
            {
                *entry = rewritten(part);
            }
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
    pub(super) fn merge(&self, kept: SumId, absorbed: SumId) -> SumId {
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
        let Ok(entries) = self.entries.try_borrow() else {
            return false;
        };
        let (mut has_itself, mut changes) = (false, 0.0);
        for entry in entries.iter() {
            match *entry {
                Entry::Open(owner, _) if owner != sum => {}
                Entry::Open(_, Part::Term(weight)) => {
                    let share = (weight / one).abs();
                    match !has_itself && (share - 1.0).abs() < SLOW {
                        true => has_itself = true,
                        false => changes += share,
                    }
                }
                Entry::Open(_, Part::Constant(value)) => changes += (value / limit).abs(),
                Entry::Settled(_) => {}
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
