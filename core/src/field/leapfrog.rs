//! Verlet's step for a string, in one pass and in place.

use super::ends::Ends;
use super::grid::at;
use crate::integrate::State;
use crate::number::engine::{Constant, Storage, Weights};
use crate::number::{Fixed, Number, Real};
use core::cell::Cell;

/// Nothing in a step can overflow a word while every height and velocity is within 2 to this power.
const MODERATE_BITS: u32 = 28;

/// It drifts half a step, kicks, and drifts again. Damping acts on the mean of the two velocities.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leapfrog {
    /// What the second difference and the velocity each add to the velocity.
    weights: [Constant; 2],
    /// The step is 2 to minus this power.
    halvings: u32,
    /// Whether a Q format's values are known to be moderate.
    is_moderate: bool,
}

impl Leapfrog {
    /// In crossings of one spacing, from a half to one. The step is this over a power of two, so that a
    /// drift is a shift.
    pub(super) fn time_unit<T: Real>(courant: f64) -> f64 {
        let courant = T::step_taken(courant);
        courant / libm::scalbn(2.0, libm::ilogb(courant.next_down()))
    }

    /// For a `damping` in each crossing. `None` if the step is over one crossing, or over 2 / `damping`.
    pub(super) fn new<T: Real>(courant: f64, damping: f64) -> Option<Self> {
        let unit = Self::time_unit::<T>(courant);
        let (stiffness, damping, step) =
            (unit * unit, damping * unit, T::step_taken(courant) / unit);
        let (halvings, kick) = (libm::ilogb(1.0 / step), step / (1.0 + damping * step / 2.0));
        ((0..16).contains(&halvings) && damping * kick <= 1.0).then(|| Self {
            weights: [
                T::prepare_weight(stiffness * kick),
                T::prepare_weight(-damping * kick),
            ],
            halvings: halvings as u32,
            is_moderate: false,
        })
    }

    /// Must be called when anything else has changed the `state`.
    pub(super) fn look_at<T: Real, const POINTS: usize>(&mut self, state: &State<T, POINTS>) {
        let mut values = state.point.position.iter().chain(&state.point.velocity);
        self.is_moderate =
            T::word_format().is_some() && values.all(|&value| raised(value) >> MODERATE_BITS < 2);
    }

    /// A Q format's checks take a third of the time, so moderate values go without.
    #[inline(always)]
    pub(super) fn step<T: Real, const POINTS: usize>(
        &mut self,
        state: &mut State<T, POINTS>,
        points: usize,
        ends: Ends,
    ) {
        let is_word = T::word_format().is_some();
        self.is_moderate = match is_word && self.is_moderate {
            true => self.pass(
                state,
                points,
                ends,
                #[inline(always)]
                |value| Fixed::from_constant(T::to_constant(value)),
                #[inline(always)]
                |value, _| T::from_constant(Fixed::to_constant(value)),
            ),
            false => self.pass(state, points, ends, T::unmarked, T::counted),
        };
    }

    /// Works in `N`, by way of `load` and `store`. It tells whether the results are moderate.
    #[inline(never)] // A frame of its own keeps its loop in reach of the registers.
    fn pass<T: Real, N: Number + Weights, const POINTS: usize>(
        &self,
        state: &mut State<T, POINTS>,
        points: usize,
        ends: Ends,
        load: impl Fn(T) -> N,
        store: impl Fn(N, &Cell<u32>) -> T,
    ) -> bool {
        let (heights, rates) = (&mut state.point.position, &mut state.point.velocity);
        let count = Cell::from_mut(&mut state.saturations);
        let (weights, halvings) = (
            [N::weight(self.weights[0]), N::weight(self.weights[1])],
            self.halvings % 16,
        );
        let drifted = |height: N, rate: N| N::add_sums(height, N::shifted_down(rate, halvings));
        let middle = |i: usize| drifted(load(at(heights, i)), load(at(rates, i)));
        // The points that move, and what stands on each side of them.
        let (first, last, [left, end]) = match ends {
            Ends::Fixed => (1, points.wrapping_sub(2), [N::ZERO; 2]),
            _ => (0, points.wrapping_sub(1), ends.beyond(points, middle)),
        };
        if first > last || last >= POINTS {
            return false;
        }
        let mut here = middle(first);
        let (mut slope, mut sizes) = (N::subtract_sums(here, left), 0);
        let mut advance = |height: &mut T, rate: &mut T, right: N| {
            let next = N::subtract_sums(right, here);
            let change =
                N::weigh_as::<true, 2>(weights, [N::subtract_sums(next, slope), load(*rate)]);
            let kicked = N::add_sums(load(*rate), change);
            // Where the first drift rounds down, this one rounds up.
            let moved = N::subtract_sums(
                here,
                N::shifted_down(N::subtract_sums(N::ZERO, kicked), halvings),
            );
            // A state has no marks, and passing them on saves storing them.
            *height = T::pass_mark(store(moved, count), *height);
            *rate = T::pass_mark(store(kicked, &Cell::new(0)), *rate);
            (here, slope) = (right, next);
            if T::word_format().is_some() {
                sizes |= raised(*height) | raised(*rate);
            }
        };
        for i in first..last {
            let right = drifted(load(heights[i + 1]), load(rates[i + 1]));
            advance(&mut heights[i], &mut rates[i], right);
        }
        advance(&mut heights[last], &mut rates[last], end);
        sizes >> MODERATE_BITS < 2
    }
}

/// A Q format's bits, raised so that a moderate value's are positive and under twice its bound.
#[inline(always)]
fn raised<T: Real>(value: T) -> u32 {
    T::to_constant(value).0.wrapping_add(1 << MODERATE_BITS)
}
