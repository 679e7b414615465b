//! What a step costs on a chip, from the benchmark's counts for the pendulum.

use pendulo_sim::{Numeric, Settings};

/// Lines of number type, method and mean instructions on each core. `cargo xtask bench --save` writes it.
const COUNTS: &str = include_str!("costs.txt");

pub(super) const CORES: [&str; 2] = ["M0", "M4F"];

/// Instructions in a step, on each of the [`CORES`].
pub(super) type Cost = [f64; 2];

fn counted(numeric: &str, method: &str) -> Option<Cost> {
    COUNTS
        .lines()
        .find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
            [n, m, m0, m4f] if (n, m) == (numeric, method) => {
                Some([m0.parse().ok()?, m4f.parse().ok()?])
            }
            _ => None,
        })
}

/// `None` unless the benchmark ran this equation, in this number type and by this method.
pub(super) fn measured(settings: &Settings) -> Option<Cost> {
    let has = |term| settings.number(term) != 0.0;
    // An equation file may have the same name.
    let is_benchmarked = settings.scenario().name == "pendulum"
        && settings.scenario().program.is_none()
        && has("damping")
        && !has("dry_friction")
        && !has("quadratic_friction");
    counted(&settings.numeric().to_string(), settings.choice("method")).filter(|_| is_benchmarked)
}

/// A weight for putting steps in order of cost, where there is no count or estimate. It is never shown.
///
/// It is the pendulum's count, or else RK4's in proportion to the evaluations of the equation. It is
/// infinite for a method whose work varies.
pub(super) fn weight(numeric: Numeric, method: &str) -> Cost {
    let family = match numeric {
        Numeric::Q(_) => "q16.16".into(),
        other => other.to_string(),
    };
    let share = match method {
        "euler" | "semi-implicit-euler" | "verlet" => 0.25,
        "midpoint" => 0.5,
        _ => f64::INFINITY,
    };
    let from_rk4 = || Some(counted(&family, "rk4")?.map(|count| count * share));
    counted(&family, method)
        .or_else(from_rk4)
        .unwrap_or([f64::INFINITY; 2])
}
