//! Works out a model's scales and coefficients.

use super::plan::Plan;
use super::{Axis, Motion, Ranges, gain};
use crate::integrate::system::{Scales, Strides};
use crate::number::engine::Constant;
use crate::number::{FULL, LARGEST_ACCELERATION, Number, Range};
use crate::signal::interval::floor_log2;
use crate::signal::plain_planner::PlainPlanner;
use crate::signal::pool::{ConstantPool, Draft, SumId};
use crate::signal::scaled_planner::ScaledPlanner;
use crate::signal::scaled_value::Total;
use crate::time::Time;
use crate::{Error, each};

const LONGEST_SHIFT: i32 = 30;
/// A stored velocity stays within half of its word, and a kick inside a step adds at most a sixth.
const VELOCITY_SHARE: f64 = 0.5 + 1.0 / 6.0;
/// How often a position's range may be doubled to make room for a long step.
const MOST_DOUBLINGS: i32 = 8;

/// Beyond this gain in bits, precision is worth more than room, and a velocity's range stays as it is.
const SCARCE_GAIN: i32 = 8;

/// How far a plan with [gains](gain) may go.
struct Leeway {
    /// A velocity's range grows to this many times the stated one. A kick holds a sixth of that.
    widening: f64,
    /// In bits.
    most_gain: i32,
}

impl Leeway {
    /// The bound on a plain sum is reached, so this gain is ω dt = 1.6 or c dt = 4, where no explicit
    /// method is accurate. Heavy damping can change a velocity by several times its top in a step.
    const SUMS: Self = Self {
        widening: 48.0,
        most_gain: 4,
    };
    /// Widening costs a square twice the bits, so a kick holds only the stated top speed. Beyond this
    /// gain, too few of an acceleration's bits are left.
    const PRODUCTS: Self = Self {
        widening: 6.0,
        most_gain: 12,
    };
}

/// All that planning needs of a model beside its equation, which is only a function here. So one copy
/// of the planning serves every model of a size.
#[derive(Clone, Copy, PartialEq)]
pub struct Problem<const AXES: usize, const INPUTS: usize> {
    /// Their kinds.
    pub axes: [Axis; AXES],
    /// How many of the first axes are in use.
    pub used: usize,
    /// `None` unless the model is timed.
    pub time: Option<Time>,
    /// As [`Model::dry_friction`](super::Model::dry_friction).
    pub friction: Option<[f64; AXES]>,
    /// As the user stated them.
    pub ranges: Ranges<AXES, INPUTS>,
    /// In s.
    pub step: f64,
}

type PlainEquation<'m, const AXES: usize, const INPUTS: usize> =
    &'m dyn for<'a> Fn(&Motion<&'a PlainPlanner<'a, '_>, AXES, INPUTS>) -> [SumId; AXES];
type ScaledEquation<'m, const AXES: usize, const INPUTS: usize> =
    &'m dyn for<'a> Fn(&Motion<&'a ScaledPlanner<'a, '_>, AXES, INPUTS>) -> [Total; AXES];

impl<const AXES: usize, const INPUTS: usize> Problem<AXES, INPUTS> {
    /// Plans for `N`, with the one equation that it needs. The slots are left in `drafts`.
    #[inline]
    pub fn plan<N: Number>(
        self,
        drafts: &mut [Draft],
        plain: PlainEquation<'_, AXES, INPUTS>,
        scaled: ScaledEquation<'_, AXES, INPUTS>,
    ) -> Result<Plan<AXES, INPUTS, 0>, Error> {
        match N::SCALED {
            true => self.checked::<N>()?.scaled(drafts, scaled),
            false => self.checked::<N>()?.plain::<N>(drafts, plain),
        }
    }

    fn checked<N: Number>(mut self) -> Result<Self, Error> {
        Error::check_positive("step", self.step)?;
        for i in 0..AXES {
            let (position, velocity) = (&mut self.ranges.position[i], &mut self.ranges.velocity[i]);
            match self.axes[i] {
                Axis::Rotary => *position = Range::ANGLE,
                _ if position.wraps() => {
                    let cause = "only a rotary axis can have `Range::ANGLE`";
                    return Err(Error::Equation { cause });
                }
                Axis::FirstOrder => *velocity = *position,
                Axis::Linear => {}
            }
        }
        for (name, ranges) in [
            ("position", self.ranges.position.as_slice()),
            ("velocity", &self.ranges.velocity),
            ("input", &self.ranges.input),
        ] {
            ranges.iter().try_for_each(|range| range.check::<N>(name))?;
        }
        for (friction, axis) in self.friction.into_iter().flatten().zip(self.axes) {
            Error::check_not_negative("dry_friction", friction)?;
            let fits = axis != Axis::FirstOrder || friction == 0.0;
            Error::check(fits, "dry_friction", friction, "zero on a first-order axis")?;
        }
        Ok(self)
    }

    /// For a number type that holds SI values.
    fn plain<N: Number>(
        &self,
        drafts: &mut [Draft],
        equation: PlainEquation<'_, AXES, INPUTS>,
    ) -> Result<Plan<AXES, INPUTS, 0>, Error> {
        let (stride, mut dry_friction) = (N::stride(self.step)?, [Constant::EMPTY; AXES]);
        ConstantPool::record(drafts, self.step, &mut |pool| {
            let planner = PlainPlanner::new::<N>(pool);
            let sums = equation(&Motion {
                backend: &planner,
                axes: self.axes,
                position: [(); AXES],
                velocity: [(); AXES],
                input: [(); INPUTS],
                time: self.time,
            });
            sums.into_iter().for_each(|sum| planner.settle(sum));
            let friction = self.friction.unwrap_or([0.0; AXES]);
            dry_friction = friction.map(|size| planner.slot("dry_friction", size));
        })?;
        Ok(Plan {
            strides: [Strides::both(stride); AXES],
            scales: self.ranges.position.map(|position| Scales {
                position,
                ..Scales::UNBOUNDED
            }),
            slots: [],
            dry_friction,
            inputs: self.ranges.input,
            step: self.step,
        })
    }

    /// For `Fixed`.
    fn scaled(
        &self,
        drafts: &mut [Draft],
        equation: ScaledEquation<'_, AXES, INPUTS>,
    ) -> Result<Plan<AXES, INPUTS, 0>, Error> {
        let (step, mut workable) = (self.step, self.step);
        for _ in 0..40 {
            let mut found = self.scaled_at(drafts, workable, false, equation);
            if !matches!(found, Ok(Some(_)))
                && let with_gains @ Ok(Some(_)) = self.scaled_at(drafts, workable, true, equation)
            {
                found = with_gains;
            }
            match found? {
                Some(plan) if workable == step => return Ok(plan),
                Some(_) => return Err(Error::StepTooLong { step, workable }),
                None => workable /= 2.0,
            }
        }
        Err(Error::Equation {
            cause: "the accelerations are too large for fixed point at any usable step",
        })
    }

    /// `None` if the step is too long.
    ///
    /// The step must be a shift, both from velocity to position and from acceleration to velocity.
    /// So each unit is the one before it over the step and a power of two. Where an acceleration does
    /// not fit, the velocity's unit is doubled, and the equation is followed again. That never ends
    /// if the acceleration grows as fast, so `with_gains` stops it, and makes up the rest with a gain.
    fn scaled_at(
        &self,
        drafts: &mut [Draft],
        step: f64,
        with_gains: bool,
        equation: ScaledEquation<'_, AXES, INPUTS>,
    ) -> Result<Option<Plan<AXES, INPUTS, 0>>, Error> {
        let (ranges, friction) = (&self.ranges, self.friction.unwrap_or([0.0; AXES]));
        let axes = self.axes.get(..self.used).unwrap_or(&self.axes);
        // Below zero, this is minus the number of times that the position's range is doubled.
        let mut drift_shifts: [i32; AXES] = each(0, |i| {
            if self.axes[i] == Axis::FirstOrder {
                // It is held as a velocity is, in half of its word.
                return -1;
            }
            let steps_to_cross = ranges.position[i].limit() / (ranges.velocity[i].limit() * step);
            floor_log2(steps_to_cross / 2.0).min(LONGEST_SHIFT)
        });
        loop {
            let mut strides = [Strides::EMPTY; AXES];
            let mut scales = [Scales::UNBOUNDED; AXES];
            for i in 0..AXES {
                match drifting(self.axes[i], ranges.position[i], step, drift_shifts[i]) {
                    Some(found) => scales[i] = found,
                    None => return Ok(None),
                }
            }
            let (tried, mut dry_friction) = (drift_shifts, [Constant::EMPTY; AXES]);
            let mut fits = true;
            ConstantPool::record(drafts, step, &mut |pool| {
                let planner = ScaledPlanner::new(pool, false);
                let sums = equation(&Motion {
                    backend: &planner,
                    axes: self.axes,
                    position: scales.map(|axis| planner.stored(axis.position, 1.0)),
                    velocity: scales.map(|axis| planner.stored(axis.velocity, VELOCITY_SHARE)),
                    input: ranges.input.map(|range| planner.stored(range, 1.0)),
                    time: self.time,
                });
                let has_products = planner.has_products.get();
                let leeway = match has_products {
                    true => Leeway::PRODUCTS,
                    false => Leeway::SUMS,
                };
                fits = !with_gains || has_products || !gain::needs_products(axes);
                dry_friction = each(Constant::EMPTY, |i| {
                    if i >= axes.len() {
                        return Constant::EMPTY;
                    }
                    let coarsest = scales[i].velocity.limit() / FULL / step;
                    let needed = sums[i].unit_to_fit(LARGEST_ACCELERATION, friction[i]);
                    let shift = floor_log2(coarsest / needed).min(LONGEST_SHIFT);
                    // A kick must hold dry friction, and as much again that cancels it.
                    let change = ranges.velocity[i].limit() + 2.0 * friction[i] * step;
                    let is_wide = scales[i].velocity.limit() >= leeway.widening * change
                        || shift < -SCARCE_GAIN
                        || (tried[i] == 0 && ranges.position[i].wraps());
                    if shift < 0 && !(with_gains && is_wide) {
                        drift_shifts[i] -= 1;
                    }
                    let gain = (-shift).clamp(0, leeway.most_gain);
                    let unit = libm::ldexp(coarsest, -shift.max(0));
                    planner.settle(sums[i], libm::ldexp(unit, gain));
                    // A drift of no bits would mark a first-order axis for dithering.
                    let drift = tried[i].max((self.axes[i] == Axis::FirstOrder).into());
                    strides[i] = Strides::shifting(shift.max(0) as u32, drift as u32);
                    let drag = libm::round(friction[i] / unit);
                    if !with_gains {
                        return Constant(drag as u32, 0);
                    }
                    fits &= shift >= 0 || (gain == -shift && drag <= LARGEST_ACCELERATION / 2.0);
                    gain::slot(drag as u32, gain as u32)
                });
            })?;
            if drift_shifts == tried {
                return Ok(fits.then_some(Plan {
                    strides,
                    scales,
                    slots: [],
                    dry_friction,
                    inputs: ranges.input,
                    step,
                }));
            }
        }
    }
}

/// An axis's scales for a drift `shift`. `None` if its position's range cannot be made wide enough.
fn drifting(axis: Axis, position: Range, step: f64, shift: i32) -> Option<Scales> {
    let position = match shift {
        0.. => position,
        _ if position.wraps() || shift < -MOST_DOUBLINGS => return None,
        _ => position.doubled(shift.unsigned_abs() as u8),
    };
    let velocity = match axis {
        Axis::FirstOrder => position,
        _ => Range::within(libm::ldexp(position.limit() / step, -shift.max(0))),
    };
    Some(Scales { position, velocity })
}
