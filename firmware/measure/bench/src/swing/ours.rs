//! The core, through its public API.

use super::measure::measure;
use crate::case::case;
use crate::meter::Meter;
use crate::problem::*;
use pendulo_core::integrate::{Rk4, SemiImplicitEuler, State, Verlet};
use pendulo_core::model::{Axis, Model, Motion, Pendulum, PreparedModel, Ranges, Viscous};
use pendulo_core::number::{Fixed, MicroF32, Number, Q16_16};
use pendulo_core::signal::{Arithmetic, Sum};

type Standard = Pendulum<Viscous>;

/// The pendulum as a user would write it, with no hints to the compiler.
struct Own {
    gravity: f64,
    length: f64,
    damping: f64,
}

impl Model for Own {
    const AXES: [Axis; 1] = [Axis::Rotary];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A>) -> [Sum<A>; 1] {
        [-self.gravity / self.length * now.angle(0).sin() - self.damping * now.velocity(0)]
    }
}

const OWN: Own = Own {
    gravity: 9.81,
    length: LENGTH,
    damping: DAMPING,
};

/// The same with the hint that the docs advise, which matters when optimising for size.
struct Hinted(Own);

impl Model for Hinted {
    const AXES: [Axis; 1] = [Axis::Rotary];

    #[inline]
    fn acceleration<A: Arithmetic>(&self, now: &Motion<A>) -> [Sum<A>; 1] {
        let own = &self.0;
        [-own.gravity / own.length * now.angle(0).sin() - own.damping * now.velocity(0)]
    }
}

const HINTED: Hinted = Hinted(OWN);

fn released<M: Model, N: Number>(model: M) -> (PreparedModel<M, N>, State<N>) {
    let ranges = Ranges::new().with_velocity([TOP_SPEED]);
    let prepared = model.prepare(STEP, ranges).unwrap();
    let state = prepared.state([RELEASE], [0.0]).unwrap();
    (prepared, state)
}

pub fn run(meter: &Meter) {
    macro_rules! cases {
        ($($name:literal: $method:ident, $number:ty, $model:ident: $type:ty;)*) => {$(
            case!(
                $name,
                fn(pendulum: &PreparedModel<$type, $number>, state: &mut State<$number>) {
                    pendulum.step($method, state, []);
                },
                measure,
                meter,
                released($model),
                |pendulum, state| pendulum.position(state)[0]
            );
        )*};
    }
    cases! {
        "euler-fixed": SemiImplicitEuler, Fixed, PENDULUM: Standard;
        "verlet-fixed": Verlet, Fixed, PENDULUM: Standard;
        "rk4-fixed": Rk4, Fixed, PENDULUM: Standard;
        "verlet-fixed-own": Verlet, Fixed, OWN: Own;
        "rk4-fixed-own": Rk4, Fixed, OWN: Own;
        "verlet-fixed-own-inline": Verlet, Fixed, HINTED: Hinted;
        "rk4-fixed-own-inline": Rk4, Fixed, HINTED: Hinted;
        "euler-f32": SemiImplicitEuler, f32, PENDULUM: Standard;
        "verlet-f32": Verlet, f32, PENDULUM: Standard;
        "rk4-f32": Rk4, f32, PENDULUM: Standard;
        "rk4-f32-own": Rk4, f32, OWN: Own;
        "rk4-f32-micromath": Rk4, MicroF32, PENDULUM: Standard;
        "euler-q16.16": SemiImplicitEuler, Q16_16, PENDULUM: Standard;
        "verlet-q16.16": Verlet, Q16_16, PENDULUM: Standard;
        "rk4-q16.16": Rk4, Q16_16, PENDULUM: Standard;
        "euler-f64": SemiImplicitEuler, f64, PENDULUM: Standard;
        "verlet-f64": Verlet, f64, PENDULUM: Standard;
        "rk4-f64": Rk4, f64, PENDULUM: Standard;
    }
}
