//! Equation files, from their text to their first steps.

use pendulo_sim::decode::read_stream;
use pendulo_sim::{Error, Run, Settings};

fn check_refusal(refusal: &Error) {
    let shown = format!("{refusal:#}");
    assert!(shown.lines().count() <= 3, "{shown}");
    assert!(!shown.contains(|letter: char| letter.is_control() && letter != '\n'));
}

/// The hash after a few steps in each of two number types, or nothing where it is refused or diverges.
fn hashes(settings: &Settings) -> [Option<u64>; 2] {
    ["f64", "fixed"].map(|numeric| {
        let mut settings = settings.with("numeric", numeric).unwrap();
        // So that a long run is not taken for a hang.
        let dt = settings.number("dt");
        settings.set_number("duration", 8.0 * dt).ok()?;
        settings.set("method", "rk4").unwrap();
        let _ = settings.set_number("substep", dt);
        let hash = Run::start(&settings).and_then(|mut run| {
            while run.step()? {}
            run.sketch();
            Ok(run.hash())
        });
        hash.inspect_err(check_refusal).ok()
    })
}

/// Any lines are a plant, or get a short refusal. They mean the same once they are put in a file.
pub fn parser(bytes: &[u8]) {
    let lines = String::from_utf8_lossy(bytes);
    let given = [("x", "0.5"), ("k", "2")];
    match Settings::of_plant(&lines, &given) {
        Ok(mut settings) => {
            given
                .iter()
                .for_each(|(key, text)| drop(settings.set(key, text)));
            let again = Settings::parse(&settings.to_toml(), "again", &[]).unwrap();
            assert_eq!(hashes(&again), hashes(&settings));
        }
        Err(refusal) => check_refusal(&refusal),
    }
}

/// Any file is a scenario, or gets a short refusal. It gives the same run once `list` has printed it.
pub fn loader(bytes: &[u8]) {
    let text = read_stream(bytes, "file", 1);
    match text.and_then(|text| Settings::parse(&text, "file", &[])) {
        Ok(mut settings) => {
            let _ = settings.set_number("duration", 8.0 * settings.number("dt"));
            let _ = settings.set_number("substep", settings.number("dt"));
            settings.set("method", "rk4").unwrap();
            let derivation = settings
                .scenario()
                .text
                .as_ref()
                .unwrap()
                .derivation(&settings);
            let again = Settings::parse(&(settings.to_toml() + &derivation), "again", &[]);
            assert_eq!(hashes(&again.unwrap()), hashes(&settings));
        }
        Err(refusal) => {
            assert_eq!(refusal.exit_status(), 2);
            check_refusal(&refusal);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::RngSeed;

    const FILES: [&str; 3] = [
        include_str!("../../../host-sim/scenarios/gallery/balancer.toml"),
        include_str!("../../../host-sim/scenarios/gallery/heater.toml"),
        include_str!("../../../host-sim/scenarios/gallery/ball-flight.toml"),
    ];

    fn piece() -> impl Strategy<Value = &'static str> {
        let pieces = "x|x|y|k|t|x'|x''|=|+|-|*|/|^|(|)|)|,|0|2|1e300|5ms|sin(|ln(|sqrt(|if(x<|\n|²|\"|“|[|]|#";
        select(pieces.split('|').collect::<Vec<_>>())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_parser_survives_any_pieces(pieces in vec(piece(), 0..9)) {
            super::parser(format!("x' = {}", pieces.concat()).as_bytes());
        }

        #[test]
        fn the_loader_survives_a_damaged_file(file in select(&FILES[..]), at: Index, cut in 0..6usize, piece in piece()) {
            let (mut bytes, at) = (file.as_bytes().to_vec(), at.index(file.len() - cut));
            bytes.splice(at..at + cut, piece.bytes());
            super::loader(&bytes);
        }
    }
}
