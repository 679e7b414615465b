//! `--lqr`: a regulator and an observer for a plant, written as its controller.
//!
//! [`problem`] linearises the plant and finds what can be held, [`extended`] adds delays and
//! disturbances, [`gains`] solves for one choice of weights, [`text`] writes that as equations, and
//! [`choose`] picks the weights that the user left open.

mod choose;
mod extended;
mod gains;
mod problem;
mod text;

pub(super) use choose::design;
