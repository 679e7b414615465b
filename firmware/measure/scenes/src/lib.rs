//! One scene for each scenario of mechanics. A new one joins [`in_number`].
//!
//! Every parameter passes through `black_box`, so that no scene is worked out by the compiler.

#![no_std]

mod bodies;
mod joints;
mod particles;
mod scene;

pub use scene::{Scene, Visit};

use pendulo_core::number::Real;
use pendulo_core::{Error, Scaled};
use scene::Visitor;

/// Visits every scene in `f64`, `f32` and `fixed`.
pub fn run(visit: Visit<'_>) -> Result<(), Error> {
    in_number::<f64>(&mut Visitor {
        number: "f64",
        is_fixed: false,
        visit,
    })?;
    in_number::<f32>(&mut Visitor {
        number: "f32",
        is_fixed: false,
        visit,
    })?;
    in_number::<Scaled>(&mut Visitor {
        number: "fixed",
        is_fixed: true,
        visit,
    })
}

fn in_number<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    particles::show::<T>(visitor)?;
    bodies::show::<T>(visitor)?;
    joints::show::<T>(visitor)?;
    Ok(())
}
