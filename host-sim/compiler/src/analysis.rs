//! Follows the range and the error of every node, in step with the core's planner for `Fixed`.
//!
//! Each node is planned first, which settles its scale and so its rounding. Then its range is tightened,
//! with all the rounding so far allowed for. If the planner is given that range, the next node gains.

use crate::enclose::{enclose, is_free};
use crate::equation::{Equation, Shape};
use crate::node::{Id, Node, Operation};
use crate::replay::{Item, Replay};
use crate::rounding;
use crate::subdivide::Cone;
use pendulo_core::internal::{FILTER_MARGIN, Function, Interval, ScaledPlanner, Total, Value};

/// Operations on intervals: for one range, for all of them, and as much again for those of divisors.
const WORK_FOR_ONE: usize = 40_000;
const WORK_FOR_ALL: usize = 4_000_000;

pub(crate) type Planning<'a, 'b> = Replay<&'a ScaledPlanner<'a, 'b>>;

/// Each list has an entry for each node so far, in SI units.
pub(crate) struct Analysis<'e> {
    equation: &'e Equation,
    /// Whether the planner is given the ranges.
    is_tight: bool,
    roles: Vec<Role>,
    /// They hold both the exact and the rounded values.
    pub(crate) ranges: Vec<Interval>,
    /// The most that a rounded value can be from the exact one.
    pub(crate) errors: Vec<f64>,
    /// The worth of a last place. For a sum, it is zero until that is settled.
    pub(crate) units: Vec<f64>,
    /// For a sum that only goes into a larger one, the rounding of its terms in last places. Its range
    /// and its error leave that out, since the larger one counts it.
    pub(crate) uncounted: Vec<f64>,
    /// What a node's own rounding adds to its range.
    slack: Vec<f64>,
    /// Whether a range may be wider than what follows from its operands' tight ones.
    is_loose: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Role {
    /// It is a sum that only goes into a larger one.
    is_partial: bool,
    /// Something that must keep away from zero or a pole is made from it.
    divides: bool,
}

impl<'e> Analysis<'e> {
    pub(crate) fn new(equation: &'e Equation, is_tight: bool, variables: &[Value]) -> Self {
        let mut roles = vec![Role::default(); equation.nodes.len()];
        for (id, node) in equation.nodes.iter().enumerate().rev() {
            for (place, &operand) in node.operands.iter().enumerate() {
                roles[operand].divides |= roles[id].divides
                    || matches!(
                        (node.operation, place),
                        (Operation::Divide, 1)
                            | (Operation::Function(Function::Ln | Function::Tan), _)
                    );
                roles[operand].is_partial = is_part(node, place, equation);
            }
        }
        let given = match &equation.shape {
            Shape::Model { .. } => variables.len(),
            Shape::Controller { inputs, .. } => inputs.len(),
        };
        let units = Vec::from_iter(variables.iter().map(|value| value.unit()));
        // What a controller remembers is exact by definition.
        let errors = Vec::from_iter((0..units.len()).map(|id| f64::from(id < given) * units[id]));
        let ranges = variables.iter().zip(&errors);
        Self {
            equation,
            is_tight,
            roles,
            ranges: ranges
                .map(|(it, &error)| it.span().widened(error))
                .collect(),
            uncounted: vec![0.0; units.len()],
            slack: vec![0.0; units.len()],
            is_loose: vec![false; units.len()],
            errors,
            units,
        }
    }

    /// Takes in the node that `planning` has just planned, after it had `settled` its last two sums.
    pub(crate) fn push(&mut self, planning: &mut Planning<'_, '_>, settled: [f64; 2]) {
        let (id, nodes) = (self.ranges.len(), &self.equation.nodes);
        let node = &nodes[id];
        let mut sum_unit = 0.0;
        for (place, &operand) in node.operands.iter().enumerate().rev() {
            if nodes[operand].operation.is_sum() && !is_part(node, place, self.equation) {
                // An integral's increment is settled after its sum.
                sum_unit = settled[usize::from(node.operands.len() < 5 || place > 0)];
                self.settle(operand, planning.sum(operand), sum_unit);
            }
        }

        let (unit, planned) = match planning.items[id] {
            Item::Value(value) => (value.unit(), value.span()),
            Item::Sum(_) => (0.0, Interval::around_zero(0.0)),
        };
        let is_controller = matches!(self.equation.shape, Shape::Controller { .. });
        let size = planned.largest_magnitude();
        let added = rounding::added(node.operation, is_controller, [unit, sum_unit], size);
        let slack = match node.operation {
            Operation::MakeRoom(_) => FILTER_MARGIN * unit,
            _ => added,
        };
        let unrounded = match is_free(node.operation) {
            true => planned,
            false => enclose(node, &self.ranges, &self.ranges),
        };
        let mut range = unrounded.widened(slack);
        if let Operation::Clamp(..) = node.operation {
            // The planner knows which way each bound was rounded, which may keep it from zero.
            range = range.kept_within(unrounded.hull(planned));
        }
        if let Operation::Guard(_) = node.operation {
            range = range.kept_within(planned);
        }
        self.ranges.push(range);
        self.slack.push(slack);
        self.units.push(unit);
        self.uncounted.push(match self.roles[id].is_partial {
            true => planning.sum(id).error(),
            false => 0.0,
        });
        self.tighten(id);

        let range = self.ranges[id];
        let passed_on = rounding::passed_on(node, range, &self.ranges, &self.errors);
        // Zero times an infinite bound is NaN, which a later `max` would drop.
        self.errors.push((passed_on + added).min(f64::INFINITY));
        // An angle in `Fixed` may be any number of turns from its range here.
        if self.is_tight && !node.operation.is_angle() {
            match &mut planning.items[id] {
                Item::Value(value) => *value = value.narrowed(range),
                Item::Sum(sum) => *sum = sum.narrowed(range),
            }
        }
    }

    /// The `sum` of the node `id` gets its `unit`, and so the rounding of its terms.
    pub(crate) fn settle(&mut self, id: Id, sum: Total, unit: f64) {
        let error = sum.error() * unit;
        self.errors[id] += error;
        self.slack[id] += error;
        self.ranges[id] = self.ranges[id].widened(error);

        let mut open = vec![(id, unit)];
        while let Some((id, unit)) = open.pop() {
            self.units[id] = unit;
            let node = &self.equation.nodes[id];
            let unit = match node.operation {
                Operation::Scale(factor) => unit / factor.abs(),
                _ => unit,
            };
            let places = (0..node.operands.len()).filter(|&it| is_part(node, it, self.equation));
            open.extend(places.map(|place| (node.operands[place], unit)));
        }
    }

    fn tighten(&mut self, id: Id) {
        let (nodes, role) = (&self.equation.nodes, self.roles[id]);
        let node = &nodes[id];
        let is_loose = !is_free(node.operation)
            && (node.operands.len() > 1 || node.operands.iter().any(|&it| self.is_loose[it]));
        self.is_loose.push(is_loose && role.is_partial);
        let share = WORK_FOR_ALL / nodes.len();
        let work = match role.divides {
            true => 8 * share,
            false => share.min(WORK_FOR_ONE),
        };
        // Finding a cone takes about as long as there are nodes.
        if is_loose
            && !role.is_partial
            && work > id
            && let Some(cone) = Cone::new(nodes, &self.ranges, &self.slack)
        {
            self.ranges[id] = cone.tightened(work, role.divides);
        }
    }
}

/// Whether the operand at `place` is a sum that shares the scale of `node`.
fn is_part(node: &Node, place: usize, equation: &Equation) -> bool {
    let is_test = node.operation == Operation::Choose && place == 0;
    let operand = equation.nodes[node.operands[place]].operation;
    node.operation.is_sum() && operand.is_sum() && !is_test
}
