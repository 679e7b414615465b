//! What a model is, and the form in which it is ready to step.

use super::plan::{Plan, Problem};
use super::{Axis, Motion, Ranges};
use crate::integrate::system::{Scales, Strides, Substep, System, Travel};
use crate::integrate::{Adaptive, Integrator, State, dry_friction};
use crate::number::engine::{Constant, Stride};
use crate::number::{Number, Range};
use crate::signal::evaluator::Evaluator;
use crate::signal::{Arithmetic, Sum};
use crate::time::Time;
use crate::words::{self, Reader, read_array};
use crate::{Error, each};
use core::cell::Cell;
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

    /// The equation of motion, in m/s² or rad/s², without dry friction.
    ///
    /// Mark it `#[inline]`: when optimising for size, that halves the cost of a step.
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
    plan: Plan<AXES, INPUTS, SLOTS>,
    model: M,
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

    /// Takes one step, with `inputs` held. In `Fixed`, each input is a fraction of its range.
    #[inline]
    pub fn step<I: Integrator>(
        &self,
        method: I,
        state: &mut State<N, AXES>,
        inputs: [N; INPUTS],
    ) -> I::Outcome {
        let system = DuringStep {
            prepared: self,
            inputs,
            steps: state.steps,
            saturations: Cell::from_mut(&mut state.saturations),
        };
        let status = if self.model.dry_friction().is_some() {
            let friction = each(N::ZERO, |i| N::from_constant(self.plan.dry_friction[i]));
            dry_friction::advance(method, &system, friction, &mut state.point)
        } else {
            method.advance(&system, &mut state.point, Substep::WHOLE_STEP)
        };
        if M::TIMED {
            state.steps = state.steps.wrapping_add(1);
        }
        status.into()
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
        self.plan.words(Self::TAG)
    }

    /// Rebuilds a prepared model with no floating point, in a `const` if you like.
    ///
    /// `model` must be the one that the words were made from: its parameters are not used again,
    /// but its equation is.
    pub const fn from_words(model: M, words: &[u64]) -> Result<Self, Error>
    where
        M: Copy,
    {
        let mut reader = match Reader::open(Self::TAG, words) {
            Ok(reader) => reader,
            Err(error) => return Err(error),
        };
        let plan = Plan {
            strides: read_array!(
                Strides::EMPTY,
                AXES,
                Strides {
                    kick: Stride::new(Constant::from_word(reader.word())),
                    drift: Stride::new(Constant::from_word(reader.word())),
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

    /// The one place that calls the model's equation with numbers, so that it is inlined here and
    /// its slots become fixed offsets, whether or not its author asked for inlining.
    #[inline]
    fn evaluate(
        &self,
        position: [N; AXES],
        velocity: [N; AXES],
        input: [N; INPUTS],
        time: Option<Time>,
        saturations: &Cell<u32>,
    ) -> [N; AXES] {
        let evaluator = Evaluator::<N, false>::new(&self.plan.slots, saturations);
        let sums = self.model.acceleration(&Motion {
            backend: &evaluator,
            axes: M::AXES,
            position,
            velocity,
            input,
            time,
        });
        each(
            N::ZERO,
            #[inline(always)]
            |i| sums[i].total,
        )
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

struct DuringStep<'a, M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize> {
    prepared: &'a PreparedModel<M, N, AXES, INPUTS, SLOTS>,
    inputs: [N; INPUTS],
    steps: u64,
    saturations: &'a Cell<u32>,
}

impl<M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize> System<N, AXES>
    for DuringStep<'_, M, N, AXES, INPUTS, SLOTS>
where
    M: Model<AXES, INPUTS, SLOTS>,
    N: Number,
{
    #[inline(always)]
    fn acceleration(&self, position: [N; AXES], velocity: [N; AXES], fraction: u32) -> [N; AXES] {
        let steps = self.steps;
        let time = if M::TIMED {
            Some(Time { steps, fraction })
        } else {
            None
        };
        // Through a pointer, or rustc would copy `evaluate` into each stage before the optimiser
        // could see that the equation has a single caller.
        let evaluate: fn(_, _, _, _, _, _) -> _ = PreparedModel::evaluate;
        evaluate(
            self.prepared,
            position,
            velocity,
            self.inputs,
            time,
            self.saturations,
        )
    }

    #[inline(always)]
    fn travel(&self) -> [Travel; AXES] {
        each(
            Travel::Linear,
            #[inline(always)]
            |i| match M::AXES[i] {
                Axis::Linear => Travel::Linear,
                Axis::Rotary => Travel::Rotary,
            },
        )
    }

    #[inline(always)]
    fn strides(&self, axis: usize) -> &Strides {
        self.prepared
            .plan
            .strides
            .get(axis)
            .unwrap_or(&Strides::EMPTY)
    }

    #[inline(always)]
    fn scales(&self) -> &[Scales; AXES] {
        &self.prepared.plan.scales
    }

    #[inline(always)]
    fn step(&self) -> f64 {
        self.prepared.plan.step
    }

    #[inline(always)]
    fn saturations(&self) -> &Cell<u32> {
        self.saturations
    }
}
