//! A model's program.

use super::code::{Kind, Listing, Loader, check_room, range_words, require};
use super::instruction::Instruction;
use super::machine::{self, Context, register};
use crate::Error;
use crate::integrate::system::{Scales, Strides, Substep, System, Travel};
use crate::integrate::{Adaptive, Integrator, State, Status};
use crate::model::plan::Plan;
use crate::model::problem::Problem;
use crate::model::{Axis, gain, step};
use crate::number::engine::Constant;
use crate::number::{Number, Range};
use crate::time::Time;
use core::cell::Cell;

// Flags, in the third of the sizes.
const IS_TIMED: usize = 1;
const HAS_DRY_FRICTION: usize = 2;

/// A recorded model in the number type `N`, with room for `AXES` axes and `INPUTS` inputs.
///
/// It stands for a [`PreparedModel`](crate::model::PreparedModel), and has its methods.
#[derive(Clone, Debug)]
#[repr(C)] // What a step reads comes first, since a Cortex-M0's loads reach only 124 bytes.
pub struct ModelProgram<N, const AXES: usize, const INPUTS: usize, const REGISTERS: usize> {
    equation: Equation<AXES, INPUTS, REGISTERS>,
    registers: [N; REGISTERS],
}

#[derive(Clone, Debug)]
#[repr(C)]
struct Equation<const AXES: usize, const INPUTS: usize, const REGISTERS: usize> {
    /// Whether it has no time, dry friction or first-order axis.
    is_plain: bool,
    axes: [Axis; AXES],
    results: [u16; AXES],
    used: usize,
    length: usize,
    plan: Plan<AXES, INPUTS, 0>,
    inputs: usize,
    flags: usize,
    code: [Instruction; REGISTERS],
}

/// The words of a model with this many `inputs`. Its variables are the positions, the velocities and
/// the inputs.
pub fn model_words<N: Number, const AXES: usize, const INPUTS: usize>(
    problem: &Problem<AXES, INPUTS>,
    inputs: usize,
    plan: &Plan<AXES, INPUTS, 0>,
    listing: Listing<'_>,
) -> impl Iterator<Item = u64> {
    let axes = (0..problem.used.min(AXES)).flat_map(|i| {
        let [kick, drift] = plan.strides[i].slots(N::SCALED).map(Constant::word);
        let ranges = [plan.scales[i].position, plan.scales[i].velocity];
        [
            problem.axes[i] as u64,
            kick,
            drift,
            plan.dry_friction[i].word(),
        ]
        .into_iter()
        .chain(ranges.into_iter().flat_map(range_words))
    });
    let header = axes.chain(plan.inputs.into_iter().take(inputs).flat_map(range_words));
    let flags =
        problem.time.map_or(0, |_| IS_TIMED) | problem.friction.map_or(0, |_| HAS_DRY_FRICTION);
    listing.words::<N>(
        Kind::Model,
        [problem.used, inputs, flags],
        plan.step,
        header,
    )
}

impl<N: Number, const AXES: usize, const INPUTS: usize, const REGISTERS: usize>
    ModelProgram<N, AXES, INPUTS, REGISTERS>
{
    /// The registers before the first result.
    const VARIABLES: usize = 2 * AXES + INPUTS;

    /// Checks a program's `words`, and loads it. It uses no floating point.
    pub fn from_words(words: &[u64]) -> Result<Self, Error> {
        let mut loader = Loader::open::<N>(Kind::Model, words)?;
        let [used, inputs, flags] = loader.sizes;
        check_room("axes", (used, AXES))?;
        check_room("inputs", (inputs, INPUTS))?;
        require(flags <= IS_TIMED | HAS_DRY_FRICTION)?;
        let mut equation = Equation {
            is_plain: flags == 0,
            axes: [Axis::Linear; AXES],
            results: [0; AXES],
            used,
            length: 0,
            plan: Plan::EMPTY,
            inputs,
            flags,
            code: [Instruction::EMPTY; REGISTERS],
        };
        let plan = &mut equation.plan;
        // A spare axis reads as zero in `Fixed` too.
        let spare = Range::within(1.0);
        (plan.step, plan.inputs) = (loader.step, [spare; INPUTS]);
        plan.scales = [Scales {
            position: spare,
            velocity: spare,
        }; AXES];
        for i in 0..used.min(AXES) {
            equation.axes[i] = match loader.word()? {
                0 => Axis::Linear,
                1 => Axis::Rotary,
                2 => Axis::FirstOrder,
                _ => return Err(Error::DamagedProgram),
            };
            equation.is_plain &= equation.axes[i] != Axis::FirstOrder;
            let [kick, drift, friction] =
                [loader.word()?, loader.word()?, loader.word()?].map(Constant::from_word);
            plan.strides[i] = Strides::from_slots([kick, drift], N::SCALED);
            plan.dry_friction[i] = friction;
            plan.scales[i] = Scales {
                position: loader.range()?,
                velocity: loader.range()?,
            };
        }
        for range in plan.inputs.iter_mut().take(inputs) {
            *range = loader.range()?;
        }
        let segments = [(used, AXES), (used, AXES), (inputs, INPUTS)];
        let results = equation.results.iter_mut().take(used);
        equation.length = loader.finish(&segments, &mut equation.code, results)?;
        Ok(Self {
            equation,
            registers: [N::ZERO; REGISTERS],
        })
    }

    /// Takes one step, with `inputs` held. It changes only its own working registers and the `state`.
    #[inline]
    pub fn step<I: Integrator>(
        &mut self,
        method: I,
        state: &mut State<N, AXES>,
        inputs: [N; INPUTS],
    ) -> I::Outcome {
        let registers = Cell::from_mut(&mut self.registers).as_array_of_cells();
        for (index, input) in (2 * AXES..Self::VARIABLES).zip(inputs) {
            register(registers, index).set(input);
        }
        if !self.equation.is_plain {
            return self.equation.step_in_full(method, registers, state).into();
        }
        let system = DuringStep {
            equation: &self.equation,
            registers,
            steps: 0,
            saturations: Cell::from_mut(&mut state.saturations),
        };
        (method.advance(&system, &mut state.point, Substep::WHOLE_STEP)).into()
    }

    /// The kind of each axis that it has.
    pub fn axes(&self) -> &[Axis] {
        let Equation { axes, used, .. } = &self.equation;
        axes.get(..*used).unwrap_or(axes)
    }

    /// In s.
    pub const fn step_length(&self) -> f64 {
        self.equation.plan.step
    }

    /// A state at time zero, from SI values.
    pub fn state(
        &self,
        position: [f64; AXES],
        velocity: [f64; AXES],
    ) -> Result<State<N, AXES>, Error> {
        self.equation.plan.state(self.axes(), position, velocity)
    }

    /// The positions and first-order values in SI units. Angles include their whole turns.
    pub fn position(&self, state: &State<N, AXES>) -> [f64; AXES] {
        self.equation.plan.position(state)
    }

    /// The velocities in SI units.
    pub fn velocity(&self, state: &State<N, AXES>) -> [f64; AXES] {
        self.equation.plan.velocity(state)
    }

    /// The ranges that stored positions are fractions of in `Fixed`.
    pub fn position_ranges(&self) -> [Range; AXES] {
        self.equation.plan.scales.map(|axis| axis.position)
    }

    /// The ranges that stored velocities are fractions of in `Fixed`.
    pub fn velocity_ranges(&self) -> [Range; AXES] {
        self.equation.plan.scales.map(|axis| axis.velocity)
    }

    /// The range of each input that it has.
    pub fn input_ranges(&self) -> &[Range] {
        let Equation { plan, inputs, .. } = &self.equation;
        plan.inputs.get(..*inputs).unwrap_or(&plan.inputs)
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in each SI value.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        let Equation { plan, used, .. } = &self.equation;
        Adaptive::new::<N>(tolerance, plan.scales.get(..*used).unwrap_or(&plan.scales))
    }
}

impl<const AXES: usize, const INPUTS: usize, const REGISTERS: usize>
    Equation<AXES, INPUTS, REGISTERS>
{
    #[inline(never)]
    fn step_in_full<N: Number>(
        &self,
        method: impl Integrator,
        registers: &[Cell<N>; REGISTERS],
        state: &mut State<N, AXES>,
    ) -> Status {
        let system = DuringStep {
            equation: self,
            registers,
            steps: state.steps,
            saturations: Cell::from_mut(&mut state.saturations),
        };
        let friction = (self.flags & HAS_DRY_FRICTION != 0).then_some(&self.plan.dry_friction);
        let status = step::advance(method, &system, friction, &mut state.point);
        state.steps = state.steps.wrapping_add((self.flags & IS_TIMED) as u64);
        status
    }
}

struct DuringStep<'a, N, const AXES: usize, const INPUTS: usize, const REGISTERS: usize> {
    equation: &'a Equation<AXES, INPUTS, REGISTERS>,
    registers: &'a [Cell<N>; REGISTERS],
    steps: u64,
    saturations: &'a Cell<u32>,
}

struct Instant<'a> {
    time: Time,
    saturations: &'a Cell<u32>,
}

impl Context for Instant<'_> {
    const IS_CONTROLLER: bool = false;

    fn saturations(&self) -> &Cell<u32> {
        self.saturations
    }

    fn time(&self) -> Time {
        self.time
    }
}

#[inline(never)] // One copy serves every stage of every method.
fn run<N: Number, const AXES: usize, const INPUTS: usize, const REGISTERS: usize>(
    equation: &Equation<AXES, INPUTS, REGISTERS>,
    registers: &[Cell<N>; REGISTERS],
    now: &Instant<'_>,
) {
    let code = equation.code.get(..equation.length).unwrap_or(&[]);
    machine::run::<N, _, REGISTERS, false>(code, registers, const { 2 * AXES + INPUTS }, now);
}

impl<N: Number, const AXES: usize, const INPUTS: usize, const REGISTERS: usize> System<N, AXES>
    for DuringStep<'_, N, AXES, INPUTS, REGISTERS>
{
    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // One index serves four arrays.
    fn evaluate(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]) {
        let (equation, registers, steps) = (self.equation, self.registers, self.steps);
        for i in 0..self.used().min(AXES) {
            register(registers, i).set(at[0][i]);
            register(registers, AXES.wrapping_add(i)).set(at[1][i]);
        }
        let now = Instant {
            time: Time { steps, fraction },
            saturations: self.saturations,
        };
        run(equation, registers, &now);
        for i in 0..self.used().min(AXES) {
            result[i] = register(registers, equation.results[i].into()).get();
        }
        if N::SCALED {
            *result = gain::apply(&equation.plan.dry_friction, *result, self.saturations);
        }
    }

    #[inline(always)]
    fn used(&self) -> usize {
        self.equation.used
    }

    #[inline(always)]
    fn travel(&self, axis: usize) -> Travel {
        match self.equation.axes.get(axis) {
            Some(axis) => axis.travel(),
            None => Travel::Linear,
        }
    }

    #[inline(always)]
    fn strides(&self, axis: usize) -> &Strides {
        (self.equation.plan.strides.get(axis)).unwrap_or(&Strides::EMPTY)
    }

    #[inline(always)]
    fn scales(&self) -> &[Scales; AXES] {
        &self.equation.plan.scales
    }

    #[inline(always)]
    fn step(&self) -> f64 {
        self.equation.plan.step
    }

    #[inline(always)]
    fn saturations(&self) -> &Cell<u32> {
        self.saturations
    }
}
