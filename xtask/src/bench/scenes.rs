//! The cost of each scene of mechanics, and the budgets that some of them have.

use crate::qemu::{self, CORES};
use anyhow::{Context, Result, bail};
use serde::Serialize;

/// For one frame at 60 Hz on a Cortex-M0, in instructions.
const FRAME_BUDGET: u32 = 500_000;
const BUDGETED: [&str; 2] = ["balls-fixed", "cloth-fixed"];
/// For the mean of a step or a frame on a Cortex-M0. The biped's 250 steps may take 35 million.
const MEAN_BUDGETS: [(&str, f64); 2] =
    [("biped-fixed", 140_000.0), ("balls-piled-fixed", 200_000.0)];
/// Ten times the balls, at the same density.
const CROWDS: [&str; 2] = ["gas-16-fixed", "gas-160-fixed"];
const MOST_CROWD_RATIO: f64 = 15.0;

/// One scene in one number type on one core, at `opt-level = 3`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Cost {
    /// The scene and the number type, as in `balls-fixed`.
    pub(super) case: String,
    pub(super) core: &'static str,
    /// The mean over the calls.
    pub(super) instructions: f64,
    pub(super) worst_instructions: u32,
}

pub(super) fn measure() -> Result<Vec<Cost>> {
    qemu::build_for_cores("build --release --bin scenes")?;
    let mut costs = Vec::new();
    for core in &CORES {
        costs.extend(parse_all(core.name, &core.run("scenes")?)?);
    }
    Ok(costs)
}

pub(super) fn parse_all(core: &'static str, printed: &str) -> Result<Vec<Cost>> {
    let cost = |line| parse(core, line).with_context(|| format!("the scenes printed `{line}`"));
    (printed.lines().filter_map(|line| cost(line).transpose())).collect()
}

/// A scene that is too long for the timer has no counts.
fn parse(core: &'static str, line: &str) -> Result<Option<Cost>> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_scene, _number, _hash] => Ok(None),
        [scene, number, _hash, mean, worst] => Ok(Some(Cost {
            case: format!("{scene}-{number}"),
            core,
            instructions: mean.parse()?,
            worst_instructions: worst.parse()?,
        })),
        _ => bail!("it is not three words, or five"),
    }
}

pub(super) fn find<'a>(costs: &'a [Cost], case: &str, core: &str) -> Option<&'a Cost> {
    (costs.iter()).find(|cost| cost.case == case && cost.core == core)
}

pub(super) fn faults(costs: &[Cost]) -> Vec<String> {
    let on_m0 = |case| find(costs, case, CORES[0].name);
    let mut faults = Vec::new();
    for case in BUDGETED {
        if on_m0(case).is_none_or(|cost| cost.worst_instructions > FRAME_BUDGET) {
            faults.push(format!(
                "a frame of {case} is over {FRAME_BUDGET} instructions"
            ));
        }
    }
    for (case, budget) in MEAN_BUDGETS {
        if on_m0(case).is_none_or(|cost| cost.instructions > budget) {
            faults.push(format!(
                "{case} takes over {budget} instructions on average"
            ));
        }
    }
    match CROWDS.map(on_m0) {
        [Some(few), Some(many)] if many.instructions <= MOST_CROWD_RATIO * few.instructions => {}
        _ => faults.push(format!(
            "ten times the balls cost over {MOST_CROWD_RATIO} times as much"
        )),
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_over_budget_or_a_costly_crowd_is_a_fault() {
        let with_pile = |cloth: &str, crowd: u32, pile: u32| {
            let printed = format!(
                "balls fixed 0 1 500000\ncloth fixed 0 {cloth}\n\
                 gas-16 fixed 0 10 10\ngas-160 fixed 0 {crowd} 999\n\
                 biped fixed 0 140000 999999\nballs-piled fixed 0 {pile} 999999"
            );
            let costs = printed.lines().flat_map(|line| parse("m0", line).unwrap());
            faults(&costs.collect::<Vec<_>>())
        };
        let faults = |cloth, crowd| with_pile(cloth, crowd, 200_000);
        assert!(with_pile("1 1", 150, 200_001)[0].contains("balls-piled-fixed"));
        assert_eq!(faults("1 1", 150), [""; 0]);
        assert!(faults("1 500001", 150)[0].contains("cloth-fixed"));
        assert!(faults("", 150)[0].contains("cloth-fixed"));
        assert!(faults("1 1", 151)[0].contains("ten times"));
    }
}
