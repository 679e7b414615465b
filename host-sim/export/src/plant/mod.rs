//! A plant's own fields, its equations and its step.

mod rates;
mod state;
mod step;

pub(crate) use state::extras;
pub(crate) use step::functions;
