//! The plants, actuators, sensors and linear controllers of rigs.

use crate::runs::{Digest, Runs, Start};
use core::hint::black_box;
use pendulo_core::Error;
use pendulo_core::actuator::{DcMotor, HobbyServo};
use pendulo_core::control::{Observer, Regulator, StateFeedback};
use pendulo_core::integrate::Method;
use pendulo_core::linkage::Servo;
use pendulo_core::model::{ArmPendulum, CartPole, DoublePendulum, Furuta, Model, Pendulum, Ranges};
use pendulo_core::number::{Number, Range};
use pendulo_core::sensor::{Sensor, Unwrapper, Velocity};

pub fn run_in<N: Number>(runs: &mut Runs<false>) -> Result<(), Error> {
    let step = runs.step;
    let pole = black_box(Pendulum::point_mass(0.5, 1.0));
    let ranges = Ranges::new()
        .with_position([4.0; 2])
        .with_velocity([6.0; 2])
        .with_input([2.0]);
    // Their squared speeds need a shorter step in `Fixed`.
    let cart = black_box(CartPole::new(2.0, pole)).prepare::<N>(step / 4.0, ranges)?;
    runs.free("cart-pole", &cart, Start([0.0, 2.0], [0.0; 2]))?;
    let furuta = black_box(Furuta::new(0.5, 1.0, pole)).prepare::<N>(step / 4.0, ranges)?;
    runs.free("furuta", &furuta, Start([0.0, 2.0], [0.0; 2]))?;

    // In `Fixed`, their accelerations have gains.
    let (links, ranges) = (
        DoublePendulum::new(pole, 1.0, pole),
        Ranges::new().with_velocity([10.0; 2]),
    );
    let double = black_box(links).prepare::<N>(step, ranges)?;
    runs.free("double-pendulum", &double, Start([2.0, 1.0], [0.0; 2]))?;
    let servo = Servo::new(1.0, 8.0, 1.0).with_torque(2.0).with_limit(6.0);
    let arm = black_box(links.with_servos([servo; 2])).prepare::<N>(step, ranges)?;
    runs.free("two-link-arm", &arm, Start([0.0; 2], [0.0; 2]))?;

    let ranges = Ranges::new().with_velocity([8.0]).with_input([2.0; 2]);
    let carried = black_box(ArmPendulum::new(0.5, pole)).prepare::<N>(step, ranges)?;
    runs.free("arm-pendulum", &carried, Start([2.0], [0.0]))?;

    let motor = black_box(DcMotor::new(6.0, 9.0, 20.0).with_dry_friction(0.25));
    let ranges = Ranges::new().with_velocity([20.0]).with_input([6.0]);
    let plant = motor.turning(pole).prepare::<N>(step, ranges)?;
    let observer = Observer::new(
        [[1.0, step], [-0.1, 0.99]],
        [0.0, 0.03],
        [[0.3], [2.5]],
        [4.0, 20.0],
    );
    let feedback = StateFeedback::new([4.0, 1.5], 6.0);
    let regulator = Regulator::new(observer, feedback, 4.0).with_lead_limit(0, 3.0);
    let range = Range::within(core::f64::consts::PI);
    runs.controlled("motor-regulator", &plant, black_box(regulator), range)?;
    let velocity = black_box(Velocity::new(6.0).with_filter(0.05).wrapping());
    runs.controlled("motor-velocity", &plant, velocity, Range::ANGLE)?;

    (runs.report)("servo-sensor", Method::Euler, sensed_servo::<N>()?);
    Ok(())
}

/// A hobby servo that is sent its own noisy reading, mirrored. It has no integrator to choose.
fn sensed_servo<N: Number>() -> Result<Digest, Error> {
    let servo = black_box(HobbyServo::SG90);
    let mut arm = servo.prepare(black_box(0.001))?;
    let sensor = Sensor::new(Range::ANGLE).with_counts(4096).with_offset(0.7);
    let mut sensor = black_box(sensor.with_noise(0.05, 1).with_delay(3)).prepare::<4>()?;
    let (mut unwrapper, mut digest) = (Unwrapper::new(), Digest::default());
    for _ in 0..500 {
        let reading = black_box(&mut sensor).read::<N>(arm.position());
        let width = black_box(servo.pulses()).width(reading);
        black_box(&mut arm).step(3000u16.wrapping_sub(width));
        for number in [
            reading,
            unwrapper.update(reading),
            arm.velocity(),
            arm.acceleration(),
        ] {
            digest.add_number(number);
        }
    }
    Ok(digest)
}
