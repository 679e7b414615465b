//! Records the programs, as a firmware's build script would.

use pendulo_compiler::{Error, Graph};
use pendulo_core::number::{Fixed, MicroF32, Number, Q8_8, Q8_24, Q16_16};
use std::path::PathBuf;

#[path = "src/equations.rs"]
mod equations;
#[path = "../link.rs"]
mod link;
mod record_texts;
use equations::*;

/// A `static` of this `name`.
fn programs<N: Number>(name: &str) -> Result<String, Error> {
    let blocks = Graph::of_controller(&EveryBlock(1.5), STEP, EveryBlock::RANGES)?;
    let mut list = String::new();
    for graph in [
        Graph::of_model(&PENDULUM, STEP, pendulum_ranges())?,
        Graph::of_model(&CART_POLE, STEP, cart_pole_ranges())?,
        Graph::of_model(&EveryFunction(1.5), STEP, EveryFunction::ranges())?,
        blocks.clone(),
        blocks.rescaled(),
    ] {
        list += &format!("&{:?},", graph.program::<N>()?);
    }
    Ok(format!("pub static {name}: Words = [{list}];\n"))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    link::main();
    let lists = [
        programs::<f64>("F64")?,
        programs::<f32>("F32")?,
        programs::<MicroF32>("MICRO_F32")?,
        programs::<Fixed>("FIXED")?,
        programs::<Q16_16>("Q16_16")?,
        programs::<Q8_24>("Q8_24")?,
        programs::<Q8_8>("Q8_8")?,
    ];
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let texts = record_texts::texts("FIXED", "fixed")? + &record_texts::texts("F32", "f32")?;
    std::fs::write(out.join("texts.rs"), texts)?;
    println!("cargo::rerun-if-changed=src/equations.rs");
    Ok(std::fs::write(out.join("programs.rs"), lists.concat())?)
}
