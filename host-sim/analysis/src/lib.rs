//! Reading logs, and fitting, comparing, tuning and plotting.
//!
//! It serves the `pendulo` crate, and may change in any release.

#![allow(missing_docs)] // None of it is a public API.

pub mod compare;
pub mod data;
pub mod fit;
pub mod linear;
pub mod motion;
pub mod plot;
mod statistics;
pub mod titles;
pub mod tune;
