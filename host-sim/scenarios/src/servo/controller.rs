//! The servo's PD controller: prepared, tuned and written out.

use super::bounds::Bounds;
use crate::pid_tuning::{self, Drive, Options};
use crate::{linear, pendulum};
use pendulo_app::config::controller_id;
use pendulo_core::control::{Controller, Pid};
use pendulo_core::number::{Number, Range};
use pendulo_sim::rig::Law;
use pendulo_sim::scenario::{Goal, Tuner};
use pendulo_sim::{Error, Numeric, Settings, Unit};

pub(super) const TUNER: Tuner = Tuner {
    goal: Goal {
        settling_time: 0.5,
        damping_ratio: 1.0,
    },
    gains: &["kp", "kd", "filter_time"],
    free: &["kp", "kd"],
    actuator: &["torque_limit"],
    kick: None,
    derived: |_| Ok(Vec::new()),
    design,
};

/// All that the controller needs beside its gains.
pub(super) struct Setup {
    pub(super) options: Options,
    pub(super) angles: Range,
    pub(super) limit_is_derived: bool,
}

impl Setup {
    pub(super) fn new(bounds: &Bounds, settings: &Settings) -> Result<Self, Error> {
        let scaled = settings.numeric() == Numeric::Fixed;
        let wraps = settings.switch("wrap_error");
        // In `fixed` a torque is a fraction of the limit, so there must be one, and not far too large.
        let stated_limit = settings.optional("torque_limit").unwrap_or(f64::INFINITY);
        let limit_is_derived = scaled && bounds.torque.range < stated_limit;
        let weight = pendulum::model(settings)?.gravity_torque();
        Ok(Self {
            options: Options {
                limit: if limit_is_derived {
                    bounds.torque.range
                } else {
                    stated_limit
                },
                wraps,
                gravity_torque: settings.switch("gravity_compensation").then_some(weight),
                ki: None,
            },
            angles: match (wraps, scaled) {
                (true, _) => Range::ANGLE,
                (false, true) => Range::within(bounds.angle.range),
                (false, false) => Range::UNBOUNDED,
            },
            limit_is_derived,
        })
    }

    pub(super) fn prepare<N: Number + 'static>(&self, settings: &Settings) -> Result<Law, Error> {
        let pd = Pid::new(settings.number("kp"), settings.number("kd"))
            .with_filter(settings.number("filter_time"))
            .with_limit(self.options.limit);
        match (self.options.wraps, self.options.gravity_torque) {
            (false, None) => self.hide::<N>(pd, controller_id::PD, settings),
            (false, Some(weight)) => self.hide::<N>(
                pd.with_gravity_torque(weight),
                controller_id::PD_GRAVITY,
                settings,
            ),
            (true, None) => self.hide::<N>(pd.wrapping(), controller_id::PD_WRAPPING, settings),
            (true, Some(weight)) => {
                let pd = pd.wrapping().with_gravity_torque(weight);
                self.hide::<N>(pd, controller_id::PD_WRAPPING_GRAVITY, settings)
            }
        }
    }

    fn hide<N: Number + 'static>(
        &self,
        pd: impl Controller<2, 1, 1> + 'static,
        kind: &'static str,
        settings: &Settings,
    ) -> Result<Law, Error> {
        let coefficients = "kp, kd / (filter_time + dt) and mass × gravity × length";
        let prepared = (pd.prepare::<N>(settings.number("dt"), [self.angles; 2]))
            .map_err(|error| settings.pid_refusal(error, coefficients, "torque_limit"))?;
        let inputs = [("target", Unit::ANGLE), ("angle", Unit::ANGLE)];
        let about = "From the target and the angle to the torque.";
        let law = Law::new(prepared, kind, inputs, ("torque", Unit::TORQUE));
        Ok(law.with_source(pid_tuning::source(settings, self.options, about)))
    }
}

pub(super) fn equations(settings: &Settings) -> Result<String, Error> {
    let weight = pendulum::model(settings)?.gravity_torque();
    let weight = weight * f64::from(settings.switch("gravity_compensation"));
    let plant = linear::pendulum(settings, "torque", 0.0)?;
    linear::held_at_target(settings, &plant, "torque", [0.0, weight])
}

fn design(settings: &mut Settings, goal: Goal) -> Result<(), Error> {
    let pendulum = pendulum::model(settings)?;
    let drive = Drive {
        torque: 1.0,
        damping: 0.0,
        inertia: pendulum.inertia(),
    };
    pid_tuning::design(settings, &pendulum, drive, false, goal)
}
