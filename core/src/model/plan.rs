//! What preparing a model works out, and how that ties a state to SI values.

use super::{Axis, gain};
use crate::integrate::State;
use crate::integrate::system::{Scales, Strides};
use crate::number::engine::{Constant, Stride};
use crate::number::{Number, Range};
use crate::signal::pool::Draft;
use crate::words::{self, Reader, read_array};
use crate::{Error, each};
use core::cell::Cell;
use core::f64::consts::TAU;

/// Everything that preparing works out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)] // What a step reads comes first, since a Cortex-M0's loads reach only 124 bytes.
pub struct Plan<const AXES: usize, const INPUTS: usize, const SLOTS: usize> {
    pub(crate) strides: [Strides; AXES],
    /// As accelerations. In `Fixed`, each second word is the axis's [`gain`].
    pub(crate) dry_friction: [Constant; AXES],
    pub(crate) slots: [Constant; SLOTS],
    pub(crate) scales: [Scales; AXES],
    pub(crate) inputs: [Range; INPUTS],
    /// In s.
    pub(crate) step: f64,
}

impl<const AXES: usize, const INPUTS: usize, const SLOTS: usize> Plan<AXES, INPUTS, SLOTS> {
    /// The length of the body of its words.
    pub(super) const WORDS: usize = 5 * AXES + SLOTS + INPUTS + 1;

    pub(crate) const EMPTY: Self = Self {
        strides: [Strides::EMPTY; AXES],
        dry_friction: [Constant::EMPTY; AXES],
        slots: [Constant::EMPTY; SLOTS],
        scales: [Scales::UNBOUNDED; AXES],
        inputs: [Range::UNBOUNDED; INPUTS],
        step: 0.0,
    };

    /// The first axes and inputs of `other`, with the slots of `drafts`.
    pub fn from_parts<const A: usize, const I: usize>(
        other: &Plan<A, I, 0>,
        drafts: &[Draft],
    ) -> Self {
        fn first<T: Copy, const LEN: usize>(blank: T, list: &[T]) -> [T; LEN] {
            each(blank, |i| list.get(i).copied().unwrap_or(blank))
        }
        Self {
            strides: first(Strides::EMPTY, &other.strides),
            dry_friction: first(Constant::EMPTY, &other.dry_friction),
            slots: Draft::slots(drafts),
            scales: first(Scales::UNBOUNDED, &other.scales),
            inputs: first(Range::UNBOUNDED, &other.inputs),
            step: other.step,
        }
    }

    /// Each axis's position and velocity, and then the inputs.
    pub fn ranges(&self) -> impl Iterator<Item = Range> + Clone {
        let scales = (self.scales.iter()).flat_map(|axis| [axis.position, axis.velocity]);
        scales.chain(self.inputs)
    }

    /// `scaled` is for `Fixed`.
    pub(super) fn words(
        &self,
        tag: u64,
        label: words::Label,
        scaled: bool,
    ) -> impl Iterator<Item = u64> {
        let strides = (self.strides.iter()).flat_map(move |axis| axis.slots(scaled));
        let slots = strides.chain(self.dry_friction.iter().chain(&self.slots).copied());
        let body = (slots.map(|slot| slot.word()))
            .chain(self.ranges().map(Range::word))
            .chain([self.step.to_bits()]);
        let tags = [tag, words::tag_with_gains(tag)];
        let has_gains = scaled && gain::are_in(&self.dry_friction);
        words::seal(tags[usize::from(has_gains)], body, label, self.ranges())
    }

    /// The inverse of [`Self::words`].
    pub(super) const fn read(mut reader: Reader<'_>, scaled: bool) -> Self {
        Self {
            strides: read_array!(
                Strides::EMPTY,
                AXES,
                Strides::from_slots([reader.slot(), reader.slot()], scaled)
            ),
            dry_friction: read_array!(Constant::EMPTY, AXES, reader.slot()),
            slots: read_array!(Constant::EMPTY, SLOTS, reader.slot()),
            scales: read_array!(
                Scales::UNBOUNDED,
                AXES,
                Scales {
                    position: reader.range(),
                    velocity: reader.range(),
                }
            ),
            inputs: read_array!(Range::UNBOUNDED, INPUTS, reader.range()),
            step: f64::from_bits(reader.word()),
        }
    }

    /// A state at time zero for these `axes`, which may be fewer than `AXES`.
    pub(crate) fn state<N: Number>(
        &self,
        axes: &[Axis],
        position: [f64; AXES],
        velocity: [f64; AXES],
    ) -> Result<State<N, AXES>, Error> {
        let mut state = State::at_rest([N::ZERO; AXES]);
        for i in 0..axes.len().min(AXES) {
            let scales = &self.scales[i];
            let encode_speed = |name, value| {
                if N::SCALED {
                    Error::check_fits(name, value, scales.velocity.limit() / 2.0)?;
                }
                scales.velocity.encode(name, value)
            };
            if axes[i] == Axis::FirstOrder {
                let allowed = "zero for a first-order state";
                Error::check(velocity[i] == 0.0, "velocity", velocity[i], allowed)?;
                // The end of its range is a last place too far.
                let value = encode_speed("a first-order state", position[i])?;
                state.point.position[i] = N::push(value, N::ZERO, &Cell::new(0));
                continue;
            }
            let name = if scales.position.wraps() {
                "angle"
            } else {
                "position"
            };
            state.point.position[i] = scales.position.encode(name, position[i])?;
            let turns = scales.position.split(position[i]).1;
            if scales.position.wraps() {
                Error::check_fits(name, position[i], f64::from(i32::MAX) * TAU)?;
            }
            state.point.turns[i] = turns as i32;
            state.point.velocity[i] = encode_speed("velocity", velocity[i])?;
        }
        Ok(state)
    }

    pub(crate) fn position<N: Number>(&self, state: &State<N, AXES>) -> [f64; AXES] {
        each(0.0, |i| {
            let within_turn = self.scales[i].position.decode(state.position()[i]);
            within_turn + f64::from(state.turns()[i]) * TAU
        })
    }

    pub(crate) fn velocity<N: Number>(&self, state: &State<N, AXES>) -> [f64; AXES] {
        each(0.0, |i| self.scales[i].velocity.decode(state.velocity()[i]))
    }

    /// An axis's kick, drift and dry friction, and whether `Fixed` moves its dither on at each step.
    pub fn stepping(&self, axis: usize) -> Option<([Constant; 3], bool)> {
        let (strides, friction) = (self.strides.get(axis)?, *self.dry_friction.get(axis)?);
        let slots = [strides.kick.slot, strides.drift.slot, friction];
        Some((slots, strides.are_marked()))
    }

    /// In `Fixed`, the SI worth of the lowest bit of an axis's acceleration, before any gain.
    pub fn acceleration_unit(&self, axis: usize) -> Option<f64> {
        let gain = gain::shift(*self.dry_friction.get(axis)?);
        let Stride { shift, .. } = self.strides.get(axis)?.kick;
        let coarsest = self.scales.get(axis)?.velocity.limit() / crate::number::FULL / self.step;
        Some(libm::ldexp(coarsest, gain as i32 - shift as i32))
    }
}
