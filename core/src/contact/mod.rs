//! Contact by warm-started impulses, for a [`Linkage`](crate::linkage::Linkage)'s quick step and for piles
//! of [`Balls`](crate::particle::Balls).
//!
//! Each finds its own contacts. The rest is here: the broad phase, the islands of bodies that may touch,
//! the rows, their solver, and sleep. A body has `K` axes, and the last is an angle if it `SPINS`.

mod approach;
mod broad_phase;
mod islands;
mod list;
mod masses;
mod row;
mod rows;
mod sleep;
mod solver;
mod sweeps;

pub(crate) use approach::Approach;
pub(crate) use broad_phase::BroadPhase;
pub(crate) use islands::Islands;
pub(crate) use row::{Line, WORLD, of_body};
pub(crate) use rows::{Contact, Rows};
pub(crate) use sleep::Rest;
pub(crate) use solver::{Motion, Solver};
