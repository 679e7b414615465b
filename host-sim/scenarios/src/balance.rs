//! A pendulum that is balanced upright by pushing its base: what `cart-pole` and `furuta` share.

use crate::lqr::{self, Design, TOP_SPEED};
use crate::{linear, pendulum};
use pendulo_app::config::controller_id::BALANCE;
use pendulo_core::integrate::Status;
use pendulo_core::model::Model;
use pendulo_core::number::{Number, Range};
use pendulo_design::{Continuous, Cost, Noise};
use pendulo_sim::rig::{self, Body, Law, Rig, RigSensor, wrapped};
use pendulo_sim::settings::PendulumModel;
use pendulo_sim::{Capabilities, Column, Error, Figure, Key, Settings, Unit};
use std::f64::consts::PI;
use std::hash::Hasher;

pub(crate) const CAPABILITIES: Capabilities = Capabilities {
    velocity_range: false,
    pendulum: Some(PendulumModel {
        all_friction: false,
        ..PendulumModel::DRIVEN
    }),
    ..pendulum::RIG
};

/// All the keys, from a scenario's `own` and those that go `last`.
pub(crate) const fn keys(own: &'static [Key], last: &'static [Key]) -> [&'static [Key]; 6] {
    [
        pendulum::SMOOTH_KEYS,
        own,
        lqr::KEYS,
        rig::SENSOR_KEYS,
        rig::MISMATCH_KEYS,
        last,
    ]
}

/// What carries the pendulum. Its scenario has the keys `target`, `travel` and `encoder_step`.
pub(super) trait Base {
    /// Axis 0 is the base, and axis 1 is the pendulum.
    type Model: Model<2, 1> + 'static;
    /// The key that limits the command.
    const LIMIT: &str;
    /// What its controller takes and gives, for the doc comment of `tune --rust`.
    const SIGNALS: &str;

    fn model(settings: &Settings) -> Result<Self::Model, Error>;

    /// How far the pivot moves for each unit of the base's position, in m.
    fn lever(settings: &Settings) -> f64;

    /// The steady command for each m/s² of the pivot.
    fn load(settings: &Settings) -> f64;
}

pub(super) fn columns(base: Column, command: Column) -> Vec<Column> {
    let target = Column::new("target", base.unit());
    let (angle, velocity) = (
        Column::new("angle", Unit::ANGLE),
        Column::new("velocity", Unit::ANGULAR_SPEED),
    );
    vec![angle, velocity, base, target, command]
}

/// `base` and `command` are each a name and a unit.
pub(super) fn law<B: Base, N: Number + 'static>(
    base: (&'static str, Unit),
    command: (&'static str, Unit),
    settings: &Settings,
) -> Result<Law, Error> {
    let inputs = [("target", base.1), base, ("lean", Unit::ANGLE)];
    design::<B>(settings)?.law::<N, _>(BALANCE, inputs, command, B::SIGNALS, settings)
}

/// The lean is the pendulum's angle less π. Speed is the base's velocity, and spin the lean's.
pub(super) fn design<B: Base>(settings: &Settings) -> Result<Design<2, 3>, Error> {
    /// The weight of the acceleration that the command gives, beside that which the lean gives.
    const EFFORT: f64 = 0.1;
    let number = |key| settings.number(key);
    let square = |value: f64| value * value;
    lqr::check_gravity(settings)?;
    let plant = Continuous::by_differences(B::model(settings)?, [0.0, PI])?;
    let plant = plant.delayed(number("dt"), rig::sensor_delay(settings)?)?;

    // In slow motion the pivot's acceleration is gravity × lean. So this is the cost of
    // x″ + 2 ζ ω x′ + ω² x, which puts the slow poles near those asked for. Under ζ = 0.707 the
    // velocity's weight would be negative.
    let (frequency, lever) = (number("response_frequency"), B::lever(settings));
    let damping = (4.0 * square(number("response_damping")) - 2.0).max(0.0);
    let weights = [
        square(square(frequency) * lever),
        square(number("gravity")),
        damping * square(frequency * lever),
    ];
    let cost = Cost::new(&weights, EFFORT / square(B::load(settings)));
    let velocity = lqr::velocity_noise(settings);
    let noise = Noise::new(&[0.0, 0.0, velocity, velocity], [1.0; 2]);

    let (travel, limit) = (number("travel"), number(B::LIMIT));
    let late = 3.0 * limit;
    let limits = [2.0 * travel, 2.0 * PI, TOP_SPEED, TOP_SPEED, late, late];
    Ok(Design {
        regulator: plant.regulator(&cost, &noise, 0, limit, limits)?,
        states: ["base", "lean", "speed", "spin", "delay1", "delay2"],
        inputs: [Range::within(travel), Range::within(travel), Range::ANGLE],
        output_range: limit,
        lead_limit: None,
    })
}

/// From the pendulum's mass, inertia and first moment, `lines` gives the equation of the `base`, and
/// the torque that its motion puts on the pendulum.
pub(super) fn equations<B: Base>(
    settings: &Settings,
    [base, command]: [&str; 2],
    lines: impl Fn(f64, f64, f64) -> [String; 2],
) -> Result<String, Error> {
    let law = design::<B>(settings)?.equations(["encoder", "lean"], command);
    let actual = rig::actual(settings)?;
    let body = pendulum::body(&actual)?;
    let moment = body.gravity_torque() / actual.number("gravity");
    let [first, torque] = lines(actual.number("mass"), body.inertia(), moment);
    let pendulum = linear::pendulum(settings, &torque, 0.0)?;
    let plant = format!("{first}\n{pendulum}\nerror = target - {base}");
    let sensors = [("encoder", base), ("lean", "angle - pi")];
    let start = format!(
        "angle = '180deg'\n{base} = '0{}'",
        settings.unit("target").symbol()
    );
    linear::rig(settings, [&plant, &start], &sensors, &law, 0.0)
}

struct BalanceRig<M> {
    body: Body<M, 2, 1>,
    encoder: RigSensor,
    lean: RigSensor,
    limit: f64,
    /// The pendulum's furthest from upright so far, in rad.
    most_lean: f64,
}

pub(super) fn balance_rig<B: Base>(settings: &Settings) -> Result<Box<dyn Rig>, Error> {
    lqr::check_targets(settings.number("travel"), "travel", settings)?;
    let model = B::model(&rig::actual(settings)?)?;
    let (angle, velocity) = (settings.number("angle"), settings.number("velocity"));
    Ok(Box::new(BalanceRig {
        body: Body::new(model, [0.0, angle], [0.0, velocity], settings)?,
        encoder: rig::encoder(settings)?,
        lean: rig::angle_sensor(settings)?,
        limit: settings.number(B::LIMIT),
        most_lean: 0.0,
    }))
}

impl<M: Model<2, 1>> Rig for BalanceRig<M> {
    fn sense(&mut self, target: f64, inputs: &mut Vec<f64>) {
        let [base, angle] = self.body.position();
        let lean = wrapped(angle - PI);
        self.most_lean = self.most_lean.max(lean.abs());
        inputs.extend([target, self.encoder.read(base), self.lean.read(lean)]);
    }

    fn advance(&mut self, command: f64) -> Status {
        self.body.step([command])
    }

    fn kick(&mut self, velocity: f64) {
        self.body.add_velocity([0.0, velocity]);
    }

    /// The base cannot stay still unless the pendulum is balanced, so its error speaks for both.
    fn error(&self, target: f64) -> f64 {
        target - self.body.position()[0]
    }

    fn has_fallen(&self) -> bool {
        self.most_lean > PI / 2.0
    }

    fn at_limit(&self, command: f64) -> bool {
        rig::at_limit(command, self.limit)
    }

    fn read(&self, target: f64, command: f64, row: &mut [f64]) {
        let [base, angle] = self.body.position();
        row.copy_from_slice(&[angle, self.body.velocity()[1], base, target, command]);
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        self.body.hash_state(hasher);
    }

    fn figures(&self, _: f64) -> Vec<Figure> {
        vec![Figure::new("largest_lean", self.most_lean, Unit::ANGLE)]
    }
}
