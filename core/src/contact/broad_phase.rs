//! The broad phase: a box round each body's path, in their order along the first axis.

use crate::Vector;
use crate::number::Real;

#[derive(Clone, Copy, Debug)]
struct Entry<T, const D: usize> {
    body: usize,
    low: Vector<T, D>,
    high: Vector<T, D>,
}

/// Bodies move little in a step, so keeping the order takes few swaps.
#[derive(Clone, Debug)]
pub(crate) struct BroadPhase<T, const D: usize, const CAPACITY: usize> {
    /// By the low end of the box.
    entries: heapless::Vec<Entry<T, D>, CAPACITY>,
    /// Each body's place among them.
    places: [u16; CAPACITY],
    /// No box has been wider in this step.
    widest: T,
}

impl<T: Real, const D: usize, const CAPACITY: usize> BroadPhase<T, D, CAPACITY> {
    pub(crate) const fn new() -> Self {
        Self {
            entries: heapless::Vec::new(),
            places: [0; CAPACITY],
            widest: T::ZERO,
        }
    }

    /// Makes room for one more body, which has no box until it is updated.
    pub(crate) fn grow(&mut self) {
        let body = self.entries.len();
        // The last box again keeps the order.
        let (low, high) = self
            .entries
            .last()
            .map_or((Vector::ZERO, Vector::ZERO), |last| (last.low, last.high));
        if let Some(place) = self.places.get_mut(body) {
            *place = body as u16;
            let _ = self.entries.push(Entry { body, low, high });
        }
    }

    /// Call it before updating every body.
    pub(crate) fn begin_step(&mut self) {
        self.widest = T::ZERO;
    }

    /// Gives a body its box for the step, from two corners.
    pub(crate) fn update(&mut self, body: usize, [low, high]: [Vector<T, D>; 2]) {
        let entry = Entry { body, low, high };
        let width = first(entry.high) - first(entry.low);
        if width > self.widest {
            self.widest = width;
        }
        let mut place = self.place(body);
        for step in [-1, 1] {
            while let Some(&other) = self.entries.get(place.wrapping_add_signed(step))
                && (if step < 0 {
                    first(entry.low) < first(other.low)
                } else {
                    first(entry.low) > first(other.low)
                })
            {
                self.put(place, other);
                place = place.wrapping_add_signed(step);
            }
        }
        self.put(place, entry);
    }

    /// Whether a body's box has a point in it.
    pub(crate) fn covers(&self, body: usize, Vector(point): Vector<T, D>) -> bool {
        (self.entries.get(self.place(body))).is_some_and(|own| {
            (0..D).all(|i| own.low.0[i] <= point[i] && point[i] <= own.high.0[i])
        })
    }

    fn place(&self, body: usize) -> usize {
        self.places
            .get(body)
            .map_or(usize::MAX, |&place| place.into())
    }

    #[inline]
    fn put(&mut self, place: usize, entry: Entry<T, D>) {
        if let (Some(slot), Some(own)) =
            (self.entries.get_mut(place), self.places.get_mut(entry.body))
        {
            (*slot, *own) = (entry, place as u16);
        }
    }

    /// Visits each body whose box overlaps this one's. Unless `both_ways`, it leaves out those earlier
    /// in the order, so that going through all the bodies meets each pair once.
    #[inline]
    pub(crate) fn neighbours(&self, body: usize, both_ways: bool, mut visit: impl FnMut(usize)) {
        let Some((earlier, [own, later @ ..])) = self.entries.split_at_checked(self.place(body))
        else {
            return;
        };
        let mut test = |other: &Entry<T, D>| {
            if (0..D).rev().all(|axis| {
                other.low.0[axis] <= own.high.0[axis] && own.low.0[axis] <= other.high.0[axis]
            }) {
                visit(other.body);
            }
        };
        later
            .iter()
            .take_while(|other| first(other.low) <= first(own.high))
            .for_each(&mut test);
        if both_ways {
            let furthest = first(own.low) - self.widest;
            earlier
                .iter()
                .rev()
                .take_while(|other| first(other.low) >= furthest)
                .for_each(test);
        }
    }
}

#[inline(always)]
fn first<T: Real, const D: usize>(vector: Vector<T, D>) -> T {
    vector.0.first().copied().unwrap_or(T::ZERO)
}
