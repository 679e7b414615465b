//! A step of the cart-pole by RK4. The error is that of the position in m, or of the angle in rad.
//!
//! The peers measure the track in lengths of the rod's equivalent simple pendulum, which leaves
//!
//! - swing = −gravity sin θ − damping θ′
//! - x″ = (push × force − drag x′ + θ′² sin θ − swing cos θ) / (mass − cos² θ)
//! - θ″ = swing − x″ cos θ

use crate::case::{Case, Measure};
use crate::integer::{Halves, decode, encode, limit, mul, reciprocal, square};
use crate::work::{GRAVITY, cart_pole::*};
use crate::{float, integer};
use pendulo_core::Error;
use pendulo_core::integrate::Rk4;
use pendulo_core::model::{CartPole, Model, Pendulum, Ranges};
use pendulo_core::number::Number;

pub fn ours<N: Number>() -> Result<impl Measure, Error> {
    let model = CartPole::new(CART_MASS, Pendulum::rod(ROD_MASS, ROD_LENGTH));
    let ranges = Ranges::new()
        .with_position([2.0; 2])
        .with_velocity([4.0, 12.0])
        .with_input([TOP_FORCE]);
    let plan = (model.with_damping(CART_DAMPING, ROD_DAMPING)).prepare::<N>(STEP, ranges)?;
    Ok(Case {
        state: plan.state([0.0, RELEASE], [0.0; 2])?,
        plan,
        encode: |plan, force, _| plan.input_ranges()[0].encode_saturating(force),
        step: |plan, state, force| plan.step(Rk4, state, *force),
        read: |plan, state| {
            assert_eq!(state.saturations(), 0);
            plan.position(state)
        },
    })
}

/// The peers' unit of length, in m.
const LENGTH: f64 = ROD_LENGTH * 2.0 / 3.0;
/// The rod's mass, as the cart feels it through the pivot.
const COUPLED: f64 = ROD_MASS * 0.75;

const SWING: f64 = -GRAVITY / LENGTH * STEP * STEP;
const DAMPING: f64 = ROD_DAMPING * STEP;
const PUSH: f64 = STEP * STEP / (COUPLED * LENGTH);
const DRAG: f64 = CART_DAMPING / COUPLED * STEP;
/// From 2 to 8, for [`reciprocal`].
const MASS: f64 = (CART_MASS + ROD_MASS) / COUPLED;

/// On the scales of [`integer::rk4`]. The force is a share of its top in Q30.
pub fn in_integers() -> impl Measure {
    let factors = [
        (SWING, 41),
        (DAMPING, 36),
        (PUSH * TOP_FORCE, 41),
        (DRAG, 36),
    ];
    Case {
        plan: (
            factors.map(|(value, bits)| Halves::encode(value, bits)),
            encode(MASS, 27) * 2,
        ),
        state: [[0, encode(RELEASE, 28)], [0; 2]],
        encode: |_, force, _| encode(force / TOP_FORCE, 30),
        step: |&([gravity, damping, push, drag], mass), state, &[force]| {
            let push = mul::<32>(push, force);
            let [[x, angle], velocity] = integer::rk4(
                *state,
                #[inline(always)]
                |[_, angle], [speed, spin]| {
                    let (mut force, outward) = (push - mul::<32>(drag, speed), square::<29>(spin));
                    let sin = integer::sin(angle);
                    force += mul::<32>(sin, outward);
                    let swing = mul::<32>(gravity, sin) - mul::<32>(damping, spin);
                    let cos = integer::cos(angle);
                    force -= mul::<30>(cos, swing);
                    let cart = mul::<30>(force, reciprocal(mass - square::<32>(cos)));
                    [cart, swing - mul::<30>(cos, cart)]
                },
            );
            *state = [[limit::<30>(x), integer::wrap(angle)], velocity];
        },
        read: |_, &[[x, angle], _]| [decode(x, 28) * LENGTH, decode(angle, 28)],
    }
}

pub fn in_f32() -> impl Measure {
    Case {
        plan: [SWING, DAMPING, PUSH, DRAG, MASS].map(|value| value as f32),
        state: [[0.0, RELEASE as f32], [0.0; 2], [0.0; 2]],
        encode: |_, force, _| force as f32,
        step: |&[gravity, damping, push, drag, mass], state, &[force]| {
            float::rk4(
                state,
                #[inline(always)]
                |[_, angle], [speed, spin]| {
                    let [sin, cos] = float::sin_cos(angle);
                    let swing = gravity * sin - damping * spin;
                    let force = push * force - drag * speed + sin * spin * spin - cos * swing;
                    let cart = force / (mass - cos * cos);
                    [cart, swing - cos * cart]
                },
            );
            state[0][1] = float::wrap(state[0][1]);
        },
        read: |_, &[[x, angle], ..]| [f64::from(x) * LENGTH, angle.into()],
    }
}
