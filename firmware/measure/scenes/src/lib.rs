//! One scene for each scenario of mechanics. A new one joins [`in_number`].
//!
//! Every parameter passes through `black_box`, so that no scene is worked out by the compiler.

#![no_std]

mod bodies;
mod contact;
mod joints;
mod particles;
mod scene;

pub use scene::{Scene, Visit};

use pendulo_core::number::{Fixed, Number, Real};
use pendulo_core::{Error, Scaled};
use scene::Visitor;

/// Visits every scene in `f64`, `f32` and `fixed`.
pub fn run(visit: Visit<'_>) -> Result<(), Error> {
    in_number::<f64, f64>("f64", visit)?;
    in_number::<f32, f32>("f32", visit)?;
    in_number::<Scaled, Fixed>("fixed", visit)
}

/// Ordinary arithmetic is in `T`, and models are in `N`.
fn in_number<T: Real, N: Number>(number: &'static str, visit: Visit<'_>) -> Result<(), Error> {
    let visitor = &mut Visitor { number, visit };
    particles::show::<T>(visitor)?;
    bodies::show::<T>(visitor)?;
    joints::show::<T>(visitor)?;
    contact::show::<T>(visitor)?;
    joints::show_models::<N>(visitor)
}
