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

/// The least time of each in s, over many turns, so that a slow spell favours none.
fn times<const N: usize>(works: [&dyn Fn() -> Result<(), Error>; N]) -> Result<[f64; N], Error> {
    let mut least = [f64::INFINITY; N];
    for _ in 0..40 {
        for (least, work) in least.iter_mut().zip(works) {
            let start = Instant::now();
            work()?;
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    Ok(least)
}

/// For 100,000 steps.
fn run(mut settings: Settings, changes: &str) -> Result<(), Error> {
    settings.set_changes(&format!("duration=100 {changes}"))?;
    let mut run = Run::start(&settings)?;
    while run.step()? {}
    Ok(())
}

fn main() -> Result<(), Error> {
    for numeric in ["f64", "f32", "fixed"] {
        for method in ["verlet", "rk4"] {
            let changes = format!("numeric={numeric} method={method}");
            let ours = || run(Settings::load("pendulum", BUILT_IN)?, &changes);
            let text = || run(Settings::parse(PENDULUM, "text", &[])?, &changes);
            let [ours, text] = times([&ours, &text])?.map(|time| 1e4 * time);
            let ratio = text / ours;
            println!(
                "{changes}: {text:.0} ns a step as text, {ours:.0} built in, ratio {ratio:.2}"
            );
        }
    }
    for entry in BUILT_IN.iter().filter(|it| it.definition().text.is_some()) {
        let load = || Settings::load(entry.name(), BUILT_IN)?.with("numeric", "fixed");
        let [ready] = times([&|| Run::start(&load()?).map(drop)])?;
        println!(
            "{}: ready to step in fixed after {:.1} ms",
            entry.name(),
            1e3 * ready
        );
    }
    Ok(())
}
