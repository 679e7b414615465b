//! A model's program.

use super::code::{self, Kind, Listing, Loader, check_room, range_words, require};
use super::machine::{self, Context, Machine, Operation, Registers, Storage};
use crate::Error;
use crate::integrate::system::{Scales, Scheme, Strides, Substep, System, Travel};
use crate::integrate::{Adaptive, Integrator, Shared, State, Status, dry_friction};
use crate::model::plan::Plan;
use crate::model::problem::Problem;
use crate::model::{Axis, first_order, gain};
use crate::number::engine::Constant;
use crate::number::{Number, Range};
use crate::time::Time;
use core::cell::Cell;
use core::marker::PhantomData;
use core::slice::Iter;

// Flags, in the third of the sizes.
const IS_TIMED: usize = 1;
const HAS_DRY_FRICTION: usize = 2;

/// A recorded model in the number type `N`, with room for `AXES` axes and `INPUTS` inputs.
///
/// It stands for a [`PreparedModel`](crate::model::PreparedModel), and has its methods.
#[derive(Clone, Debug)]
#[repr(C)] // What a step reads comes first, since a Cortex-M0's loads reach only 124 bytes.
pub struct ModelProgram<
    N,
    const AXES: usize,
    const INPUTS: usize,
    const OPERATIONS: usize,
    const REGISTERS: usize = 256,
    S = Machine<N, OPERATIONS, REGISTERS>,
> {
    header: Header<AXES, INPUTS>,
    machine: S,
    number: PhantomData<N>,
}

#[derive(Clone, Debug)]
#[repr(C)]
struct Header<const AXES: usize, const INPUTS: usize> {
    /// How many axes it has, or zero if it has the time, dry friction or a first-order axis.
    plain_axes: usize,
    axes: [Axis; AXES],
    results: [u16; AXES],
    plan: Plan<AXES, INPUTS, 0>,
    used: usize,
    inputs: usize,
    flags: usize,
}

impl<const AXES: usize, const INPUTS: usize> Header<AXES, INPUTS> {
    const fn segments(&self) -> [code::Segment; 3] {
        [(self.used, AXES), (self.used, AXES), (self.inputs, INPUTS)]
    }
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

impl<
    N: Number,
    const AXES: usize,
    const INPUTS: usize,
    const OPERATIONS: usize,
    const REGISTERS: usize,
    S: Storage<N, REGISTERS>,
> ModelProgram<N, AXES, INPUTS, OPERATIONS, REGISTERS, S>
{
    /// Checks a program's `words`, and loads it. It uses no floating point.
    pub fn from_words(words: &[u64]) -> Result<Self, Error> {
        let mut loader = Loader::open::<N>(Kind::Model, words)?;
        let [used, inputs, flags] = loader.sizes;
        check_room("axes", (used, AXES))?;
        check_room("inputs", (inputs, INPUTS))?;
        require(flags <= IS_TIMED | HAS_DRY_FRICTION)?;
        let mut program = Self {
            header: Header {
                plain_axes: if flags == 0 { used } else { 0 },
                axes: [Axis::Linear; AXES],
                results: [0; AXES],
                plan: Plan::EMPTY,
                used,
                inputs,
                flags,
            },
            machine: S::empty(),
            number: PhantomData,
        };
        let Self {
            header, machine, ..
        } = &mut program;
        let plan = &mut header.plan;
        // A spare axis reads as zero in `Fixed` too.
        let spare = Range::within(1.0);
        (plan.step, plan.inputs) = (loader.step, [spare; INPUTS]);
        plan.scales = [Scales {
            position: spare,
            velocity: spare,
        }; AXES];
        for i in 0..used.min(AXES) {
            header.axes[i] = match loader.word()? {
                0 => Axis::Linear,
                1 => Axis::Rotary,
                2 => Axis::FirstOrder,
                _ => return Err(Error::DamagedProgram),
            };
            let [kick, drift, friction] =
                [loader.word()?, loader.word()?, loader.word()?].map(Constant::from_word);
            plan.strides[i] = Strides::from_slots([kick, drift], N::SCALED);
            plan.dry_friction[i] = friction;
            plan.scales[i] = Scales {
                position: loader.range()?,
                velocity: loader.range()?,
            };
        }
        if first_order::is_among(&header.axes) {
            header.plain_axes = 0;
        }
        for range in plan.inputs.iter_mut().take(inputs) {
            *range = loader.range()?;
        }
        let segments = header.segments();
        loader.finish(&segments, machine, header.results.iter_mut().take(used))?;
        Ok(program)
    }

    /// What the last evaluation left in a register, as the words number them.
    #[doc(hidden)]
    pub fn register(&mut self, stored: usize) -> N {
        code::read(&self.header.segments(), &mut self.machine, stored)
    }

    /// Takes one step, with `inputs` held. It changes only its own working registers and the `state`.
    #[inline]
    pub fn step<I: Integrator>(
        &mut self,
        method: I,
        state: &mut State<N, AXES>,
        inputs: [N; INPUTS],
    ) -> I::Outcome {
        for (index, input) in (const { 2 * AXES }..).zip(inputs) {
            machine::parts(&mut self.machine).1.set(index, input);
        }
        // Loops over a number of axes that is known only at run time cost as much as a small equation.
        let status = match self.header.plain_axes {
            1 => self.advance::<1>(method, state),
            2 if AXES > 1 => self.advance::<2>(method, state),
            _ => self.advance::<0>(method, state),
        };
        status.into()
    }

    /// For this many `PLAIN_AXES`, or with zero for any model.
    #[inline(never)]
    fn advance<const PLAIN_AXES: usize>(
        &mut self,
        method: impl Integrator,
        state: &mut State<N, AXES>,
    ) -> Status {
        let (header, (operations, registers)) = (&self.header, machine::parts(&mut self.machine));
        let now = Instant {
            time: Cell::new(Time::START),
            saturations: Cell::from_mut(&mut state.saturations),
        };
        let system = DuringStep::<_, _, _, _, PLAIN_AXES> {
            header,
            operations,
            registers,
            steps: state.steps,
            now: &now,
        };
        if PLAIN_AXES > 0 {
            return method.advance(&system, &mut state.point, Substep::WHOLE_STEP);
        }
        first_order::to_velocities(&system, &mut state.point);
        let status = if header.flags & HAS_DRY_FRICTION != 0 {
            let friction = header.plan.dry_friction.map(N::from_constant);
            dry_friction::advance(Shared(method), &system, friction, &mut state.point)
        } else {
            Shared(method).advance(&system, &mut state.point, Substep::WHOLE_STEP)
        };
        first_order::to_positions(&system, &mut state.point);
        state.steps = state.steps.wrapping_add((header.flags & IS_TIMED) as u64);
        status
    }

    /// The kind of each axis that it has.
    pub fn axes(&self) -> &[Axis] {
        let Header { axes, used, .. } = &self.header;
        axes.get(..*used).unwrap_or(axes)
    }

    /// In s.
    pub const fn step_length(&self) -> f64 {
        self.header.plan.step
    }

    /// A state at time zero, from SI values.
    pub fn state(
        &self,
        position: [f64; AXES],
        velocity: [f64; AXES],
    ) -> Result<State<N, AXES>, Error> {
        self.header.plan.state(self.axes(), position, velocity)
    }

    /// The positions and first-order values in SI units. Angles include their whole turns.
    pub fn position(&self, state: &State<N, AXES>) -> [f64; AXES] {
        self.header.plan.position(state)
    }

    /// The velocities in SI units.
    pub fn velocity(&self, state: &State<N, AXES>) -> [f64; AXES] {
        self.header.plan.velocity(state)
    }

    /// The ranges that stored positions are fractions of in `Fixed`.
    pub fn position_ranges(&self) -> [Range; AXES] {
        self.header.plan.scales.map(|axis| axis.position)
    }

    /// The ranges that stored velocities are fractions of in `Fixed`.
    pub fn velocity_ranges(&self) -> [Range; AXES] {
        self.header.plan.scales.map(|axis| axis.velocity)
    }

    /// The range of each input that it has.
    pub fn input_ranges(&self) -> &[Range] {
        let Header { plan, inputs, .. } = &self.header;
        plan.inputs.get(..*inputs).unwrap_or(&plan.inputs)
    }

    /// The adaptive method, allowing each substep an error of `tolerance` in each SI value.
    pub fn adaptive(&self, tolerance: f64) -> Result<Adaptive, Error> {
        let Header { plan, used, .. } = &self.header;
        Adaptive::new::<N>(tolerance, plan.scales.get(..*used).unwrap_or(&plan.scales))
    }
}

struct DuringStep<
    'a,
    N,
    const AXES: usize,
    const INPUTS: usize,
    const REGISTERS: usize,
    const PLAIN_AXES: usize,
> {
    header: &'a Header<AXES, INPUTS>,
    operations: Iter<'a, Operation>,
    registers: Registers<'a, N, REGISTERS>,
    steps: u64,
    now: &'a Instant<'a>,
}

struct Instant<'a> {
    time: Cell<Time>,
    saturations: &'a Cell<u32>,
}

impl Context for Instant<'_> {
    fn saturations(&self) -> &Cell<u32> {
        self.saturations
    }

    fn time(&self) -> Time {
        self.time.get()
    }
}

impl<
    N: Number,
    const AXES: usize,
    const INPUTS: usize,
    const REGISTERS: usize,
    const PLAIN_AXES: usize,
> System<N, AXES> for DuringStep<'_, N, AXES, INPUTS, REGISTERS, PLAIN_AXES>
{
    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // One index serves four arrays.
    fn evaluate(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]) {
        let (header, registers, steps) = (self.header, self.registers, self.steps);
        for i in 0..self.used().min(AXES) {
            registers.set(i, at[0][i]);
            registers.set(AXES.wrapping_add(i), at[1][i]);
        }
        if PLAIN_AXES == 0 {
            self.now.time.set(Time { steps, fraction });
        }
        machine::run::<N, REGISTERS, false>(self.operations.clone(), registers, self.now);
        for i in 0..self.used().min(AXES) {
            result[i] = registers.get(header.results[i]);
        }
        if N::SCALED {
            *result = gain::apply(&header.plan.dry_friction, *result, self.saturations());
        }
    }

    #[inline(always)]
    fn used(&self) -> usize {
        match PLAIN_AXES {
            0 => self.header.used,
            _ => PLAIN_AXES,
        }
    }

    #[inline(always)]
    fn travel(&self, axis: usize) -> Travel {
        match self.header.axes.get(axis) {
            Some(Axis::Rotary) => Travel::Rotary,
            Some(Axis::FirstOrder) if PLAIN_AXES == 0 => Travel::Still,
            _ => Travel::Linear,
        }
    }

    #[inline(always)]
    fn strides(&self, axis: usize) -> &Strides {
        (self.header.plan.strides.get(axis)).unwrap_or(&Strides::EMPTY)
    }

    #[inline(always)]
    fn scales(&self) -> &[Scales; AXES] {
        &self.header.plan.scales
    }

    #[inline(always)]
    fn step(&self) -> f64 {
        self.header.plan.step
    }

    #[inline(always)]
    fn saturations(&self) -> &Cell<u32> {
        self.now.saturations
    }
}
