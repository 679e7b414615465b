//! One step of a prepared model, and how an integrator sees it meanwhile.

use super::{Axis, Model, Motion, PreparedModel, first_order, gain};
use crate::each;
use crate::integrate::system::{Scales, Strides, Substep, System, Travel};
use crate::integrate::{Integrator, State, dry_friction};
use crate::number::{Number, Range};
use crate::signal::evaluator::Evaluator;
use crate::time::Time;
use crate::words::NO_FORM;
use core::cell::Cell;

impl<M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize>
    PreparedModel<M, N, AXES, INPUTS, SLOTS>
where
    M: Model<AXES, INPUTS, SLOTS>,
    N: Number,
{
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
        // Even where these do nothing, they would cost a pendulum's step a register.
        let has_first_order = const { first_order::is_among(&M::AXES) };
        if has_first_order {
            first_order::to_velocities(&system, &mut state.point);
        }
        let status = if self.model.dry_friction().is_some() {
            let friction = each(N::ZERO, |i| N::from_constant(self.plan.dry_friction[i]));
            dry_friction::advance(method, &system, friction, &mut state.point)
        } else {
            method.advance(&system, &mut state.point, Substep::WHOLE_STEP)
        };
        if has_first_order {
            first_order::to_positions(&system, &mut state.point);
        }
        if M::TIMED {
            state.steps = state.steps.wrapping_add(1);
        }
        status.into()
    }

    /// Leaves it to the optimiser whether to inline [`Self::evaluate`] in each stage.
    #[inline]
    fn evaluate_anywhere(
        &self,
        position: [N; AXES],
        velocity: [N; AXES],
        input: [N; INPUTS],
        time: Option<Time>,
        saturations: &Cell<u32>,
    ) -> [N; AXES] {
        self.evaluate(position, velocity, input, time, saturations)
    }

    /// The one place that calls the model's equation with numbers, so that it is inlined here and
    /// its slots become fixed offsets, whether or not its author asked for inlining.
    #[inline(always)]
    fn evaluate(
        &self,
        position: [N; AXES],
        velocity: [N; AXES],
        input: [N; INPUTS],
        time: Option<Time>,
        saturations: &Cell<u32>,
    ) -> [N; AXES] {
        let evaluator = Evaluator::<N, false, 0>::new(&self.plan.slots, saturations);
        let (mut position, mut velocity, mut input) = (position, velocity, input);
        // No built-in model pays for these tests.
        if M::FORM == NO_FORM {
            for i in 0..AXES {
                let range = &self.plan.scales[i].position;
                match M::AXES[i] {
                    Axis::Linear => position[i] = range.hold(position[i], saturations),
                    Axis::FirstOrder => velocity[i] = range.hold(velocity[i], saturations),
                    Axis::Rotary => {}
                }
            }
            input = Range::hold_all(&self.plan.inputs, input, saturations);
        }
        let sums = self.model.acceleration(&Motion {
            backend: &evaluator,
            axes: M::AXES,
            position,
            velocity,
            input,
            time,
        });
        let sums = each(
            N::ZERO,
            #[inline(always)]
            |i| sums[i].total.sum,
        );
        // Only here is it known whether there are products. Other models gain in the caller, for less.
        if N::SCALED && gain::needs_products(&M::AXES) && evaluator.has_products.get() {
            return gain::apply(&self.plan.dry_friction, sums, saturations);
        }
        sums
    }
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
    fn evaluate(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]) {
        let steps = self.steps;
        let time = if M::TIMED {
            Some(Time { steps, fraction })
        } else {
            None
        };
        // Through a pointer, or rustc would copy `evaluate` into each stage before the optimiser
        // could see that the equation has a single caller.
        let evaluate: fn(_, _, _, _, _, _) -> _ = match const { AXES <= N::INLINED_AXES } {
            true => late::<fn(_, _, _, _, _, _) -> _>(PreparedModel::evaluate),
            false => PreparedModel::evaluate_anywhere as fn(_, _, _, _, _, _) -> _,
        };
        let sums = evaluate(
            self.prepared,
            *at[0],
            *at[1],
            self.inputs,
            time,
            self.saturations,
        );
        *result = match N::SCALED && !gain::needs_products(&M::AXES) {
            true => gain::apply(&self.prepared.plan.dry_friction, sums, self.saturations),
            false => sums,
        };
    }

    #[inline(always)]
    fn travel(&self, axis: usize) -> Travel {
        match M::AXES.get(axis) {
            Some(axis) => axis.travel(),
            None => Travel::Linear,
        }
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

/// Gives back `value`, in a way that the optimiser sees through only once it has begun to inline.
#[inline(always)]
fn late<T: Copy>(value: T) -> T {
    let read: fn(&Cell<T>) -> T = |cell| cell.get();
    read(&Cell::new(value))
}
