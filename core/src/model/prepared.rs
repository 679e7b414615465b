//! What a model is, and the form in which it is ready to step.

use super::plan::Plan;
use super::problem::Problem;
use super::{Axis, Motion, Ranges};
use crate::Error;
use crate::integrate::{Adaptive, State};
use crate::number::{Number, Range};
use crate::signal::pool::Draft;
use crate::signal::tangent::{Dual, Tangent};
use crate::signal::tracer::Tracer;
use crate::signal::{Arithmetic, Sum};
use crate::time::Time;
use crate::words::{self, Label, NO_FORM, Reader};
use core::marker::PhantomData;

/// A mechanical system with `AXES` degrees of freedom and `INPUTS` inputs, in SI units.
///
/// `SLOTS` bounds the size of its equation: see [`signal`](crate::signal).
pub trait Model<const AXES: usize = 1, const INPUTS: usize = 0, const SLOTS: usize = 16>:
    Sized
{
    /// The kind of each axis.
    const AXES: [Axis; AXES];

    /// Whether the equation calls [`Motion::time`] or [`Motion::oscillation`], so that steps must be counted.
    const TIMED: bool = false;

    /// Names a built-in equation, so that `from_words` can refuse another's words in a `const`.
    #[doc(hidden)]
    const FORM: u16 = NO_FORM;

    /// The equation of motion, in m/s² or rad/s², without dry friction. For a
    /// [first-order](Axis::FirstOrder) axis it gives the rate of its value.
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
        tracer.note(axis as u32);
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
        let mut drafts = [Draft::EMPTY; SLOTS];
        let plan = Self::problem(&model, step, ranges)?.plan::<N>(
            &mut drafts,
            &|now| totals(&model, now),
            &|now| totals(&model, now),
        )?;
        Ok(Self::from_parts(model, Plan::from_parts(&plan, &drafts)))
    }

    /// What it is planned for. A built-in model is spared looking for the ends of its ranges.
    #[doc(hidden)]
    pub fn problem(
        model: &M,
        step: f64,
        mut ranges: Ranges<AXES, INPUTS>,
    ) -> Result<Problem<AXES, INPUTS>, Error> {
        model.check()?;
        if M::FORM != NO_FORM {
            ranges.position = ranges.position.map(Range::symmetric);
            ranges.input = ranges.input.map(Range::symmetric);
        }
        Ok(Problem {
            axes: M::AXES,
            used: AXES,
            time: M::TIMED.then_some(Time::START),
            friction: model.dry_friction(),
            ranges,
            step,
        })
    }

    /// With a `plan` that was made for its equation.
    #[doc(hidden)]
    pub const fn from_parts(model: M, plan: Plan<AXES, INPUTS, SLOTS>) -> Self {
        Self {
            plan,
            model,
            number: PhantomData,
        }
    }

    /// A state at time zero, from SI values. An angle may hold whole turns. A first-order value is
    /// given as a position, with a velocity of zero.
    pub fn state(
        &self,
        position: [f64; AXES],
        velocity: [f64; AXES],
    ) -> Result<State<N, AXES>, Error> {
        self.plan.state(&M::AXES, position, velocity)
    }

    /// The positions and first-order values in SI units. Angles include their whole turns.
    pub fn position(&self, state: &State<N, AXES>) -> [f64; AXES] {
        self.plan.position(state)
    }

    /// The velocities in SI units. That of a first-order axis is zero.
    pub fn velocity(&self, state: &State<N, AXES>) -> [f64; AXES] {
        self.plan.velocity(state)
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

    /// The ranges that inputs are fractions of in `Fixed`: those asked for.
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
        match Reader::open(Self::TAG, M::FORM, length, words) {
            Ok((reader, _)) => Ok(Self::from_parts(model, Plan::read(reader, N::SCALED))),
            Err(error) => Err(error),
        }
    }
}

/// For `pendulo-design`.
#[doc(hidden)]
impl<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>
    PreparedModel<M, f64, AXES, INPUTS, SLOTS>
{
    /// Each acceleration and its exact rate of change, just after leaving `state` at time zero with
    /// these `inputs`. `direction` gives the rate of each position, then each velocity, then each input.
    ///
    /// At a corner or a jump, both depend on the direction. A rate that cannot be found is not finite.
    pub fn tangent(
        &self,
        state: &State<f64, AXES>,
        inputs: [f64; INPUTS],
        direction: impl Fn(usize) -> f64,
    ) -> [[f64; 2]; AXES] {
        let moving = |value, variable| Dual::new(value, direction(variable));
        let now = Motion {
            backend: Tangent,
            axes: M::AXES,
            position: core::array::from_fn(|i| moving(state.position()[i], i)),
            velocity: core::array::from_fn(|i| match M::AXES[i] {
                Axis::FirstOrder => moving(state.position()[i], i),
                _ => moving(state.velocity()[i], AXES + i),
            }),
            input: core::array::from_fn(|i| moving(inputs[i], 2 * AXES + i)),
            time: Some(Time::START),
        };
        totals(&self.model, &now).map(|total| [total.value, total.slope])
    }
}

/// The sums that `model` gives.
#[inline(never)] // One copy serves every number type.
pub fn totals<M, A: Arithmetic, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
    model: &M,
    now: &Motion<A, AXES, INPUTS>,
) -> [A::Total; AXES]
where
    M: Model<AXES, INPUTS, SLOTS>,
{
    model.acceleration(now).map(|sum| sum.total)
}
