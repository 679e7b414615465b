//! A pendulum at any amplitude, with three kinds of friction.

use super::assessed::{Assessed, Quantity};
use super::estimate::SLIGHT_DECAY;
use super::follow::Seed;
use super::job::{Job, no_fit};
use super::model::{Model, Samples, State, hermite};
use super::oscillation::Oscillation;
use super::physics::{Physics, Swing};
use super::report::Report;
use super::review::POOR;
use crate::data::{Kind, Measure};
use crate::statistics::{extremes, quantile, running_median, step_sizes};
use pendulo_core::integrate::Rk4;
use pendulo_core::model::{Dry, GRAVITY, Model as _, Pendulum, Quadratic, Ranges, Viscous};
use pendulo_message::text::significant;
use pendulo_sim::Error;
use std::f64::consts::{PI, TAU};

const ANGLE: usize = 0;
const VELOCITY: usize = 1;
const OFFSET: usize = 2;
const PERIOD: usize = 3;
const VISCOUS: usize = 4;
const DRY: usize = 5;
const QUADRATIC: usize = 6;
/// The true angle for each radian of the data. It is freed only to test an assumed unit.
const GAIN: usize = 7;

/// RK4 then errs in the period by about 2 parts in 10⁷.
const STEPS_PER_PERIOD: f64 = 90.0;
/// The core places a reversal to a share of a step, and that grain would swamp a derivative. So a
/// step that holds one is split into this many, and the part that holds it likewise, to this depth.
const SUBSTEPS: u32 = 16;
const DEPTH: u32 = 3;
const MOST_PERIODS: f64 = 1000.0;
/// In a longer log, the last swing has too little weight to hold a search back.
const FEW_PERIODS: f64 = 12.0;

/// The sizes that set the step and the scales.
struct FreeSwing {
    period: f64,
    amplitude: f64,
}

fn length(period: f64, gravity: f64) -> f64 {
    gravity * (period / TAU).powi(2)
}

/// The viscous friction that would take as much energy from a motion as all three kinds do, and
/// as much as a unit of each kind does.
fn as_viscous(parameters: &[f64], states: &[State]) -> (f64, [f64; 3]) {
    let speeds = || states.iter().map(|state| state[1].abs());
    let moment = |power| speeds().map(|speed| speed.powi(power)).sum::<f64>();
    let worths = [2, 1, 3].map(|power| moment(power) / moment(2));
    let parts = worths.iter().zip(&parameters[VISCOUS..]);
    (parts.map(|(worth, loss)| worth * loss).sum(), worths)
}

/// One `step` of the first of `levels`, or several of the next if that says the motion reversed.
fn advance<L, S: Copy>(levels: &[L], state: &mut S, step: &impl Fn(&L, &mut S) -> bool) {
    let earlier = *state;
    if step(&levels[0], state) && levels.len() > 1 {
        *state = earlier;
        (0..SUBSTEPS).for_each(|_| advance(&levels[1..], state, step));
    }
}

impl Model for FreeSwing {
    fn trace(&self, parameters: &[f64], times: &[f64]) -> Option<Vec<State>> {
        let [angle, velocity, offset, period] = *parameters.first_chunk()?;
        let [viscous, dry, quadratic, gain] = *parameters[VISCOUS..].first_chunk()?;
        let step = self.short_time();
        // Any quicker, and the step would not do.
        if period < self.period / 4.0 || times.last() > Some(&(2.0 * self.longest_span())) {
            return None;
        }
        let friction = (Viscous(viscous), Dry(dry), Quadratic(quadratic));
        let pendulum = Pendulum::point_mass(1.0, length(period, GRAVITY)).with_friction(friction);
        let prepare = |step| pendulum.prepare::<f64>(step, Ranges::new()).ok();
        let levels = (0..=DEPTH).map(|depth| prepare(step / f64::from(SUBSTEPS.pow(depth))));
        let levels: Vec<_> = levels.collect::<Option<_>>()?;
        let coarse = &levels[0];
        let mut state = coarse
            .state([(angle - offset) * gain], [velocity * gain])
            .ok()?;
        let read = |state: &_| [coarse.position(state)[0], coarse.velocity(state)[0]];

        let (mut before, mut after, mut steps) = (read(&state), read(&state), 0.0);
        let mut states = Vec::with_capacity(times.len());
        for &time in times {
            while steps * step < time || steps == 0.0 {
                advance(&levels, &mut state, &|level, state| {
                    let speed = read(state)[1];
                    level.step(Rk4, state, []);
                    speed * read(state)[1] < 0.0
                });
                (before, after, steps) = (after, read(&state), steps + 1.0);
            }
            let [angle, velocity] = hermite(before, after, step, time / step - (steps - 1.0));
            states.push([angle / gain + offset, velocity / gain, 0.0, 0.0]);
        }
        Some(states)
    }

    fn scales(&self, span: f64) -> Vec<f64> {
        let (rate, loss) = (TAU / self.period, 2.0 / span);
        // At a large amplitude, whatever changes the amplitude also shifts every later swing.
        let drift = 1.0 + rate * span * self.amplitude.powi(2) / 16.0;
        let (angle, speed) = (self.amplitude / drift, self.amplitude * rate);
        let period = self.period / (1.0 + rate * span);
        let loss = loss / drift.sqrt();
        vec![
            angle,
            angle * rate,
            angle,
            period,
            loss,
            loss * speed,
            loss / speed,
            1.0 / drift,
        ]
    }

    fn losses(&self) -> &'static [usize] {
        &[VISCOUS, DRY, QUADRATIC]
    }

    fn short_time(&self) -> f64 {
        self.period / STEPS_PER_PERIOD
    }

    /// Dry friction stops a swing at one turning point or at the next, and each has its own minimum.
    fn rivals(&self, parameters: &[f64], states: &[State], span: f64) -> Vec<Vec<f64>> {
        let top_speed = |states: &[State]| extremes(states.iter().map(|state| state[1].abs())).1;
        let is_dying = top_speed(&states[states.len() * 3 / 4..]) < 0.5 * top_speed(states);
        if !is_dying || span > FEW_PERIODS * self.period {
            return Vec::new();
        }
        let (total, worths) = as_viscous(parameters, states);
        let alone = |(at, share): (usize, f64)| {
            let mut rival = parameters.to_vec();
            rival[VISCOUS..=QUADRATIC].fill(0.0);
            rival[at] = share * total / worths[at - VISCOUS];
            rival
        };
        [(VISCOUS, 1.0), (DRY, 1.0), (DRY, 1.3)].map(alone).into()
    }

    fn longest_span(&self) -> f64 {
        MOST_PERIODS * self.period
    }
}

pub(super) fn fit(job: &mut Job) -> Result<Report, Error> {
    let label = job.series.labels[0].clone();
    let advice = "If it is an angle, give --unit, as in deg, rad or 4096/turn; \
                  if not, `pendulo fit spring` finds the period of any oscillation";
    match job.kind() {
        Some(Kind::Angle) if !job.series.is_derived => return fit_in_unit(job, false),
        None if !job.series.is_position && !job.series.is_derived => {}
        _ => {
            return Err(Error::Input(format!(
                "`{label}` does not seem to be an angle. {advice}"
            )));
        }
    }
    let smooth = running_median(&job.series.values[0], 5);
    let (low, high) = extremes(smooth.iter().copied());
    let is_whole = smooth.iter().all(|value| value.fract() == 0.0);
    if high - low > 360.0 && is_whole {
        let (low, high) = (significant(low, 6), significant(high, 6));
        return Err(Error::Input(format!(
            "`{label}` has no unit, and runs from {low} to {high}, like a sensor's counts. {advice}"
        )));
    }
    let mut steps = step_sizes(&smooth);
    let late = extremes(smooth[smooth.len() * 3 / 4..].iter().copied());
    // A pendulum may go over the top at first, but not by two radians in a sample.
    let may_be_radians = late.1 - late.0 < TAU && quantile(&mut steps, 0.9) < 2.0 && !is_whole;
    let attempt = |symbol: &str| {
        let mut job = job.clone();
        job.series.unit = Some(Measure::named(symbol));
        let note = format!("`{label}` has no unit, and is taken to be in {symbol}; see --unit");
        job.series.remarks.note(note);
        fit_in_unit(&mut job, true)
    };
    if !may_be_radians {
        return attempt("deg");
    }
    // Only in radians does a swing of these numbers slow down as it widens.
    match (attempt("rad"), attempt("deg")) {
        (Ok(radians), Ok(degrees)) => Ok(likelier(radians, degrees, high - low)),
        (radians, degrees) => degrees.or(radians),
    }
}

fn likelier(radians: Report, degrees: Report, range: f64) -> Report {
    let (usual, other) = if range <= TAU {
        (radians, degrees)
    } else {
        (degrees, radians)
    };
    let advantage = other.merit() / usual.merit();
    let (mut best, other) = if advantage > 1.2 {
        (other, usual)
    } else {
        (usual, other)
    };
    let [period, other_period] = [&best, &other].map(|report| report.estimates[0].value);
    if (0.95..=1.2).contains(&advantage) && (other_period / period - 1.0).abs() > 1e-3 {
        best.remarks.warn(format!(
            "the data fit about as well in {}, with a period of {} s; give --unit",
            other.unit,
            significant(other_period, 5)
        ));
    }
    best
}

fn fit_in_unit(job: &mut Job, is_assumed: bool) -> Result<Report, Error> {
    job.unwrap_angles();
    let samples = job.samples(9)?;
    let (model, seed) = seed(&samples).ok_or_else(no_fit)?;
    let found = job.follow(&model, &samples, seed)?;
    if is_assumed {
        doubt_unit(job, &found);
    }

    let fit = &found.fit;
    let (p, gravity) = (&fit.parameters, job.gravity.unwrap_or(GRAVITY));
    let states = fit.states(fit.window.clone()).ok_or_else(no_fit)?;
    let (total, [_, per_dry, per_quadratic]) = as_viscous(p, &states);
    let telling = total.max(2.0 * SLIGHT_DECAY / fit.span());
    let estimate = |name, unit, quantity: Quantity| found.estimate(name, unit, quantity);
    // Turns over the top are no part of the sensor's offset.
    let turns = if p[OFFSET].abs() > TAU {
        TAU * (p[OFFSET] / TAU).round()
    } else {
        0.0
    };
    let estimates = vec![
        estimate("period", "s", &|p| p[PERIOD]).needed(),
        estimate("length", "m", &|p| length(p[PERIOD], gravity)),
        estimate("damping", "1/s", &|p| p[VISCOUS]).needed_beside(telling),
        estimate("dry_friction", "rad/s²", &|p| p[DRY]).needed_beside(telling / per_dry),
        estimate("quadratic_friction", "1/rad", &|p| p[QUADRATIC])
            .needed_beside(telling / per_quadratic),
        estimate("offset", "rad", &|p| p[OFFSET] - turns),
        estimate("angle", "rad", &|p| p[ANGLE] - p[OFFSET] + turns),
        estimate("velocity", "rad/s", &|p| p[VELOCITY]),
    ];
    job.series.remarks.note(format!(
        "length is that of a point mass with this period, in a gravity of {gravity} m/s²"
    ));
    let physics = Physics::Pendulum(Swing {
        rate: TAU / p[PERIOD],
        frictions: [p[VISCOUS], p[DRY], p[QUADRATIC]],
        as_viscous: total,
    });
    let angle = p[ANGLE] - p[OFFSET] + turns;
    let start = vec![("angle", angle), ("velocity", p[VELOCITY])];
    Report::new(job, &found, estimates, physics, start)
}

fn seed(samples: &Samples) -> Option<(FreeSwing, Seed)> {
    // Turns over the top would dwarf the swings, so the search begins after the last of them.
    let smooth = running_median(&samples.values[0], 5);
    let (low, high) = extremes(smooth[smooth.len() * 3 / 4..].iter().copied());
    let last_turn = smooth
        .iter()
        .rposition(|angle| (angle - low.midpoint(high)).abs() > 1.5 * PI);
    let first = last_turn.map_or(0, |row| row + 1);
    let rows: Vec<_> = (first..samples.len()).collect();
    let start = Oscillation::find(&samples.pick(Some(&rows).filter(|rows| rows.len() > 1)?, 0.0))?;
    let amplitude = start.amplitude.min(0.97 * PI);
    let unit = Pendulum::point_mass(1.0, 1.0);
    let period = start.period * unit.period(0.0) / unit.period(amplitude);
    // A sine overshoots the flat top of a wide swing, so the start is set from the swing's energy.
    let angle = (start.position - start.centre).clamp(-amplitude, amplitude);
    let pendulum = Pendulum::point_mass(1.0, length(period, GRAVITY));
    let spare = pendulum.energy(amplitude, 0.0) - pendulum.energy(angle, 0.0);
    let speed = (spare / pendulum.energy(0.0, 1.0)).sqrt();
    let (angle, velocity) = match amplitude > 1.5 {
        true => (angle, speed.copysign(start.velocity)),
        false => (start.position - start.centre, start.velocity),
    };
    let seed = Seed {
        parameters: vec![
            start.centre + angle,
            velocity,
            start.centre,
            period,
            start.damping,
            0.0,
            0.0,
            1.0,
        ],
        free: (0..GAIN).collect(),
        rows: first + start.rows.start..first + start.rows.end,
        reach: start.reach,
    };
    Some((FreeSwing { period, amplitude }, seed))
}

/// Warns if the fit speaks against an assumed unit.
fn doubt_unit(job: &mut Job, found: &Assessed) {
    let label = &job.series.labels[0];
    let doubt = match other_gain(found) {
        Some(gain) => format!(
            "the way the period changes with the amplitude suggests that one unit of `{label}` is about {}°",
            significant((gain * job.unit_size()).to_degrees(), 2)
        ),
        None if found.unexplained() > POOR => {
            format!("the unit of `{label}` is a guess, and may be wrong")
        }
        None => return,
    };
    let advice = "Give --unit, or use `pendulo fit spring` if it is not an angle";
    job.series.remarks.warn(format!("{doubt}. {advice}"));
}

/// A gain far from 1, if that fits clearly better.
fn other_gain(found: &Assessed) -> Option<f64> {
    let mut freed = found.fit.clone();
    freed.free.push(GAIN);
    freed.polish()?;
    let freed = freed.assess()?;
    let (gain, error) = freed.measure(&|p| p[GAIN].abs());
    let is_clear = (gain - 1.0).abs() > (4.0 * error).max(0.15);
    (is_clear && freed.unexplained() < 0.8 * found.unexplained()).then_some(gain)
}
