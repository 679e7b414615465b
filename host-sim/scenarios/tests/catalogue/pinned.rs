//! Every scenario's bits are those in `runs.txt`, which has a line for each run: a name, the keys that
//! are set, and the hash that `pendulo run --json` gives.

use pendulo_scenarios::BUILT_IN;
use pendulo_sim::{Error, Run, Settings};

const PINNED: &str = include_str!("runs.txt");

/// The hash, or how the run ended without one.
fn outcome(case: &str) -> String {
    let (name, changes) = case.split_once(' ').unwrap();
    let mut settings = Settings::named(name, BUILT_IN).unwrap();
    settings.set_changes(changes).unwrap();
    let hash = Run::start(&settings).and_then(|mut run| {
        while run.step()? {}
        Ok(run.hash())
    });
    match hash {
        Ok(hash) => format!("{hash:016x}"),
        Err(Error::Input(_)) => "refused".into(),
        Err(_) => "diverged".into(),
    }
}

#[test]
fn every_run_has_its_pinned_hash() {
    let cases = PINNED.lines().map(|line| line.rsplit_once(' ').unwrap().0);
    let found = Vec::from_iter(cases.map(|case| format!("{case} {}", outcome(case))));
    let path = format!("{}/runs.txt", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, found.join("\n") + "\n").unwrap();
    let changed = Vec::from_iter(
        found
            .iter()
            .zip(PINNED.lines())
            .filter(|(new, old)| new != old),
    );
    assert!(
        changed.is_empty(),
        "{changed:#?}\nIf that is meant, copy {path} over the pinned file"
    );
}

#[test]
fn every_scenario_has_a_whole_run_pinned() {
    for entry in BUILT_IN {
        for numeric in ["f64", "f32", "f32-micromath", "fixed", "q16.16"] {
            let case = format!("{} numeric={numeric}", entry.name());
            let is_pinned = PINNED
                .lines()
                .any(|line| line.rsplit_once(' ').unwrap().0 == case);
            assert!(is_pinned, "add `{case} {}` to runs.txt", outcome(&case));
        }
    }
}
