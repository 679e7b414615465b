//! Starting values for a swing, from each kind of sensor.

use super::sensor::{
    ANGLE, ARM, BIAS, COUNT, DRY, GAIN, OFFSET, PERIOD, QUADRATIC, REST_X, REST_Y, SCALE, Sensor,
    TILT, VELOCITY, VISCOUS,
};
use super::swing::{FreeSwing, length};
use crate::fit::follow::Seed;
use crate::fit::model::{Model, Samples};
use crate::fit::oscillation::Oscillation;
use crate::statistics::{extremes, regression, running_median, scattered, unwrap};
use nalgebra::Complex;
use pendulo_core::model::{GRAVITY, Pendulum};
use std::f64::consts::{PI, TAU};

/// That of small swings, from the `period` at an `amplitude`.
fn small_period(period: f64, amplitude: f64) -> f64 {
    let unit = Pendulum::point_mass(1.0, 1.0);
    period * unit.period(0.0) / unit.period(amplitude)
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

pub(super) fn of_angle(samples: &Samples) -> Option<(FreeSwing, Seed)> {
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
    let period = small_period(start.period, amplitude);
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
            0.0,
            0.0,
            0.0,
        ],
        free: (0..GAIN).collect(),
        rows: first + start.rows.start..first + start.rows.end,
        reach: start.reach,
    };
    Some((
        FreeSwing {
            sensor: Sensor::Angle,
            period,
            amplitude,
            gain: 1.0,
        },
        seed,
    ))
}

/// From the angles round the circle that is nearest to the path.
pub(super) fn of_path(samples: &Samples) -> Option<(FreeSwing, Seed)> {
    let points = |columns: &[Vec<f64>]| {
        Vec::from_iter((columns[0].iter().zip(&columns[1])).map(|(&x, &y)| Complex::new(x, y)))
    };
    let (pivot, radius) = circle(&points(&samples.smoothed(0..samples.len())))?;
    let mut angles = Vec::from_iter(points(&samples.values).iter().map(|it| (it - pivot).arg()));
    unwrap(&mut angles, TAU);
    let times = samples.times.clone();
    let (model, mut seed) = of_angle(&Samples {
        times,
        values: vec![angles],
    })?;

    let p = &mut seed.parameters;
    let rest = pivot + Complex::from_polar(radius, p[OFFSET]);
    // A positive angle is towards greater x, whichever way y points.
    let along = Complex::from_polar(1.0, p[OFFSET] + PI / 2.0);
    let sign = along.re.signum();
    (p[ANGLE], p[VELOCITY]) = (
        (p[ANGLE] - p[OFFSET]) * sign * radius,
        p[VELOCITY] * sign * radius,
    );
    (p[OFFSET], p[GAIN]) = (0.0, sign / radius);
    (p[REST_X], p[REST_Y], p[TILT]) = (rest.re, rest.im, (along * sign).arg());
    seed.free = Sensor::Path.free();
    Some((
        FreeSwing {
            sensor: Sensor::Path,
            gain: p[GAIN],
            ..model
        },
        seed,
    ))
}

/// Its centre and radius.
fn circle(points: &[Complex<f64>]) -> Option<(Complex<f64>, f64)> {
    let middle = points.iter().sum::<Complex<f64>>() / points.len() as f64;
    let squares: Complex<f64> = points.iter().map(|it| (it - middle).powi(2)).sum();
    let spread = mean(points.iter().map(|it| (it - middle).norm_sqr())).sqrt();
    // Along the path's longest axis, in units of its size.
    let axis = Complex::from_polar(spread, squares.arg() / 2.0);
    let turned = points.iter().map(|it| (it - middle) / axis);
    // The usual regression shrinks the circle of a shallow arc, and the other fails on a whole one.
    let centre = if mean(turned.clone().map(|it| it.im * it.im)) > 0.05 {
        let [_, x, y] = regression(turned.map(|it| ([1.0, it.re, it.im], it.norm_sqr())))?;
        Complex::new(x, y) / 2.0
    } else {
        let [_, slope, bend] = regression(turned.map(|it| ([1.0, it.re, it.norm_sqr()], it.im)))?;
        Complex::new(-slope, 1.0) / (2.0 * bend.abs().max(1e-3).copysign(bend))
    };
    let centre = middle + centre * axis;
    Some((centre, mean(points.iter().map(|it| (it - centre).norm()))))
}

/// The first regular swings in a gyroscope's or an accelerometer's readings.
fn swings(samples: &Samples, sensor: Sensor) -> Option<Oscillation> {
    let after = |first: usize| {
        let rows = Some(Vec::from_iter(first..samples.len())).filter(|rows| rows.len() > 2)?;
        let mut found = Oscillation::find(&samples.pick(&rows, 0.0))?;
        found.rows = first + found.rows.start..first + found.rows.end;
        Some(found)
    };
    let found = after(0)?;
    let smooth = running_median(&samples.values[0], 5);
    let (low, high) = extremes(smooth[smooth.len() * 3 / 4..].iter().copied());
    let side = |value: f64| value - low.midpoint(high);
    match sensor {
        // A rate that keeps its sign is of turns over the top, so the search begins after them.
        Sensor::Rate if side(found.centre).abs() > found.amplitude => {
            let has_crossed = |&row: &usize| side(smooth[row]) * side(found.centre) < 0.0;
            after((found.rows.start..samples.len()).find(has_crossed)?)
        }
        // A wide swing's acceleration may only ripple, on a level that sinks.
        Sensor::Accelerometer { .. } if found.period > samples.span() / 3.0 => {
            after(samples.len() * 2 / 3)
        }
        _ => Some(found),
    }
}

/// The amplitude and the phase at which `sensor` would read most as the log does, and the share of
/// the variance that they leave.
pub(super) fn of_readings(samples: &Samples, sensor: Sensor) -> Option<(f64, FreeSwing, Seed)> {
    /// In a period.
    const PHASES: usize = 96;
    const POINTS: usize = 100;
    let start = swings(samples, sensor)?;
    let (first, origin) = (start.rows.start, samples.times[start.rows.start]);
    let count = samples
        .row_after(origin + start.reach)
        .max(first + 8)
        .min(samples.len())
        - first;
    let rows = Vec::from_iter(scattered(count, (count / POINTS).max(1)).map(|place| first + place));
    let data = samples.pick(&rows, origin);
    let values = &data.values[0];
    let level = mean(values.iter().copied());
    let variance = mean(values.iter().map(|value| (value - level).powi(2)));

    let amplitudes = (0..60).map(|step| 1e-3 * 1.125f64.powi(step));
    let amplitudes = amplitudes.chain((0..20).map(|step| 1.15 + 0.1 * f64::from(step)));
    let trials = amplitudes.flat_map(|it| sensor.peaks().iter().map(move |&peaks| (it, peaks)));
    let fits = trials.filter_map(|(amplitude, peaks)| {
        let whole = peaks * start.period;
        let period = small_period(whole, amplitude);
        let model = FreeSwing {
            sensor,
            period,
            amplitude,
            gain: 1.0,
        };
        let mut p = vec![0.0; COUNT];
        (p[ANGLE], p[PERIOD], p[GAIN], p[ARM], p[SCALE]) = (amplitude, period, 1.0, 1.0, 1.0);
        // With no friction, one period of the motion serves for every phase.
        let step = whole / PHASES as f64;
        let states = model.motion(&p, &Vec::from_iter((0..PHASES).map(|at| at as f64 * step)))?;
        let readings = Vec::from_iter(states.iter().map(|&state| sensor.read(&p, state)[0]));
        let places = Vec::from_iter(
            data.times
                .iter()
                .map(|time| (time / step).round() as usize % PHASES),
        );
        let at_phase = |phase: usize| {
            let read = places
                .iter()
                .map(|place| readings[(place + phase) % PHASES]);
            let (scale, bias) = sensor.levelled(mean(read.clone()), level);
            let misses = read
                .zip(values)
                .map(|(read, value)| (scale * read + bias - value).powi(2));
            (mean(misses) / variance, phase, scale, bias)
        };
        let (share, phase, scale, bias) = (0..PHASES)
            .map(at_phase)
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        (p[ANGLE], p[VELOCITY]) = (states[phase][0], states[phase][1]);
        (p[SCALE], p[BIAS]) = (scale, bias);
        (p[VISCOUS], p[DRY], p[QUADRATIC]) = (start.damping / peaks, 0.0, 0.0);
        let seed = Seed {
            parameters: p,
            free: sensor.free(),
            rows: start.rows.clone(),
            reach: start.reach * peaks,
        };
        share.is_finite().then_some((share, model, seed))
    });
    fits.min_by(|a, b| a.0.total_cmp(&b.0))
}
