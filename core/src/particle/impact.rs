//! Two balls: when they meet, and what happens then.

use super::contact::at_least_zero;
use super::path::{Path, halved};
use crate::Vector;
use crate::integrate::Timing;
use crate::number::Real;

/// What is left of the step when two balls next meet, if they do. `left` is the present.
///
/// `reach` is the sum of their radii. Two that touch already may sink into each other by `slop`, or a
/// pile would pass ever smaller blows about without end. Their relative motion is taken as straight,
/// which it is if both have the same acceleration.
#[inline(never)]
pub(super) fn meeting<T: Real, const D: usize>(
    a: &Path<T, D>,
    b: &Path<T, D>,
    reach: T,
    slop: T,
    left: T,
) -> Option<T> {
    let (from, to) = (
        b.position_at(left) - a.position_at(left),
        b.position - a.position,
    );
    let apart = from.length();
    if apart + slop + slop < reach {
        return Some(left);
    }
    let (way, direction) = (to - from).polar();
    let to_nearest = -from.dot(direction);
    if to_nearest <= T::ZERO || apart - way > reach {
        return None;
    }
    let miss = (from + direction * to_nearest).length();
    if apart <= reach + slop {
        let nearest = if way < to_nearest { to.length() } else { miss };
        return (nearest + slop < reach).then_some(left);
    }
    if miss >= reach {
        return None;
    }
    let sine = miss / reach;
    let to_contact = at_least_zero(to_nearest - reach * (T::one() - sine * sine).sqrt());
    (to_contact < way).then(|| left - left * (to_contact / way))
}

/// The distance and the direction from one centre to another. Two at one point part along the first axis.
#[inline]
pub(super) fn line_of_centres<T: Real, const D: usize>(apart: Vector<T, D>) -> (T, Vector<T, D>) {
    match apart.polar() {
        (distance, normal) if normal != Vector::ZERO => (distance, normal),
        (distance, _) => (
            distance,
            Vector::each(|axis| if axis == 0 { T::one() } else { T::ZERO }),
        ),
    }
}

/// What a collision came to, as stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blow<T, const D: usize> {
    /// Of the first ball.
    pub(super) centre: Vector<T, D>,
    /// Towards the second.
    pub(super) normal: Vector<T, D>,
    /// The change of their relative velocity.
    pub(super) size: T,
}

/// Gives two balls equal and opposite impulses along the line of their centres. `lightness` is one over
/// each mass, and not both zero.
#[inline(never)]
pub(super) fn collide<T: Real, const D: usize>(
    [a, b]: [&mut Path<T, D>; 2],
    lightness: [T; 2],
    reach: T,
    restitution: T,
    left: T,
    timing: &Timing<T>,
) -> Blow<T, D> {
    let centre = a.position_at(left);
    let (apart, normal) = line_of_centres(b.position_at(left) - centre);
    let closing = normal.dot(a.velocity_at(left) - b.velocity_at(left));
    let bounce = at_least_zero(closing + closing * restitution);
    // A ball that lies on another has no closing speed yet, but would gain it within the step.
    let pressing = closing + normal.dot(halved((a.kick - b.kick) * left));
    let size = if pressing > bounce { pressing } else { bounce };

    let total = lightness[0] + lightness[1];
    let shares = [-(lightness[0] / total), lightness[1] / total];
    let mut sunk = at_least_zero(reach - apart);
    for (path, share) in [&mut *a, &mut *b].into_iter().zip(shares) {
        path.strike(normal * (size * share), left, timing);
    }
    // Under a first-order method, a path does not quite follow its velocity.
    let sunk_at_end = reach - normal.dot(b.position - a.position);
    if sunk_at_end > sunk {
        sunk = sunk_at_end;
    }
    for (path, share) in [a, b].into_iter().zip(shares) {
        path.position += normal * (sunk * share);
    }
    Blow {
        centre,
        normal,
        size,
    }
}
