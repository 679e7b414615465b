//! What a model is, and the form in which it is ready to step.

use super::plan::{Plan, Problem};
use super::{Axis, Motion, Ranges};
use crate::integrate::system::{Scales, Strides};
use crate::integrate::{Adaptive, State};
use crate::number::engine::{Constant, Stride};
use crate::number::{Number, Range};
use crate::signal::tangent::{Dual, Tangent};
use crate::signal::tracer::Tracer;
use crate::signal::{Arithmetic, Sum};
use crate::time::Time;
use crate::words::{self, Label, NO_FORM, Reader, read_array};
use crate::{Error, each};
use core::f64::consts::TAU;
use core::marker::PhantomData;

/// A mechanical system with `AXES` degrees of freedom and `INPUTS` inputs, in SI units.
///
/// `SLOTS` bounds the size of its equation: see [`signal`](crate::signal).
pub trait Model<const AXES: usize = 1, const INPUTS: usize = 0, const SLOTS: usize = 16>:
    Sized
{
    /// The kind of each axis.
    const AXES: [Axis; AXES];

    /// Whether the equation calls [`Motion::oscillation`], so that steps must be counted.
    const TIMED: bool = false;

    /// Names a built-in equation, so that `from_words` can refuse another's words in a `const`.
    #[doc(hidden)]
    const FORM: u16 = NO_FORM;

    /// The equation of motion, in m/s² or rad/s², without dry friction.
    ///
    /// Mark it `#[inline]`: when optimising for size, that can halve the cost of a step.
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, AXES, INPUTS>) -> [Sum<A>; AXES];

    /// The deceleration that dry friction gives each axis while it slides, in m/s² or rad/s².
    ///
    /// An axis at rest sticks while its [`acceleration`](Self::acceleration), judged at the start of
    /// each step, is no larger than this. A step in which it reverses is taken in about 25 parts.
    #[inline(always)]
    fn dry_friction(&self) -> Option<[f64; AXES]> {
        None
    }

    /// Refuses parameters that are out of range. Preparing calls it first.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Folds the parameters and a `step` in s into coefficients of the number type `N`.
    ///
    /// Only [`Fixed`](crate::number::Fixed) needs `ranges`. This uses `f64`; to keep that off a
    /// chip, see [`PreparedModel::words`].
    fn prepare<N: Number>(
        self,
        step: f64,
        ranges: Ranges<AXES, INPUTS>,
    ) -> Result<PreparedModel<Self, N, AXES, INPUTS, SLOTS>, Error> {
        PreparedModel::new(self, step, ranges)
    }

    /// Refuses [words](PreparedModel::words) that were made from another equation, even one with the
    /// same terms in another order. The parameters may differ. It uses no floating point.
    ///
    /// [`PreparedModel::from_words`] cannot run the equation, so call this at start-up or in a test,
    /// unless the build made the words from the same source. Words of version 1 always pass.
    fn check_words(&self, words: &[u64]) -> Result<(), Error> {
        words::check_trace(words, Plan::<AXES, INPUTS, SLOTS>::WORDS, |_| trace(self))
    }
}

/// Stands for the equation's operations, and the order of its slots.
#[inline(never)]
fn trace<M, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(model: &M) -> u32
where
    M: Model<AXES, INPUTS, SLOTS>,
{
    let tracer = Tracer::new();
    let sums = model.acceleration(&Motion {
        backend: &tracer,
        axes: M::AXES,
        position: tracer.variables(),
        velocity: tracer.variables(),
        input: tracer.variables(),
        time: Some(Time::START),
    });
    for (sum, axis) in sums.into_iter().zip(M::AXES) {
        tracer.note(sum.total);
        tracer.note((axis == Axis::Rotary).into());
    }
    tracer.note(model.dry_friction().is_some().into())
}

/// A [`Model`] with its step and coefficients in the number type `N`. It holds no state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct PreparedModel<
    M,
    N,
    const AXES: usize = 1,
    const INPUTS: usize = 0,
    const SLOTS: usize = 16,
> {
    pub(super) plan: Plan<AXES, INPUTS, SLOTS>,
    pub(super) model: M,
    number: PhantomData<N>,
}

impl<M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize>
    PreparedModel<M, N, AXES, INPUTS, SLOTS>
where
    M: Model<AXES, INPUTS, SLOTS>,
    N: Number,
{
    const TAG: u64 = words::tag(N::ID, &[AXES, INPUTS, SLOTS]);

    fn new(model: M, step: f64, ranges: Ranges<AXES, INPUTS>) -> Result<Self, Error> {
        model.check()?;
        let problem = Problem {
            axes: M::AXES,
            time: M::TIMED.then_some(Time::START),
            friction: model.dry_friction().unwrap_or([0.0; AXES]),
            ranges,
            step,
        };
        let problem = problem.checked::<N>()?;
        Ok(Self {
            plan: if N::SCALED {
                problem.scaled(&|now| totals(&model, now))?
            } else {
                problem.plain::<N, SLOTS>(&|now| totals(&model, now))?
            },
            model,
            number: PhantomData,
        })
    }

    /// A state at time zero, from SI values. An angle may hold whole turns.
    pub fn state(
        &self,
        position: [f64; AXES],
        velocity: [f64; AXES],
    ) -> Result<State<N, AXES>, Error> {
        let mut state = State::at_rest([N::ZERO; AXES]);
        for i in 0..AXES {
            let scales = &self.plan.scales[i];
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
            if N::SCALED {
                Error::check_fits("velocity", velocity[i], scales.velocity.limit() / 2.0)?;
            }
            state.point.velocity[i] = scales.velocity.encode("velocity", velocity[i])?;
        }
        Ok(state)
    }

    /// The positions in SI units. Angles include their whole turns.
    pub fn position(&self, state: &State<N, AXES>) -> [f64; AXES] {
        each(0.0, |i| {
            let within_turn = self.plan.scales[i].position.decode(state.position()[i]);
            within_turn + f64::from(state.turns()[i]) * TAU
        })
    }

    /// The velocities in SI units.
    pub fn velocity(&self, state: &State<N, AXES>) -> [f64; AXES] {
        each(0.0, |i| {
            self.plan.scales[i].velocity.decode(state.velocity()[i])
        })
    }

    /// The ranges that stored positions are fractions of in `Fixed`: at least those asked for.
    pub fn position_ranges(&self) -> [Range; AXES] {
        self.plan.scales.map(|axis| axis.position)
    }

    /// The ranges that stored velocities are fractions of in `Fixed`.
    ///
    /// A velocity saturates at half of this, which is at least the range that was asked for.
    pub fn velocity_ranges(&self) -> [Range; AXES] {
        self.plan.scales.map(|axis| axis.velocity)
    }

    /// The ranges that inputs are fractions of in `Fixed`: exactly those asked for.
    pub const fn input_ranges(&self) -> [Range; INPUTS] {
        self.plan.inputs
    }

    /// The model's parameters.
    pub const fn model(&self) -> &M {
        &self.model
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in each SI value.
    ///
    /// A tolerance finer than the number type is refused.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        Adaptive::new::<N>(tolerance, &self.plan.scales)
    }

    /// All that preparing worked out, for a build script to hand to [`Self::from_words`].
    ///
    /// Later versions of this crate load them too. An earlier one may refuse them.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let label = Label {
            trace: trace(&self.model),
            form: M::FORM,
            slow: 0,
        };
        self.plan.words(Self::TAG, label, N::SCALED)
    }

    /// Rebuilds a prepared model with no floating point, in a `const` if you like.
    ///
    /// `model` must be the one that the words were made from: its parameters are not used again,
    /// but its equation is. This refuses the words of another built-in type, such as a pendulum with
    /// other friction. [`Model::check_words`] refuses those of any other equation.
    pub const fn from_words(model: M, words: &[u64]) -> Result<Self, Error>
    where
        M: Copy,
    {
        let length = Plan::<AXES, INPUTS, SLOTS>::WORDS;
        let tag = match words {
            [tag, ..] if *tag == words::tag_with_gains(Self::TAG) => *tag,
            _ => Self::TAG,
        };
        let mut reader = match Reader::open(tag, M::FORM, length, words) {
            Ok((reader, _)) => reader,
            Err(error) => return Err(error),
        };
        let plan = Plan {
            strides: read_array!(
                Strides::EMPTY,
                AXES,
                match (
                    Constant::from_word(reader.word()),
                    Constant::from_word(reader.word())
                ) {
                    (kick, drift) if N::SCALED => Strides::shifting(kick.1, drift.1),
                    (kick, drift) => Strides {
                        kick: Stride::new(kick),
                        drift: Stride::new(drift),
                    },
                }
            ),
            dry_friction: read_array!(Constant::EMPTY, AXES, Constant::from_word(reader.word())),
            slots: read_array!(Constant::EMPTY, SLOTS, Constant::from_word(reader.word())),
            scales: read_array!(
                Scales::UNBOUNDED,
                AXES,
                Scales {
                    position: Range::from_word(reader.word()),
                    velocity: Range::from_word(reader.word()),
                }
            ),
            inputs: read_array!(Range::UNBOUNDED, INPUTS, Range::from_word(reader.word())),
            step: f64::from_bits(reader.word()),
        };
        Ok(Self {
            plan,
            model,
            number: PhantomData,
        })
    }
}

/// For `pendulo-design`.
#[doc(hidden)]
impl<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>
    PreparedModel<M, f64, AXES, INPUTS, SLOTS>
{
    /// Each acceleration and its exact rate of change, just after leaving `state` at time zero with no
    /// input. `direction` gives the rate of each position, then each velocity, then each input.
    ///
    /// At a corner or a jump, both depend on the direction. A rate that cannot be found is not finite.
    pub fn tangent(
        &self,
        state: &State<f64, AXES>,
        direction: impl Fn(usize) -> f64,
    ) -> [[f64; 2]; AXES] {
        let moving = |value, variable| Dual::new(value, direction(variable));
        let now = Motion {
            backend: Tangent,
            axes: M::AXES,
            position: core::array::from_fn(|i| moving(state.position()[i], i)),
            velocity: core::array::from_fn(|i| moving(state.velocity()[i], AXES + i)),
            input: core::array::from_fn(|i| moving(0.0, 2 * AXES + i)),
            time: Some(Time::START),
        };
        totals(&self.model, &now).map(|total| [total.value, total.slope])
    }
}

#[inline(never)] // One copy serves every number type.
fn totals<M, A: Arithmetic, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
    model: &M,
    now: &Motion<A, AXES, INPUTS>,
) -> [A::Total; AXES]
where
    M: Model<AXES, INPUTS, SLOTS>,
{
    model.acceleration(now).map(|sum| sum.total)
}
