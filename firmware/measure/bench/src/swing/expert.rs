//! Fixed point as an expert writes it: pre-scaled `i32`, the angle in turns, `i64` products and
//! `idsp`'s sine. It has fixed shifts, and neither saturates nor counts turns.

use super::measure::measure;
use crate::case::case;
use crate::meter::Meter;
use crate::problem::*;
use core::f64::consts::TAU;

/// The velocity is the angle's change in a step, with this many more bits.
const GUARD_BITS: u32 = 6;
const PHASE_UNIT: f64 = TAU / (1u64 << 32) as f64;

/// Q0.32 factors that give the velocity's change in a step.
struct Coefficients {
    gravity: i32,
    damping: i32,
}

struct State {
    phase: i32,
    velocity: i32,
}

#[inline(always)]
fn high_word(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

impl Coefficients {
    #[inline(always)]
    fn kick(&self, phase: i32, velocity: i32) -> i32 {
        high_word(self.gravity, idsp::cossin(phase).1) + high_word(self.damping, velocity)
    }
}

fn released() -> (Coefficients, State) {
    let velocity_unit = PHASE_UNIT / STEP / f64::from(1 << GUARD_BITS);
    let coefficients = Coefficients {
        // The sine is in Q1.31.
        gravity: libm::round(-STIFFNESS * STEP / velocity_unit * 2.0) as i32,
        damping: libm::round(-DAMPING * STEP * (1u64 << 32) as f64) as i32,
    };
    let phase = (RELEASE / PHASE_UNIT) as i32;
    (coefficients, State { phase, velocity: 0 })
}

fn angle(_: &Coefficients, state: &State) -> f64 {
    f64::from(state.phase) * PHASE_UNIT
}

pub fn run(meter: &Meter) {
    case!(
        "euler-expert",
        fn(c: &Coefficients, state: &mut State) {
            state.velocity += c.kick(state.phase, state.velocity);
            state.phase = state.phase.wrapping_add(state.velocity >> GUARD_BITS);
        },
        measure,
        meter,
        released(),
        angle
    );
    case!(
        "rk4-expert",
        fn(c: &Coefficients, state: &mut State) {
            const SIXTH: i32 = ((1u64 << 32) / 6 + 1) as i32;
            let (x, v1) = (state.phase, state.velocity);
            let k1 = c.kick(x, v1);
            let v2 = v1 + (k1 >> 1);
            let k2 = c.kick(x.wrapping_add(v1 >> (GUARD_BITS + 1)), v2);
            let v3 = v1 + (k2 >> 1);
            let k3 = c.kick(x.wrapping_add(v2 >> (GUARD_BITS + 1)), v3);
            let k4 = c.kick(x.wrapping_add(v3 >> GUARD_BITS), v1 + k3);
            let mean_velocity = v1 + high_word(k1 + k2 + k3, SIXTH);
            state.phase = x.wrapping_add(mean_velocity >> GUARD_BITS);
            state.velocity = v1 + high_word(k1 + 2 * (k2 + k3) + k4, SIXTH);
        },
        measure,
        meter,
        released(),
        angle
    );
}
