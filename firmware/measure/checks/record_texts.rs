//! Compiles seeded random systems from their text, and runs each plant as the desktop does.

use pendulo_sim::{Error, Run, Settings};

#[path = "../../../host-sim/scenarios/tests/equations/random.rs"]
#[allow(dead_code)] // The desktop's tests use the rest.
mod random;

const PLANTS: u64 = 16;
const CONTROLLERS: u64 = 8;
/// As in `runs`.
const STEPS: u32 = 150;

/// A `static` of this `name`.
pub fn texts(name: &str, numeric: &str) -> Result<String, Error> {
    let mut list = String::new();
    let compile = |text: &str| {
        let settings = Settings::parse(text, "random", &[])?.with("numeric", numeric)?;
        let words = (settings.scenario().program.as_ref()).map(|program| program(&settings));
        Ok::<_, Error>((words.expect("equations have one")?, settings))
    };
    for seed in 0..PLANTS {
        let (words, settings) = compile(&random::Plant::new(seed, 0).text())?;
        let (mut run, mut start) = (Run::start(&settings)?, Vec::<[f64; 2]>::new());
        for name in run.columns().iter().map(|column| column.name()) {
            match start.last_mut().filter(|_| name.ends_with("_dot")) {
                Some(axis) => axis[1] = settings.number(name),
                None => start.push([settings.number(name), 0.0]),
            }
        }
        (0..STEPS).try_for_each(|_| run.step().map(drop))?;
        let hash = run.hash();
        list += &format!("(\"text-plant-{seed}\", &{words:?}, Some((&{start:?}, {hash}))),");
    }
    for seed in 0..CONTROLLERS {
        let words = compile(&random::closed_loop(seed))?.0;
        list += &format!("(\"text-controller-{seed}\", &{words:?}, None),");
    }
    Ok(format!("pub static {name}: &[Text] = &[{list}];\n"))
}
