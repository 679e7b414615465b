//! The core beside hand-tuned code for the same work, and the errors that both must keep to.

use super::scenes::Cost;
use crate::qemu::{CORES, Core, measure_cargo};
use crate::tools;
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

pub(super) const PROGRAM: &str = "peers";
/// The program runs in fixed point on the first, and in `f32` on the second.
pub(super) const RUN_ON: [&Core; 2] = [&CORES[0], &CORES[2]];

/// Each piece of work's name in the program, its title, and the most error that the core may have.
pub(super) const WORK: [(&str, &str, f64); 7] = [
    ("cart-pole", "`CartPole`, RK4 (m, rad)", 5e-5),
    ("double-pendulum", "Double pendulum, RK4 (rad)", 5e-5),
    ("regulator", "`Regulator` (N)", 1.2e-5),
    ("rigid-body", "`RigidBody`, RK4 (quaternion)", 3e-5),
    ("cloth", "Cloth, a frame (m)", 2e-5),
    ("wave", "`Wave`, Verlet (m)", 1e-5),
    ("pendulum", "Q16.16 pendulum (rad)", 1e-3),
];

/// One case, such as `wave-core` or `wave-peer`, on one core.
#[derive(Serialize)]
pub(super) struct Outcome {
    #[serde(flatten)]
    pub(super) cost: Cost,
    /// The worst over the calls.
    pub(super) error: f64,
}

pub(super) fn measure() -> Result<Vec<Outcome>> {
    let targets = RUN_ON.iter().flat_map(|core| ["--target", core.target]);
    tools::run(measure_cargo(&format!("build --release --bin {PROGRAM}")).args(targets))?;
    let mut outcomes = Vec::new();
    for core in RUN_ON {
        outcomes.extend(parse(core.name, &core.run(PROGRAM)?)?);
    }
    Ok(outcomes)
}

pub(super) fn parse(core: &'static str, printed: &str) -> Result<Vec<Outcome>> {
    let outcome = |line: &str| {
        let [case, mean, worst, error] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("it is not four words");
        };
        let cost = Cost {
            case: case.into(),
            core,
            instructions: mean.parse()?,
            worst_instructions: worst.parse()?,
        };
        let error = error.parse()?;
        Ok(Outcome { cost, error })
    };
    (printed.lines())
        .map(|line| outcome(line).with_context(|| format!("the peers printed `{line}`")))
        .collect()
}

pub(super) fn check(outcomes: &[Outcome]) -> Result<()> {
    let mut faults = Vec::new();
    for Outcome { cost, error } in outcomes {
        let (case, core) = (&cost.case, cost.core);
        let Some(work) = case.strip_suffix("-core") else {
            continue;
        };
        match WORK.iter().find(|(name, ..)| *name == work) {
            Some((.., limit)) if error <= limit => {}
            Some((.., limit)) => faults.push(format!(
                "{case} on the {core} has an error of {error:e}, over its limit of {limit:e}"
            )),
            None => faults.push(format!("{case} has no limit on its error")),
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_of_the_core_must_keep_to_its_error() {
        let check = |printed| check(&parse("m0", printed)?);
        let fault = |printed| check(printed).unwrap_err().to_string();
        check("wave-core 9.0 9 1.00e-5\ncloth-core 9.0 9 2.00e-5\nwave-peer 1.0 1 0.5").unwrap();
        assert_eq!(
            fault("wave-core 9.0 9 1.01e-5"),
            "wave-core on the m0 has an error of 1.01e-5, over its limit of 1e-5"
        );
        assert!(fault("wave-core 9.0 9 NaN").contains("over its limit"));
        assert!(fault("rope-core 9.0 9 0").contains("no limit"));
        assert!(fault("panicked").contains("printed `panicked`"));
    }
}
