//! The ranges that the servo needs in `fixed`.

use crate::pendulum::{self, HEADROOM};
use crate::plant::{Bound, Course};
use pendulo_sim::{Error, Settings, rig};
use std::f64::consts::PI;

/// How large things can get, given that a PD acts as a spring and a damper and so adds no energy.
pub(super) struct Bounds {
    pub(super) course: Course,
    pub(super) angle: Bound,
    pub(super) torque: Bound,
}

impl Bounds {
    pub(super) fn new(settings: &Settings) -> Result<Self, Error> {
        let assumed = pendulum::model(settings)?;
        let pendulum = &pendulum::model(&rig::actual(settings)?)?;
        let (kp, target) = (settings.number("kp"), settings.number("target"));
        let limit = settings.optional("torque_limit").unwrap_or(f64::INFINITY);
        let wraps = settings.switch("wrap_error");
        let first_error = if wraps {
            PI
        } else {
            (target - settings.number("angle")).abs()
        };

        let wound_up = (0.5 * kp * first_error).min(limit) * first_error;
        // One fall from the top for the weight, and one for its compensation.
        let falls = pendulum.energy(PI, settings.number("velocity")) + assumed.energy(PI, 0.0);
        let energy = wound_up + falls;
        let top_speed = (energy / pendulum.energy(0.0, 1.0)).sqrt();

        // The error at which the controller has taken all the energy back.
        let mut error = (2.0 * energy / kp).sqrt();
        if kp * error > limit {
            error = energy / limit + limit / (2.0 * kp);
        }
        let error = error.min(first_error + top_speed * settings.number("duration"));
        let torque = kp * error + settings.number("kd") * top_speed + assumed.gravity_torque();
        Ok(Self {
            course: pendulum::course(pendulum, energy, settings),
            angle: Bound::new(
                target.abs() + error,
                HEADROOM,
                settings.optional("angle_range"),
            ),
            torque: Bound::new(torque, HEADROOM, None),
        })
    }
}
