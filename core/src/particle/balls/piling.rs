//! Which balls are a pile. The rest keep their exact impacts.

use super::Balls;
use super::ball::{Ball, Start, size};
use crate::Vector;
use crate::contact::{Islands, of_body};
use crate::number::Real;
use crate::particle::wall::Plane;

/// Above this restitution, a blow travels from ball to ball, as in Newton's cradle. Below it, a pile
/// moves much as one.
const LIVELY: f64 = 0.6;

/// How two balls that may touch in the step are met.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meeting {
    /// One lies on the other, which is held up. Or it lands so heavily that their impacts would have no end.
    Stacked,
    /// Far faster than the forces could make them within a step.
    Blow,
    Other,
}

impl<T: Real, const D: usize, const AXES: usize, const WALLS: usize> Balls<T, D, AXES, WALLS> {
    /// Marks each ball of an island with a pile in it as one to be solved. It gives the islands, unless
    /// there is none.
    pub(super) fn find_piles(&mut self, start: &Start<T, AXES>) -> Option<Islands<AXES>> {
        let (mut islands, looks) = (Islands::new(self.balls.len()), self.looks_for_piles());
        let is_lively = self.restitution > T::from_f64(LIVELY) && !self.was_cut_short;
        let (mut is_stacked, mut is_struck) = ([false; AXES], [false; AXES]);
        for (index, (is_stacked, is_struck)) in
            (0..self.balls.len()).zip(is_stacked.iter_mut().zip(&mut is_struck))
        {
            let is_piled = |index| {
                self.balls
                    .get(index)
                    .is_some_and(|ball: &Ball<T, D>| ball.is_piled)
            };
            *is_stacked = is_piled(index);
            self.broad_phase.neighbours(index, false, |other| {
                islands.join(index, other);
                if is_lively || (looks && !*is_stacked && !is_piled(other)) {
                    let meeting = self.meeting([index, other], start);
                    *is_stacked |= looks && meeting == Meeting::Stacked;
                    *is_struck |= is_lively && meeting == Meeting::Blow;
                }
            });
        }
        let mut is_found = false;
        for island in islands.all() {
            let any = |flags: &[bool]| {
                islands
                    .bodies(island)
                    .any(|index| flags.get(index) == Some(&true))
            };
            if any(&is_stacked) {
                let is_solved = !any(&is_struck);
                is_found |= is_solved;
                for index in islands.bodies(island) {
                    if let Some(ball) = self.balls.get_mut(index) {
                        ball.is_solved = is_solved;
                    }
                }
            }
        }
        is_found.then_some(islands)
    }

    #[inline(never)]
    fn meeting(&self, pair: [usize; 2], [position, velocity]: &Start<T, AXES>) -> Meeting {
        let (Some(a), Some(b)) = (self.balls.get(pair[0]), self.balls.get(pair[1])) else {
            return Meeting::Other;
        };
        let kick = if size(a.path.kick) > size(b.path.kick) {
            a.path.kick
        } else {
            b.path.kick
        };
        let (reach, slow) = (a.radius + b.radius, size(kick + kick));
        if slow == T::ZERO || reach == T::ZERO {
            return Meeting::Other;
        }
        let [apart, parting] = [position, velocity]
            .map(|axes| Vector::<T, D>(of_body(axes, pair[1])) - Vector(of_body(axes, pair[0])));
        let (distance, normal) = apart.polar();
        let near = size(a.path.bend) + size(b.path.bend);
        if distance - reach >= normal.dot(a.path.heading - b.path.heading) + near {
            return Meeting::Other;
        }
        let (closing, pressing) = (-normal.dot(parting), normal.dot(kick));
        let ([upper, lower], ball) = if pressing > T::ZERO {
            (pair, b)
        } else {
            ([pair[1], pair[0]], a)
        };
        let [upper_inverse, lower_inverse] =
            [upper, lower].map(|index| self.particles.inverse_mass(index));
        let (place, speed) = (
            Vector(of_body(position, lower)),
            Vector(of_body(velocity, lower)),
        );
        let mut walls = self.walls.iter().map(|wall| wall.facing(|| place));
        let is_slow = |speed: T| self.was_cut_short || speed.abs() <= slow;
        let holds = |wall: Plane<T, D>| {
            wall.height(place) - ball.radius <= near + self.grain
                && wall.normal.dot(kick) < T::ZERO
                && is_slow(wall.normal.dot(speed))
        };
        // It is 16 times as heavy.
        let is_crushing = upper_inverse < T::shifted_down(lower_inverse, 3)
            && self.restitution <= T::from_f64(LIVELY);
        let is_above = pressing.abs() > T::shifted_down(slow, 3);
        if is_above
            && (is_slow(closing) || is_crushing)
            && (lower_inverse == T::ZERO || walls.any(holds))
        {
            Meeting::Stacked
        } else if T::shifted_down(closing, 1) > slow {
            Meeting::Blow
        } else {
            Meeting::Other
        }
    }
}
