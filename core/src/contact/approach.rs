//! Where a moving point first meets a convex shape.
//!
//! A contact that is still open stands for the shape by a plane. The plane at the nearest point would
//! stop a body that is only passing by, so it is moved to where the body would land.

use crate::Vector;
use crate::number::Real;

const MOST_ADVANCES: u32 = 6;

#[derive(Clone, Copy)]
pub(crate) struct Approach<T, const D: usize> {
    /// From the plane, at the start of the step.
    pub(crate) gap: T,
    /// Out of the shape.
    pub(crate) normal: Vector<T, D>,
    /// How far the point goes before it is at the plane's place on the shape.
    pub(crate) moved: Vector<T, D>,
}

impl<T: Real, const D: usize> Approach<T, D> {
    /// For a point that would `travel` from the shape in the step. `nearest` gives the gap and the normal
    /// once it has moved, and a gap within `close` is as good as none. It is `None` if the point has
    /// passed by then.
    #[inline]
    pub(crate) fn find(
        travel: Vector<T, D>,
        close: T,
        mut nearest: impl FnMut(Vector<T, D>) -> (T, Vector<T, D>),
    ) -> Option<Self> {
        let (mut moved, mut left) = (Vector::ZERO, travel);
        let mut advances = 0u32;
        loop {
            let (gap, normal) = nearest(moved);
            let closing = if gap > close {
                -normal.dot(left)
            } else {
                T::ZERO
            };
            if closing <= gap || gap <= close || advances == MOST_ADVANCES {
                if advances == 0 {
                    return Some(Self { gap, normal, moved });
                }
                let behind = -normal.dot(moved);
                let gap = gap + behind;
                return (behind > T::ZERO).then_some(Self { gap, normal, moved });
            }
            // It stops just short, since the normal at a corner itself could be any.
            let step = left * ((gap - T::halved(close)) / closing);
            (moved, left, advances) = (moved + step, left - step, advances.wrapping_add(1));
        }
    }
}
