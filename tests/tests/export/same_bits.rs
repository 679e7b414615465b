//! Exported C gives the bits of `pendulo run`, on every chip.

use crate::trial::{self, Subject, Trial};
use crate::{Folder, columns};
use serde_json::Value;
use xtask::c::Chip;

/// Its flash holds few inputs, and it is the slowest to emulate.
const MOST_CALLS_ON_AVR: usize = 300;

/// The program that makes the first `calls`. It prints the hash of their results, and the self-test's.
fn replay(trial: &Trial, calls: usize) -> String {
    let (noun, verb, words) = (&trial.noun, trial.verb(), trial.input_words(calls));
    let member = if trial.is_float { "real" } else { "whole" };
    let set = trial
        .inputs
        .iter()
        .map(|(id, _)| format!("as.bits = READ(inputs[next++]); it.{id} = as.{member};\n"));
    let mix = trial
        .results
        .iter()
        .map(|(id, _)| format!("as.{member} = it.{id}; hash = (hash ^ as.bits) * 16777619u;\n"));
    format!(
        "#include \"it.h\"\nstatic const uint32_t inputs[] FLASH = {{ {} 0 }};\n\
         static void run(void) {{\n\
             union {{ uint32_t bits; int32_t whole; float real; }} as;\n\
             uint32_t hash = 0, next = 0;\n\
             it_{noun}_t it;\nit_{noun}_init(&it);\n\
             for (uint32_t call = 0; call < {calls}; ++call) {{\n{}it_{noun}_{verb}(&it);\n{}}}\n\
             print(hash + READ(inputs[next]));\nprint((uint32_t)it_self_test());\n\
         }}\n",
        String::from_iter(words.iter().map(|word| format!("{word}u, "))),
        String::from_iter(set),
        String::from_iter(mix),
    )
}

fn check(subject: &Subject, numeric: &str, chips: &[Chip]) -> Trial {
    let trial = Trial::new(subject, numeric);
    for &chip in chips {
        let calls = trial.calls().min(if chip == Chip::Avr {
            MOST_CALLS_ON_AVR
        } else {
            usize::MAX
        });
        let printed = trial
            .folder
            .try_c(chip, &replay(&trial, calls))
            .map_err(|it| format!("{it:#}"));
        if chip == Chip::Avr && trial.is_float && trial.folder.read("it.h").contains("it_tan(") {
            assert!(printed.unwrap_err().contains("needs_a_double_of_64_bits"));
        } else {
            assert_eq!(
                printed,
                Ok(vec![trial.hash(calls), 0]),
                "{} on {chip:?}",
                trial.label
            );
        }
    }
    trial
}

/// Each of the `subjects` in both number types. The chips take turns, this many to a subject.
fn check_all(subjects: &[Subject], [in_fixed, in_f32]: [usize; 2]) {
    let mut chips = Chip::ALL.into_iter().cycle();
    for subject in subjects {
        for (numeric, count) in [("fixed", in_fixed), ("f32", in_f32)] {
            check(
                subject,
                numeric,
                &Vec::from_iter(chips.by_ref().take(count)),
            );
        }
    }
}

#[test]
#[ignore = "needs C compilers and emulators: run `cargo xtask test`"]
fn the_gallery_and_the_rigs_keep_their_bits() {
    check_all(&trial::built_in(), [2, 1]);
}

#[test]
#[ignore = "needs C compilers and emulators: run `cargo xtask test`"]
fn random_systems_keep_their_bits() {
    check_all(&trial::seeded(0..5), [2, 1]);
}

#[test]
#[ignore = "needs C compilers and emulators: run `cargo xtask test`"]
fn so_do_dithers_gains_and_one_sided_ranges() {
    for (subject, kernel) in trial::unusual() {
        let header = check(&subject, "fixed", &[Chip::Desktop, Chip::Avr])
            .folder
            .read("it.h");
        assert!(header.contains(&format!("it_{kernel}(")), "{kernel}");
    }
}

#[test]
#[ignore = "takes five minutes"]
fn long_sweep_of_every_system_on_every_chip() {
    check_all(&[trial::built_in(), trial::seeded(0..60)].concat(), [5, 5]);
}

/// Each step starts from a row of the run in `f64`, and must end on the next.
#[test]
#[ignore = "needs a C compiler: run `cargo xtask test`"]
fn a_plant_under_a_controller_follows_the_run() {
    let mut checked = 0;
    for subject in trial::built_in().iter().filter(|it| {
        pendulo::Settings::load(&it.0, pendulo::scenario::BUILT_IN)
            .unwrap()
            .system()
            .is_some_and(|it| it.outputs.is_some())
    }) {
        let trial = Trial::new(subject, "fixed");
        if subject.0 == "gym-pendulum" {
            // Its file states the game's own step.
            assert!(
                trial.report["warnings"][0]
                    .as_str()
                    .unwrap()
                    .contains("too long")
            );
            continue;
        }
        assert_eq!(
            trial.report["warnings"],
            Value::Array(Vec::new()),
            "{}",
            trial.label
        );
        let (mut tables, mut set, mut compare) = (String::new(), String::new(), String::new());
        for field in trial.report["fields"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["part"] == "plant")
        {
            let (id, unit, values) = (
                field["field"].as_str().unwrap(),
                field["macro"].as_str().unwrap(),
                trial.values(field),
            );
            let listed = String::from_iter(values.iter().map(|it| format!("{it:e}, ")));
            tables += &format!("static const double run_{id}[] = {{ {listed} }};\n");
            set += &format!("p.{id} = count(run_{id}[row] / {unit});\n");
            if field["input"] == false {
                compare += &format!(
                    "worst = most(worst, (int32_t)((uint32_t)p.{id} - (uint32_t)count(run_{id}[row + 1] / {unit})));\n"
                );
            }
        }
        let program = format!(
            "#include \"it.h\"\n{tables}\
             static int32_t count(double x) {{ return (int32_t)(int64_t)(x + (x < 0 ? -0.5 : 0.5)); }}\n\
             static int32_t most(int32_t a, int32_t b) {{ return b > a ? b : -b > a ? -b : a; }}\n\
             static void run(void) {{\nint32_t worst = 0;\nit_plant_t p;\nit_plant_init(&p);\n\
             for (int row = 0; row < {}; ++row) {{\n{set}it_plant_step(&p);\n{compare}}}\n\
             print((uint32_t)worst);\nprint(p.saturations);\n}}\n",
            trial.calls() - 1
        );
        let printed = trial.folder.c(Chip::Desktop, &program);
        // The quick sine is within 2e-5.
        assert!(
            f64::from(printed[0]) < 1e-5 * 2f64.powi(31) && printed[1] == 0,
            "{}: {printed:?}",
            trial.label
        );
        checked += 1;
    }
    assert!(checked >= 4);
}

#[test]
#[ignore = "needs a C compiler: run `cargo xtask test`"]
fn saturations_are_counted_as_in_a_run() {
    let plant = "duration = 1\n[plant]\nequations = \"x'' = 9\"\n[ranges]\nx = 1\nx_dot = 20";
    let controller = "duration = 1\n[controller]\nequations = \"n = previous(n) + 0.01\"\noutputs = [\"n\"]\n[ranges]\nn = 2";
    for (text, noun, verb, calls) in [
        (plant, "plant", "step", 1000),
        (controller, "controller", "update", 1001),
    ] {
        let folder = Folder::with(text);
        folder.pendulo("export own.toml --name it --c it.h");
        let expected = folder.json("run own.toml --numeric fixed")["saturations"]
            .as_u64()
            .unwrap();
        let program = format!(
            "#include \"it.h\"\nstatic void run(void) {{ it_{noun}_t it; it_{noun}_init(&it);\n\
             for (int i = 0; i < {calls}; ++i) it_{noun}_{verb}(&it);\nprint(it.saturations); }}"
        );
        assert!(expected > 100);
        assert_eq!(folder.c(Chip::Desktop, &program), [expected as u32]);
    }
}

#[test]
#[ignore = "needs a C compiler: run `cargo xtask test`"]
fn the_self_test_notices_other_bits() {
    let folder = Folder::with("");
    let program = "#include \"it.h\"\nstatic void run(void) { print((uint32_t)it_self_test()); }";
    for (numeric, right, wrong, result) in [
        // A shift that is not arithmetic.
        (
            "fixed",
            "return x >> shift;",
            "return (int32_t)((uint32_t)x >> shift);",
            3,
        ),
        ("fixed", "pendulo_term", "pendulo_term", 0),
        // Sums that are kept in more bits than a float has.
        ("f32", "sum * 0.16666667f", "(float)(sum / 6.0)", 1),
    ] {
        folder.pendulo(&format!(
            "export ball-and-beam --numeric {numeric} --name it --c it.h"
        ));
        folder.write("it.h", &folder.read("it.h").replace(right, wrong));
        assert_eq!(folder.c(Chip::Desktop, program), [result], "{wrong}");
    }
}

/// As a user would close the loop on the desktop, with each field's unit.
#[test]
#[ignore = "needs a C compiler: run `cargo xtask test`"]
fn the_exported_pair_settles_where_the_run_does() {
    let folder = Folder::with("");
    folder.pendulo("export heater --name oven --c oven.h");
    let program = "#include \"oven.h\"\nstatic void run(void) {
        oven_plant_t p;
        oven_controller_t c;
        oven_plant_init(&p);
        oven_controller_init(&c);
        for (int tick = 0; tick < 1000; ++tick) {
            oven_controller_set_reading_counts(&c, (int32_t)(p.probe * OVEN_PLANT_PROBE_UNIT / 0.0625 + 0.5));
            oven_controller_update(&c);
            p.power = c.power;
            oven_plant_step(&p);
        }
        print((uint32_t)(p.block * OVEN_PLANT_BLOCK_UNIT * 1e4));
    }";
    let run = columns(&folder.pendulo("run heater --csv -"));
    let expected = run.iter().find(|it| it.0 == "block").unwrap().1[1000];
    let found = f64::from(folder.c(Chip::Desktop, program)[0]) / 1e4;
    assert!(
        expected > 20.0 && (found - expected).abs() < 1e-3,
        "{found} and {expected}"
    );
}
