//! A step of a double pendulum by RK4. The error is that of either angle, in rad.
//!
//! With the angles a and b from hanging, s = sin(a − b) and c = cos(a − b), every case works out
//!
//! - lower = s a′² − (g/l₁) sin b
//! - a″ = (−mass (g/l₁) sin a − ratio s b′² − c lower) / (mass − c²)
//! - b″ = (lower − c a″) / ratio

use crate::case::{Case, Measure, each, no_input};
use crate::integer::{Halves, decode, encode, mul, reciprocal, square};
use crate::work::{GRAVITY, double_pendulum::*};
use crate::{float, integer};
use pendulo_core::Error;
use pendulo_core::integrate::Rk4;
use pendulo_core::model::{Axis, Model, Motion, Ranges};
use pendulo_core::number::Number;
use pendulo_core::signal::{Arithmetic, Sum};

/// As a user would write it.
struct DoublePendulum {
    masses: [f64; 2],
    lengths: [f64; 2],
}

impl Model<2> for DoublePendulum {
    const AXES: [Axis; 2] = [Axis::Rotary; 2];

    #[inline]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 2>) -> [Sum<A>; 2] {
        let ([m1, m2], [l1, l2]) = (self.masses, self.lengths);
        let (mass, ratio, gravity) = ((m1 + m2) / m2, l2 / l1, GRAVITY / l1);
        let (a, b, u, v) = (now.angle(0), now.angle(1), now.velocity(0), now.velocity(1));
        let (sin, cos) = ((a - b).sin(), (a - b).cos());
        let lower = (sin * u * u - gravity * b.sin()).signal();
        let upper = -mass * gravity * a.sin() - ratio * sin * v * v - cos * lower;
        let first = upper / (mass - cos * cos);
        [first.into(), (lower - cos * first) / ratio]
    }
}

pub fn ours<N: Number>() -> Result<impl Measure, Error> {
    let (masses, lengths) = (MASSES, LENGTHS);
    let ranges = Ranges::new().with_velocity([12.0; 2]);
    let plan = DoublePendulum { masses, lengths }.prepare::<N>(STEP, ranges)?;
    Ok(Case {
        state: plan.state(RELEASE, [0.0; 2])?,
        plan,
        encode: no_input,
        step: |plan, state, []| plan.step(Rk4, state, []),
        read: |plan, state| {
            assert_eq!(state.saturations(), 0);
            plan.position(state)
        },
    })
}

/// From 2 to 8, for [`reciprocal`].
const MASS: f64 = (MASSES[0] + MASSES[1]) / MASSES[1];
/// From ½ to 1, for its scale and its inverse's.
const RATIO: f64 = LENGTHS[1] / LENGTHS[0];
const SWING: f64 = -GRAVITY / LENGTHS[0] * STEP * STEP;

/// On the scales of [`integer::rk4`].
pub fn in_integers() -> impl Measure {
    let factors = [
        (MASS * SWING, 41),
        (SWING, 41),
        (RATIO, 30),
        (1.0 / RATIO, 29),
    ];
    Case {
        plan: (
            factors.map(|(value, bits)| Halves::encode(value, bits)),
            encode(MASS, 27) * 2,
        ),
        state: [RELEASE.map(|angle| encode(angle, 28)), [0; 2]],
        encode: no_input,
        step: |&([swing_a, swing_b, ratio, inverse], mass), state, []| {
            let [[a, b], velocity] = integer::rk4(
                *state,
                #[inline(always)]
                |[a, b], [u, v]| {
                    let mut upper = mul::<32>(swing_a, integer::sin(a));
                    let mut lower = mul::<32>(swing_b, integer::sin(b));
                    let sin = integer::sin(a - b);
                    lower += mul::<32>(sin, square::<29>(u));
                    upper -= mul::<30>(sin, mul::<32>(ratio, square::<29>(v)));
                    let cos = integer::cos(a - b);
                    upper -= mul::<30>(cos, lower);
                    let first = mul::<30>(upper, reciprocal(mass - square::<32>(cos)));
                    [first, mul::<29>(inverse, lower - mul::<30>(cos, first))]
                },
            );
            *state = [[integer::wrap(a), integer::wrap(b)], velocity];
        },
        read: |_, [angles, _]| angles.map(|angle| decode(angle, 28)),
    }
}

pub fn in_f32() -> impl Measure {
    Case {
        plan: [MASS * SWING, SWING, RATIO, 1.0 / RATIO, MASS].map(|value| value as f32),
        state: [RELEASE.map(|angle| angle as f32), [0.0; 2], [0.0; 2]],
        encode: no_input,
        step: |&[swing_a, swing_b, ratio, inverse, mass], state, []| {
            float::rk4(
                state,
                #[inline(always)]
                |[a, b], [u, v]| {
                    let ([sin_a, cos_a], [sin_b, cos_b]) = (float::sin_cos(a), float::sin_cos(b));
                    let (sin, cos) = (sin_a * cos_b - cos_a * sin_b, cos_a * cos_b + sin_a * sin_b);
                    let lower = sin * u * u + swing_b * sin_b;
                    let upper = swing_a * sin_a - ratio * sin * v * v - cos * lower;
                    let first = upper / (mass - cos * cos);
                    [first, (lower - cos * first) * inverse]
                },
            );
            state[0] = each(|i| float::wrap(state[0][i]));
        },
        read: |_, [angles, ..]| angles.map(f64::from),
    }
}
