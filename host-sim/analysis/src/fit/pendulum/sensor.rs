//! A swing's parameters, and what each kind of sensor reads of it.

use crate::fit::model::State;
use std::f64::consts::TAU;

pub(super) const ANGLE: usize = 0;
pub(super) const VELOCITY: usize = 1;
pub(super) const OFFSET: usize = 2;
pub(super) const PERIOD: usize = 3;
pub(super) const VISCOUS: usize = 4;
pub(super) const DRY: usize = 5;
pub(super) const QUADRATIC: usize = 6;
/// The true angle for a unit of those above, which for a path is its curvature. Otherwise it is
/// freed only to test an assumed unit.
pub(super) const GAIN: usize = 7;
/// A gyroscope's or an accelerometer's.
pub(super) const BIAS: usize = 8;
/// An accelerometer's distance from the pivot, over the length of a point mass with this period.
pub(super) const ARM: usize = 9;
pub(super) const SCALE: usize = 10;
/// For a path, in their place: where the bob hangs, and its direction there.
pub(super) const REST_X: usize = 8;
pub(super) const REST_Y: usize = 9;
pub(super) const TILT: usize = 10;
pub(super) const COUNT: usize = 11;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sensor {
    Angle,
    Rate,
    /// The rate without its sign.
    Speed,
    Accelerometer {
        part: Part,
        /// In m/s², and whether the readings include it.
        gravity: f64,
        has_gravity: bool,
    },
    Path,
}

/// Of an acceleration.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Magnitude,
    /// Along the string, towards the pivot or away from it.
    Inwards,
    Outwards,
    Across,
}

impl Sensor {
    pub(super) fn read(self, p: &[f64], state: State) -> State {
        let [angle, velocity, ..] = state;
        let value = match self {
            Self::Angle => return state,
            Self::Rate => velocity + p[BIAS],
            Self::Speed => velocity.abs() + p[BIAS],
            Self::Accelerometer {
                part,
                gravity,
                has_gravity,
            } => {
                let (sine, cosine) = angle.sin_cos();
                let (square, weight) = ((TAU / p[PERIOD]).powi(2), f64::from(has_gravity));
                // Dry friction is left out, since its jumps would swamp a derivative.
                let slowing = velocity * (p[VISCOUS] + p[QUADRATIC] * velocity.abs());
                let inwards = weight * cosine + p[ARM] * velocity * velocity / square;
                let across = weight * sine - p[ARM] * (sine + slowing / square);
                let share = match part {
                    Part::Magnitude => inwards.hypot(across),
                    Part::Inwards => inwards,
                    Part::Outwards => -inwards,
                    Part::Across => across,
                };
                p[SCALE] * gravity * share + p[BIAS]
            }
            Self::Path => {
                let (sine, cosine) = (angle * p[GAIN] / 2.0).sin_cos();
                let (along, up) = (2.0 * sine * cosine / p[GAIN], 2.0 * sine * sine / p[GAIN]);
                let (sine, cosine) = p[TILT].sin_cos();
                let x = p[REST_X] + along * cosine - up * sine;
                return [x, 0.0, p[REST_Y] + along * sine + up * cosine, 0.0];
            }
        };
        [value, 0.0, 0.0, 0.0]
    }

    /// Whether gravity is in its readings, and so gives them their scale in any unit.
    pub(super) fn has_gravity(self) -> bool {
        matches!(
            self,
            Self::Accelerometer {
                has_gravity: true,
                ..
            }
        )
    }

    pub(super) fn free(self) -> Vec<usize> {
        let own: &[usize] = match self {
            Self::Angle => &[OFFSET],
            Self::Path => &[GAIN, REST_X, REST_Y, TILT],
            _ if self.has_gravity() => &[SCALE],
            _ => &[BIAS],
        };
        [&[ANGLE, VELOCITY, PERIOD, VISCOUS, DRY, QUADRATIC], own].concat()
    }

    /// Those of the last three parameters, for a swing of this `size` and top `speed`.
    pub(super) fn scales(self, size: f64, speed: f64) -> [f64; 3] {
        match self {
            Self::Path => [size, size, 1.0],
            Self::Accelerometer { gravity, .. } => [gravity * size, 1.0, size * size],
            _ => [speed, 1.0, 1.0],
        }
    }

    /// How many peaks its readings may have in a period.
    pub(super) fn peaks(self) -> &'static [f64] {
        match self {
            Self::Accelerometer {
                part: Part::Magnitude,
                has_gravity: false,
                ..
            } => &[2.0, 4.0],
            Self::Accelerometer {
                part: Part::Across, ..
            }
            | Self::Rate => &[1.0],
            _ => &[2.0],
        }
    }

    /// The scale and the bias that take the mean of its readings to `level`, as far as they may.
    pub(super) fn levelled(self, mean: f64, level: f64) -> (f64, f64) {
        match self.peaks() {
            _ if self.has_gravity() => (level / mean, 0.0),
            [1.0] => (1.0, level - mean),
            _ => (1.0, 0.0),
        }
    }
}
