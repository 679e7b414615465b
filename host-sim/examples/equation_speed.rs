//! Times equation files on the desktop. Run it with `--release`, on an idle machine.

use pendulo::scenario::BUILT_IN;
use pendulo::{Error, Run, Settings};
use std::time::Instant;

const PENDULUM: &str = r#"
[plant]
equations = """
angle'' = -9.81 / 0.25 * sin(angle) - 0.1 * angle'
energy = 0.1 * 0.25^2 * angle'^2 / 2 + 0.1 * 9.81 * 0.25 * (1 - cos(angle))
"""
start = { angle = 2 }
"#;

/// The least of five, in s.
fn time(work: impl Fn() -> Result<(), Error>) -> Result<f64, Error> {
    (0..5).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        work().map(|()| least.min(start.elapsed().as_secs_f64()))
    })
}

/// From reading it to its last step, of 100,000.
fn run(load: &dyn Fn() -> Result<Settings, Error>, changes: &str) -> Result<f64, Error> {
    time(|| {
        let mut settings = load()?;
        settings.set_changes(&format!("duration=100 {changes}"))?;
        let mut run = Run::start(&settings)?;
        while run.step()? {}
        Ok(())
    })
}

fn main() -> Result<(), Error> {
    for numeric in ["f64", "f32", "fixed"] {
        for method in ["verlet", "rk4"] {
            let changes = format!("numeric={numeric} method={method}");
            let ours = 1e4 * run(&|| Settings::load("pendulum", BUILT_IN), &changes)?;
            let text = 1e4 * run(&|| Settings::parse(PENDULUM, "text", &[]), &changes)?;
            println!(
                "{changes}: {text:.0} ns a step as text, {ours:.0} built in, ratio {:.2}",
                text / ours
            );
        }
    }
    for entry in BUILT_IN.iter().filter(|it| it.definition().text.is_some()) {
        let load = || Settings::load(entry.name(), BUILT_IN)?.with("numeric", "fixed");
        let ready = 1e3 * time(|| Run::start(&load()?).map(drop))?;
        println!(
            "{} is ready to step in fixed after {ready:.1} ms",
            entry.name()
        );
    }
    Ok(())
}
