//! The committed instruction counts, and the limits that a run must keep to.

use super::Row;
use super::scenes::{self, Cost};
use crate::qemu::MEASURE;
use crate::tools::root;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::PathBuf;

const MOST_RISE: f64 = 1.05;
/// The pendulum, Verlet and the PD, prepared beforehand, and the check of their words, on a Cortex-M0.
const WHOLE_LOOP: [(&str, &str); 2] = [("loop-fixed", "m0"), ("words-check", "m0")];
const WHOLE_LOOP_FLASH: u64 = 4096;
/// How the names of cases begin that must link no floating point, unless they say `f32`.
const IN_INTEGERS: [&str; 3] = ["block-", "function-", "program-"];

/// Mean instructions, by case, core and optimisation level.
pub(super) type Counts = BTreeMap<String, f64>;

fn path() -> PathBuf {
    root().join(MEASURE).join("baseline.json")
}

pub(super) fn counts(rows: &[Row], costs: &[Cost]) -> Counts {
    let both = rows.iter().flat_map(|row| {
        let entry = |level, count| {
            (
                format!("{} {} opt-level={level}", row.case, row.core),
                count,
            )
        };
        [
            entry('3', row.fast.instructions),
            entry('s', row.small.instructions),
        ]
    });
    let scenes = (costs.iter()).map(|cost| {
        (
            format!("{} {} opt-level=3", cost.case, cost.core),
            cost.instructions,
        )
    });
    both.chain(scenes).collect()
}

pub(super) fn save(rows: &[Row], costs: &[Cost]) -> Result<()> {
    Ok(std::fs::write(
        path(),
        serde_json::to_string_pretty(&counts(rows, costs))? + "\n",
    )?)
}

pub(super) fn read() -> Result<Counts> {
    Ok(serde_json::from_str(&std::fs::read_to_string(path())?)?)
}

pub(super) fn check(rows: &[Row], costs: &[Cost]) -> Result<()> {
    let baseline = read()?;
    let faults = [faults(&baseline, rows, costs), scenes::faults(costs)].concat();
    ensure!(
        faults.is_empty(),
        "{}\nIf the change is meant, run `cargo xtask bench --save`.",
        faults.join("\n")
    );
    eprintln!("No count is over 5 % above its baseline.");
    Ok(())
}

fn faults(baseline: &Counts, rows: &[Row], costs: &[Cost]) -> Vec<String> {
    let counts = counts(rows, costs);
    let mut faults = Vec::new();
    for (name, count) in &counts {
        match baseline.get(name) {
            Some(before) if *count <= before * MOST_RISE => {}
            Some(before) => {
                faults.push(format!("{name} rose from {before} to {count} instructions"))
            }
            None => faults.push(format!("{name} has no baseline")),
        }
    }
    let missing = baseline.keys().filter(|name| !counts.contains_key(*name));
    faults.extend(missing.map(|name| format!("{name} did not run")));
    for row in rows
        .iter()
        .filter(|row| WHOLE_LOOP.contains(&(&*row.case, row.core)))
    {
        let builds = [row.fast, row.small];
        if builds
            .iter()
            .any(|build| build.flash_bytes > WHOLE_LOOP_FLASH || build.links_soft_float)
        {
            faults.push(format!(
                "{} is over {WHOLE_LOOP_FLASH} bytes, or links soft-float",
                row.case
            ));
        }
    }
    for row in rows {
        let is_in_integers =
            IN_INTEGERS.iter().any(|it| row.case.starts_with(it)) && !row.case.contains("f32");
        if is_in_integers && (row.fast.links_soft_float || row.small.links_soft_float) {
            faults.push(format!("{} links soft-float on the {}", row.case, row.core));
        }
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::super::Figures;
    use super::*;

    fn row(instructions: f64, flash_bytes: u64, links_soft_float: bool) -> [Row; 1] {
        let figures = Figures {
            instructions,
            flash_bytes,
            links_soft_float,
            ..Figures::default()
        };
        [Row {
            case: WHOLE_LOOP[0].0.into(),
            core: WHOLE_LOOP[0].1,
            fast: figures,
            small: figures,
        }]
    }

    #[test]
    fn a_rise_a_lost_case_or_a_broken_budget_is_a_fault() {
        let baseline = counts(&row(100.0, 0, false), &[]);
        let faults = |baseline: &Counts, rows: &[Row]| faults(baseline, rows, &[]);
        assert_eq!(faults(&baseline, &row(105.0, 4096, false)), [""; 0]);
        assert!(faults(&baseline, &row(105.1, 0, false))[0].contains("rose from 100 to 105.1"));
        assert!(faults(&baseline, &row(90.0, 4097, false))[0].contains("over 4096"));
        assert!(faults(&baseline, &row(90.0, 0, true))[0].contains("soft-float"));
        assert!(faults(&baseline, &[])[0].contains("did not run"));
        assert!(faults(&Counts::new(), &row(1.0, 0, false))[0].contains("no baseline"));
    }
}
