//! Friction that sticks, around any integrator.
//!
//! The force jumps where the velocity changes sign, which would make a method chatter about zero. So
//! its direction is held while a method runs. If a velocity reverses, the step is taken again in
//! halves, down to the moment of the reversal, where the axis stops and then sticks or turns back.

use super::Status;
use super::system::{Point, Scales, Scheme, Strides, Substep, System, Travel};
use crate::each;
use crate::number::Number;

use core::cell::Cell;

/// A reversal is placed to within the step over 2 to this power.
const MOST_HALVINGS: u32 = 12;
/// For each axis. One reversal takes at most three attempts for each halving, and usually two.
const MOST_ATTEMPTS: usize = 96;

/// A system with a constant drag on each sliding axis, and no motion on each stuck one.
struct Rubbing<'a, S, N, const AXES: usize> {
    free: &'a S,
    /// `None` where the axis is stuck.
    drag: [Option<N>; AXES],
    /// Whether a velocity has passed zero, even in a substep.
    reversed: Cell<bool>,
}

impl<S: System<N, AXES>, N: Number, const AXES: usize> System<N, AXES> for Rubbing<'_, S, N, AXES> {
    #[inline(always)]
    fn evaluate(&self, at: [&[N; AXES]; 2], fraction: u32, result: &mut [N; AXES]) {
        let free = self.free.acceleration(at[0], at[1], fraction);
        *result = each(N::ZERO, |i| {
            self.drag[i].map_or(N::ZERO, |drag| N::add_sums(free[i], drag))
        });
    }

    #[inline(always)]
    fn committed(&self, velocity: &[N; AXES]) {
        if (0..AXES).any(|i| pushed_on(velocity[i], self.drag[i])) {
            self.reversed.set(true);
        }
    }

    #[inline(always)]
    fn used(&self) -> usize {
        self.free.used()
    }

    #[inline(always)]
    fn travel(&self, axis: usize) -> Travel {
        self.free.travel(axis)
    }

    #[inline(always)]
    fn strides(&self, axis: usize) -> &Strides {
        self.free.strides(axis)
    }

    #[inline(always)]
    fn scales(&self) -> &[Scales; AXES] {
        self.free.scales()
    }

    #[inline(always)]
    fn step(&self) -> f64 {
        self.free.step()
    }

    #[inline(always)]
    fn saturations(&self) -> &Cell<u32> {
        self.free.saturations()
    }
}

/// Whether `velocity` runs with the drag, which only a reversal brings about.
#[inline(always)]
fn pushed_on<N: Number>(velocity: N, drag: Option<N>) -> bool {
    drag.is_some_and(|drag| {
        (velocity > N::ZERO && drag > N::ZERO) || (velocity < N::ZERO && drag < N::ZERO)
    })
}

/// One step, with the deceleration `friction` against the motion of each axis.
#[inline(always)]
pub(crate) fn advance<N: Number, const AXES: usize>(
    scheme: impl Scheme,
    free: &impl System<N, AXES>,
    friction: [N; AXES],
    point: &mut Point<N, AXES>,
) -> Status {
    attempt(scheme, free, friction, point, Substep::WHOLE_STEP, false)
        .unwrap_or_else(|| advance_in_parts(scheme, free, friction, point))
}

#[cold]
#[inline(never)]
fn advance_in_parts<N: Number, const AXES: usize>(
    scheme: impl Scheme,
    free: &impl System<N, AXES>,
    friction: [N; AXES],
    point: &mut Point<N, AXES>,
) -> Status {
    let (mut over, mut status) = (Substep::WHOLE_STEP.first_half(), Status::Converged);
    let mut attempts_left = MOST_ATTEMPTS.saturating_mul(free.used());
    while over.start < Substep::WHOLE_STEP.end() {
        attempts_left = attempts_left.saturating_sub(1);
        let last_resort = over.halvings >= MOST_HALVINGS || attempts_left == 0;
        let Some(outcome) = attempt(scheme, free, friction, point, over, last_resort) else {
            over = over.first_half();
            continue;
        };
        if outcome == Status::Unconverged || attempts_left == 0 {
            status = Status::Unconverged;
        }
        over = over.next();
        while let Some(longer) = over.doubled() {
            over = longer;
        }
    }
    status
}

/// Moves `point` to the end of `over`. If a velocity reverses, it changes nothing and gives `None`,
/// or as a last resort stops that axis where it was.
#[inline(always)]
fn attempt<N: Number, const AXES: usize>(
    scheme: impl Scheme,
    free: &impl System<N, AXES>,
    friction: [N; AXES],
    point: &mut Point<N, AXES>,
    over: Substep,
    last_resort: bool,
) -> Option<Status> {
    let (before, saturations) = (*point, free.saturations().get());
    let pull = match (0..free.used().min(AXES)).any(|i| point.velocity[i] == N::ZERO) {
        true => free.acceleration(&point.position, &point.velocity, over.start),
        false => [N::ZERO; AXES],
    };
    let drag = each(None, |i| {
        let at_rest = point.velocity[i] == N::ZERO;
        if at_rest && friction[i] > N::ZERO && N::magnitude(pull[i]) <= friction[i] {
            return None;
        }
        let heading = if at_rest { pull[i] } else { point.velocity[i] };
        Some(match heading > N::ZERO {
            true => N::subtract_sums(N::ZERO, friction[i]),
            false => friction[i],
        })
    });
    let rubbing = Rubbing {
        free,
        drag,
        reversed: Cell::new(false),
    };
    let status = scheme.advance(&rubbing, point, over);

    if !rubbing.reversed.get() {
        return Some(status);
    }
    if !last_resort {
        *point = before;
        free.saturations().set(saturations);
        return None;
    }
    for (i, drag) in drag.into_iter().enumerate().take(AXES) {
        if pushed_on(point.velocity[i], drag) {
            (point.position[i], point.turns[i]) = (before.position[i], before.turns[i]);
            point.velocity[i] = N::ZERO;
        }
    }
    Some(status)
}
