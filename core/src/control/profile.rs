//! A trapezoidal motion profile.

use crate::Error;
use crate::number::engine::Constant;
use crate::number::{Number, Range};
use core::marker::PhantomData;

/// The count for the end of a range. It has 16 bits more than a `Fixed`.
const FULL_SCALE: i64 = 1 << 47;
/// The least acceleration, in counts, that is kept to 0.1 %.
const FINEST_CHANGE: f64 = 1000.0;

/// Turns a target that jumps into one that accelerates, cruises and brakes.
///
/// It lands on the target, to 1e-14 of the range, and does not overshoot, unless the target moves too
/// close to brake for. It works in 64-bit counts whatever the number type, so that a gentle
/// acceleration is not rounded away. With `Fixed` it uses no floating point, multiplies once and never
/// divides.
///
/// To change the top speed or the acceleration, even at every step, give the same [`Progress`] to a
/// profile with the same step and range. It slows to a lower top speed at its acceleration. If it can
/// no longer brake in time it overshoots and comes back, and stops dead if it meets the end of the
/// range. From such a change until it is next at rest, an update does divide.
///
/// ```
/// use pendulo_core::control::Profile;
/// use pendulo_core::number::Range;
///
/// // At most 2 m/s and 4 m/s², in 10 ms steps.
/// let profile = Profile::<f32>::new(2.0, 4.0, 0.01, Range::within(10.0))?;
/// let mut progress = profile.start(0.0);
/// let steps = (1..).find(|_| profile.update(&mut progress, 3.0).position == 3.0);
/// // 50 steps speeding up, 100 cruising and 49 slowing down.
/// assert_eq!(steps, Some(199));
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Profile<N> {
    /// A step's travel is a whole number of these counts, and changes by one at a time.
    notch: i64,
    /// The travel in a step at the top speed.
    cruise: i64,
    /// The counts of velocity, on the scale of the top speed, for one notch.
    speed_notch: i64,
    /// The most that the travel may change in a step. A notch is this, rounded down to divide `cruise`.
    most_change: i64,
    range: Range,
    top_speed: f64,
    number: PhantomData<N>,
}

/// Where a [`Profile`] has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Progress {
    position: i64,
    /// In notches, and never negative.
    speed: i64,
    /// `speed` in counts.
    travel: i64,
    /// The distance that slowing by a notch at every step from now on would cover.
    braking: i64,
    backwards: bool,
    /// The notch that `speed` counts. Zero while the travel is no whole number of them.
    notch: i64,
    /// The last step's change of position.
    moved: i64,
}

impl Progress {
    const AT_REST: Self = Self {
        position: 0,
        speed: 0,
        travel: 0,
        braking: 0,
        backwards: false,
        notch: 0,
        moved: 0,
    };
}

/// A point on the way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Waypoint<N> {
    /// In `Fixed`, a fraction of the profile's range.
    pub position: N,
    /// In `Fixed`, a fraction of the top speed. It saturates while slowing to a lower one.
    pub velocity: N,
}

impl<N: Number> Profile<N> {
    /// From a `top_speed` in m/s or rad/s, an `acceleration` in m/s² or rad/s², and a `step` in s.
    ///
    /// It is for positions within `range`, in SI units. With [`Range::ANGLE`] it goes the short
    /// way round. A Q format must hold the range and the top speed, or waypoints stop at its ends.
    pub const fn new(
        top_speed: f64,
        acceleration: f64,
        step: f64,
        range: Range,
    ) -> Result<Self, Error> {
        let mut checks: &[_] = &[
            ("top_speed", top_speed),
            ("acceleration", acceleration),
            ("step", step),
            ("range", range.limit()),
        ];
        while let [(name, value), rest @ ..] = checks {
            if let Err(error) = Error::check_positive(name, *value) {
                return Err(error);
            }
            checks = rest;
        }
        if let Err(error) = range.check_order("range") {
            return Err(error);
        }
        let cruise = top_speed * step / range.limit() * FULL_SCALE as f64;
        if cruise > FULL_SCALE as f64 {
            let workable = 0.5 * range.limit() / top_speed;
            return Err(Error::StepTooLong { step, workable });
        }
        // Rounded up, so that the top speed is met and the acceleration is not passed.
        let notches =
            ((top_speed / (acceleration * step) * (1.0 - 1e-12)) as i64).saturating_add(1);
        let notch = cruise / notches as f64;
        if notch < FINEST_CHANGE {
            return Err(Error::Equation {
                cause: "the profile is too slow for its range and step; narrow the range",
            });
        }
        Ok(Self {
            notch: notch as i64,
            cruise: (notch as i64).wrapping_mul(notches),
            speed_notch: ((FULL_SCALE - 1) as f64 / notches as f64) as i64,
            most_change: (acceleration * step * step / range.limit() * FULL_SCALE as f64)
                .min(2.0 * FULL_SCALE as f64) as i64,
            range,
            top_speed,
            number: PhantomData,
        })
    }

    /// At rest at `position`.
    pub fn start(&self, position: N) -> Progress {
        Progress {
            position: self.counts(position).unwrap_or(0),
            notch: self.notch,
            ..Progress::AT_REST
        }
    }

    /// Takes one step towards `target`, which may change at any time.
    ///
    /// A target beyond the range is taken as its end. One that is not finite makes it brake.
    #[inline]
    pub fn update(&self, progress: &mut Progress, target: N) -> Waypoint<N> {
        let gap = (self.counts(target)).map(|to| self.wrapped(to.wrapping_sub(progress.position)));
        if (progress.moved, progress.speed) == (0, 0) {
            progress.notch = self.notch;
        }
        let velocity = match progress.notch == self.notch && progress.travel <= self.cruise {
            true => self.move_by_notches(progress, gap),
            false => self.move_freely(progress, gap.unwrap_or(0)),
        };
        Waypoint {
            position: Self::number(progress.position, self.range.limit()),
            velocity: Self::number(velocity, self.top_speed),
        }
    }

    /// One step with a target `gap` away. Gives the velocity in counts.
    #[inline(always)]
    fn move_by_notches(&self, progress: &mut Progress, gap: Option<i64>) -> i64 {
        let Progress {
            position,
            speed,
            travel,
            braking,
            backwards,
            ..
        } = progress;
        if *speed == 0 {
            *backwards = gap < Some(0);
        }
        let signed = |size: i64| {
            if *backwards {
                size.wrapping_neg()
            } else {
                size
            }
        };
        // What would be left over after braking from now on.
        let slack = gap.map_or(0, signed).wrapping_sub(*braking);
        let (faster, slower) = (
            travel.wrapping_add(self.notch),
            travel.wrapping_sub(self.notch),
        );

        let moved = if *travel < self.cruise && slack >= travel.wrapping_add(faster) {
            (*braking, *travel, *speed) =
                (braking.wrapping_add(*travel), faster, speed.wrapping_add(1));
            faster
        } else if *speed == 0 || slack > slower {
            // Hold the speed, or fit in the one step between two notches that uses up the slack.
            slack.min(if *speed == 0 { self.notch } else { *travel })
        } else {
            (*braking, *travel, *speed) =
                (braking.wrapping_sub(slower), slower, speed.wrapping_sub(1));
            slower
        };
        progress.moved = signed(moved);
        *position = self.wrapped(position.wrapping_add(progress.moved));
        signed(speed.wrapping_mul(self.speed_notch))
    }

    /// As [`Self::move_by_notches`], from any speed that other limits have left it with.
    #[cold]
    #[inline(never)]
    fn move_freely(&self, progress: &mut Progress, gap: i64) -> i64 {
        let wanted = self.stoppable(gap.unsigned_abs()).min(self.cruise);
        let change = wanted
            .wrapping_mul(gap.signum())
            .wrapping_sub(progress.moved);
        let change = change
            .min(self.most_change)
            .max(self.most_change.wrapping_neg());
        let mut moved = progress.moved.wrapping_add(change);
        let mut position = self.wrapped(progress.position.wrapping_add(moved));
        // A `Fixed` cannot hold 1.
        let end = FULL_SCALE - i64::from(N::SCALED);
        let held = self.held(position.clamp(-FULL_SCALE, end));
        if held != position {
            (position, moved) = (held, 0);
        }
        *progress = Progress {
            position,
            moved,
            ..Progress::AT_REST
        };
        let velocity = (i128::from(moved) << 47).checked_div(self.cruise.into());
        let most = i128::from(if N::SCALED { end } else { i64::MAX });
        velocity.unwrap_or(0).clamp(-most, most) as i64
    }

    /// The longest travel in this step from which full braking ends within `distance`.
    ///
    /// With n changes of c to come after it, a travel t covers (n + 1) t − c n (n + 1) / 2.
    fn stoppable(&self, distance: u64) -> i64 {
        let change = self.most_change as u64;
        // The most for which c n (n + 1) / 2 is within the distance.
        let root = (distance.checked_div(change).unwrap_or(0) << 3 | 1).isqrt();
        let changes = root.saturating_sub(1) / 2;
        let mean = distance / changes.saturating_add(1);
        mean.wrapping_add(changes.wrapping_mul(change) / 2) as i64
    }

    #[inline(always)]
    fn wrapped(&self, counts: i64) -> i64 {
        if self.range.wraps() {
            counts << 16 >> 16
        } else {
            counts
        }
    }

    #[inline(always)]
    fn counts(&self, position: N) -> Option<i64> {
        if N::SCALED {
            return Some(self.held(i64::from(N::to_constant(position).0 as i32) << 16));
        }
        let share = self.range.split(N::widen(position)).0 / self.range.limit();
        N::finite(position)
            .then_some(self.held((share.clamp(-1.0, 1.0) * FULL_SCALE as f64) as i64))
    }

    /// Between the ends of the range, if it has any. They are good to nine digits of its limit.
    #[inline(always)]
    fn held(&self, counts: i64) -> i64 {
        match self.range.stored_ends() {
            Some([low, high]) => counts.max(i64::from(low) << 16).min(i64::from(high) << 16),
            None => counts,
        }
    }

    #[inline(always)]
    fn number(counts: i64, limit: f64) -> N {
        match N::SCALED {
            true => N::from_constant(Constant((counts / (1 << 16)) as u32, 0)),
            false => N::narrow(counts as f64 / FULL_SCALE as f64 * limit),
        }
    }
}
