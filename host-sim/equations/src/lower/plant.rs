//! Records a plant.

use super::guards::{as_range, with_headroom};
use super::recorded::Recorded;
use super::signals::Lowering;
use super::survey::Survey;
use super::usage::usage;
use crate::algebra::Operation;
use crate::instance::{Coordinate, Instance};
use crate::system::Role;
use pendulo_compiler::internal::{Recorder, reach};
use pendulo_core::internal::{Backend, Interval, Time};
use pendulo_core::model::Axis;
use pendulo_core::number::Range;
use pendulo_message::{Error, Unit};

/// A plant's inputs, the outputs that it uses, and its parameters that can change.
pub const MOST_INPUTS: usize = 32;
/// A derived range is at least this share of what a step might add to its value.
const LEAST_SHARE: f64 = 1.0 / 8.0;
/// The planner widens a velocity's range by up to this much.
const WIDENING: f64 = 3.0;

impl Instance {
    /// With a step in s. For `Fixed` it takes a `survey`. It must have a coordinate.
    pub fn plant(&self, step: f64, survey: Option<&Survey>) -> Result<Recorded, Error> {
        let Some(survey) = survey else {
            return Ok(self.record_plant(step, None)?.0);
        };
        // A state that hardly moved, as in a balance, still needs room for what its equation might give.
        let mut survey = survey.clone();
        survey
            .names
            .resize(self.values.len(), Interval::around_zero(0.0));
        for _ in 0..3 {
            let (recorded, variables) = self.record_plant(step, Some(&survey))?;
            let mut has_widened = false;
            for (coordinate, rate) in self
                .coordinates
                .iter()
                .zip(reach(recorded.graph(), &variables))
            {
                let mut change = rate * step * LEAST_SHARE;
                for name in coordinate.velocity.into_iter().chain([coordinate.position]) {
                    let seen = survey.names[name].largest_magnitude();
                    if !self.ranges.contains_key(&name)
                        && with_headroom(seen) < change
                        && change < 1e100
                    {
                        (survey.names[name], has_widened) = (Interval::around_zero(change), true);
                    }
                    change = self.ranges.get(&name).map_or(
                        with_headroom(survey.names[name].largest_magnitude()),
                        |it| it.largest_magnitude(),
                    ) * step;
                }
            }
            if !has_widened {
                return Ok(recorded);
            }
        }
        Ok(self.record_plant(step, Some(&survey))?.0)
    }

    /// Gives about the range that the planner will take for each variable too.
    fn record_plant(
        &self,
        step: f64,
        survey: Option<&Survey>,
    ) -> Result<(Recorded, Vec<Interval>), Error> {
        let (graph, names) = (Recorder::default(), &self.system.names);
        let (rates, time) = (
            Vec::from_iter(self.coordinates.iter().map(|it| it.rate)),
            names[0].value,
        );
        let mut lowering = Lowering::new(
            self,
            &graph,
            survey,
            usage(&self.expressions, &rates, Some(time)),
        );
        let inputs = Vec::from_iter(lowering.usage.keys().filter_map(|&id| {
            match self.expressions[id].operation {
                Operation::Variable(name)
                    if !matches!(names[name].role, Role::Time | Role::State | Role::Velocity) =>
                {
                    Some((name, id))
                }
                _ => None,
            }
        }));
        if let Some(&(name, _)) = inputs.get(MOST_INPUTS) {
            let cause = format!(
                "the plant is over the limit of {MOST_INPUTS} inputs and parameters that can change"
            );
            return Err(self.system.source.error(names[name].span, &cause));
        }
        let count = self.coordinates.len();
        let variables = Vec::from_iter((0..2 * count + inputs.len()).map(|_| graph.variable()));
        let (mut spans, mut derived) = (
            vec![Interval::around_zero(1.0); variables.len()],
            Vec::new(),
        );
        let mut bind = |lowering: &mut Lowering<'_>, (name, id), place: usize| {
            spans[place] = lowering.range_of(name, id);
            derived.extend((!self.ranges.contains_key(&name)).then_some((name, spans[place])));
            graph.name(variables[place], 1.0, &names[name].text);
            lowering.set(id, (variables[place], 1.0));
            spans[place]
        };

        let (mut axes, mut ranges) = (Vec::new(), [const { Vec::new() }; 3]);
        for (
            place,
            &Coordinate {
                position, velocity, ..
            },
        ) in self.coordinates.iter().enumerate()
        {
            let [own, moving] =
                [position, velocity.unwrap_or(position)].map(|name| (name, names[name].value));
            let speed = bind(&mut lowering, moving, count + place);
            let used = lowering.usage.get(&own.1).copied().unwrap_or_default();
            let is_unused_angle = names[position].unit == Unit::ANGLE
                && (survey.is_none() || speed.largest_magnitude() * step < 0.5);
            let (axis, range) = match velocity {
                None => (Axis::FirstOrder, as_range(speed)),
                Some(_)
                    if used.values == 0
                        && (used.is_angle || is_unused_angle)
                        && lowering.may_wrap(position) =>
                {
                    graph.name(variables[place], 1.0, &names[position].text);
                    lowering.angles.insert(own.1, variables[place]);
                    lowering.set(own.1, (graph.wrap(variables[place]), 1.0));
                    (Axis::Rotary, Range::ANGLE)
                }
                Some(_) => (Axis::Linear, as_range(bind(&mut lowering, own, place))),
            };
            // The core gives a velocity no ends but its size.
            if velocity.is_some() && speed.low != -speed.high {
                lowering.hold_stated(moving.1, moving.0, (variables[count + place], 1.0));
            }
            axes.push(axis);
            ranges[0].push(range);
            ranges[1].push(Range::within(speed.largest_magnitude()));
        }
        for (place, &input) in inputs.iter().enumerate() {
            ranges[2].push(as_range(bind(&mut lowering, input, 2 * count + place)));
        }
        spans[count..2 * count]
            .iter_mut()
            .for_each(|span| *span = span.scaled(WIDENING));
        derived.sort_by_key(|it| it.0);
        if survey.is_none() {
            ranges
                .iter_mut()
                .flatten()
                .for_each(|range| *range = Range::UNBOUNDED);
        }

        let timing = lowering.usage.get(&time).copied();
        if timing.is_some_and(|it| it.values > 0) {
            let longest = with_headroom(survey.map_or(0.0, |it| it.duration));
            lowering.set(time, (graph.elapsed(longest, Time::START), 1.0));
            lowering.unstated.insert(time);
        }
        lowering.time = Some(time);
        lowering.survey_angles();
        let no_blocks = &mut |_: &mut Lowering<'_>, _, _: &[_]| {
            unreachable!("a plant's blocks are refused as it is read")
        };
        lowering
            .run(no_blocks)
            .map_err(|mistake| self.system.source.show(mistake))?;
        let results = rates.iter().map(|&rate| lowering.sum(rate)).collect();
        let ranges = ranges.each_ref().map(Vec::as_slice);
        let model = graph.model(&axes, ranges, (step, timing.is_some()), results)?;

        let mut recorded = Recorded::new(lowering, model, inputs.iter().map(|it| it.0).collect());
        let result = |it: &Coordinate| names[it.velocity.unwrap_or(it.position)].written() + "'";
        (recorded.derived, recorded.results) =
            (derived, self.coordinates.iter().map(result).collect());
        Ok((recorded, spans))
    }
}
