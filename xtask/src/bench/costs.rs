//! The baseline's counts for the pendulum, as the table that `pendulo compare` is built with.

use super::baseline;
use crate::tools::root;
use anyhow::Result;

const TABLE: &str = "host-sim/analysis/src/compare/costs.txt";

/// The benchmark's name for each method, and the command line's.
const METHODS: [(&str, &str); 3] = [
    ("euler", "semi-implicit-euler"),
    ("verlet", "verlet"),
    ("rk4", "rk4"),
];
const NUMERICS: [&str; 5] = ["fixed", "q16.16", "f32", "f32-micromath", "f64"];

fn table() -> Result<String> {
    let counts = baseline::read()?;
    let line = |(numeric, (case, method))| {
        let count = |core| counts.get(&format!("{case}-{numeric} {core} opt-level=3"));
        Some(format!(
            "{numeric} {method} {:.0} {:.0}\n",
            count("m0")?,
            count("m4f")?
        ))
    };
    let cases = NUMERICS
        .into_iter()
        .flat_map(|numeric| METHODS.map(|method| (numeric, method)));
    Ok(cases.filter_map(line).collect())
}

pub(super) fn save() -> Result<()> {
    Ok(std::fs::write(root().join(TABLE), table()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compare_has_the_baselines_counts() {
        let saved = std::fs::read_to_string(root().join(TABLE)).unwrap();
        assert_eq!(saved, table().unwrap(), "run `cargo xtask bench --save`");
    }
}
