//! Makes the reference for each piece of work, in `f64` and with none of the core's code.
//!
//! A reference has a row for each call: its inputs, and then the values expected after it.

use std::array::from_fn;
use work::GRAVITY;

#[path = "../bench/src/problem.rs"]
#[allow(dead_code)] // The cases use the rest.
mod problem;
#[path = "src/work.rs"]
#[allow(dead_code)]
mod work;

/// Advances `y` over `step` by RK4, in 20 parts.
fn integrate<const N: usize>(y: &mut [f64; N], step: f64, rate: impl Fn([f64; N]) -> [f64; N]) {
    let h = step / 20.0;
    for _ in 0..20 {
        let along = |k: [f64; N], h: f64| from_fn(|i| y[i] + h * k[i]);
        let a = rate(*y);
        let b = rate(along(a, h / 2.0));
        let c = rate(along(b, h / 2.0));
        let d = rate(along(c, h));
        *y = along(from_fn(|i| a[i] + 2.0 * (b[i] + c[i]) + d[i]), h / 6.0);
    }
}

/// The accelerations that `forces` give to the mass matrix [[a, b], [b, c]].
fn solve([a, b, c]: [f64; 3], [f, g]: [f64; 2]) -> [f64; 2] {
    [c * f - b * g, a * g - b * f].map(|minor| minor / (a * c - b * b))
}

fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).map(|i| a[i] * b[i]).sum()
}

fn cart_pole() -> impl FnMut(usize) -> [f64; 3] {
    use work::cart_pole::*;
    let moment = ROD_MASS * ROD_LENGTH / 2.0;
    let inertia = ROD_MASS * ROD_LENGTH * ROD_LENGTH / 3.0;
    let mut y = [0.0, RELEASE, 0.0, 0.0];
    move |call| {
        let force = TOP_FORCE * (3.0 * STEP * call as f64).cos();
        integrate(&mut y, STEP, |[_, angle, speed, spin]| {
            let (sin, cos) = angle.sin_cos();
            let push = force - CART_DAMPING * speed + moment * sin * spin * spin;
            let torque = -moment * GRAVITY * sin - inertia * ROD_DAMPING * spin;
            let masses = [CART_MASS + ROD_MASS, moment * cos, inertia];
            let [cart, rod] = solve(masses, [push, torque]);
            [speed, spin, cart, rod]
        });
        [force, y[0], y[1]]
    }
}

fn double_pendulum() -> impl FnMut(usize) -> [f64; 2] {
    use work::double_pendulum::*;
    let ([m1, m2], [l1, l2]) = (MASSES, LENGTHS);
    let mut y = [RELEASE[0], RELEASE[1], 0.0, 0.0];
    move |_| {
        integrate(&mut y, STEP, |[a, b, u, v]| {
            let ((sin, cos), coupling) = ((a - b).sin_cos(), m2 * l1 * l2);
            let torques = [
                -coupling * sin * v * v - (m1 + m2) * GRAVITY * l1 * a.sin(),
                coupling * sin * u * u - m2 * GRAVITY * l2 * b.sin(),
            ];
            let [upper, lower] =
                solve([(m1 + m2) * l1 * l1, coupling * cos, m2 * l2 * l2], torques);
            [u, v, upper, lower]
        });
        [y[0], y[1]]
    }
}

/// The target steps every 2.5 s, far enough to reach the force's limit. The sensors have 1,024 counts
/// to the unit.
fn regulator() -> impl FnMut(usize) -> [f64; 4] {
    use work::regulator::*;
    let advance = |state, force: f64| from_fn(|i| dot(TRANSITION[i], state) + DRIVE[i] * force);
    let (mut plant, mut prediction) = ([0.125, 0.25, 0.0, 0.0], [0.125, 0.25, 0.0, 0.0]);
    move |call| {
        let target = [0.4, -0.4][call / 500 % 2];
        let readings: [f64; 2] = from_fn(|i| f64::round(plant[i] * 1024.0) / 1024.0);
        let surprise = from_fn(|i| readings[i] - prediction[i]);
        let estimate = from_fn(|i| prediction[i] + dot(CORRECTION[i], surprise));
        let force = (TARGET_GAIN * target - dot(GAINS, estimate)).clamp(-FORCE_LIMIT, FORCE_LIMIT);
        (plant, prediction) = (advance(plant, force), advance(estimate, force));
        [target, readings[0], readings[1], force]
    }
}

fn rigid_body() -> impl FnMut(usize) -> [f64; 4] {
    use work::rigid_body::*;
    let [a, b, c] = MOMENTS;
    let mut state = [SPIN[0], SPIN[1], SPIN[2], 1.0, 0.0, 0.0, 0.0];
    move |_| {
        integrate(&mut state, STEP, |[x, y, z, w, i, j, k]| {
            [
                (b - c) / a * y * z,
                (c - a) / b * z * x,
                (a - b) / c * x * y,
                dot([-i, -j, -k], [x, y, z]) / 2.0,
                dot([w, -k, j], [x, y, z]) / 2.0,
                dot([k, w, -i], [x, y, z]) / 2.0,
                dot([-j, i, w], [x, y, z]) / 2.0,
            ]
        });
        from_fn(|i| state[3 + i])
    }
}

/// By the cases' own scheme and step: semi-implicit Euler.
fn cloth() -> impl FnMut(usize) -> [f64; 2 * work::cloth::PARTICLES] {
    use work::cloth::*;
    let mut x: [_; PARTICLES] = from_fn(|index| start(index, LEAN.sin_cos()));
    let mut v = [[0.0; 2]; PARTICLES];
    move |_| {
        for _ in 0..STEPS_IN_FRAME {
            let mut forces = [[0.0, -MASS * GRAVITY]; PARTICLES];
            for [a, b] in springs() {
                let [span, parting] = [x, v].map(|of| [0, 1].map(|i| of[b][i] - of[a][i]));
                let length = dot(span, span).sqrt();
                let tension = STIFFNESS * (length - PITCH) + DAMPING * dot(parting, span) / length;
                for (axis, span) in span.into_iter().enumerate() {
                    forces[a][axis] += tension * span / length;
                    forces[b][axis] -= tension * span / length;
                }
            }
            for (index, axis) in (SIDE..PARTICLES).flat_map(|index| [(index, 0), (index, 1)]) {
                v[index][axis] += STEP * forces[index][axis] / MASS;
                x[index][axis] += STEP * v[index][axis];
            }
        }
        from_fn(|i| x[i / 2][i % 2])
    }
}

/// By the cases' own scheme and step: drift, kick with centred damping, drift.
fn wave() -> impl FnMut(usize) -> [f64; work::wave::POINTS] {
    use work::wave::*;
    let (mut u, mut v) = (from_fn(|i| shape(i as f64 * SPACING)), [0.0; POINTS]);
    let (stiffness, loss) = ((SPEED / SPACING).powi(2), DAMPING * STEP / 2.0);
    move |_| {
        let middle: [f64; POINTS] = from_fn(|i| u[i] + v[i] * STEP / 2.0);
        for i in 1..POINTS - 1 {
            let bend = middle[i - 1] - 2.0 * middle[i] + middle[i + 1];
            v[i] = ((1.0 - loss) * v[i] + STEP * stiffness * bend) / (1.0 + loss);
            u[i] = middle[i] + v[i] * STEP / 2.0;
        }
        u
    }
}

fn pendulum() -> impl FnMut(usize) -> [f64; 1] {
    use problem::*;
    let mut y = [RELEASE, 0.0];
    move |_| {
        integrate(&mut y, STEP, |[x, v]| {
            [v, -STIFFNESS * x.sin() - DAMPING * v]
        });
        [y[0]]
    }
}

fn write<const N: usize>(name: &str, calls: usize, row: impl FnMut(usize) -> [f64; N]) {
    let bytes: Vec<_> = (0..calls)
        .flat_map(row)
        .flat_map(f64::to_le_bytes)
        .collect();
    let folder = std::env::var("OUT_DIR").unwrap();
    std::fs::write(format!("{folder}/{name}"), bytes).unwrap();
}

fn main() {
    write("cart-pole", 5000, cart_pole());
    write("double-pendulum", 5000, double_pendulum());
    write("regulator", 2000, regulator());
    write("rigid-body", 1000, rigid_body());
    write("cloth", 60, cloth());
    write("wave", 500, wave());
    write("pendulum", problem::CALLS, pendulum());
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rerun-if-changed=../memory.x");
}
