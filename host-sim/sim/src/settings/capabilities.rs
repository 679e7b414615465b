//! What a scenario can do, beside run.

use super::Key;

/// What the commands may ask of a scenario. It has the keys that each capability names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// Its controller follows `target`.
    pub target: bool,
    /// `dt` is a control period, within which its plant takes steps of `substep`.
    pub substeps: bool,
    /// Its plant gets each command `extra_delay` late.
    pub extra_delay: bool,
    /// Its noise comes from `seed`.
    pub seed: bool,
    /// `velocity_range` can widen its range in `fixed`.
    pub velocity_range: bool,
    /// `torque_limit` bounds its controller's output.
    pub torque_limit: bool,
    /// `wrap_error` sends it the short way round.
    pub wrap_error: bool,
    /// Its motion can be chaotic, so that no step follows it for long.
    pub chaotic: bool,
    /// It has a pendulum, which the [usual keys](crate::pendulum) describe.
    pub pendulum: Option<PendulumModel>,
}

/// What a scenario's pendulum has, beside viscous friction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PendulumModel {
    /// `dry_friction` and `quadratic_friction`.
    pub all_friction: bool,
    /// A torque or a force acts on it, so that its `mass` matters.
    pub is_driven: bool,
    /// A rotor turns with it, which has `motor_inertia` and `motor_friction`.
    pub motor: bool,
    /// It hangs from a servo's arm, of `arm_length`.
    pub servo_arm: bool,
}

impl PendulumModel {
    /// On a fixed pivot, with nothing to drive it.
    pub const FREE: Self = Self {
        all_friction: true,
        is_driven: false,
        motor: false,
        servo_arm: false,
    };
    /// The same, under a torque.
    pub const DRIVEN: Self = Self {
        is_driven: true,
        ..Self::FREE
    };
}

impl Capabilities {
    /// Those of a scenario that can only be run.
    pub const NONE: Self = Self {
        target: false,
        substeps: false,
        extra_delay: false,
        seed: false,
        velocity_range: false,
        torque_limit: false,
        wrap_error: false,
        chaotic: false,
        pendulum: None,
    };

    /// The same, if it can be chaotic.
    pub const CHAOTIC: Self = Self {
        chaotic: true,
        ..Self::NONE
    };

    /// For a scenario that declares none, as one outside this repository cannot: a key with the usual
    /// name has the usual meaning.
    pub fn implied_by(keys: &[Key]) -> Self {
        let has = |name: &str| keys.iter().any(|key| key.name == name);
        let has_pendulum = ["length", "shape", "damping"].into_iter().all(has);
        Self {
            target: has("target"),
            substeps: has("substep"),
            extra_delay: has("extra_delay"),
            seed: has("seed"),
            velocity_range: has("velocity_range"),
            torque_limit: has("torque_limit"),
            wrap_error: has("wrap_error"),
            chaotic: false,
            pendulum: has_pendulum.then(|| PendulumModel {
                all_friction: has("dry_friction"),
                motor: has("motor_inertia"),
                ..PendulumModel::DRIVEN
            }),
        }
    }
}
