//! Exported Rust builds with no `std` and no warning, and gives the bits of `pendulo run`.

use crate::Folder;
use crate::trial::{self, Trial};
use std::fs;
use std::process::Command;
use xtask::tools::output;

/// What the program in `main.rs` prints. It may use the library in `lib.rs`, which is called `user`.
pub(crate) fn build_and_run(folder: &Folder) -> String {
    // The core as it was built for these tests, which spares building it again.
    let built = std::env::current_exe()
        .unwrap()
        .parent()
        .unwrap()
        .to_owned();
    let files = fs::read_dir(&built).unwrap().map(|it| it.unwrap().path());
    let is_core = |name: &str| name.starts_with("libpendulo_core-") && name.ends_with(".rlib");
    let cores = files.filter(|it| is_core(it.file_name().unwrap().to_str().unwrap()));
    let core = cores
        .max_by_key(|it| it.metadata().unwrap().modified().unwrap())
        .unwrap();
    for options in [
        "lib.rs --crate-type lib --crate-name user",
        "main.rs --extern user=libuser.rlib",
    ] {
        let mut rustc = Command::new("rustc");
        rustc
            .current_dir(folder.path())
            .args(options.split(' '))
            .args(["--edition=2021", "-Dwarnings", "-L"]);
        output(
            rustc
                .arg(&built)
                .arg(format!("--extern=pendulo_core={}", core.display())),
        )
        .unwrap();
    }
    output(&mut Command::new(folder.path().join("main"))).unwrap()
}

fn check(trials: impl Iterator<Item = Trial>) {
    let folder = Folder::with("");
    let (mut library, mut main, mut expected) = (String::new(), String::new(), String::new());
    for (index, trial) in trials.enumerate() {
        let (calls, verb) = (trial.calls(), trial.verb());
        folder.write(&format!("it{index}.rs"), &trial.folder.read("it.rs"));
        let bytes = Vec::from_iter(
            trial
                .input_words(calls)
                .into_iter()
                .flat_map(u32::to_le_bytes),
        );
        fs::write(folder.path().join(format!("it{index}.bin")), bytes).unwrap();
        library += &format!("/// Exported.\npub mod it{index};\n");
        let number = if trial.is_float { "f32" } else { "i32" };
        let set = trial
            .inputs
            .iter()
            .map(|(id, _)| format!("it.{id} = {number}::from_le_bytes(*_words.next().unwrap());"));
        let mix = trial.results.iter().map(|(id, _)| {
            format!(
                "hash = (hash ^ u32::from_le_bytes(it.{id}.to_le_bytes())).wrapping_mul(16777619);"
            )
        });
        main += &format!(
            "{{ let (mut it, mut hash) = (user::it{index}::{}::new(), 0);\n\
             let mut _words = include_bytes!(\"it{index}.bin\").as_chunks::<4>().0.iter();\n\
             for _ in 0..{calls} {{ {} it.{verb}(); {} }}\n\
             println!(\"{index} {{hash}} {{}}\", user::it{index}::self_test()); }}\n",
            if trial.noun == "plant" {
                "Plant"
            } else {
                "Controller"
            },
            String::from_iter(set),
            String::from_iter(mix),
        );
        expected += &format!("{index} {} 0\n", trial.hash(calls));
    }
    folder.write(
        "lib.rs",
        &format!("//! A user's.\n#![no_std]\n#![warn(missing_docs)]\n{library}"),
    );
    folder.write("main.rs", &format!("fn main() {{\n{main}}}"));
    assert_eq!(build_and_run(&folder), expected);
}

#[test]
fn the_gallery_the_rigs_and_random_systems_keep_their_bits() {
    let subjects = [trial::built_in(), trial::seeded(5..10)].concat();
    let unusual = trial::unusual()
        .into_iter()
        .map(|it| Trial::new(&it.0, "fixed"));
    let numerics = ["fixed", "fixed", "f32"].into_iter().cycle();
    check(
        subjects
            .iter()
            .zip(numerics)
            .map(|(it, numeric)| Trial::new(it, numeric))
            .chain(unusual),
    );
}

#[test]
#[ignore = "takes a few minutes"]
fn long_sweep_of_every_system() {
    let subjects = [trial::built_in(), trial::seeded(0..60)].concat();
    check(
        subjects
            .iter()
            .flat_map(|it| ["fixed", "f32"].map(|numeric| Trial::new(it, numeric))),
    );
}
