//! A free swing, with three kinds of friction.

use super::sensor::{ANGLE, DRY, GAIN, OFFSET, PERIOD, QUADRATIC, Sensor, VELOCITY, VISCOUS};
use crate::fit::model::{Model, State, hermite};
use crate::statistics::extremes;
use pendulo_core::integrate::Rk4;
use pendulo_core::model::{Dry, GRAVITY, Model as _, Pendulum, Quadratic, Ranges, Viscous};
use std::f64::consts::TAU;

/// RK4 then errs in the period by about 2 parts in 10⁷.
const STEPS_PER_PERIOD: f64 = 90.0;
/// The core places a reversal to a share of a step, and that grain would swamp a derivative. So a
/// step that holds one is split into this many, and the part that holds it likewise, to this depth.
const SUBSTEPS: u32 = 16;
const DEPTH: u32 = 3;
const MOST_PERIODS: f64 = 1000.0;
/// In a longer log, the last swing has too little weight to hold a search back.
const FEW_PERIODS: f64 = 12.0;

pub(super) struct FreeSwing {
    pub(super) sensor: Sensor,
    /// The sizes that set the step and the scales. The amplitude is a true angle.
    pub(super) period: f64,
    pub(super) amplitude: f64,
    pub(super) gain: f64,
}

pub(super) fn length(period: f64, gravity: f64) -> f64 {
    gravity * (period / TAU).powi(2)
}

/// The viscous friction that would take as much energy from a motion as all three kinds do, and
/// as much as a unit of each kind does.
pub(super) fn as_viscous(parameters: &[f64], states: &[State]) -> (f64, [f64; 3]) {
    let speeds = || states.iter().map(|state| state[1].abs());
    let moment = |power| speeds().map(|speed| speed.powi(power)).sum::<f64>();
    let worths = [2, 1, 3].map(|power| moment(power) / moment(2));
    let parts = worths.iter().zip(&parameters[VISCOUS..]);
    (parts.map(|(worth, loss)| worth * loss).sum(), worths)
}

/// Viscous, dry and quadratic, for the true angle.
pub(super) fn true_frictions(parameters: &[f64]) -> [f64; 3] {
    let gain = parameters[GAIN].abs();
    [
        parameters[VISCOUS],
        parameters[DRY] * gain,
        parameters[QUADRATIC] / gain,
    ]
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
        let states = self.motion(parameters, times)?.into_iter();
        Some(
            states
                .map(|state| self.reading(parameters, state))
                .collect(),
        )
    }

    fn reading(&self, parameters: &[f64], state: State) -> State {
        self.sensor.read(parameters, state)
    }

    fn state_length(&self, _columns: usize) -> usize {
        2
    }

    fn motion(&self, parameters: &[f64], times: &[f64]) -> Option<Vec<State>> {
        let [angle, velocity, offset, period] =
            [ANGLE, VELOCITY, OFFSET, PERIOD].map(|at| parameters[at]);
        let gain = parameters[GAIN];
        let [viscous, dry, quadratic] = true_frictions(parameters);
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
        let size = self.amplitude / self.gain.abs();
        let (angle, speed) = (size / drift, size * rate);
        let period = self.period / (1.0 + rate * span);
        let loss = loss / drift.sqrt();
        // A path's curvature may be too slight to see, and even of the wrong sign.
        let gain = if self.sensor == Sensor::Path {
            1.0 / size
        } else {
            1.0
        };
        let mut scales = vec![
            angle,
            angle * rate,
            angle,
            period,
            loss,
            loss * speed,
            loss / speed,
            gain / drift,
        ];
        scales.extend(self.sensor.scales(size, speed));
        scales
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
