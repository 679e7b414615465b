//! Seeded random systems, as text and as plain Rust. The same-bits check records some of them too.

use fastrand::Rng;
use std::f64::consts::TAU;

type Function = fn(f64, f64) -> f64;

/// Of two values that are about 1 in size. The first few are not smooth.
const FORMS: [(&str, Function); 26] = [
    (
        "if(A < B, B, -A) / 2",
        |a, b| if a < b { b } else { -a } / 2.0,
    ),
    ("sign(A - 0.1) * B", |a, b| (a - 0.1).signum() * b),
    ("wrap(4 * A + B) / 3", |a, b| {
        (4.0 * a + b - TAU * ((4.0 * a + b) / TAU).round()) / 3.0
    }),
    ("abs(A) - B", |a, b| a.abs() - b),
    ("min(A, B)", f64::min),
    ("max(A, 0.2) * B", |a, b| a.max(0.2) * b),
    ("clamp(A + B, -0.5, 0.7)", |a, b| (a + b).clamp(-0.5, 0.7)),
    ("table(A, [-1, 0, 2], [1, 0, 1]) - B", |a, b| {
        (-a).clamp(0.0, 1.0) + (a / 2.0).clamp(0.0, 1.0) - b
    }),
    ("A * B", |a, b| a * b),
    ("A - 0.5 * B", |a, b| a - 0.5 * b),
    ("(A + B) * (A - B)", |a, b| a * a - b * b),
    ("-A^2 * B", |a, b| -a * a * b),
    ("A^3 - B", |a, b| a * a * a - b),
    ("A / (1 + B^2)", |a, b| a / (1.0 + b * b)),
    ("A / (2 + sin(B))^2", |a, b| a / (2.0 + b.sin()).powi(2)),
    ("sin(A - B)", |a, b| (a - b).sin()),
    ("cos(3 * A) * B", |a, b| (3.0 * a).cos() * b),
    ("sin(A)^2 + cos(B + 0.3)", |a, b| {
        a.sin().powi(2) + (b + 0.3).cos()
    }),
    ("tan(sin(A)) * cos(B)", |a, b| a.sin().tan() * b.cos()),
    ("atan2(A, 1.5 + cos(B))", |a, b| a.atan2(1.5 + b.cos())),
    ("sqrt(0.1 + A^2 + B^2)", |a, b| (0.1 + a * a + b * b).sqrt()),
    ("exp(-A^2) * B", |a, b| (-a * a).exp() * b),
    ("ln(1 + A^2) - B", |a, b| (1.0 + a * a).ln() - b),
    ("tanh(2 * A) + B", |a, b| (2.0 * a).tanh() + b),
    ("(1 + A^2)^-1.5 * B", |a, b| (1.0 + a * a).powf(-1.5) * b),
    ("2^sin(A) * B", |a, b| a.sin().exp2() * b),
];
pub const JUMPS: usize = 3;
pub const KINKS: usize = 8;

enum Formula {
    /// A part of the state, over its scale.
    Part(usize),
    /// With a frequency in rad/s.
    Drive(f64),
    Call(usize, Box<[Formula; 2]>),
}

/// A state or its velocity.
struct Part {
    name: String,
    scale: f64,
    /// It falls back at this rate in 1/s, and is pushed so. A position with a velocity has neither.
    rate: Option<(f64, Formula)>,
}

pub struct Plant {
    parts: Vec<Part>,
    pub start: Vec<f64>,
}

/// To two digits, so that the text has it exactly.
fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    (100.0 * (low + (high - low) * rng.f64())).round() / 100.0
}

impl Formula {
    fn new(rng: &mut Rng, parts: usize, depth: u32, first_form: usize) -> Self {
        match depth {
            0 if rng.u8(..5) == 0 => Self::Drive(between(rng, 0.5, 6.0)),
            0 => Self::Part(rng.usize(..parts)),
            _ => {
                let operands = [(); 2].map(|()| {
                    let depth = rng.u32(..depth);
                    Self::new(rng, parts, depth, first_form)
                });
                Self::Call(rng.usize(first_form..FORMS.len()), operands.into())
            }
        }
    }

    fn text(&self, parts: &[Part]) -> String {
        match self {
            Self::Part(index) => format!("({} / {:e})", parts[*index].name, parts[*index].scale),
            Self::Drive(frequency) => format!("sin({frequency} * t)"),
            Self::Call(form, operands) => {
                let [a, b] = operands.each_ref().map(|it| it.text(parts));
                format!("({})", FORMS[*form].0.replace('A', &a).replace('B', &b))
            }
        }
    }

    fn value(&self, time: f64, scaled: &[f64]) -> f64 {
        match self {
            Self::Part(index) => scaled[*index],
            Self::Drive(frequency) => (frequency * time).sin(),
            Self::Call(form, operands) => FORMS[*form].1(
                operands[0].value(time, scaled),
                operands[1].value(time, scaled),
            ),
        }
    }
}

impl Plant {
    /// One to four states of either order, with scales from 0.001 to 1,000. It leaves out the forms
    /// before `first_form`.
    pub fn new(seed: u64, first_form: usize) -> Self {
        let (rng, mut parts) = (&mut Rng::with_seed(seed), Vec::new());
        for state in 0..rng.usize(1..=4) {
            let scale = [1e-3, 1e-2, 0.1, 1.0, 1.0, 10.0, 100.0, 1e3][rng.usize(..8)];
            let part = |name, rate| Part { name, scale, rate };
            let rate = Some((between(rng, 0.3, 3.0), Formula::Part(0)));
            match rng.bool() {
                true => parts.push(part(format!("x{state}"), rate)),
                false => parts.extend([
                    part(format!("x{state}"), None),
                    part(format!("x{state}'"), rate),
                ]),
            }
        }
        let count = parts.len();
        for (_, push) in parts.iter_mut().flat_map(|part| &mut part.rate) {
            *push = Formula::new(rng, count, 3, first_form);
        }
        let start = parts
            .iter()
            .map(|it| it.scale * between(rng, 0.05, 1.0))
            .collect();
        Self { parts, start }
    }

    pub fn text(&self) -> String {
        let mut text = String::from("duration = 3\ndt = 0.002\n[plant]\nequations = \"\"\"\n");
        for Part { name, scale, rate } in &self.parts {
            if let Some((decay, push)) = rate {
                let spring = name
                    .strip_suffix('\'')
                    .map_or(String::new(), |it| format!(" - 9 * {it}"));
                text += &format!(
                    "{name}' = {scale:e} * {} - {decay} * {name}{spring}\n",
                    push.text(&self.parts)
                );
            }
        }
        text += "\"\"\"\n[plant.start]\n";
        let starts = self.parts.iter().zip(&self.start);
        text + &String::from_iter(
            starts.map(|(part, start)| format!("\"{}\" = {start:e}\n", part.name)),
        )
    }

    /// Of each part of the `state`.
    pub fn rates(&self, time: f64, state: &[f64]) -> Vec<f64> {
        let scaled = Vec::from_iter(
            state
                .iter()
                .zip(&self.parts)
                .map(|(x, part)| x / part.scale),
        );
        let rate = |(index, part): (usize, &Part)| match &part.rate {
            None => state[index + 1],
            Some((decay, push)) => {
                let spring = if part.name.ends_with('\'') {
                    9.0 * state[index - 1]
                } else {
                    0.0
                };
                part.scale * push.value(time, &scaled) - decay * state[index] - spring
            }
        };
        self.parts.iter().enumerate().map(rate).collect()
    }
}

/// A mass on a spring of any scale, under three blocks in a row and a formula.
pub fn closed_loop(seed: u64) -> String {
    const BLOCKS: [&str; 9] = [
        "previous(A)",
        "A + K * rate(A, 20ms) / 4",
        "A + integral(K * A, -2, 2)",
        "lowpass(A, 40 * K)",
        "notch(A, 60 * K, 2)",
        "lead(A, 5 * K, 30)",
        "slew(A, 10 * K)",
        "profile(A, 5 * K, 40)",
        "pid(0, -A, K, 2, 0.1, -3, 4)",
    ];
    let rng = &mut Rng::with_seed(seed);
    let scale = [1e-3, 0.1, 1.0, 1e3][rng.usize(..4)];
    let mut lines = format!("s0 = (target - seen) / {scale:e}\n");
    for stage in 0..3 {
        let block = BLOCKS[rng.usize(..BLOCKS.len())].replace('A', &format!("s{stage}"));
        lines += &format!(
            "s{} = {}\n",
            stage + 1,
            block.replace('K', &between(rng, 0.3, 1.5).to_string())
        );
    }
    let form = FORMS[rng.usize(JUMPS..FORMS.len())]
        .0
        .replace('A', "s3")
        .replace('B', "s1");
    format!(
        "duration = 3\ndt = 0.005\n[parameters]\ntarget = {scale:e}\n\
         [plant]\nequations = \"x'' = {scale:e} * u - 9 * x - 4 * x'\"\n\
         [sensors]\nseen = {{ of = \"x\", delay = \"10ms\" }}\n\
         [controller]\nequations = \"\"\"\n{lines}u = 3 * s3 + 0.3 * ({form})\n\"\"\"\n\
         [[event]]\ntime = 1.5\ntarget = {:e}\n",
        scale * between(rng, -1.0, 1.0)
    )
}
