//! A pendulum from a gyroscope, an accelerometer or a tracked path, on seeded spreads of swings.

use crate::logs::{self, Noise, csv, times};
use crate::{Fitted, fit, pendulo};
use std::f64::consts::TAU;

/// A swing, and what would be read of it with no noise.
pub struct Swing {
    pub period: f64,
    pub damping: f64,
    pub times: Vec<f64>,
    pub states: Vec<[f64; 2]>,
    /// The sensor's distance from the pivot, in m.
    pub radius: f64,
    seed: u64,
}

/// Three unit vectors at right angles, by which a sensor is askew.
const ASKEW: [[f64; 3]; 3] = [[0.36, 0.48, -0.8], [-0.8, 0.6, 0.0], [0.48, 0.64, 0.6]];

impl Swing {
    pub fn new(period: f64, damping: f64, angle: f64, times: Vec<f64>) -> Self {
        Self {
            states: logs::swing_states(period, [damping, 0.0, 0.0], [angle, 0.0], &times),
            radius: 0.95 * 9.81 * (period / TAU).powi(2),
            seed: 0,
            period,
            damping,
            times,
        }
    }

    fn drawn(seed: u64, widest: f64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draw = |low: f64, high: f64| low * (high / low).powf(random.f64());
        let period = draw(0.6, 2.2);
        let times = times(draw(20.0, 50.0) / period, period * draw(6.0, 12.0));
        let swing = Self::new(period, draw(0.05, 0.3), draw(0.3, widest), times);
        Self { seed, ..swing }
    }

    pub fn read(&self, reading: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        (self
            .states
            .iter()
            .map(|&[angle, rate]| reading(angle, rate)))
        .collect()
    }

    /// Along the string and across it.
    pub fn acceleration(&self, gravity: f64) -> [Vec<f64>; 2] {
        let turning =
            |angle: f64, rate| -(TAU / self.period).powi(2) * angle.sin() - self.damping * rate;
        [
            self.read(|angle, rate| gravity * angle.cos() + self.radius * rate * rate),
            self.read(|angle, rate| gravity * angle.sin() + self.radius * turning(angle, rate)),
        ]
    }

    /// Its noise is 0.5 % of the widest range.
    fn log(&self, header: &str, columns: &[Vec<f64>]) -> String {
        let range = |values: &Vec<f64>| {
            values.iter().copied().fold(f64::MIN, f64::max)
                - values.iter().copied().fold(f64::MAX, f64::min)
        };
        let mut noise = Noise::new(
            self.seed,
            0.005 * columns.iter().map(range).fold(0.0, f64::max),
            0.0,
        );
        let noisy = Vec::from_iter(columns.iter().map(|values| noise.onto(values)));
        let columns = [&self.times].into_iter().chain(&noisy).map(Vec::as_slice);
        csv(&format!("t (s),{header}"), &Vec::from_iter(columns))
    }

    #[track_caller]
    fn assert_found(&self, options: &str, header: &str, columns: &[Vec<f64>]) -> Fitted {
        let found = fit(&format!("pendulum {options}"), self.log(header, columns));
        found.assert_has("period", self.period, 0.005);
        found.assert_covers("period", self.period);
        found.assert_covers("damping", self.damping);
        found
    }
}

fn askew([first, second]: &[Vec<f64>; 2], scale: f64) -> [Vec<f64>; 3] {
    ASKEW.map(|[a, b, _]| {
        Vec::from_iter(
            first
                .iter()
                .zip(second)
                .map(|(x, y)| scale * (a * x + b * y)),
        )
    })
}

fn gyroscopes(seeds: u64) {
    for swing in (0..seeds).map(|seed| Swing::drawn(seed, 2.5)) {
        let rates = [swing.read(|_, rate| rate + 0.05), swing.read(|_, _| 0.0)];
        let phyphox = "Gyroscope x (rad/s),Gyroscope y (rad/s),Gyroscope z (rad/s)";
        let found = swing.assert_found("", phyphox, &askew(&rates, 1.0));
        let start = found.part("angle", "value").abs();
        assert!((start / swing.states[0][0] - 1.0).abs() < 0.02, "{found:?}");
        swing.assert_found("", "gz", &[swing.read(|_, rate| rate.to_degrees())]);
    }
}

fn accelerometers(seeds: u64) {
    for swing in (0..seeds).map(|seed| Swing::drawn(seed, 0.8)) {
        let (whole, linear) = (swing.acceleration(9.81), swing.acceleration(0.0));
        swing.assert_found("", "gFx,gFy,gFz", &askew(&whole, 1.0 / 9.81));
        swing.assert_found("", "ax (m/s^2),ay (m/s^2),az (m/s^2)", &askew(&linear, 1.0));
        swing.assert_found(
            "",
            "AcY",
            &[whole[0].iter().map(|it| -1670.0 * it).collect()],
        );
    }
}

fn paths(seeds: u64) {
    for swing in (0..seeds).map(|seed| Swing::drawn(seed, 2.5)) {
        // In pixels, from a camera that is not level, with y down or up.
        let down = [1.0, -1.0][swing.seed as usize % 2];
        let path = [
            swing.read(|angle, _| 640.0 + 300.0 * (angle + 0.1).sin()),
            swing.read(|angle, _| 400.0 + 300.0 * down * (angle + 0.1).cos()),
        ];
        let found = swing.assert_found("", "x (px),y (px)", &path);
        found.assert_covers("radius", 300.0);
        found.assert_covers("angle", swing.states[0][0]);
    }
}

#[test]
fn each_sensor_gives_the_period_and_the_damping() {
    gyroscopes(3);
    accelerometers(2);
    paths(4);
}

#[test]
#[ignore = "360 fits"]
fn a_long_sweep_of_sensors() {
    gyroscopes(60);
    accelerometers(60);
    paths(60);
}

#[test]
fn a_rate_with_no_name_is_found_or_the_option_is_named() {
    for (angle, scale) in [(1.0, 57.295_78), (1.0, 1.0), (0.3, 1.0), (0.5, 7500.0)] {
        let swing = Swing::new(1.2, 0.1, angle, times(20.0, 8.0));
        let log = swing.log("reading", &[swing.read(|_, rate| rate * scale)]);
        let outcome = pendulo("fit pendulum - --json", &log);
        let doubts = outcome
            .stderr
            .lines()
            .filter(|line| !line.starts_with("note: "));
        if !doubts.collect::<String>().contains("--measured") {
            Fitted(serde_json::from_str(&outcome.result()).unwrap()).assert_covers("period", 1.2);
        }
        fit(&format!("pendulum --unit {scale}/rad/s"), &log).assert_covers("period", 1.2);
    }
}

#[test]
fn an_imu_is_read_by_its_gyroscope_unless_told() {
    let swing = Swing::new(0.9, 0.2, 0.7, times(40.0, 6.0));
    let rates = [swing.read(|_, rate| rate), swing.read(|_, _| 0.0)];
    let columns = [askew(&swing.acceleration(9.81), 1.0), askew(&rates, 1.0)].concat();
    for (options, used) in [
        ("", "`gx`"),
        ("--measured acceleration", "`ax`"),
        ("--value 2,3,4", "`ax`"),
    ] {
        let found = swing.assert_found(options, "ax,ay,az,gx,gy,gz", &columns);
        assert!(found.said("notes").contains(used), "{found:?}");
    }
    let bare = swing.log("z,y,x", &columns[3..]);
    pendulo("fit pendulum -", &bare).assert_error(2, &["--measured"]);
    fit("pendulum --measured rate", &bare).assert_covers("period", 0.9);
}

#[test]
fn a_gyroscope_is_followed_over_the_top() {
    let times = times(50.0, 12.0);
    let states = logs::swing_states(1.0, [0.25, 0.0, 0.0], [0.0, 22.0], &times);
    let rates = Noise::new(1, 0.02, 0.0).onto(&Vec::from_iter(states.iter().map(|it| it[1])));
    let found = fit("pendulum", csv("t,omega (rad/s)", &[&times, &rates]));
    found.assert_covers("period", 1.0);
    found.assert_covers("damping", 0.25);
}

#[test]
fn what_could_mislead_is_named() {
    let swing = Swing::new(1.2, 0.1, 0.4, times(25.0, 8.0));
    let [along, across] = swing.acceleration(0.0);
    let sideways = fit("pendulum", swing.log("ax (m/s^2)", &[across]));
    sideways.assert_has("period", 1.2, 0.005);
    assert!(sideways.said("warnings").contains("all three axes"));
    let log = swing.log("Absolute acceleration (m/s^2)", &[along]);
    assert!(fit("spring", &log).said("warnings").contains("twice"));
    for (options, words) in [
        ("pendulum --measured rate", "does not suit --measured"),
        ("pendulum --measured xy", "two columns"),
        ("pendulum --input 2", "`fit motor`"),
        ("spring --measured rate", "`fit pendulum`"),
    ] {
        pendulo(&format!("fit {options} -"), &log).assert_error(2, &[words]);
    }
}
