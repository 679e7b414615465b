//! One list of cases, for the same-bits check and the no-panic check. A new model joins [`run_in`].
//!
//! Every parameter passes through `black_box`, so that no case is worked out by the compiler.

#![no_std]

mod equations;
mod every_operation;
mod lagging;
mod mimo;
mod mimo_regulator;
mod programs;
mod rigs;
mod runs;
mod texts;

use core::hint::black_box;
use equations::STEP;
use every_operation::EveryOperation;
use pendulo_core::control::{Pid, SwingUp};
use pendulo_core::integrate::{Integrator, Method};
use pendulo_core::model::{Dry, Model, Pendulum, Quadratic, Ranges, Spring, Viscous};
use pendulo_core::number::{Fixed, MicroF32, Number, Q8_8, Q8_24, Q16_16, Range, Real};
use pendulo_core::{Clock, Error};
use runs::{Digest, Report, Runs, Start};

/// What one case came to.
pub struct Outcome {
    pub case: &'static str,
    pub number: &'static str,
    pub method: &'static str,
    pub digest: Digest,
}

impl core::fmt::Display for Outcome {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(
            f,
            "{} {} {} {}",
            self.case, self.number, self.method, self.digest
        )
    }
}

/// Runs every case.
pub fn run(report: &mut dyn FnMut(Outcome)) -> Result<(), Error> {
    macro_rules! numbers {
        ($($name:literal: $number:ty, $tiny:literal, $words:ident $(, $in_real:ident)?;)*) => {$({
            let mut report = |case, method: Method, digest| {
                report(Outcome { case, number: $name, method: method.name(), digest })
            };
            run_in::<$number>($tiny, &mut report)?;
            $($in_real::<$number>($tiny, &mut report)?;)?
            programs::run_in::<$number>(&programs::$words, &mut report)?;
        })*};
    }
    // After the type come a start so small that a float's run is subnormal, and its programs.
    numbers! {
        "f64": f64, 1e-307, F64, run_in_real;
        "f32": f32, 1e-37, F32, run_in_real;
        "f32-micromath": MicroF32, 1e-37, MICRO_F32, run_in_real;
        "fixed": Fixed, 1e-7, FIXED;
        "q16.16": Q16_16, 1e-3, Q16_16, run_in_real;
        "q8.24": Q8_24, 1e-5, Q8_24, run_in_real;
        "q8.8": Q8_8, 0.1, Q8_8, run_in_real;
    }
    let mut in_type = |number, run: fn(Report) -> Result<(), Error>| {
        run(&mut |case, method, digest| {
            report(Outcome {
                case,
                number,
                method: method.name(),
                digest,
            })
        })
    };
    in_type("fixed", |report| {
        texts::run_in::<Fixed>(texts::FIXED, report)
    })?;
    in_type("f32", |report| texts::run_in::<f32>(texts::F32, report))?;
    let mut clock = Clock::new(black_box(1000), black_box(8), black_box(0))?;
    black_box(clock.steps_due(black_box(u32::MAX)));
    Ok(())
}

/// The models and controllers, with every integrator.
fn run_in<N: Number>(tiny: f64, report: Report) -> Result<(), Error> {
    let step = black_box(STEP);
    let standard = black_box(Pendulum::point_mass(0.5, 0.25).with_friction(Viscous(0.1)));
    let swing = standard.prepare::<N>(step, Ranges::new().with_velocity([15.0]))?;
    Runs::<true> { step, report }.free("pendulum", &swing, Start([2.0], [0.0]))?;
    Runs::<false> { step, report }.free("pendulum-spinning", &swing, Start([0.0], [-14.0]))?;

    let rubbing = standard.with_friction(black_box((Viscous(0.1), Dry(8.0), Quadratic(0.05))));
    let ranges = Ranges::new().with_velocity([15.0]).with_input([2.0]);
    let plant = rubbing.with_torque().prepare::<N>(step, ranges)?;
    let pd = black_box(Pid::new(3.0, 0.2).with_filter(0.02).with_limit(2.0));
    let weighted = pd.with_gravity_torque(standard.gravity_torque()).wrapping();
    Runs::<true> { step, report }.controlled("servo", &plant, weighted, Range::ANGLE)?;
    let mut runs = Runs::<false> { step, report };
    let swing_up = SwingUp::new(standard.inertia(), standard.gravity_torque(), 2.0);
    runs.controlled(
        "swing-up",
        &plant,
        swing_up.estimating_velocity(0.02),
        Range::ANGLE,
    )?;

    let spring = black_box(Spring::new(0.5, 20.0, 0.4));
    let ranges = Ranges::new()
        .with_position([4.0])
        .with_velocity([8.0])
        .with_input([2.0]);
    let plant = spring
        .with_drive(1.0, 5.0)
        .with_force()
        .prepare::<N>(step, ranges)?;
    let pid = pd
        .with_integral(4.0)
        .with_target_weight(0.5)
        .with_slew_limit(30.0);
    runs.controlled(
        "spring-pid",
        &plant,
        pid.with_feed_forward(0.25),
        Range::within(4.0),
    )?;

    let ranges = Ranges::new().with_position([4.0]).with_velocity([8.0]);
    for (case, force, position) in [
        ("spring", 1.0, 0.1),
        ("spring-saturating", 60.0, 0.0),
        ("spring-subnormal", 0.0, tiny),
    ] {
        let driven = spring
            .with_drive(black_box(force), 6.3)
            .prepare::<N>(step, ranges)?;
        runs.free(case, &driven, Start([position], [0.0]))?;
    }

    let driven = spring
        .with_drive(1.0, 6.3)
        .prepare::<N>(step / 1000.0, ranges)?;
    runs.free("spring-short-step", &driven, Start([0.1], [0.5]))?;
    (runs.report)("profile-lag", Method::Euler, lagging::run::<N>(step)?);

    rigs::run_in::<N>(&mut runs)?;
    (runs.report)("mimo-regulator", Method::Euler, mimo::run::<N>(step)?);

    let ranges = Ranges::new()
        .with_position([4.0; 2])
        .with_velocity([8.0; 2]);
    let own = black_box(EveryOperation(1.5)).prepare::<N>(step, ranges)?;
    runs.free("every-operation", &own, Start([0.7, -2.0], [1.0, 3.0]))
}

/// Equations in ordinary arithmetic, with every integrator.
fn run_in_real<T: Real>(tiny: f64, report: Report) -> Result<(), Error> {
    let step = black_box(STEP);
    let mut runs = Runs::<false> { step, report };
    // It grows until a float overflows into NaN, and a Q format saturates.
    runs.ordinary::<T>("equation-overflowing", 20.0, 5.0)?;
    runs.ordinary::<T>("equation", -1.0, 1.0)?;
    runs.ordinary::<T>("equation-subnormal", -1.0, tiny)
}
