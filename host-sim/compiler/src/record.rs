//! Runs an equation once, and notes each operation.

use crate::equation::{CAPACITY, Equation, Name, Shape};
use crate::node::{Governor, Id, Node, Operation};
use pendulo_core::Error;
use pendulo_core::control::{Controller, PreparedController};
use pendulo_core::internal::{Backend, Function, Governed, Registers, Time, Update, run, totals};
use pendulo_core::model::{Model, Motion, PreparedModel, Ranges};
use pendulo_core::number::Range;
use std::array::from_fn;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

/// The backend that notes each operation.
#[derive(Default)]
pub struct Recorder {
    pub(crate) nodes: RefCell<Vec<Node>>,
    pub(crate) names: RefCell<BTreeMap<Id, Name>>,
    pub(crate) error: Cell<Option<Error>>,
}

impl Recorder {
    pub(crate) fn push(&self, operation: Operation, operands: &[Id]) -> Id {
        let (mut nodes, operands) = (self.nodes.borrow_mut(), operands.to_vec());
        nodes.push(Node {
            operation,
            operands,
        });
        nodes.len() - 1
    }

    fn variables<const LEN: usize>(&self) -> [Id; LEN] {
        from_fn(|_| self.push(Operation::Variable, &[]))
    }

    pub(crate) fn finish(&self, results: Vec<Id>, shape: Shape) -> Result<Equation, Error> {
        self.error.get().map_or(Ok(()), Err)?;
        Ok(Equation {
            nodes: self.nodes.take(),
            results,
            names: self.names.take(),
            shape,
        })
    }
}

pub(crate) fn model<M, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
    model: &M,
    step: f64,
    ranges: Ranges<AXES, INPUTS>,
) -> Result<Equation, Error>
where
    M: Model<AXES, INPUTS, SLOTS>,
{
    const {
        assert!(
            AXES <= CAPACITY && INPUTS <= CAPACITY,
            "a program has at most 32 axes and inputs"
        )
    };
    let stated = PreparedModel::<M, f64, AXES, INPUTS, SLOTS>::problem(model, step, ranges)?;
    let recorder = Recorder::default();
    let now = Motion {
        backend: &recorder,
        axes: M::AXES,
        position: recorder.variables(),
        velocity: recorder.variables(),
        input: recorder.variables(),
        time: stated.time,
    };
    let results = totals(model, &now).to_vec();

    let (ranges, friction) = (&stated.ranges, stated.friction);
    let ranges = [&ranges.position[..], &ranges.velocity, &ranges.input];
    let shape = Shape::of_model(
        &stated.axes,
        ranges,
        step,
        stated.time,
        friction.as_ref().map(|it| &it[..]),
    );
    recorder.finish(results, shape)
}

pub(crate) fn controller<C, const I: usize, const O: usize, const M: usize, const S: usize>(
    controller: &C,
    step: f64,
    inputs: [Range; I],
) -> Result<Equation, Error>
where
    C: Controller<I, O, M, S>,
{
    let ranges =
        PreparedController::<C, f64, I, O, M, S>::checked_inputs(controller, step, inputs)?;
    let recorder = Recorder::default();
    let inputs = recorder.variables();
    let mut registers = Registers {
        outputs: recorder.variables(),
        cells: recorder.variables(),
        integral: recorder.variables(),
        started: -1,
    };
    let [take_over] = recorder.variables();
    let update = Update {
        backend: &recorder,
        inputs,
        ranges,
        step,
        take_over: Some(take_over),
        can_fail: true,
    };
    run(controller, update, &mut registers);
    let results = [
        &registers.outputs[..],
        &registers.cells,
        &registers.integral,
    ]
    .concat();
    let shape = Shape::Controller {
        inputs: ranges.to_vec(),
        outputs: PreparedController::<C, f64, I, O, M, S>::output_ranges_of(controller).to_vec(),
        cells: M,
        step,
    };
    recorder.finish(results, shape)
}

/// Takes `method(parameters) = operation of [operands];`.
macro_rules! operations {
    ($($method:ident($($name:tt: $type:ty),*) = $operation:expr, $operands:expr;)*) => {$(
        fn $method(self $(, $name: $type)*) -> Id {
            use Operation::*;
            self.push($operation, &$operands)
        }
    )*};
}

impl Backend for &Recorder {
    type Value = Id;
    type Total = Id;

    operations! {
        zero() = Zero, [];
        term(factor: f64, signal: Id) = Term(factor), [signal];
        constant(value: f64) = Constant(value), [];
        scale(factor: f64, sum: Id) = Scale(factor), [sum];
        add(a: Id, b: Id) = Add, [a, b];
        subtract(a: Id, b: Id) = Subtract, [a, b];
        choose(test: Id, then: Id, otherwise: Id) = Choose, [test, then, otherwise];
        to_signal(sum: Id) = ToSignal, [sum];
        to_angle(sum: Id) = ToAngle, [sum];
        clamp(sum: Id, low: f64, high: f64) = Clamp(low, high), [sum];
        bound(signal: Id, low: f64, high: f64) = Bound(low, high), [signal];
        keep(sum: Id, limit: f64) = Keep(limit), [sum];
        positive(sum: Id) = Positive, [sum];
        sign(sum: Id) = Sign, [sum];
        extreme(a: Id, b: Id, is_greater: bool) = Extreme(is_greater), [a, b];
        function(function: Function, sum: Id) = Function(function), [sum];
        arctangent(y: Id, x: Id) = Arctangent, [y, x];
        multiply(a: Id, b: Id) = Multiply, [a, b];
        divide(a: Id, b: Id) = Divide, [a, b];
        difference(a: Id, b: Id) = Difference, [a, b];
        decay(factor: f64, signal: Id) = Decay(factor), [signal];
        approach(signal: Id, lag: Id) = Approach, [signal, lag];
        magnitude(signal: Id) = Magnitude, [signal];
        root(signal: Id) = Root, [signal];
        sine(angle: Id) = Sine, [angle];
        cosine(angle: Id) = Cosine, [angle];
        add_angles(a: Id, b: Id) = AddAngles, [a, b];
        subtract_angles(a: Id, b: Id) = SubtractAngles, [a, b];
        wrap(angle: Id) = Wrap, [angle];
        oscillation(frequency: f64, _: Time) = Oscillation(frequency), [];
        elapsed(longest: f64, _: Time) = Elapsed(longest), [];
        recall(value: Id, limit: f64) = Recall(limit), [value];
        recall_as(value: Id, like: Id) = RecallAs, [value, like];
        claim(value: Id, like: Id, gain: f64) = Claim(gain), [value, like];
        start(cell: Id, first: Id, _: i32) = Start, [cell, first];
        masked(signal: Id, mask: i32) = Masked(mask == 0), [signal];
        spoiled_by(sum: Id, witness: Id) = SpoiledBy, [sum, witness];
        fill(signal: Id) = Fill, [signal];
        make_room(signal: Id, gain: f64) = MakeRoom(gain), [signal];
    }

    fn fail(self, error: Error) {
        self.error.set(self.error.get().or(Some(error)));
    }

    fn limit(self, sum: Id, name: &'static str, limit: f64) -> Option<Id> {
        Some(self.push(Operation::Limit(name, limit), &[sum]))
    }

    fn govern(self, it: Governed<Self>) -> Option<(Id, [Id; 2])> {
        let governor = Governor {
            limit: it.limit,
            bounds: it.bounds,
            most_change: it.most_change,
            is_idle: it.is_idle,
            takes_over: it.take_over.is_some(),
        };
        let operands = [
            &[it.sum, it.last],
            &it.integral[..],
            it.increment.as_slice(),
        ]
        .concat();
        let output = self.push(Operation::Govern(governor), &operands);
        Some((
            output,
            from_fn(|part| self.push(Operation::Part(part), &[output])),
        ))
    }

    fn accumulate(self, [value, remainder]: [Id; 2], increment: Id, wraps: bool) -> [Id; 2] {
        let sum = self.push(Operation::Accumulate(wraps), &[value, remainder, increment]);
        [sum, self.push(Operation::Part(0), &[sum])]
    }

    fn drift(self, [value, remainder]: [Id; 2], factor: f64, signal: Id) -> [Id; 2] {
        let sum = self.push(Operation::Drift(factor), &[value, remainder, signal]);
        [sum, self.push(Operation::Part(0), &[sum])]
    }

    fn name_signal(self, factor: f64, signal: Id, name: &'static str) {
        let text = name.into();
        self.names
            .borrow_mut()
            .insert(signal, Name { text, factor });
    }

    fn name_sum(self, sum: Id, name: &'static str) {
        self.name_signal(1.0, sum, name);
    }
}
