//! A controller whose operations are listed at run time, so that one copy serves many tests.

use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, Pid, Sample};
use pendulo_core::number::{Fixed, Number, Q8_24, Q16_16, Range};
use pendulo_core::signal::{Arithmetic, Signal, Sum};

/// Each operation, by name and with its parameters, changes the first of two signals.
#[derive(Clone, Debug)]
pub struct Chain<const MEMORY: usize = 24, const SLOTS: usize = 128> {
    pub operations: Vec<(&'static str, Vec<f64>)>,
    /// Of the outputs, in `Fixed`.
    pub limits: [f64; 2],
}

impl<const M: usize, const S: usize> Controller<2, 2, M, S> for Chain<M, S> {
    fn limits(&self) -> [f64; 2] {
        self.limits
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 2, M>) -> [Sum<A>; 2] {
        let mut signals = [now.input(0), now.input(1)];
        for (name, parameters) in &self.operations {
            signals = apply(now, name, parameters, signals);
        }
        signals.map(Sum::from)
    }
}

#[inline(never)]
fn apply<A: Arithmetic, const M: usize>(
    now: &mut Sample<A, 2, M>,
    name: &str,
    p: &[f64],
    [x, y]: [Signal<A>; 2],
) -> [Signal<A>; 2] {
    let x = match name {
        "times" => p[0] * x,
        "plus" => (x + p[0]).signal(),
        "+" => (x + y).signal(),
        "*" => x * y,
        "/" => x / y,
        "sin" => x.radians().sin(),
        "cos" => x.radians().cos(),
        "exp" => x.exp(),
        "ln" => x.ln(),
        "tanh" => x.tanh(),
        "tan" => x.tan(),
        "sign" => x.sign(),
        "abs" => x.abs(),
        "sqrt" => x.sqrt(),
        "minus" => x.minus(y),
        "is_positive" => x.is_positive(),
        "radians" => x.radians().signal(),
        "atan2" => x.atan2(y).signal(),
        "clamp" => x.clamp(p[0], p[1]),
        "min" => x.min(y),
        "max" => x.max(y),
        "clamp_between" => x.clamp_between(p[0], p[1]),
        "if_positive" => x.if_positive(y, p[0]).signal(),
        "powi" => x.powi(p[0] as i32),
        "table" => x.table(&p[..p.len() / 2], &p[p.len() / 2..]),
        "named" => x.named("x"),
        "remember" => now.remember(p[0], |_| x.into()),
        "rate" => now.rate(x, p[0]),
        "angle_rate" => now.angle_rate(x.radians(), p[0]),
        "integrate" => {
            now.integrate(x);
            x
        }
        "limit_slew" => {
            now.limit_slew(p[0]);
            x
        }
        "low_pass" => now.low_pass(x, p[0]),
        "lead_lag" => now.lead_lag(x, p[0], p[1]).signal(),
        "notch" => now.notch(x, p[0], p[1]).signal(),
        "biquad" => now.biquad(x, p.try_into().unwrap()).signal(),
        "complementary" => now.complementary(x.radians(), p[1] * y, p[0]).signal(),
        "delay" => now.delay(x, p[0] as usize),
        "integral" => now.integral(p[0] * x, p[1], p[2]),
        "slew" => now.slew(x, p[0]),
        "profile" => return now.profile(x, p[0], p[1]),
        "pd" => now.pid(&Pid::new(1.0, 0.1).with_limit(1.0), [x, y]),
        "pid" => {
            let pid = Pid::new(p[0], p[2]).with_integral(p[1]).with_filter(p[3]);
            now.pid(&pid.with_limits(p[4], p[5]), [x, y])
        }
        _ => panic!("{name} is not an operation"),
    };
    [x, y]
}

/// A chain with its step in s, and its inputs' ranges.
#[derive(Clone, Debug)]
pub struct Bench {
    pub chain: Chain,
    pub step: f64,
    pub ranges: [Range; 2],
}

/// In SI units.
#[derive(Debug, Default)]
pub struct Run {
    /// As the number type holds them.
    pub inputs: Vec<[f64; 2]>,
    pub first: Vec<f64>,
    pub second: Vec<f64>,
    pub saturations: u32,
    pub faults: u32,
    /// How many updates in a row, at the end, left the memory as it was.
    pub still: usize,
}

pub type Runner = fn(&Bench, &[[f64; 2]]) -> Result<Run, Error>;

pub const NUMBERS: [(&str, Runner); 5] = [
    ("f64", Bench::run::<f64>),
    ("f32", Bench::run::<f32>),
    ("Fixed", Bench::run::<Fixed>),
    ("Q8.24", Bench::run::<Q8_24>),
    ("Q16.16", Bench::run::<Q16_16>),
];

impl Bench {
    /// For inputs within ±`range`, and a first output within ±`limit`.
    pub fn new(operations: &[(&'static str, &[f64])], step: f64, range: f64, limit: f64) -> Self {
        let operations = operations.iter().map(|&(name, p)| (name, p.to_vec()));
        Self {
            chain: Chain {
                operations: operations.collect(),
                limits: [limit, range],
            },
            step,
            ranges: [Range::within(range); 2],
        }
    }

    pub fn run<N: Number + 'static>(&self, inputs: &[[f64; 2]]) -> Result<Run, Error> {
        let mut chain = self.chain.clone();
        if std::any::TypeId::of::<N>() != std::any::TypeId::of::<Fixed>() {
            chain.limits = [f64::INFINITY; 2];
        }
        let prepared = chain.prepare::<N>(self.step, self.ranges)?;
        let (mut memory, mut run) = (Memory::new(), Run::default());
        let [first, second] = prepared.output_ranges();
        for input in inputs {
            let stored = [0, 1].map(|i| self.ranges[i].encode_saturating::<N>(input[i]));
            let before = memory;
            let outputs = prepared.update(&mut memory, stored);
            run.still = if memory == before { run.still + 1 } else { 0 };
            (run.inputs).push([0, 1].map(|i| self.ranges[i].decode(stored[i])));
            run.first.push(first.decode(outputs[0]));
            run.second.push(second.decode(outputs[1]));
        }
        (run.saturations, run.faults) = (memory.saturations(), memory.faults());
        Ok(run)
    }

    /// A run that must prepare, and count nothing.
    #[track_caller]
    pub fn cleanly(&self, runner: Runner, inputs: &[[f64; 2]]) -> Run {
        let run = runner(self, inputs).unwrap_or_else(|error| panic!("{error}: {self:?}"));
        assert_eq!((run.saturations, run.faults), (0, 0), "{self:?}");
        run
    }
}

/// First inputs, with a second of zero.
pub fn alone(inputs: impl IntoIterator<Item = f64>) -> Vec<[f64; 2]> {
    inputs.into_iter().map(|x| [x, 0.0]).collect()
}

/// The largest magnitude. NaN counts as infinite.
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    let sizes = values.into_iter().map(f64::abs);
    sizes.max_by(f64::total_cmp).unwrap()
}

pub fn gap(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    largest(found.iter().zip(expected).map(|(a, b)| a - b))
}
