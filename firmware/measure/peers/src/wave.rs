//! A step of a damped string by Verlet. The error is that of any height, in m.
//!
//! The peers leapfrog in place. Each point holds its height half a step ahead and its rise in a step,
//! so the two half drifts of Verlet are one addition. The number of points is a run-time value.

use crate::case::{Case, Measure, no_input, units};
use crate::integer::{Halves, decode, encode, limit, mul};
use crate::work::wave::*;
use core::array::from_fn;
use pendulo_core::field::{Ends, Grid, Wave};
use pendulo_core::integrate::Verlet;
use pendulo_core::number::Real;
use pendulo_core::{Error, Units};

pub fn ours<T: Real>() -> Result<impl Measure, Error> {
    let units = units::<T>(Units::fitting(HEIGHT, 0.0, 0.0));
    let string =
        Wave::<T, POINTS>::new(Grid::new(POINTS, SPACING, STEP)?, SPEED, Ends::Fixed, units)?;
    let mut string = string.with_damping(DAMPING)?;
    string.set_shape(shape)?;
    Ok(Case {
        plan: (),
        state: string,
        encode: no_input,
        step: |(), string, []| string.step(Verlet),
        read: |(), string| {
            assert_eq!(string.saturations(), 0);
            from_fn::<_, POINTS, _>(|index| string.height(index))
        },
    })
}

const COURANT: f64 = SPEED * STEP / SPACING;
/// What a step adds to the rise for each unit of bend, and the share of the rise that it takes away.
const STIFFNESS: f64 = COURANT * COURANT / (1.0 + DAMPING * STEP / 2.0);
const LOSS: f64 = DAMPING * STEP / (1.0 + DAMPING * STEP / 2.0);

/// Heights are shares of `HEIGHT` in Q26, held within ±4, and a rise must be within ±1. The loss is
/// in Q22, and must be under 1/128.
pub fn in_integers() -> impl Measure {
    let start = |index| [encode(shape(index as f64 * SPACING) / HEIGHT, 26), 0];
    Case {
        plan: (Halves::encode(STIFFNESS, 30), encode(LOSS, 22), POINTS),
        state: from_fn::<_, POINTS, _>(start),
        encode: no_input,
        step: |&(stiffness, loss, points), string, []| {
            let mut left = string[1][0] - string[0][0];
            for i in 1..points.clamp(2, POINTS) - 1 {
                let [height, rise] = string[i];
                let right = string[i + 1][0] - height;
                let rise =
                    rise - (((rise >> 10) * loss) >> 12) + mul::<30>(stiffness, right - left);
                (string[i], left) = ([limit::<28>(height + rise), rise], right);
            }
        },
        read: |_, string| string.map(|[height, rise]| decode(height - rise / 2, 26) * HEIGHT),
    }
}

pub fn in_f32() -> impl Measure {
    Case {
        plan: (STIFFNESS as f32, (1.0 - LOSS) as f32, POINTS),
        state: from_fn::<_, POINTS, _>(|index| [shape(index as f64 * SPACING) as f32, 0.0]),
        encode: no_input,
        step: |&(stiffness, kept, points), string, []| {
            let mut left = string[1][0] - string[0][0];
            for i in 1..points.clamp(2, POINTS) - 1 {
                let [height, rise] = string[i];
                let right = string[i + 1][0] - height;
                let rise = kept * rise + stiffness * (right - left);
                (string[i], left) = ([height + rise, rise], right);
            }
        },
        read: |_, string| string.map(|[height, rise]| f64::from(height - rise / 2.0)),
    }
}
