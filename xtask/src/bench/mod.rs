//! `cargo xtask bench`: instructions, flash and error, for the core and its peers.

mod baseline;
mod chart;
mod costs;
mod linker;
mod row;
mod scenes;
mod tables;

use crate::qemu::{self, CORES, Core};
use crate::{board, tools};
use anyhow::{Context, Result, bail};
use row::{Figures, Row};
use std::io::Write;

const PAGE: &str = "docs/performance.md";
const CHART: &str = "docs/images/error-against-cost.svg";

/// The options of `cargo xtask bench`.
#[derive(clap::Args)]
pub struct Options {
    /// Print a JSON list of rows in place of the tables
    #[arg(long)]
    json: bool,
    /// Make these figures the baseline, and put them in docs/performance.md
    #[arg(long)]
    save: bool,
}

/// Prints the figures. Unless they are being saved, it fails if any is worse than the baseline.
pub fn run(options: &Options) -> Result<()> {
    let (rows, costs) = (measure()?, scenes::measure()?);
    let tables = tables::render(&rows, &costs, &board::measure_tick()?);
    let report = match options.json {
        true => {
            let rows = rows.iter().map(serde_json::to_value);
            let all = rows.chain(costs.iter().map(serde_json::to_value));
            serde_json::to_string_pretty(&all.collect::<Result<Vec<_>, _>>()?)?
        }
        false => format!("Counts from emulators, not timings of silicon.\n\n{tables}"),
    };
    writeln!(std::io::stdout(), "{report}")?;
    if options.save {
        let page = tools::root().join(PAGE);
        let updated = tables::splice(&std::fs::read_to_string(&page)?, &tables)?;
        std::fs::write(page, updated)?;
        chart::draw(&rows, &tools::root().join(CHART))?;
        baseline::save(&rows, &costs)?;
        costs::save()?;
    }
    baseline::check(&rows, &costs)
}

/// For `cargo xtask test`: only the comparison with the baseline.
pub(crate) fn check() -> Result<()> {
    baseline::check(&measure()?, &scenes::measure()?)
}

fn measure() -> Result<Vec<Row>> {
    qemu::ensure_installed()?;
    let linker = linker::Linker::find()?;
    // Both levels leave their library in one place, so each is counted before the next is built.
    let on_each_core = |options: &str| -> Result<Vec<_>> {
        let build = format!("build --release --package pendulo-bench {options}");
        qemu::build_for_cores(&build)?;
        (CORES.iter().map(|core| count(core, &build, &linker))).collect()
    };
    let (fast, small) = (on_each_core("")?, on_each_core("--config small.toml")?);
    let mut rows = Vec::new();
    for ((core, fast), small) in CORES.iter().zip(fast).zip(small) {
        for ((case, fast), (_, small)) in fast.into_iter().zip(small) {
            rows.push(Row {
                case,
                core: core.name,
                fast,
                small,
            });
        }
    }
    Ok(rows)
}

fn count(core: &Core, build: &str, linker: &linker::Linker) -> Result<Vec<(String, Figures)>> {
    let library = core.built("libpendulo_bench.a");
    let build = format!("{build} --target {}", core.target);
    linker.link_whole(&library, &build, &core.built("pendulo-bench"))?;
    let figures = |line: &str| {
        let [case, mean, worst, error] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("it is not four words");
        };
        let (flash_bytes, links_soft_float) = linker.link_alone(case, &library)?;
        let figures = Figures {
            instructions: mean.parse()?,
            worst_instructions: worst.parse()?,
            error: error.parse()?,
            flash_bytes,
            links_soft_float,
        };
        Ok((case.to_owned(), figures))
    };
    let printed = core.run("pendulo-bench")?;
    (printed.lines())
        .map(|line| figures(line).with_context(|| format!("the benchmark printed `{line}`")))
        .collect()
}
