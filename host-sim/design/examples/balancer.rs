//! A two-wheeled balancer that steers, in `Fixed`, from an accelerometer, a gyroscope and two encoders.
//!
//! `cargo run -p pendulo-design --example balancer > balancer.csv`

use pendulo_core::control::{Controller, Memory, MimoFeedback, Sample};
use pendulo_core::integrate::Rk4;
use pendulo_core::model::{Axis, GRAVITY, Model, Motion, Ranges};
use pendulo_core::number::{Fixed, Range};
use pendulo_core::sensor::Sensor;
use pendulo_core::signal::{Arithmetic, Sum};
use pendulo_design::{Continuous, Cost};
use std::array::from_fn;
use std::error::Error;

/// In s.
const STEP: f64 = 0.005;
/// Of a wheel, and half of the distance between the two, in m.
const RADIUS: f64 = 0.04;
const HALF_TRACK: f64 = 0.08;

/// From a speed and a turn rate to follow, and then the sensors, it gives two voltages.
struct Balancer(MimoFeedback<6, 2, 0>);

impl Controller<7, 2, 8, 48> for Balancer {
    fn limits(&self) -> [f64; 2] {
        self.0.limits
    }

    #[inline]
    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 7, 8>) -> [Sum<A>; 2] {
        let [speed, turn, forward, up, gyroscope] = from_fn(|index| now.input(index));
        let tilt = now.complementary((-forward).atan2(up), gyroscope, 2.0);
        // An encoder turns with the body, so the body's rate is added back.
        let left = now.angle_rate(now.angle(5), 0.005);
        let right = now.angle_rate(now.angle(6), 0.005);
        let moving = (RADIUS * ((left + right) / 2.0 + gyroscope)).signal();
        let turning = (RADIUS / HALF_TRACK * (right - left) / 2.0).signal();

        // The targets act only through these, so a step in one gives no kick and no lasting error.
        let ahead = now.integral(moving - speed, -2.0, 2.0);
        let astray = now.integral(turning - turn, -2.0, 2.0);
        let state = [ahead, tilt.signal(), astray, moving, gyroscope, turning];
        self.0.commands([], state)
    }
}

/// The travel, the forward tilt and the heading, driven by the left and right motors' voltages.
struct Chassis;

impl Model<3, 2, 40> for Chassis {
    const AXES: [Axis; 3] = [Axis::Linear, Axis::Rotary, Axis::Rotary];

    fn acceleration<A: Arithmetic>(&self, now: &Motion<A, 3, 2>) -> [Sum<A>; 3] {
        // The body is 1 kg, 8 cm above the axle. The mass and the yaw inertia include the wheels' spin.
        let (moment, offset_inertia) = (0.08, 0.0064);
        let (mass, pitch_inertia, yaw_inertia) = (1.15, 0.0104, 0.004);
        let (torque_constant, resistance) = (0.2, 4.0);

        let [speed, pitch, yaw] = from_fn(|axis| now.velocity(axis));
        let (sin, cos) = (now.angle(1).sin(), now.angle(1).cos());
        let [left, right] = [(0, -HALF_TRACK), (1, HALF_TRACK)].map(|(motor, side)| {
            let spin = (speed + side * yaw) / RADIUS - pitch;
            (torque_constant / resistance * (now.input(motor) - torque_constant * spin)).signal()
        });
        let push = ((left + right) / RADIUS + moment * sin * (pitch * pitch + yaw * yaw)).signal();
        let tip =
            (sin * (moment * GRAVITY + offset_inertia * cos * yaw * yaw) - left - right).signal();
        let coriolis = sin * yaw * (moment * speed + 2.0 * offset_inertia * cos * pitch);
        let twist = HALF_TRACK / RADIUS * (right - left) - coriolis;

        let coupling = moment * cos;
        let determinant = (mass * pitch_inertia - coupling * coupling).signal();
        [
            (pitch_inertia * push - coupling * tip) / determinant,
            (mass * tip - coupling * push) / determinant,
            twist / (yaw_inertia + offset_inertia * sin * sin),
        ]
        .map(Sum::from)
    }
}

/// What perfect sensors would read. The accelerometer is 5 cm above the axle, and feels its own motion.
fn truths(position: [f64; 3], velocity: [f64; 3], acceleration: [f64; 3]) -> [f64; 5] {
    let ([travel, tilt, heading], [_, pitch, yaw]) = (position, velocity);
    let ((sin, cos), height) = (tilt.sin_cos(), 0.05);
    let level = acceleration[0] - height * sin * yaw * yaw;
    [
        level * cos - GRAVITY * sin + height * acceleration[1],
        level * sin + GRAVITY * cos - height * pitch * pitch,
        pitch,
        (travel - HALF_TRACK * heading) / RADIUS - tilt,
        (travel + HALF_TRACK * heading) / RADIUS - tilt,
    ]
}

/// In SI units.
struct Row {
    time: f64,
    tilt: f64,
    speed: f64,
    turn: f64,
    saturations: u32,
}

/// It is let go at a `lean` in rad, is asked for a `speed` from 5 s on, and for a `turn` rate from 10 s.
fn simulate(lean: f64, speed: f64, turn: f64, seed: u64) -> Result<Vec<Row>, Box<dyn Error>> {
    let cost = Cost::mimo(&[300.0, 30.0, 30.0, 10.0, 0.1, 0.3], &[1.0; 2]);
    let upright = Continuous::of(Chassis, [0.0; 3])?.sampled(STEP)?;
    let balancer = Balancer(upright.feedback(&cost, [], [12.0; 2])?);

    // ±4 g and ±500°/s in 12 bits, and 2,048 counts in a turn of a wheel.
    let (force, rate, wheel) = (Range::within(39.0), Range::within(8.7), Range::ANGLE);
    let ranges = [Range::within(2.0), rate, force, force, rate, wheel, wheel];
    let inertial = |range, bias, noise, seed| {
        let sensor = Sensor::new(range).with_counts(4096).with_offset(bias);
        sensor.with_noise(noise, seed).prepare::<1>()
    };
    let encoder = Sensor::new(wheel).with_counts(2048).prepare()?;
    let mut sensors = [
        inertial(force, 0.2, 0.1, 3 * seed)?,
        inertial(force, -0.2, 0.1, 3 * seed + 1)?,
        inertial(rate, 0.01, 0.005, 3 * seed + 2)?,
        encoder.clone(),
        encoder,
    ];
    let (balancer, mut memory) = (balancer.prepare::<Fixed>(STEP, ranges)?, Memory::new());

    let chassis = Chassis.prepare::<f64>(STEP, Ranges::new())?;
    let mut state = chassis.state([0.0, lean, 0.0], [0.0; 3])?;
    let (mut last_velocity, mut rows) = ([0.0; 3], Vec::new());
    for time in (0..3000).map(|step| f64::from(step) * STEP) {
        let (position, velocity) = (chassis.position(&state), chassis.velocity(&state));
        let acceleration = from_fn(|i| (velocity[i] - last_velocity[i]) / STEP);
        let targets = [
            speed * f64::from(time >= 5.0),
            turn * f64::from(time >= 10.0),
        ];
        let values = [&targets[..], &truths(position, velocity, acceleration)].concat();
        let mut inputs = from_fn(|i| ranges[i].encode_saturating(values[i]));
        for (input, sensor) in inputs[2..].iter_mut().zip(&mut sensors) {
            *input = sensor.read(*input);
        }
        let voltages = balancer.update(&mut memory, inputs);
        chassis.step(
            Rk4,
            &mut state,
            voltages.map(|it| balancer.output_ranges()[0].decode(it)),
        );

        last_velocity = velocity;
        let (tilt, [speed, _, turn]) = (position[1], velocity);
        rows.push(Row {
            time,
            tilt,
            speed,
            turn,
            saturations: memory.saturations(),
        });
    }
    Ok(rows)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("time,tilt,speed,turn,saturations");
    for Row {
        time,
        tilt,
        speed,
        turn,
        saturations,
    } in simulate(0.35, 0.5, 2.0, 0)?
    {
        println!("{time:.3},{tilt:.4},{speed:.4},{turn:.4},{saturations}");
    }
    Ok(())
}

#[test]
fn it_stands_up_and_follows_a_speed_and_a_turn_rate() {
    let runs = [(0.35, 0.5, 2.0), (-0.35, -0.8, -1.0), (0.1, 0.0, 4.0)];
    for (seed, (lean, speed, turn)) in (0..).zip(runs) {
        let rows = simulate(lean, speed, turn, seed).unwrap();
        assert_eq!(rows.last().unwrap().saturations, 0);
        // In the last second of standing, of driving and of turning.
        for (end, speed, turn) in [(5.0, 0.0, 0.0), (10.0, speed, 0.0), (15.0, speed, turn)] {
            for row in rows
                .iter()
                .filter(|row| (end - 1.0..end).contains(&row.time))
            {
                let errors = [row.tilt, row.speed - speed, row.turn - turn].map(f64::abs);
                assert!(
                    errors[0] < 0.002 && errors[1] < 0.012 && errors[2] < 0.01,
                    "{errors:?}"
                );
            }
        }
        let fastest = rows[1000..].iter().map(|row| row.speed.abs());
        assert!(
            fastest.fold(0.0, f64::max) < speed.abs() + 0.02,
            "it overshoots"
        );
    }
}
