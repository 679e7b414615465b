//! Two links, with a servo in each joint, reach for a point.

use super::{Extent, World, body, hang_rods, start, tip};
use crate::mechanics::{Built, GRAVITY, Reading, explained, longest_step, step_warning};
use pendulo_core::Vector;
use pendulo_core::linkage::{Body, Servo};
use pendulo_core::number::Real;
use pendulo_message::text::significant;
use pendulo_sim::{Column, Key, Look, Scenario, Settings, Started, Unit};

const KEYS: &[Key] = &[
    Key::number("x", Unit::LENGTH)
        .default("0.4")
        .about("of the point, from the shoulder"),
    Key::number("y", Unit::LENGTH)
        .default("0.1")
        .about("likewise; up is positive"),
    Key::positive("length1", Unit::LENGTH).default("0.3"),
    Key::positive("length2", Unit::LENGTH).default("0.25"),
    Key::positive("mass1", Unit::MASS).default("1"),
    Key::positive("mass2", Unit::MASS).default("0.8"),
    Key::not_negative("kp", Unit::new("N·m/rad"))
        .default("20")
        .about("of both servos"),
    Key::not_negative("kd", Unit::new("N·m·s/rad")).default("2.5"),
    Key::not_negative("torque_limit", Unit::TORQUE).default("12"),
    Key::switch("gravity_compensation")
        .default("true")
        .about("adds the torques that hold the final pose"),
    GRAVITY,
];

pub(crate) struct Arm;

impl Scenario for Arm {
    const NAME: &str = "arm";
    const ABOUT: &str =
        "A hanging arm of two rods reaches for a point, with a PD servo in each joint";
    const KEYS: &[&[Key]] = &[KEYS];
    const DEFAULTS: &[(&str, &str)] = &[("duration", "2")];
    const IF_UNSTABLE: &str = "a lower kp or kd";
    const LOOK: Look = Look::new(|now, sketch| {
        sketch.cover([0.0; 2], now.key("length1") + now.key("length2"));
        sketch.mark([now.key("x"), now.key("y")]);
    });

    fn columns(_: &Settings) -> Vec<Column> {
        vec![
            Column::new("x", Unit::LENGTH),
            Column::new("y", Unit::LENGTH),
            Column::new("shoulder", Unit::ANGLE),
            Column::new("elbow", Unit::ANGLE),
            Column::new("shoulder_torque", Unit::TORQUE),
            Column::new("elbow_torque", Unit::TORQUE),
        ]
    }

    fn start<N: Real + 'static>(settings: &Settings) -> Started {
        explained(settings, build::<N>)
    }
}

/// The shoulder's angle from hanging and the elbow's from straight that bring the hand nearest to
/// `point`, with the elbow bent anticlockwise.
fn pose_for(point: Vector<f64, 2>, [upper, lower]: [f64; 2]) -> [f64; 2] {
    let distance = point.length();
    let cosine = ((distance / upper) * (distance / lower) - upper / lower - lower / upper) / 2.0;
    let cosine = cosine.clamp(-1.0, 1.0);
    let sine = (1.0 - cosine * cosine).sqrt();
    let bearing = Real::atan2(point.0[0], -point.0[1]);
    [
        bearing - Real::atan2(lower * sine, upper + lower * cosine),
        Real::atan2(sine, cosine),
    ]
}

fn build<N: Real + 'static>(settings: &Settings) -> Built {
    let number = |key| settings.number(key);
    let [mass1, mass2, length1, length2] = ["mass1", "mass2", "length1", "length2"].map(number);
    let [kp, kd, limit, gravity] = ["kp", "kd", "torque_limit", "gravity"].map(number);
    let (point, length) = (Vector([number("x"), number("y")]), length1.min(length2));
    let rods = [[mass1, length1, 0.0], [mass2, length2, 0.0]];
    let inertias =
        rods.map(|[mass, length, angle]| Body::rod(mass, length, [0.0; 2], angle).inertia);
    let least_inertia = inertias[0].min(inertias[1]);
    let extent = Extent {
        reach: length1 + length2,
        length,
        mass: mass1.min(mass2),
        top_speed: 0.0,
        rate: (4.0 * kp / least_inertia + 16.0 * gravity / length).sqrt()
            + kd / least_inertia / 2.0,
    };
    let mut world = World::<N>::new(gravity, number("dt"), extent.units(settings))?;
    hang_rods(&mut world, rods)?;

    let [shoulder, elbow] = pose_for(point, [length1, length2]);
    let carried = if settings.switch("gravity_compensation") {
        gravity
    } else {
        0.0
    };
    let at_elbow = carried * mass2 * length2 / 2.0 * Real::sin(shoulder + elbow);
    let at_shoulder = at_elbow + carried * (mass1 / 2.0 + mass2) * length1 * Real::sin(shoulder);
    for (joint, target, torque) in [(0, shoulder, at_shoulder), (1, elbow, at_elbow)] {
        let servo = Servo::new(target, kp, kd).with_torque(torque);
        world.set_servo(joint, servo.with_limit(limit))?;
    }

    let (nearest, distance) = ((length1 - length2).abs(), point.length());
    let too_far = (!(nearest..=extent.reach).contains(&distance)).then(|| {
        let [distance, nearest, furthest] = [distance, nearest, extent.reach].map(|length| significant(length, 4));
        format!("the point is out of reach: it is {distance} m from the shoulder, and the arm reaches from {nearest} to {furthest} m")
    });
    // The trace of the inverse mass matrix, which is largest when the arm is straight.
    let (lever, out) = (length2 / 2.0, length1 + length2 / 2.0);
    let about_elbow = inertias[1] + mass2 * lever * lever;
    let about_shoulder =
        inertias[0] + mass1 * length1 * length1 / 4.0 + inertias[1] + mass2 * out * out;
    let coupling = inertias[1] + mass2 * lever * out;
    let mobility =
        (about_shoulder + about_elbow) / (about_shoulder * about_elbow - coupling * coupling);
    // The torque limit turns a step that is too long into chatter, which never diverges.
    let longest = longest_step(kp * mobility, kd * mobility);
    let warnings = [step_warning("this kp and kd", longest, settings), too_far];
    let observe = move |world: &World<N>, reading: &mut Reading| {
        let (upper, lower) = (body(world, 0), body(world, 1));
        let [x, y] = tip(&lower, length2);
        let torque = |joint| world.torque(joint).expect("the scenario added it");
        reading.set(
            &[
                x,
                y,
                upper.angle,
                lower.angle - upper.angle,
                torque(0),
                torque(1),
            ],
            &[("miss", (Vector([x, y]) - point).length(), Unit::LENGTH)],
        );
    };
    start(
        world,
        vec![length1, length2],
        &extent,
        &warnings,
        settings,
        observe,
    )
}
