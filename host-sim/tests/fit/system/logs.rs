//! Seeded logs of known systems, from an integrator of their own.

use crate::logs::{Noise, csv, times};
use fastrand::Rng;

pub const SPRING: &str = r#"
[parameters]
m = 1
c = 1
k = 30

[plant]
equations = "m * x'' = force - c * x' - k * x"
start = { x = "0m" }

[ranges]
force = "5N"
"#;

pub const SWING: &str = r#"
[parameters]
gravity = 30
damping = 0.5
gain = 10

[plant]
equations = "angle'' = gain * drive - damping * angle' - gravity * sin(angle)"
start = { angle = "0rad" }

[ranges]
drive = 1
"#;

/// A list for each state, and one for the input, which `drive` gives from the row and the state and
/// which is then held. It uses the classical Runge-Kutta method.
pub fn simulate<const N: usize>(
    mut state: [f64; N],
    times: &[f64],
    mut drive: impl FnMut(usize, [f64; N]) -> f64,
    rates: impl Fn([f64; N], f64) -> [f64; N],
) -> ([Vec<f64>; N], Vec<f64>) {
    const STEPS: u32 = 10;
    let (mut states, mut inputs) = ([(); N].map(|()| Vec::new()), Vec::new());
    for (row, time) in times.iter().enumerate() {
        let input = drive(row, state);
        inputs.push(input);
        states
            .iter_mut()
            .zip(state)
            .for_each(|(list, value)| list.push(value));
        let step = (times.get(row + 1).unwrap_or(time) - time) / f64::from(STEPS);
        for _ in 0..STEPS {
            let at = |slope: [f64; N], share: f64| {
                rates(
                    std::array::from_fn(|i| state[i] + share * step * slope[i]),
                    input,
                )
            };
            let a = at([0.0; N], 0.0);
            let b = at(a, 0.5);
            let c = at(b, 0.5);
            let d = at(c, 1.0);
            state = std::array::from_fn(|i| {
                state[i] + step * (a[i] + 2.0 * (b[i] + c[i]) + d[i]) / 6.0
            });
        }
    }
    (states, inputs)
}

/// A level within ±1 that changes every so many rows.
pub fn steps(seed: u64, rows: usize) -> impl Fn(usize) -> f64 {
    move |row| 2.0 * Rng::with_seed(seed << 20 | (row / rows) as u64).f64() - 1.0
}

pub fn noisy(seed: u64, deviation: f64, values: &[f64]) -> Vec<f64> {
    Noise::new(seed, deviation, 0.0).onto(values)
}

pub type Truth = Vec<(&'static str, f64)>;

/// Each within a factor of 1.5 of its usual value.
pub fn drawn<const N: usize>(seed: u64, usual: [(&'static str, f64); N]) -> (Truth, [f64; N]) {
    let mut random = Rng::with_seed(seed);
    let truth = usual.map(|(name, value)| (name, value * 1.5f64.powf(2.0 * random.f64() - 1.0)));
    (truth.into(), truth.map(|it| it.1))
}

/// The options that free each, from a guess that is `factor` times too large or too small.
pub fn guessed(seed: u64, truth: &Truth, factor: f64) -> String {
    let mut random = Rng::with_seed(seed + 77);
    let options = truth.iter().map(|(name, value)| {
        let guess = if random.bool() {
            value * factor
        } else {
            value / factor
        };
        format!(" --free {name} --set {name}={guess}")
    });
    options.collect()
}

/// The columns of a [`SPRING`] with no noise: t, force, x and its velocity.
pub fn spring(seed: u64, start: [f64; 2], times: Vec<f64>) -> (Truth, [Vec<f64>; 4]) {
    let (truth, [m, c, k]) = drawn(seed, [("m", 0.8), ("c", 1.2), ("k", 40.0)]);
    let level = steps(seed, 25);
    let rates = |[x, v]: [f64; 2], force: f64| [v, (force - c * v - k * x) / m];
    let ([x, v], force) = simulate(start, &times, |row, _| 4.0 * level(row), rates);
    (truth, [times, force, x, v])
}

/// Of a [`SPRING`] from rest, with noise.
pub fn spring_log(seed: u64) -> (Truth, String) {
    let (truth, [t, force, x, _]) = spring(seed, [0.0; 2], times(50.0, 8.0));
    (
        truth,
        csv("t,force,x", &[&t, &force, &noisy(seed, 0.002, &x)]),
    )
}

/// Of a [`SWING`] that is held upside down, by feedback from the noisy reading that is logged.
pub fn balanced_log(seed: u64, duration: f64) -> (Truth, String) {
    let (truth, [gravity, damping, gain]) =
        drawn(seed, [("gravity", -30.0), ("damping", 1.0), ("gain", 10.0)]);
    let (t, target) = (times(100.0, duration), steps(seed, 60));
    let (noise, mut readings) = (noisy(seed, 0.002, &vec![0.0; t.len()]), vec![0.0]);
    let law = |row: usize, [angle, _]: [f64; 2]| {
        readings.push(angle + noise[row]);
        let rate = 100.0 * (readings[row + 1] - readings[row]);
        ((gravity - 60.0) * (readings[row + 1] - 0.2 * target(row)) - 10.0 * rate) / gain
    };
    let rates = |[angle, speed]: [f64; 2], drive: f64| {
        [
            speed,
            gain * drive - damping * speed - gravity * angle.sin(),
        ]
    };
    let (_, drive) = simulate([0.0; 2], &t, law, rates);
    (truth, csv("t,drive,angle", &[&t, &drive, &readings[1..]]))
}
