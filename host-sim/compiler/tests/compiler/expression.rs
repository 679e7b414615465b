//! Seeded random expressions of three variables, which reuse their parts.

use fastrand::Rng;
use pendulo_compiler::Quantity;
use pendulo_core::control::{Controller, Sample};
use pendulo_core::model::{Axis, Model, Motion};
use pendulo_core::signal::{Arithmetic, Signal, Sum};

/// Each step makes a value from earlier ones. The first three are the variables, and the last is the result.
#[derive(Clone, Debug)]
pub struct Expression {
    steps: Vec<Step>,
    pub ranges: [[f64; 2]; 3],
    pub limit: f64,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    kind: u8,
    operands: [usize; 3],
    factors: [f64; 2],
}

const KINDS: u8 = 26;
/// For the argument of a jump, at each step.
const NAMES: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
const TABLE: [[f64; 4]; 2] = [[-2.0, -0.3, 0.1, 1.5], [1.0, -0.5, 0.75, 2.0]];

impl Expression {
    pub fn random(random: &mut Rng) -> Self {
        let mut number = || 10f64.powf(2.0 * random.f64() - 1.3) * [1.0, -1.0][random.usize(..2)];
        let ranges = [(); 3].map(|()| {
            let (a, b) = (number(), number());
            [a.min(b), a.max(b)]
        });
        let factors = Vec::from_iter((0..12).map(|_| [number(), number()]));
        let steps = (3..random.usize(4..14))
            .zip(factors)
            .map(|(known, factors)| Step {
                kind: random.u8(..KINDS),
                // The first is a recent one, so that the steps form chains.
                operands: [known - 2, 0, 0].map(|least| random.usize(least..known)),
                factors,
            });
        Self {
            steps: steps.collect(),
            ranges,
            limit: 1e3,
        }
    }

    /// With the standard library's functions, and none of the core. It is `None` if the argument of a jump
    /// is within its error among these `signals` of that jump, where the bounds say nothing.
    pub fn exact(&self, variables: [f64; 3], signals: &[Quantity]) -> Option<f64> {
        let (mut values, mut is_smooth) = (variables.to_vec(), true);
        for (step, name) in self.steps.iter().zip(NAMES) {
            let ([a, b, c], [p, q]) = (step.operands.map(|it| values[it]), step.factors);
            let mut side = |test: f64| {
                is_smooth &= (signals.iter()).all(|it| it.name != name || test.abs() > it.error);
                test > 0.0
            };
            values.push(match step.kind {
                0..=2 => p * a + q * b - c,
                3 => a - p * (b + q),
                4..=7 => p * a * b,
                8 => a * b - q * c * a + p,
                9 => b / a,
                10 => b / (a * a - 0.9 * p * a + p * p),
                11 => (p * a + b).abs(),
                12 => (a * a + q.abs()).sqrt(),
                13 => (p * a).sin() * b,
                14 => (a + q).cos(),
                15 => (p * a).exp(),
                16 => (a * a + p.abs()).ln(),
                17 => (p * a - b).tanh(),
                18 => a.clamp(-1.4, 1.2).tan(),
                19 => a.max(q * b).min(p),
                20 => {
                    if side(a - b) {
                        p * c
                    } else {
                        q + b
                    }
                }
                21 => {
                    if side(a + q) {
                        c
                    } else {
                        -c
                    }
                }
                22 => a.powi(3) + (b * b + p * p).powi(-2),
                23 => a.atan2(b * b + p * p),
                24 => {
                    let angle = p * a + q;
                    side(2.0 * (angle / 2.0).cos());
                    angle.sin().atan2(angle.cos())
                }
                _ => {
                    let [xs, ys] = TABLE;
                    let i = xs[1..3].iter().filter(|&&x| x < a).count();
                    ys[i]
                        + (ys[i + 1] - ys[i]) * ((a - xs[i]) / (xs[i + 1] - xs[i])).clamp(0.0, 1.0)
                }
            });
        }
        values.pop().filter(|_| is_smooth)
    }

    fn signal<A: Arithmetic>(&self, variables: [Signal<A>; 3]) -> Signal<A> {
        let mut values = variables.to_vec();
        for (step, name) in self.steps.iter().zip(NAMES) {
            let ([a, b, c], [p, q]) = (step.operands.map(|it| values[it]), step.factors);
            values.push(match step.kind {
                0..=2 => (p * a + q * b - c).signal(),
                3 => (a - p * (b + q)).signal(),
                4..=7 => p * a * b,
                8 => (a * b - q * c * a + p).signal(),
                9 => b / a,
                10 => b / (a * a - 0.9 * p * a + p * p),
                11 => (p * a + b).abs(),
                12 => (a * a + q.abs()).sqrt(),
                13 => (p * a).radians().sin() * b,
                14 => (a.radians() + q).cos(),
                15 => (p * a).exp(),
                16 => (a * a + p.abs()).ln(),
                17 => (p * a - b).tanh(),
                18 => a.clamp(-1.4, 1.2).tan(),
                19 => a.clamp_between(q * b, p),
                20 => (a - b).named(name).if_positive(p * c, q + b).signal(),
                21 => (a + q).named(name).sign() * c,
                22 => (a.powi(3) + (b * b + p * p).powi(-2)).signal(),
                23 => a.atan2(b * b + p * p).signal(),
                24 => (p * a + q).named(name).radians().signal(),
                _ => a.table(&TABLE[0], &TABLE[1]),
            });
        }
        values[values.len() - 1]
    }
}

impl Controller<3, 1, 0, 250> for Expression {
    fn limits(&self) -> [f64; 1] {
        [self.limit]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 3>) -> [Sum<A>; 1] {
        [self.signal([0, 1, 2].map(|i| now.input(i))).into()]
    }
}

/// The expression is the rate of its first axis, and its variables are the inputs.
impl Model<1, 3, 250> for Expression {
    const AXES: [Axis; 1] = [Axis::FirstOrder];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 1, 3>) -> [Sum<A>; 1] {
        [self.signal([0, 1, 2].map(|i| now.input(i))).into()]
    }
}
