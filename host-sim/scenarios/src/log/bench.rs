//! The rig under a virtual board that runs `log`. It has an actuator, for `calibrate` to move.

use crate::pendulum::{self, AnyFriction};
use pendulo_core::actuator::{HobbyServo, PreparedHobbyServo, Pulses};
use pendulo_core::integrate::Status;
use pendulo_core::model::{ArmPendulum, Pendulum};
use pendulo_sim::rig::{self, Body, Rig, RigSensor, wrapped};
use pendulo_sim::{Error, Settings, board};
use std::hash::Hasher;

/// In m, as `anti-sway` has.
const ARM_LENGTH: f64 = 0.1;

struct Bench {
    mount: Mount,
    sensor: RigSensor,
}

#[allow(clippy::large_enum_variant)] // There is only one, in a box.
enum Mount {
    /// On the arm of an SG90. The command is its angle.
    Arm(
        Body<ArmPendulum<AnyFriction>, 1, 2>,
        PreparedHobbyServo,
        Pulses,
    ),
    /// On a motor with this torque in N·m at full duty. The command is its duty cycle.
    Shaft(Body<Pendulum<AnyFriction, 1>>, f64),
}

pub(super) fn rig(settings: &Settings) -> Result<Box<dyn Rig>, Error> {
    let model = pendulum::model(settings)?;
    let mount = if settings.choice("actuator") == "servo" {
        let refusal = |error| settings.refusal(error, "");
        let [low, high] = board::pulse_ends(settings)?;
        let pulses = Pulses::new(low, high, settings.number("servo_travel")).map_err(refusal)?;
        let servo = (HobbyServo::SG90.with_pulses(pulses)).prepare(rig::substep(settings)?);
        let body = pendulum::released(ArmPendulum::new(ARM_LENGTH, model), settings)?;
        Mount::Arm(body, servo.map_err(refusal)?, pulses)
    } else {
        // Half of it holds the pendulum level, against its friction.
        let friction = settings.number("dry_friction") * model.inertia();
        let torque = 2.0 * (model.gravity_torque() + friction);
        Mount::Shaft(pendulum::released(model.with_torque(), settings)?, torque)
    };
    let sensor = rig::angle_sensor(settings)?;
    Ok(Box::new(Bench { mount, sensor }))
}

impl Bench {
    fn angle(&self) -> f64 {
        match &self.mount {
            Mount::Arm(body, ..) => body.position()[0],
            Mount::Shaft(body, _) => body.position()[0],
        }
    }
}

impl Rig for Bench {
    fn sense(&mut self, _: f64, inputs: &mut Vec<f64>) {
        inputs.push(self.sensor.read(self.angle()));
    }

    fn advance(&mut self, command: f64) -> Status {
        match &mut self.mount {
            Mount::Arm(body, arm, pulses) => {
                let before: f64 = arm.velocity();
                arm.step(pulses.width(command));
                body.step([before.midpoint(arm.velocity()), arm.acceleration()])
            }
            Mount::Shaft(body, torque) => body.step([*torque * command]),
        }
    }

    fn kick(&mut self, velocity: f64) {
        match &mut self.mount {
            Mount::Arm(body, ..) => body.add_velocity([velocity]),
            Mount::Shaft(body, _) => body.add_velocity([velocity]),
        }
    }

    fn error(&self, _: f64) -> f64 {
        wrapped(-self.angle())
    }

    fn at_limit(&self, _: f64) -> bool {
        false
    }

    fn read(&self, _: f64, _: f64, row: &mut [f64]) {
        row.copy_from_slice(&[self.angle()]);
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        match &self.mount {
            Mount::Arm(body, ..) => body.hash_state(hasher),
            Mount::Shaft(body, _) => body.hash_state(hasher),
        }
    }
}
