//! Logs of known motions. None of them uses Pendulo's own models or integrators.

use std::f64::consts::TAU;

/// Normal noise with a correlation between neighbours.
pub struct Noise {
    random: fastrand::Rng,
    deviation: f64,
    correlation: f64,
    last: f64,
}

impl Noise {
    pub fn new(seed: u64, deviation: f64, correlation: f64) -> Self {
        let mut noise = Self {
            random: fastrand::Rng::with_seed(seed),
            deviation,
            correlation,
            last: 0.0,
        };
        noise.last = noise.normal();
        noise
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.random.f64()).ln()).sqrt() * (TAU * self.random.f64()).cos()
    }

    pub fn onto(&mut self, values: &[f64]) -> Vec<f64> {
        let fresh = (1.0 - self.correlation.powi(2)).sqrt();
        let noisy = |value: &f64| {
            self.last = self.correlation * self.last + fresh * self.normal();
            value + self.deviation * self.last
        };
        values.iter().map(noisy).collect()
    }
}

pub fn times(rate: f64, duration: f64) -> Vec<f64> {
    (0..=(rate * duration).round() as u32)
        .map(|row| f64::from(row) / rate)
        .collect()
}

pub fn csv(header: &str, columns: &[&[f64]]) -> String {
    let row = |row: usize| {
        let cells: Vec<_> = columns
            .iter()
            .map(|column| format!("{:.7}", column[row]))
            .collect();
        cells.join(",") + "\n"
    };
    format!(
        "{header}\n{}",
        (0..columns[0].len()).map(row).collect::<String>()
    )
}

/// The state at each time, by the midpoint rule in steps of at most 20 µs.
fn integrate<const N: usize>(
    mut state: [f64; N],
    times: &[f64],
    rates: impl Fn([f64; N]) -> [f64; N],
) -> Vec<[f64; N]> {
    let ahead = |from: [f64; N], rates: [f64; N], step: f64| {
        std::array::from_fn(|i| from[i] + step * rates[i])
    };
    let mut now = 0.0;
    let advance = |&time: &f64| {
        let steps = ((time - now) / 2e-5 - 1e-6).ceil();
        let step = (time - now) / steps;
        for _ in 0..steps as u32 {
            state = ahead(state, rates(ahead(state, rates(state), step / 2.0)), step);
        }
        now = time;
        state
    };
    times.iter().map(advance).collect()
}

/// With viscous, dry and quadratic friction, from an angle and a velocity.
pub fn swing(period: f64, frictions: [f64; 3], start: [f64; 2], times: &[f64]) -> Vec<f64> {
    let states = swing_states(period, frictions, start, times);
    states.iter().map(|state| state[0]).collect()
}

/// The same, with each angle's velocity.
pub fn swing_states(
    period: f64,
    [viscous, dry, quadratic]: [f64; 3],
    start: [f64; 2],
    times: &[f64],
) -> Vec<[f64; 2]> {
    integrate(start, times, |[angle, speed]| {
        let friction = viscous * speed + dry * speed.signum() + quadratic * speed * speed.abs();
        [speed, -(TAU / period).powi(2) * angle.sin() - friction]
    })
}

/// From rest at `start`, with viscous and dry friction.
pub fn dry_spring(period: f64, decay: f64, dry: f64, start: f64, times: &[f64]) -> Vec<f64> {
    let states = integrate([start, 0.0], times, |[position, speed]| {
        let friction = 2.0 * decay * speed + dry * speed.signum();
        [speed, -(TAU / period).powi(2) * position - friction]
    });
    states.iter().map(|state| state[0]).collect()
}

pub struct Motor {
    pub gain: f64,
    pub time_constant: f64,
    pub dead_zone: f64,
    pub delay: f64,
    /// Whether the dead zone opposes the motion, or is cut from the drive.
    pub is_friction: bool,
}

impl Motor {
    pub fn parameters(&self) -> [(&'static str, f64); 4] {
        [
            ("gain", self.gain),
            ("time_constant", self.time_constant),
            ("dead_zone", self.dead_zone),
            ("delay", self.delay),
        ]
    }

    /// Positions and speeds from rest, at even times. The third state is the time.
    pub fn response(&self, drive: &[f64], times: &[f64]) -> [Vec<f64>; 2] {
        // Time is in thousands of rows, so that each takes 50 steps.
        let (scale, rows) = (1e3 * times[1], 0..times.len());
        let scaled = Vec::from_iter(rows.map(|row| row as f64 / 1e3));
        let states = integrate([0.0; 3], &scaled, |[_, speed, time]| {
            let late = time - self.delay;
            let level = if late < 0.0 {
                0.0
            } else {
                drive[(late / times[1]) as usize]
            };
            let goal = match self.is_friction {
                // In place of a sign, a slope that is steep but within the step's reach.
                true => {
                    let most = self.gain.abs() * self.dead_zone;
                    let holding = self.gain * level + speed * self.time_constant * 50.0 / times[1];
                    self.gain * level - holding.clamp(-most, most)
                }
                false => self.gain * (level - level.clamp(-self.dead_zone, self.dead_zone)),
            };
            [speed, (goal - speed) / self.time_constant, 1.0].map(|rate| rate * scale)
        });
        [0, 1].map(|at| states.iter().map(|state| state[at]).collect())
    }
}

/// From rest at `start`. `period` is the undamped one.
pub fn damped_sine(period: f64, decay: f64, start: f64, times: &[f64]) -> Vec<f64> {
    let rate = ((TAU / period).powi(2) - decay * decay).sqrt();
    let value = |&t: &f64| {
        start * (-decay * t).exp() * ((rate * t).cos() + decay / rate * (rate * t).sin())
    };
    times.iter().map(value).collect()
}

/// From rest at 2 m.
pub fn fall(is_quadratic: bool, terminal: f64, times: &[f64]) -> Vec<f64> {
    let lag = terminal / 9.81;
    let height = |&time: &f64| match is_quadratic {
        true => 2.0 - terminal * lag * (time / lag).cosh().ln(),
        false => 2.0 - terminal * (time + lag * (-time / lag).exp_m1()),
    };
    times.iter().map(height).collect()
}

/// From rest at 1 m.
pub fn bounce(gravity: f64, restitution: f64, times: &[f64]) -> Vec<f64> {
    let height = |&time: &f64| {
        let mut speed = (2.0 * gravity).sqrt();
        let mut since_impact = time + speed / gravity;
        while since_impact > 2.0 * speed / gravity && speed > 1e-6 {
            since_impact -= 2.0 * speed / gravity;
            speed *= restitution;
        }
        (since_impact * (speed - gravity * since_impact / 2.0)).max(0.0)
    };
    times.iter().map(height).collect()
}

/// Across and up, from 1.5 m, with quadratic `drag` in 1/m.
pub fn throw(speed: f64, angle: f64, drag: f64, times: &[f64]) -> [Vec<f64>; 2] {
    let states = integrate(
        [0.0, 1.5, speed * angle.cos(), speed * angle.sin()],
        times,
        |[_, _, along, up]| {
            let slowing = drag * along.hypot(up);
            [along, up, -slowing * along, -9.81 - slowing * up]
        },
    );
    [0, 1].map(|axis| states.iter().map(|state| state[axis]).collect())
}
