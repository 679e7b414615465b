//! Exported Rust and C beside the library on a Cortex-M0, and beside `float` on an ATmega328P.

use super::baseline::Counts;
use super::peers;
use super::scenes::Cost;
use crate::c::Chip;
use crate::qemu::{CORES, MEASURE, measure_cargo};
use crate::tools::{out_dirs, root};
use anyhow::{Context, Result, ensure};
use serde::Serialize;

/// How many times exported Rust's instructions its C may take.
const MOST_RATIO: f64 = 1.25;
/// The instructions that exported Rust may take for the standard pendulum.
const BUDGETS: [(&str, f64); 4] = [
    ("verlet-fixed", 65.0),
    ("text-verlet", 65.0),
    ("rk4-fixed", 220.0),
    ("text-rk4", 220.0),
];
/// In the order of `avr.c`.
const AVR_CASES: [&str; 5] = [
    "euler-fixed",
    "verlet-fixed",
    "rk4-fixed",
    "pid-fixed",
    "text-pid",
];

/// Mean instructions on the M0.
#[derive(Serialize)]
pub(super) struct OnM0 {
    pub(super) case: String,
    pub(super) exported_rust: f64,
    pub(super) exported_c: f64,
}

/// Mean cycles on the ATmega328P.
#[derive(Serialize)]
pub(super) struct OnAvr {
    pub(super) case: &'static str,
    pub(super) exported_c_cycles: u32,
    pub(super) float_cycles: u32,
}

pub(super) struct Exported {
    pub(super) m0: Vec<OnM0>,
    pub(super) avr: Vec<OnAvr>,
}

pub(super) fn measure() -> Result<Exported> {
    let build = format!(
        "build --release --bin exported --target {}",
        CORES[0].target
    );
    let mut folders = out_dirs(&mut measure_cargo(&build))?.into_iter();
    let headers =
        (folders.find(|it| it.join("calls.c").exists())).context("the build left no headers")?;
    let cycles = Chip::Avr.run(&root().join(MEASURE).join("exported/c/avr.c"), &headers)?;
    ensure!(
        cycles.len() == 2 * AVR_CASES.len() && !cycles.contains(&0),
        "the AVR printed {cycles:?}"
    );
    let outcomes = peers::parse(CORES[0].name, &CORES[0].run("exported")?)?;
    let m0 = outcomes.as_chunks().0.iter().map(|[rust, c]| OnM0 {
        case: rust.cost.case.clone(),
        exported_rust: rust.cost.instructions,
        exported_c: c.cost.instructions,
    });
    let avr = AVR_CASES
        .iter()
        .zip(cycles.as_chunks().0)
        .map(|(&case, &[ours, float])| OnAvr {
            case,
            exported_c_cycles: ours,
            float_cycles: float,
        });
    Ok(Exported {
        m0: m0.collect(),
        avr: avr.collect(),
    })
}

/// The library's count for the same `case`. An equation file has none.
pub(super) fn of_library(counts: &Counts, case: &str) -> Option<f64> {
    counts
        .get(&format!("{case} {} opt-level=3", CORES[0].name))
        .copied()
}

impl Exported {
    /// For the baseline. The C's count depends on the version of GCC, so it is held only to its ratio.
    pub(super) fn costs(&self) -> impl Iterator<Item = Cost> {
        self.m0.iter().map(|it| Cost {
            case: format!("exported-{}", it.case),
            core: CORES[0].name,
            instructions: it.exported_rust,
            worst_instructions: 0,
        })
    }

    pub(super) fn check(&self, counts: &Counts) -> Result<()> {
        let mut faults = Vec::new();
        for OnM0 {
            case,
            exported_rust: rust,
            exported_c: c,
        } in &self.m0
        {
            let budget = BUDGETS.iter().find(|it| it.0 == case).map(|it| it.1);
            for most in of_library(counts, case)
                .into_iter()
                .chain(budget)
                .filter(|most| rust > most)
            {
                faults.push(format!(
                    "{case} takes {rust} instructions as exported Rust, over {most}"
                ));
            }
            if *c > MOST_RATIO * rust {
                faults.push(format!(
                    "{case} takes {c} instructions as exported C, over {MOST_RATIO} times {rust}"
                ));
            }
        }
        for it in &self.avr {
            let (case, ours, float) = (it.case, it.exported_c_cycles, it.float_cycles);
            if 2 * ours > float {
                faults.push(format!(
                    "{case} takes {ours} cycles on the AVR, over half of {float}"
                ));
            }
        }
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_can_be_broken() {
        let check = |library, exported_rust, exported_c, exported_c_cycles| {
            let case = "verlet-fixed";
            let exported = Exported {
                m0: vec![OnM0 {
                    case: case.into(),
                    exported_rust,
                    exported_c,
                }],
                avr: vec![OnAvr {
                    case,
                    exported_c_cycles,
                    float_cycles: 1000,
                }],
            };
            let counts = Counts::from([(format!("{case} m0 opt-level=3"), library)]);
            exported.check(&counts).map_err(|it| it.to_string())
        };
        assert_eq!(check(64.0, 64.0, 80.0, 500), Ok(()));
        assert!(
            check(63.0, 64.0, 80.0, 500)
                .unwrap_err()
                .ends_with("over 63")
        );
        assert!(
            check(70.0, 66.0, 80.0, 500)
                .unwrap_err()
                .ends_with("over 65")
        );
        assert!(
            check(64.0, 64.0, 81.0, 500)
                .unwrap_err()
                .contains("as exported C")
        );
        assert!(
            check(64.0, 64.0, 80.0, 501)
                .unwrap_err()
                .contains("on the AVR")
        );
    }
}
