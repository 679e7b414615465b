//! A step of a free rigid body by RK4. The error is that of any part of its quaternion.
//!
//! The peers work in the principal axes. Their state is half the turn in a step about each, and then
//! the quaternion, which one Newton step keeps at unit length.

use crate::case::{Case, Measure, each, no_input, units};
use crate::integer::{Halves, decode, dot, encode, limit, mul, sixth, square};
use crate::work::rigid_body::*;
use pendulo_core::Error;
use pendulo_core::body::{Inertia, RigidBody};
use pendulo_core::integrate::Rk4;
use pendulo_core::number::Real;

pub fn ours<T: Real>() -> Result<impl Measure, Error> {
    let inertia = Inertia::principal(MOMENTS)?;
    let mut body = RigidBody::<T>::new(inertia, STEP, units::<T>(inertia.fitting_units(3.0, 0.0)))?;
    body.set_spin(SPIN)?;
    Ok(Case {
        plan: (),
        state: body,
        encode: no_input,
        step: |(), body, []| body.coast(Rk4),
        read: |(), body| {
            assert_eq!(body.saturations(), 0);
            body.attitude().components().map(T::to_f64)
        },
    })
}

/// Euler's equations, for the half turns. No real body has one beyond ±2.
fn couplings() -> [f64; 3] {
    each(|i| 2.0 * (MOMENTS[(i + 1) % 3] - MOMENTS[(i + 2) % 3]) / MOMENTS[i])
}

/// The half turns are in Q34, which at 10 ms holds 6.25 rad/s, and the quaternion is in Q29. A rate
/// has two more bits.
pub fn in_integers() -> impl Measure {
    #[inline(always)]
    fn rates([a, b, c]: [Halves; 3], state: [i32; 7]) -> [i32; 7] {
        let [x, y, z, w, i, j, k] = each(|n| Halves::from(state[n]));
        [
            mul::<29>(a, mul::<32>(y, z)),
            mul::<29>(b, mul::<32>(z, x)),
            mul::<29>(c, mul::<32>(x, y)),
            -dot::<32, 3>([i, j, k], [x, y, z]),
            dot::<32, 3>([w, -k, j], [x, y, z]),
            dot::<32, 3>([k, w, -i], [x, y, z]),
            dot::<32, 3>([-j, i, w], [x, y, z]),
        ]
    }
    let [x, y, z] = SPIN.map(|spin| encode(spin * STEP / 2.0, 34));
    Case {
        plan: couplings().map(|coupling| Halves::encode(coupling, 29)),
        state: [x, y, z, 1 << 29, 0, 0, 0],
        encode: no_input,
        step: |&plan, state, []| {
            let a = rates(plan, *state);
            let b = rates(plan, each(|n| state[n] + (a[n] >> 3)));
            let c = rates(plan, each(|n| state[n] + (b[n] >> 3)));
            let most: [_; 7] = each(|n| a[n] + 2 * (b[n] + c[n]));
            let d = rates(plan, each(|n| state[n] + (c[n] >> 2)));
            // The 3 rounds, and makes up for what the products round down.
            let next: [_; 7] = each(|n| state[n] + ((sixth(most[n] + d[n]) + 3) >> 2));
            let lack = (3..7).fold(1 << 29, |lack, n| lack - square::<29>(next[n]));
            *state = each(|n| match n {
                0..3 => limit::<29>(next[n]),
                _ => next[n] + (((next[n] >> 16) * lack) >> 14),
            });
        },
        read: |_, &[_, _, _, attitude @ ..]| attitude.map(|part| decode(part, 29)),
    }
}

pub fn in_f32() -> impl Measure {
    #[inline(always)]
    fn rates([a, b, c]: [f32; 3], [x, y, z, w, i, j, k]: [f32; 7]) -> [f32; 7] {
        [
            a * y * z,
            b * z * x,
            c * x * y,
            -i * x - j * y - k * z,
            w * x - k * y + j * z,
            k * x + w * y - i * z,
            i * y - j * x + w * z,
        ]
    }
    let [x, y, z] = SPIN.map(|spin| (spin * STEP / 2.0) as f32);
    Case {
        plan: couplings().map(|coupling| coupling as f32),
        state: [x, y, z, 1.0, 0.0, 0.0, 0.0],
        encode: no_input,
        step: |&plan, state, []| {
            let a = rates(plan, *state);
            let b = rates(plan, each(|n| state[n] + 0.5 * a[n]));
            let c = rates(plan, each(|n| state[n] + 0.5 * b[n]));
            let d = rates(plan, each(|n| state[n] + c[n]));
            let next: [_; 7] =
                each(|n| state[n] + (a[n] + 2.0 * (b[n] + c[n]) + d[n]) * (1.0 / 6.0));
            let [_, _, _, attitude @ ..] = next;
            let scale = 1.5 - 0.5 * crate::float::dot(attitude, attitude);
            *state = each(|n| if n < 3 { next[n] } else { next[n] * scale });
        },
        read: |_, &[_, _, _, attitude @ ..]| attitude.map(f64::from),
    }
}
