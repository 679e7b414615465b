//! What an integrator sees of the thing that it integrates. Users cannot name any of it.

use super::Status;
use crate::kernel::HAS_LONG_MULTIPLY;
use crate::number::engine::{Constant, Stride};
use crate::number::{Number, Range};
use crate::time::Time;
use core::cell::Cell;

/// How an axis's position follows from its velocity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Travel {
    Linear,
    Rotary,
    /// A first-order equation: the velocity is the value, and there is no position.
    Still,
}

/// The step of one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strides {
    /// From an acceleration to a change of velocity.
    pub(crate) kick: Stride,
    /// From a velocity to a change of position.
    pub(crate) drift: Stride,
}

impl Strides {
    pub(crate) const EMPTY: Self = Self::both(Stride::EMPTY);

    pub(crate) const fn both(stride: Stride) -> Self {
        Self {
            kick: stride,
            drift: stride,
        }
    }

    /// For `Fixed`, from the bits that each drops. If either must be dithered, the drift is marked by
    /// adding zero, which costs a step the least to test for. A drift that drops no bits looks the same.
    pub(crate) const fn shifting(kick: u32, drift: u32) -> Self {
        let mut strides = Self {
            kick: Stride::rounding(kick),
            drift: Stride::rounding(drift),
        };
        if kick > MOST_ROUNDED || drift > MOST_ROUNDED {
            strides.drift.slot.0 = 0;
        }
        strides
    }

    /// As they are stored. `scaled` is for `Fixed`, whose drift is stored without its mark.
    pub(crate) const fn slots(&self, scaled: bool) -> [Constant; 2] {
        match scaled {
            true => [self.kick.slot, Stride::rounding(self.drift.slot.1).slot],
            false => [self.kick.slot, self.drift.slot],
        }
    }

    pub(crate) const fn from_slots([kick, drift]: [Constant; 2], scaled: bool) -> Self {
        match scaled {
            true => Self::shifting(kick.1, drift.1),
            false => Self {
                kick: Stride::new(kick),
                drift: Stride::new(drift),
            },
        }
    }

    /// Only in `Fixed` does it differ from the kick, so other types need load only one.
    #[inline(always)]
    const fn drift<N: Number>(&self) -> &Stride {
        if N::SCALED { &self.drift } else { &self.kick }
    }

    #[inline(always)]
    pub(crate) const fn are_marked(&self) -> bool {
        self.drift.slot.0 == 0
    }

    /// For one step, with a `dither` that is spread evenly over the steps.
    #[inline(always)]
    fn dithered(&self, dither: u32) -> Self {
        let dithered = |Stride { shift, .. }| {
            let is_dithered = shift as u32 > MOST_ROUNDED;
            Stride::dithered(shift, if is_dithered { dither } else { 1 << 31 })
        };
        Self {
            kick: dithered(self.kick),
            drift: dithered(self.drift),
        }
    }
}

/// The most bits that a step of `Fixed` drops by rounding to nearest, which stops a rate of under a
/// millionth of its range. Beyond this, it rounds up in the share of steps that the dropped bits come
/// to. On average that adds what carrying each remainder would, and takes no room in the state for them.
pub const MOST_ROUNDED: u32 = 10;
/// 2³² over the golden ratio, whose multiples fill a word the most evenly.
pub(crate) const GOLDEN_STEP: u32 = 0x9e37_79b9;

/// What the stored values of one axis are fractions of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scales {
    pub(crate) position: Range,
    pub(crate) velocity: Range,
}

impl Scales {
    pub(crate) const UNBOUNDED: Self = Self {
        position: Range::UNBOUNDED,
        velocity: Range::UNBOUNDED,
    };
}

/// The part of a state that integrators change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Point<N, const AXES: usize> {
    pub(crate) position: [N; AXES],
    pub(crate) velocity: [N; AXES],
    /// Half of the last Verlet step's change of velocity, from which the next one predicts.
    pub(crate) half_kick: [N; AXES],
    pub(crate) turns: [i32; AXES],
    /// For [`Strides::dithered`].
    pub(crate) dither: u32,
}

/// A whole step, or one of the parts that halving it gives.
#[derive(Clone, Copy)]
pub(crate) struct Substep {
    /// As [`Time::fraction`].
    pub(crate) start: u32,
    /// Less than [`Time::FRACTION_BITS`].
    pub(crate) halvings: u32,
}

impl Substep {
    pub(crate) const WHOLE_STEP: Self = Self {
        start: 0,
        halvings: 0,
    };

    #[inline(always)]
    pub(crate) const fn first_half(self) -> Self {
        Self {
            halvings: self.halvings.wrapping_add(1),
            ..self
        }
    }

    /// The interval of the same length that follows this one.
    #[inline(always)]
    pub(crate) const fn next(self) -> Self {
        Self {
            start: self.end(),
            ..self
        }
    }

    /// This interval twice as long, if it starts on a multiple of that length.
    #[inline(always)]
    pub(crate) const fn doubled(self) -> Option<Self> {
        if self.halvings == 0 || self.start & self.length() != 0 {
            return None;
        }
        Some(Self {
            halvings: self.halvings - 1,
            ..self
        })
    }

    #[inline(always)]
    pub(crate) const fn length(self) -> u32 {
        (1u32 << Time::FRACTION_BITS).wrapping_shr(self.halvings)
    }

    #[inline(always)]
    pub(crate) const fn end(self) -> u32 {
        self.start.wrapping_add(self.length())
    }
}

/// The mean velocity over an interval, which moves the position.
#[derive(Clone, Copy)]
pub(crate) enum Drift<'a, N, const AXES: usize> {
    /// The velocity before the kick.
    Before,
    /// The velocity after it.
    After,
    /// Halfway between those. Half of the kick is kept.
    Between,
    At(&'a [N; AXES]),
}

/// An equation during one step, with its inputs held.
pub(crate) trait System<N: Number, const AXES: usize> {
    /// Sets `result`, which starts as zero. `fraction` is how far into the step, as [`Time::fraction`].
    fn evaluate(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]);
    fn travel(&self, axis: usize) -> Travel;
    fn strides(&self, axis: usize) -> &Strides;
    fn scales(&self) -> &[Scales; AXES];
    /// In s.
    fn step(&self) -> f64;
    fn saturations(&self) -> &Cell<u32>;

    /// For a few axes. Returning many would copy them.
    #[inline(always)]
    fn acceleration(&self, position: &[N; AXES], velocity: &[N; AXES], fraction: u32) -> [N; AXES] {
        let mut result = [N::ZERO; AXES];
        self.evaluate([position, velocity], fraction, &mut result);
        result
    }

    /// How many of the first axes are in use. The others stay at zero, and cost nothing.
    #[inline(always)]
    fn used(&self) -> usize {
        AXES
    }

    /// Is shown the velocities at the end of each step or substep.
    #[inline(always)]
    fn committed(&self, _velocity: &[N; AXES]) {}

    /// A trial velocity at the end of `over`.
    #[inline(always)]
    fn velocity_after(&self, axis: usize, from: N, rate: N, over: Substep) -> N {
        N::probe_velocity(from, rate, &self.strides(axis).kick, over.halvings)
    }

    /// A trial position at the end of `over`.
    #[inline(always)]
    fn position_after(&self, axis: usize, from: N, rate: N, over: Substep) -> N {
        let by = self.strides(axis).drift::<N>();
        match self.travel(axis) {
            Travel::Linear => N::probe_position(from, rate, by, over.halvings),
            Travel::Rotary => N::probe_angle(from, rate, by, over.halvings),
            Travel::Still => from,
        }
    }

    /// Moves `point` to the end of `over`, at a mean `acceleration`.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // One index serves six arrays.
    fn commit(
        &self,
        point: &mut Point<N, AXES>,
        acceleration: &[N; AXES],
        drift: Drift<'_, N, AXES>,
        over: Substep,
    ) {
        let (count, halvings) = (self.saturations(), over.halvings);
        for i in 0..self.used().min(AXES) {
            // A macro, since a closure that is called twice is not reliably inlined.
            macro_rules! move_by {
                ($strides:expr) => {
                    let (strides, before): (&Strides, N) =
                        ($strides, N::unmarked(point.velocity[i]));
                    let (from, by) = (point.position[i], strides.drift::<N>());
                    let impulse = N::impulse(acceleration[i], &strides.kick, halvings);
                    point.velocity[i] = N::kick(before, impulse, count);
                    let velocity = match drift {
                        Drift::Before => before,
                        Drift::After => point.velocity[i],
                        Drift::Between => {
                            point.half_kick[i] =
                                N::half_kick(impulse, acceleration[i], &strides.kick, halvings);
                            N::add_sums(before, point.half_kick[i])
                        }
                        Drift::At(velocity) => velocity[i],
                    };
                    let turns;
                    (point.position[i], turns) = match self.travel(i) {
                        Travel::Linear => (N::drift(from, velocity, by, halvings, count), 0),
                        Travel::Rotary => N::turn(from, velocity, by, halvings),
                        Travel::Still => (from, 0),
                    };
                    if turns != 0 {
                        add_turns(&mut point.turns[i], turns);
                    }
                };
            }
            let mut strides = *self.strides(i);
            if N::SCALED && strides.are_marked() {
                core::hint::cold_path();
                strides = strides.dithered(point.dither);
                point.dither = point.dither.wrapping_add(GOLDEN_STEP);
                // A Cortex-M0 has too few registers for the two paths to join.
                if !HAS_LONG_MULTIPLY {
                    move_by!(&strides);
                    continue;
                }
            }
            move_by!(&strides);
        }
        self.committed(&point.velocity);
    }
}

/// Out of line, or the count would be loaded at every step.
#[cold]
#[inline(never)]
pub(crate) fn add_turns(count: &mut i32, turns: i32) {
    *count = count.saturating_add(turns);
}

/// The methods that some equation has a quicker way to take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shortcut {
    Verlet,
    Rk4,
}

/// The working half of an integrator.
pub(crate) trait Scheme: Copy {
    /// Whether one copy of its code already serves every equation.
    const IS_SHARED: bool = false;

    /// For an equation that has a quicker way to take one of these steps.
    #[inline(always)]
    fn shortcut(self) -> Option<Shortcut> {
        None
    }

    /// Moves `point` to the end of `over`.
    fn advance<N: Number, const AXES: usize>(
        self,
        system: &impl System<N, AXES>,
        point: &mut Point<N, AXES>,
        over: Substep,
    ) -> Status;
}
