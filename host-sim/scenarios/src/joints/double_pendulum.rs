//! One pendulum hung from another.

use super::{Extent, World, body, hang_rods, start};
use crate::looks::{bearing, hanging};
use crate::mechanics::{Built, GRAVITY, LEAST_ENERGY, Reading, explained};
use pendulo_core::Vector;
use pendulo_core::linkage::Body;
use pendulo_core::number::Real;
use pendulo_sim::{Capabilities, Column, Key, Look, Scenario, Settings, Started, Supply, Unit};

const KEYS: &[Key] = &[
    Key::positive("mass1", Unit::MASS).default("1"),
    Key::positive("mass2", Unit::MASS).default("1"),
    Key::positive("length1", Unit::LENGTH).default("1"),
    Key::positive("length2", Unit::LENGTH).default("1"),
    Key::number("angle1", Unit::ANGLE)
        .default("2")
        .about("from hanging"),
    Key::number("angle2", Unit::ANGLE)
        .default("1")
        .about("from hanging too"),
    Key::choice("bodies", &["points", "rods"]).about("masses on light bars, or uniform rods"),
    GRAVITY,
];

const DOWN: Vector<f64, 2> = Vector([0.0, -1.0]);

pub(crate) struct DoublePendulum;

impl Scenario for DoublePendulum {
    const NAME: &str = "double-pendulum";
    const ABOUT: &str = "One pendulum hung from another, which is chaotic";
    const KEYS: &[&[Key]] = &[KEYS];
    const CAPABILITIES: Option<Capabilities> = Some(Capabilities::CHAOTIC);
    const LOOK: Look =
        Look::new(|now, sketch| sketch.cover([0.0; 2], now.key("length1") + now.key("length2")))
            .posed(|now, mass, place| {
                let (first, second) = (now.column("angle1"), now.column("angle2"));
                let elbow = hanging([0.0; 2], now.key("length1"), first);
                match mass {
                    0 => vec![("angle1", bearing([0.0; 2], place)), ("angle2", second)],
                    _ => vec![("angle1", first), ("angle2", bearing(elbow, place))],
                }
            });

    fn columns(_: &Settings) -> Vec<Column> {
        vec![
            Column::new("angle1", Unit::ANGLE),
            Column::new("angle2", Unit::ANGLE),
            Column::new("velocity1", Unit::ANGULAR_SPEED),
            Column::new("velocity2", Unit::ANGULAR_SPEED),
            Column::new("energy", Unit::ENERGY),
        ]
    }

    fn start<N: Real + 'static>(settings: &Settings) -> Started {
        explained(settings, build::<N>)
    }
}

fn build<N: Real + 'static>(settings: &Settings) -> Built {
    let number = |key| settings.number(key);
    let links = [
        ["mass1", "length1", "angle1"],
        ["mass2", "length2", "angle2"],
    ]
    .map(|keys| keys.map(number));
    let [[mass1, length1, angle1], [mass2, length2, angle2]] = links;
    let (gravity, has_rods) = (number("gravity"), settings.choice("bodies") == "rods");
    // How far along its link each centre of mass is.
    let centre = if has_rods { 0.5 } else { 1.0 };
    let hanging_energy =
        -gravity * (mass1 * centre * length1 + mass2 * (length1 + centre * length2));
    let (mass, length) = (mass1.min(mass2), length1.min(length2));
    let top_speed = (-4.0 * hanging_energy / mass).sqrt();
    let extent = Extent {
        reach: length1 + length2,
        length,
        mass,
        top_speed,
        rate: 2.0 * top_speed / (centre * length),
    };

    let mut world = World::<N>::new(gravity, number("dt"), extent.units(settings))?;
    if has_rods {
        hang_rods(&mut world, links)?;
    } else {
        let (mut last, mut from) = (None, Vector::ZERO);
        for [mass, length, angle] in links {
            let to = from + DOWN.rotated(angle) * length;
            let index = world.add(Body::point(mass, to.0))?;
            world.add_link(last, index, [from.0, to.0])?;
            (last, from) = (Some(index), to);
        }
    }

    let (mut angles, first_energy) = ([angle1, angle2], world.energy());
    let observe = move |world: &World<N>, reading: &mut Reading| {
        let bodies = [body(world, 0), body(world, 1)];
        let [(angle1, velocity1), (angle2, velocity2)] = match has_rods {
            true => bodies.map(|rod| (rod.angle, rod.spin)),
            false => [
                bar(&Body::point(0.0, [0.0; 2]), &bodies[0], angles[0]),
                bar(&bodies[0], &bodies[1], angles[1]),
            ],
        };
        angles = [angle1, angle2];
        let energy = world.energy();
        reading.set(
            &[
                angle1,
                angle2,
                velocity1,
                velocity2,
                energy - hanging_energy,
            ],
            &[("energy_change", energy - first_energy, Unit::ENERGY)],
        );
        reading.supply = Supply::none(first_energy - (1.0 + LEAST_ENERGY) * hanging_energy);
    };
    let lengths = Vec::from_iter([length1, length2].into_iter().filter(|_| has_rods));
    start(world, lengths, &extent, &[], settings, observe)
}

/// The angle of the bar between two points that is nearest to its `last`, and its rate.
fn bar(from: &Body, to: &Body, last: f64) -> (f64, f64) {
    let (length, direction) = (Vector(to.position) - Vector(from.position)).polar();
    let before = DOWN.rotated(last);
    let turned = Real::atan2(before.cross(direction), before.dot(direction));
    let velocity = Vector(to.velocity) - Vector(from.velocity);
    (last + turned, direction.cross(velocity) / length)
}
