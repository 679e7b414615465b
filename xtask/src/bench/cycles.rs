//! Estimates cycles on a Cortex-M0+, by running the M0's programs again in rp2040js.

use super::{peers, scenes};
use crate::node;
use crate::qemu::CORES;
use crate::tools;
use anyhow::Result;
use std::collections::BTreeMap;

/// The mean over the calls, by case.
pub(super) type Cycles = BTreeMap<String, f64>;

/// The programs must have been built.
pub(super) fn measure() -> Result<Cycles> {
    node::ensure_packages(node::EMULATOR)?;
    let m0 = &CORES[0];
    let run = |program| {
        let mut node = tools::command("node", node::EMULATOR);
        tools::output(node.arg("src/cycles.js").arg(m0.built(program)))
    };
    // There they print cycles in place of instructions.
    let peers = peers::parse(m0.name, &run(peers::PROGRAM)?)?;
    let scenes = scenes::parse_all(m0.name, &run("scenes")?)?;
    let costs = peers.into_iter().map(|outcome| outcome.cost).chain(scenes);
    Ok(costs.map(|cost| (cost.case, cost.instructions)).collect())
}
