//! A linkage's shapes and its ground.

use super::ground::Piece;
use super::shape::Solid;
use super::stop::Ground;
use super::surface::Surface;
use crate::contact::BroadPhase;
use crate::number::Real;
use crate::{Error, Units};

/// Up to `SHAPES` shapes and pieces of ground in all.
#[derive(Clone, Debug)]
pub(super) struct Colliders<T, const SHAPES: usize> {
    pub(super) solids: heapless::Vec<Solid<T>, SHAPES>,
    pub(super) pieces: heapless::Vec<Piece<T>, SHAPES>,
    /// Of the solids.
    pub(super) broad_phase: BroadPhase<T, 2, SHAPES>,
}

impl<T: Real, const SHAPES: usize> Colliders<T, SHAPES> {
    const FULL: Error = Error::Full {
        name: "shapes and pieces of ground",
        capacity: SHAPES,
    };

    #[inline(always)] // So that it is made in place.
    pub(super) const fn new() -> Self {
        Self {
            solids: heapless::Vec::new(),
            pieces: heapless::Vec::new(),
            broad_phase: BroadPhase::new(),
        }
    }

    fn room(&self) -> usize {
        SHAPES.saturating_sub(self.solids.len().saturating_add(self.pieces.len()))
    }

    pub(super) fn add_shape(&mut self, solid: Solid<T>) -> Result<(), Error> {
        if let Some(old) = self.solids.iter_mut().find(|old| old.body == solid.body) {
            *old = solid;
            self.wake();
        } else if self.room() == 0 || self.solids.push(solid).is_err() {
            return Err(Self::FULL);
        } else {
            self.broad_phase.grow();
        }
        Ok(())
    }

    /// It adds all of it or none.
    pub(super) fn add_ground(
        &mut self,
        ground: Ground,
        points: &[[f64; 2]],
        units: Units,
    ) -> Result<(), Error> {
        let (count, had) = (points.len(), self.pieces.len());
        Error::check(
            count >= 2,
            "the number of points of ground",
            count as f64,
            "2 or more",
        )?;
        if count - 1 > self.room() {
            return Err(Self::FULL);
        }
        let surface = Surface::new(ground.friction, ground.restitution)?;
        let point = |index: usize| points.get(index).map(|&[x, y]| [x, y + ground.height]);
        for index in 0..count {
            if let (Some(from), Some(to)) = (point(index), point(index.wrapping_add(1))) {
                let others = [point(index.wrapping_sub(1)), point(index.wrapping_add(2))];
                let piece = Piece::new([from, to], others, surface, units);
                let piece = piece.inspect_err(|_| self.pieces.truncate(had))?;
                // There is room, as was checked.
                let _ = self.pieces.push(piece);
            }
        }
        self.wake();
        Ok(())
    }

    pub(super) fn wake(&mut self) {
        for solid in &mut self.solids {
            solid.rest.wake();
        }
    }

    pub(super) fn is_asleep(&self, body: usize) -> bool {
        (self.solids.iter()).any(|solid| solid.body == body && solid.rest.is_asleep())
    }
}
