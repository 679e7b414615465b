//! Counts the small systems from which `pendulo compare` learns to estimate a cost.

use super::peers::RUN_ON;
use crate::qemu::{self, MEASURE, measure_cargo};
use crate::tools;
use anyhow::Result;
use std::collections::BTreeMap;

/// Writes a line for each case that both cores ran: its three words, and its count on each.
pub(super) fn save() -> Result<()> {
    qemu::ensure_installed()?;
    let build = "build --release --package pendulo-bench --example survey --features survey";
    let targets = RUN_ON.iter().flat_map(|core| ["--target", core.target]);
    tools::run(measure_cargo(build).args(targets))?;
    let [m0, m4f] = RUN_ON.map(|core| core.run("examples/survey"));
    let (m0, m4f) = (m0?, m4f?);
    let m4f = BTreeMap::from_iter(m4f.lines().filter_map(|line| line.rsplit_once(' ')));
    let both = |line: &str| Some(format!("{line} {}\n", m4f.get(line.rsplit_once(' ')?.0)?));
    let path = tools::root().join(MEASURE).join("bench/survey/counts.txt");
    std::fs::write(path, String::from_iter(m0.lines().filter_map(both)))?;
    eprintln!("To fit the prices to these counts, run `cargo test -p pendulo-analysis estimate`.");
    Ok(())
}
