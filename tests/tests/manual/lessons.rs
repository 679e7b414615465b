//! Each lesson says what its command really gives.

use pendulo_tests::pendulo_command;
use std::fs::read_to_string;
use xtask::lessons::{Lesson, pages};

fn page(name: &str) -> String {
    read_to_string(xtask::tools::root().join(format!("docs/lessons/{name}.md"))).unwrap()
}

/// What the prose has in bold.
fn quoted(page: &str) -> Vec<&str> {
    let lesson = Lesson::parse(page).unwrap();
    let bold = lesson
        .around
        .into_iter()
        .flat_map(|prose| prose.split("**").skip(1).step_by(2));
    bold.collect()
}

#[test]
fn every_table_figure_and_quoted_number_is_what_the_command_gives() {
    let (folder, pages) = (tempfile::tempdir().unwrap(), pages().unwrap());
    assert!(!pages.is_empty());
    for path in pages {
        let (page, stale) = (
            read_to_string(&path).unwrap(),
            format!("{path:?}: run `cargo xtask lessons`"),
        );
        let lesson = Lesson::parse(&page).unwrap();
        let output = pendulo_command()
            .current_dir(&folder)
            .args(&lesson.arguments)
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            lesson.printed,
            "{stale}"
        );

        let figure = path.with_extension("svg");
        let made = read_to_string(folder.path().join(figure.file_name().unwrap())).unwrap();
        assert!(made == read_to_string(figure).unwrap(), "{stale}");

        assert!(!quoted(&page).is_empty(), "{path:?}");
        for number in quoted(&page) {
            let is_printed = lesson.printed.split_whitespace().any(|word| word == number);
            assert!(
                is_printed,
                "{path:?} quotes {number}, which its table lacks"
            );
        }
    }
}

#[test]
fn the_quoted_numbers_agree_with_pencil_and_paper() {
    let fallen = 0.5 * 9.81 * 10.0 * 10.0;
    for (name, expected) in [
        // Q6.2 rounds sin 45° to 3/4.
        ("00-fixed-point", 0.75 - 0.5f64.sqrt()),
        // Each step of 1 s doubles y.
        ("01-euler", 4f64.exp() - 16.0),
        // Each of 1,000 steps of free fall adds m (g dt)² / 2.
        ("02-energy", 1000.0 * 0.5 * (9.81 * 0.01f64).powi(2)),
        ("03-order", 2.0),
        // It is held at −128 m, and wraps twice round a range of 256 m.
        ("05-overflow", fallen - 80.0 - 128.0),
        ("05-overflow", 2.0 * 256.0),
        // It stops at 2¹⁴.
        ("07-many-turns", 16382.0 + 0.5 * 8.0 - 16384.0),
    ] {
        let page = page(name);
        let numbers = quoted(&page)
            .into_iter()
            .map(|number| number.parse::<f64>().unwrap());
        assert!(
            numbers
                .into_iter()
                .any(|number| (number / expected - 1.0).abs() < 5e-3),
            "{name}: {expected}"
        );
    }
}
