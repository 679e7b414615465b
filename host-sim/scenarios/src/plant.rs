//! A core model with its state and method, watched for what rounding and the step do to it.

use crate::mechanics::{ACCELERATION, is_at_end};
use crate::stored::numbered;
use pendulo_compiler::Graph;
use pendulo_compiler::internal::{Part, Port};
use pendulo_core::integrate::{Method, Rk4, State};
use pendulo_core::internal::Stored;
use pendulo_core::model::{Axis, Model, PreparedModel, Ranges};
use pendulo_core::number::{Number, Range};
use pendulo_message::text::brief;
use pendulo_sim::simulation::{Slots, Word, scale};
use pendulo_sim::{Error, Health, Numeric, Settings, Unit};
use std::array::from_fn;
use std::hash::{Hash, Hasher};

/// A state that is unchanged for this many steps is not merely at the turn of a swing.
const STILL_STEPS: u32 = 32;
/// A still state is at rest unless it should move by this share of its largest position in 1 s.
/// That passes the last bits of an equilibrium in `f32` and `fixed`, but not in Q16.16.
const NOTICEABLE_SHARE: f64 = 1e-4;

/// How one axis starts, and how far it can go. All in SI units.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub(super) position: f64,
    pub(super) velocity: f64,
    /// Ignored on a rotary axis.
    pub(super) reach: Bound,
    pub(super) top_speed: Bound,
}

/// The size that a quantity cannot exceed, and the range that `fixed` gives it.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    physical: f64,
    pub(super) range: f64,
}

impl Bound {
    pub(super) const NONE: Self = Self {
        physical: f64::INFINITY,
        range: f64::INFINITY,
    };

    /// `headroom` must exceed √2, so that saturating in a derived range means that the run diverged.
    pub(super) fn new(physical: f64, headroom: f64, stated_range: Option<f64>) -> Self {
        // Something that never moves still needs a scale. NaN comes only from overflow.
        let physical = match physical {
            0.0 => 1.0,
            _ => physical.min(f64::INFINITY),
        };
        let range = stated_range.unwrap_or(headroom * physical);
        Self { physical, range }
    }

    pub(super) fn excess(self, value: f64) -> f64 {
        value.abs() / self.physical
    }
}

fn ranges<const AXES: usize, const INPUTS: usize>(
    courses: &[Course; AXES],
    inputs: [f64; INPUTS],
    settings: &Settings,
) -> Ranges<AXES, INPUTS> {
    match settings.numeric() {
        Numeric::Fixed => Ranges::new()
            .with_position(courses.map(|axis| axis.reach.range))
            .with_velocity(courses.map(|axis| axis.top_speed.range))
            .with_input(inputs),
        _ => Ranges::new(),
    }
}

fn slots(axes: &[Axis], ranges: [&[Range]; 2], scale: fn(Range) -> f64) -> Slots {
    let mut slots = Slots::default();
    for (part, ranges) in ranges.into_iter().enumerate() {
        for (i, (&axis, &range)) in axes.iter().zip(ranges).enumerate() {
            let (name, unit) = match axis {
                Axis::Rotary => [("angle", Unit::ANGLE), ("velocity", Unit::ANGULAR_SPEED)],
                _ => [("position", Unit::LENGTH), ("velocity", Unit::SPEED)],
            }[part];
            slots = slots.with(
                [part, i],
                &numbered(name, i, axes.len()),
                unit,
                scale(range),
            );
        }
    }
    slots
}

impl<M: Model + Copy, N: Number> Plant<M, N> {
    /// For export. The scenario's first two columns are its position and its velocity.
    pub(super) fn part(&self, settings: &Settings) -> Result<Part, Error> {
        let ranges = ranges(&self.courses, [], settings);
        let columns = (settings.scenario().columns)(settings).into_iter();
        let start = [self.courses[0].position, self.courses[0].velocity];
        let ports = columns.zip(start).map(|(column, value)| Port {
            name: column.name().into(),
            unit: column.unit().symbol(),
            value,
            ..Port::default()
        });
        Part::new(
            &Graph::of_model(self.model(), self.dt, ranges)?,
            ports.collect(),
            Some(self.method),
        )
    }
}

pub(super) struct Plant<
    M,
    N,
    const AXES: usize = 1,
    const INPUTS: usize = 0,
    const SLOTS: usize = 16,
> {
    prepared: PreparedModel<M, N, AXES, INPUTS, SLOTS>,
    /// The same model in `f64`, which says whether a still state ought to move.
    exact: PreparedModel<M, f64, AXES, INPUTS, SLOTS>,
    method: Method,
    state: State<N, AXES>,
    courses: [Course; AXES],
    dt: f64,
    largest_position: [f64; AXES],
    still_steps: u32,
    frozen: bool,
    slots: Slots,
}

impl<M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize>
    Plant<M, N, AXES, INPUTS, SLOTS>
where
    M: Model<AXES, INPUTS, SLOTS> + Copy,
    N: Number,
{
    /// `coefficients` is for [`Settings::refusal`].
    pub(super) fn new(
        model: M,
        courses: [Course; AXES],
        input_ranges: [f64; INPUTS],
        coefficients: &str,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let plant = Self::rounding(model, courses, input_ranges, coefficients, settings)?;
        for (i, course) in courses.iter().enumerate() {
            let name = if M::AXES[i] == Axis::Rotary {
                "angle"
            } else {
                "position"
            };
            check_kept(name, course.position, plant.position()[i], settings)?;
            check_kept("velocity", course.velocity, plant.velocity()[i], settings)?;
        }
        Ok(plant)
    }

    /// As [`Self::new`], for a start that no user gave, and so may round to zero.
    pub(super) fn rounding(
        model: M,
        courses: [Course; AXES],
        input_ranges: [f64; INPUTS],
        coefficients: &str,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let refusal = |error| settings.refusal(error, coefficients);
        let dt = settings.number("dt");
        let ranges = ranges(&courses, input_ranges, settings);
        let exact = model.prepare(dt, Ranges::new()).map_err(refusal)?;
        let prepared = model.prepare(dt, ranges).map_err(refusal)?;
        let state = prepared.state(
            courses.map(|axis| axis.position),
            courses.map(|axis| axis.velocity),
        );
        Ok(Self {
            method: settings.method(|tolerance| prepared.adaptive(tolerance))?,
            state: state.map_err(refusal)?,
            slots: slots(
                &M::AXES,
                [&prepared.position_ranges(), &prepared.velocity_ranges()],
                scale::<N>,
            ),
            prepared,
            exact,
            courses,
            dt,
            largest_position: [0.0; AXES],
            still_steps: 0,
            frozen: false,
        })
    }

    pub(super) fn model(&self) -> &M {
        self.prepared.model()
    }

    pub(super) fn courses(&self) -> &[Course; AXES] {
        &self.courses
    }

    pub(super) fn state(&self) -> &State<N, AXES> {
        &self.state
    }

    pub(super) fn position(&self) -> [f64; AXES] {
        self.prepared.position(&self.state)
    }

    pub(super) fn velocity(&self) -> [f64; AXES] {
        self.prepared.velocity(&self.state)
    }

    pub(super) fn hash(&self, mut hasher: &mut dyn Hasher) {
        self.state.hash(&mut hasher);
    }

    pub(super) fn words(&self) -> Vec<Word> {
        self.slots.words(self.state.numbers())
    }

    pub(super) fn flip(&mut self, word: usize, bit: u32) -> bool {
        self.slots.flip(self.state.numbers_mut(), word, bit)
    }

    pub(super) fn step(&mut self, inputs: [N; INPUTS]) -> Health {
        let before = self.state;
        let status = self.prepared.step(self.method, &mut self.state, inputs);
        let (position, velocity) = (self.position(), self.velocity());
        let mut excess = 0f64;
        for (i, course) in self.courses.iter().enumerate() {
            excess = excess.max(course.reach.excess(position[i]));
            excess = excess.max(course.top_speed.excess(velocity[i]));
            let within_turn = self.prepared.position_ranges()[i].decode(before.position()[i]);
            self.largest_position[i] = self.largest_position[i].max(within_turn.abs());
        }
        let saturations = self.state.saturations() - before.saturations();
        let mut health = Health::new(status, saturations, excess).naming(|| self.saturated());
        health.frozen_steps = self.newly_frozen_steps(&before, inputs);
        health
    }

    /// How far the next few steps part from `f64`, as a share of the largest change of a velocity.
    /// Near a balance, that is taken to be what the `least` acceleration gives.
    pub(super) fn rounding_share(&self, inputs: [N; INPUTS], least: f64) -> f64 {
        let (start, mut ours) = (self.velocity(), self.state);
        let Ok(mut exact) = self.exact.state(self.position(), start) else {
            return 0.0;
        };
        let exact_inputs = from_fn(|i| self.prepared.input_ranges()[i].decode(inputs[i]));
        let (mut gap, mut change) = (0f64, least * f64::from(STILL_STEPS) * self.dt);
        for _ in 0..STILL_STEPS {
            let _ = self.prepared.step(Method::Rk4, &mut ours, inputs);
            let _ = self.exact.step(Method::Rk4, &mut exact, exact_inputs);
            for (i, velocity) in self.prepared.velocity(&ours).into_iter().enumerate() {
                gap = gap.max((velocity - exact.velocity()[i]).abs());
                change = change.max((exact.velocity()[i] - start[i]).abs());
            }
        }
        gap / change
    }

    fn saturated(&self) -> &'static str {
        let is_held = |ranges: [Range; AXES], numbers: [N; AXES]| {
            let mut pairs = ranges.into_iter().zip(numbers);
            pairs.any(|(range, number)| !range.wraps() && is_at_end(range, number))
        };
        // In `fixed`, a velocity has half of its range. Other number types have no range to halve.
        let mut speeds = (self.prepared.velocity_ranges().into_iter()).zip(self.velocity());
        if speeds.any(|(range, velocity)| velocity.abs() > 0.49 * range.limit())
            || is_held(self.prepared.velocity_ranges(), self.state.velocity())
        {
            "velocity"
        } else if is_held(self.prepared.position_ranges(), self.state.position()) {
            "position"
        } else {
            ACCELERATION
        }
    }

    fn newly_frozen_steps(&mut self, before: &State<N, AXES>, inputs: [N; INPUTS]) -> u32 {
        // A state that is held by saturation has its own warning.
        let motion = |state: &State<N, AXES>| {
            (
                state.position(),
                state.turns(),
                state.velocity(),
                state.saturations(),
            )
        };
        if motion(before) != motion(&self.state) {
            (self.still_steps, self.frozen) = (0, false);
            return 0;
        }
        self.still_steps = self.still_steps.saturating_add(1);
        if self.still_steps == STILL_STEPS && self.ought_to_move(inputs) {
            self.frozen = true;
            return STILL_STEPS;
        }
        self.frozen.into()
    }

    /// Whether rounding is swallowing a noticeable velocity or acceleration.
    fn ought_to_move(&self, inputs: [N; INPUTS]) -> bool {
        let velocity = self.velocity();
        let Ok(mut exact) = self.exact.state(self.position(), velocity) else {
            return false;
        };
        let inputs = from_fn(|i| self.prepared.input_ranges()[i].decode(inputs[i]));
        // A new state is at time zero, when a drive has no force yet.
        let steps = if M::TIMED { STILL_STEPS } else { 1 };
        (0..steps).any(|_| {
            let before = exact.velocity();
            self.exact.step(Rk4, &mut exact, inputs);
            (0..AXES).any(|i| self.loses(i, velocity[i], exact.velocity()[i] - before[i]))
        })
    }

    /// Whether a still axis shows that it has lost its `velocity`, or a step's `kick` to it.
    fn loses(&self, axis: usize, velocity: f64, kick: f64) -> bool {
        // A kick that the type could store is not being rounded away. The type's own equation is
        // in balance here, as happens with a rough sine.
        let range = self.prepared.velocity_ranges()[axis];
        let lost =
            range.encode_saturating::<N>(velocity + kick / 2.0) == self.state.velocity()[axis];
        let acceleration = if lost { kick / self.dt } else { 0.0 };
        velocity.abs() + 0.5 * acceleration.abs() > NOTICEABLE_SHARE * self.largest_position[axis]
    }
}

/// Refuses a `given` value that is `stored` as zero.
pub(super) fn check_kept(
    name: &str,
    given: f64,
    stored: f64,
    settings: &Settings,
) -> Result<(), Error> {
    if stored == 0.0 && given != 0.0 {
        return Err(Error::Input(format!(
            "{name} is {}, which {} rounds to zero. Try a larger value, or a finer number type",
            brief(given),
            settings.numeric()
        )));
    }
    Ok(())
}
