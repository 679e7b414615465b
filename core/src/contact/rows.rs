//! The rows of one step, from joints, servos and contacts.

use super::list::List;
use super::masses::Masses;
use super::row::{Key, Law, Line, Row, of_body};
use crate::integrate::Timing;
use crate::number::{Number, Real};

/// Two bodies that touch, or may within the step.
#[derive(Clone, Copy)]
pub(crate) struct Contact<T> {
    /// Tells it from the others of these bodies. Its rows of friction take the next numbers.
    pub(crate) feature: u16,
    /// Below zero, they overlap.
    pub(crate) gap: T,
    /// The overlap that is left alone, so that a contact at rest stays closed.
    pub(crate) slop: T,
    pub(crate) restitution: T,
}

/// Room for `COUNT × EACH`. Add them island by island.
pub(crate) struct Rows<
    'a,
    T: Real,
    const K: usize,
    const SPINS: bool,
    const AXES: usize,
    const COUNT: usize,
    const EACH: usize,
> {
    pub(super) list: &'a mut List<Row<T, K>, COUNT, EACH>,
    pub(super) masses: &'a Masses<T, K, SPINS, AXES>,
    /// Its step is one over ours.
    pub(super) per_step: &'a Timing<T>,
    /// The velocities before the step's forces, so that a bounce cannot gain by them.
    pub(super) approach: &'a [T; AXES],
    /// A rebound of no more than this would be over within a step or two.
    pub(super) least_rebound: T,
    /// Half of what the forces alone would move a body at rest by.
    pub(super) sag: T,
    /// Whether anything moves that no impulse can slow. That is not among the solver's velocities.
    pub(super) has_drift: bool,
    pub(super) has_overflowed: bool,
    /// Zero, with the saturation mark of any servo's torque.
    pub(super) mark: T,
    /// That of the rows that are added next.
    pub(crate) island: usize,
}

impl<
    T: Real,
    const K: usize,
    const SPINS: bool,
    const AXES: usize,
    const COUNT: usize,
    const EACH: usize,
> Rows<'_, T, K, SPINS, AXES, COUNT, EACH>
{
    /// Holds a length that is now `error` at zero.
    pub(crate) fn add_joint(&mut self, line: &Line<T, K>, feature: u16, error: T) {
        if let Some((row, [scale, _])) = self.add(line, feature) {
            row.correction = T::to_bare(-error * scale);
        }
    }

    /// An implicit servo. `kick` is its impulse over the step if the joint did not turn, and `limit` the most
    /// that it may be. `give` is 1 / (1 + mobility × step × (kd + step × kp)).
    pub(crate) fn add_servo(
        &mut self,
        line: &Line<T, K>,
        feature: u16,
        [kick, limit]: [T; 2],
        give: T::Weight,
    ) {
        let heaviest = self.masses.heaviest;
        self.mark = T::pass_mark(self.mark, kick);
        if let Some((row, [_, root])) = self.add(line, feature) {
            let (scale, drift) = (root * heaviest, T::from_bare(row.goal));
            row.goal =
                T::to_bare(drift - T::weigh([give], [drift]) + T::weigh([give], [kick]) * scale);
            let limit = T::to_bare(limit * scale);
            row.law = Law::Servo { give, limit };
        }
    }

    /// The bodies may close the gap along `normal` in this step, and no more. Along each of the
    /// `frictions`, the impulse is at most that many times the normal's.
    #[inline(never)]
    pub(crate) fn add_contact(
        &mut self,
        normal: &Line<T, K>,
        frictions: &[(Line<T, K>, T)],
        contact: &Contact<T>,
    ) {
        let (gap, slop) = (contact.gap, contact.slop + self.sag);
        let closing = match gap > T::ZERO {
            true => self.per_step.change(gap),
            false => T::ZERO,
        };
        let rebound = match contact.restitution > T::ZERO {
            true => -contact.restitution * self.measure(normal, |_| true),
            false => T::ZERO,
        };
        let bounces = rebound > self.least_rebound || rebound < -closing;
        let Some((row, [scale, root])) = self.add(normal, contact.feature) else {
            return;
        };
        let drift = T::from_bare(row.goal);
        if gap > T::ZERO {
            row.goal = T::to_bare(drift - closing * scale);
        }
        let rebound = if bounces {
            T::to_bare(drift + rebound * scale)
        } else {
            row.goal
        };
        row.law = Law::Contact { rebound };
        // Half of a deep overlap goes in each step, down to half of the slop.
        let correction = match gap {
            gap if gap < -slop => -T::halved(gap + T::halved(slop)),
            gap if gap < T::ZERO => -(gap + slop),
            gap => -(T::halved(gap) + slop),
        };
        row.correction = T::to_bare(correction * scale);
        let mut feature = contact.feature;
        for &(ref line, friction) in frictions.iter().filter(|it| it.1 > T::ZERO) {
            feature = feature.wrapping_add(1);
            if let Some((row, [_, along])) = self.add(line, feature) {
                row.law = Law::Friction(friction * (along / root));
            }
        }
    }

    /// The speed along a line before the step, from the axes whose root `counts`.
    #[inline]
    fn measure(&self, line: &Line<T, K>, counts: impl Fn(T) -> bool) -> T {
        let mut parts = [T::ZERO; 2];
        for ((part, &body), gradient) in parts.iter_mut().zip(&line.bodies).zip(&line.gradients) {
            let (velocity, roots) = (
                of_body::<T, K>(self.approach, body),
                of_body::<T, K>(&self.masses.roots, body),
            );
            for axis in 0..K {
                if counts(roots[axis]) && velocity[axis] != T::ZERO {
                    *part = *part + gradient[axis] * velocity[axis];
                }
            }
        }
        parts[1] - parts[0]
    }

    /// A row that holds the line still, with its scale and the root of its mobility. There is none if
    /// neither body can move along it.
    #[inline(never)]
    fn add(&mut self, line: &Line<T, K>, feature: u16) -> Option<(&mut Row<T, K>, [T; 2])> {
        let (cosines, root) = self.masses.normalised(line);
        self.has_overflowed |= self.list.room() == 0;
        if root == T::ZERO || self.has_overflowed {
            return None;
        }
        let scale = self.masses.scale(root);
        let goal = match self.has_drift {
            true => T::to_bare(-self.measure(line, |root| root == T::ZERO) * scale),
            false => Number::ZERO,
        };
        let bodies = [line.bodies[0] as u16, line.bodies[1] as u16];
        self.list.push(Row {
            key: Key { bodies, feature },
            island: self.island as u16,
            cosines,
            law: Law::Joint,
            goal,
            correction: Number::ZERO,
            impulse: Number::ZERO,
            change: Number::ZERO,
        });
        Some((self.list.items_mut().last_mut()?, [scale, root]))
    }
}
