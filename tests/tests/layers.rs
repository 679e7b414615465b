//! The shape of the source: no module of any crate imports another that imports it back, however long
//! the way round, and the simulation keeps away from the operating system.
//!
//! A name counts as imported from the file that defines it, so a re-export is no import. Unit tests
//! are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use xtask::tools::{cargo, output, root};

/// A module's path from the root of its crate, or any other path, by its segments.
type Route = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each name in a `use` stands for.
    aliases: BTreeMap<String, Route>,
    /// The paths in its code and in its private `use`s.
    paths: Vec<Route>,
}

fn words(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod ").next().unwrap();
    let lines = code.lines().map(|line| line.split("//").next().unwrap());
    let code = Vec::from_iter(lines).join("\n").replace("\\\"", "");
    let code: String = code.replace("'\"'", "").split('"').step_by(2).collect();
    let spaced = code.chars().map(|letter| match letter {
        ':' | '_' => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ => format!(" {letter} "),
    });
    let spaced = String::from_iter(spaced)
        .replace("::", " @ ")
        .replace(':', " : ");
    [";"]
        .into_iter()
        .chain(spaced.split_whitespace())
        .map(String::from)
        .collect()
}

fn parse(source: &str) -> Module {
    let (words, mut module) = (words(source), Module::default());
    let (mut path, mut prefixes) = (Route::new(), Vec::<Route>::new());
    // While in a `use`, whether it is a re-export.
    let mut import = None;
    for [before, word, next] in words
        .array_windows()
        .map(|it| it.each_ref().map(String::as_str))
    {
        match (word, import) {
            ("use", None) if next != "<" => import = Some(matches!(before, "pub" | ")")),
            (";", Some(_)) => import = None,
            ("{", Some(_)) => prefixes.push(path.clone()),
            ("}", Some(_)) => drop(prefixes.pop()),
            ("@" | "," | "as", _) => {}
            (_, Some(_)) if before == "as" => {
                drop(module.aliases.insert(word.into(), path.clone()))
            }
            _ => {
                if before != "@" {
                    path = prefixes.last().cloned().unwrap_or_default();
                }
                path.extend((word != "self").then(|| word.into()));
                let is_name = path.len() > 1 || word.starts_with(char::is_uppercase);
                if next != "@" && import.is_some() {
                    module
                        .aliases
                        .insert(path.last().unwrap().clone(), path.clone());
                }
                if next != "@" && is_name && import != Some(true) {
                    module.paths.push(path.clone());
                }
            }
        }
    }
    module
}

/// The module that defines what `path` names in `from`. It is `from` for anything outside the crate.
fn resolve(modules: &BTreeMap<Route, Module>, from: &Route, path: &[String]) -> Route {
    let [first, rest @ ..] = path else {
        return from.clone();
    };
    let child = [&from[..], &path[..1]].concat();
    match (first.as_str(), modules[from].aliases.get(first)) {
        ("crate", _) => resolve(modules, &Route::new(), rest),
        ("super", _) if !from.is_empty() => {
            resolve(modules, &from[..from.len() - 1].to_vec(), rest)
        }
        _ if modules.contains_key(&child) => resolve(modules, &child, rest),
        (_, Some(alias)) if alias[0] != *first => resolve(modules, from, &[alias, rest].concat()),
        _ => from.clone(),
    }
}

/// Each import that is part of a cycle, when modules deeper than `depth` count as their folder.
fn cycles(modules: &BTreeMap<Route, Module>, depth: usize) -> Vec<String> {
    let fold = |route: &Route| Route::from_iter(route.iter().take(depth).cloned());
    let mut graph = BTreeMap::<Route, BTreeSet<Route>>::new();
    for (from, module) in modules {
        let targets = module
            .paths
            .iter()
            .map(|path| fold(&resolve(modules, from, path)));
        graph
            .entry(fold(from))
            .or_default()
            .extend(targets.filter(|to| *to != fold(from)));
    }
    let reaches = |from: &Route, goal: &Route| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(module) = open.pop() {
            open.extend(graph[module].iter().filter(|next| seen.insert(*next)));
        }
        seen.contains(goal)
    };
    let edges = graph
        .iter()
        .flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    let looping = edges.filter(|(from, to)| reaches(to, from));
    looping
        .map(|(from, to)| format!("{} → {}", from.join("::"), to.join("::")))
        .collect()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| {
        !["target", "node_modules", ".git"]
            .iter()
            .any(|it| path.ends_with(it))
    });
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The modules under `src`. A program beside a library is a crate of its own.
fn modules(src: &Path) -> BTreeMap<Route, Module> {
    let is_program = |file: &Path| {
        file.starts_with(src.join("bin"))
            || file.ends_with("main.rs") && src.join("lib.rs").exists()
    };
    let files = files(src).into_iter();
    // A micro:bit's `board` is one of these two, by a `#[path]`.
    let files = files.filter(|it| !it.ends_with("v2.rs"));
    let is_test = |file: &Path| {
        file.strip_prefix(src)
            .unwrap()
            .iter()
            .any(|it| it == "tests")
    };
    let files = files.filter(|it| !is_test(it));
    let sources = files.filter(|it| it.extension().is_some_and(|it| it == "rs") && !is_program(it));
    let module = |file: PathBuf| {
        let relative = file.strip_prefix(src).unwrap().with_extension("");
        let mut route = Route::from_iter(relative.iter().map(|it| it.to_str().unwrap().into()));
        if route == ["v1"] {
            route = vec!["board".into()];
        }
        route.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
        (route, parse(&fs::read_to_string(&file).unwrap()))
    };
    // A program may take a module from another crate's folder, by a `#[path]`.
    let main = fs::read_to_string(src.join("main.rs")).unwrap_or_default();
    let declared = main
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let mut modules = BTreeMap::from_iter(sources.map(module));
    for name in declared {
        modules.entry(vec![name.into()]).or_default();
    }
    modules
}

#[test]
fn no_crate_has_an_import_cycle() {
    let manifests = files(root())
        .into_iter()
        .filter(|it| it.ends_with("Cargo.toml"));
    let crates = Vec::from_iter(
        manifests
            .map(|it| it.with_file_name("src"))
            .filter(|it| it.is_dir()),
    );
    assert!(crates.len() > 20);
    let mut found = Vec::new();
    for src in crates {
        let modules = modules(&src);
        let imports = (1..=3).flat_map(|depth| cycles(&modules, depth));
        found.extend(BTreeSet::from_iter(
            imports.map(|it| format!("{}: {it}", src.display())),
        ));
    }
    assert!(found.is_empty(), "{found:#?}");
}

/// Cargo would skip them without a word.
#[test]
fn a_library_that_is_not_tested_has_no_tests() {
    let manifests = files(root()).into_iter();
    for manifest in manifests.filter(|it| it.ends_with("Cargo.toml")) {
        let text = fs::read_to_string(&manifest).unwrap();
        let is_off = |it: &str| it.starts_with("lib]") && it.contains("\ntest = false");
        if text.split("\n[").any(is_off) {
            for file in files(&manifest.with_file_name("src")) {
                let source = fs::read_to_string(&file).unwrap_or_default();
                assert!(!source.contains("#[test]"), "{file:?}");
            }
        }
    }
}

#[test]
fn a_cycle_is_seen_through_a_re_export_and_between_folders() {
    let count = |back: &str, depth| {
        let sources = [
            ("", "pub use a::{Thing as Renamed, x::Other};"),
            ("a", "fn f() { crate::b::g() }"),
            ("a x", ""),
            ("b", back),
        ];
        let route = |name: &str| Route::from_iter(name.split_whitespace().map(String::from));
        cycles(
            &BTreeMap::from(sources.map(|(name, text)| (route(name), parse(text)))),
            depth,
        )
        .len()
    };
    assert_eq!(count("// use crate::Renamed;", 2), 0);
    assert_eq!(count("use crate::{c, Renamed};", 2), 2);
    assert_eq!(count("use super::Other;", 2), 0);
    assert_eq!(count("use super::Other;", 1), 2);
}

#[test]
fn the_simulation_and_the_catalogue_touch_no_file_thread_clock_port_or_terminal() {
    let forbidden = "env fs net os process thread time stdin stdout stderr";
    let mut found = Vec::new();
    for layer in [
        "message",
        "compiler",
        "design",
        "export",
        "image",
        "sim",
        "scenarios",
    ] {
        let src = root().join("host-sim").join(layer).join("src");
        for (route, module) in modules(&src) {
            let paths = module.paths.iter().chain(module.aliases.values());
            let mut names = paths
                .filter(|path| path[0] == "std" || path[0] == "io")
                .flatten();
            let touches = names.any(|name| forbidden.split(' ').any(|it| it == name));
            found.extend(touches.then(|| format!("{layer}::{}", route.join("::"))));
        }
    }
    // Only the feature `files` brings it in.
    assert_eq!(found, ["sim::files"]);
}

/// Every crate that is compiled for `package`, itself included.
fn crates_under(package: &str) -> BTreeSet<String> {
    let tree = format!("tree --offline --edges normal,build --prefix none --package {package}");
    let tree = output(&mut cargo(".", &tree)).unwrap();
    tree.lines()
        .map(|line| line.split(" (").next().unwrap().into())
        .collect()
}

#[test]
fn designing_gains_and_starting_a_task_need_few_crates() {
    let design = crates_under("pendulo-design");
    assert!(design.len() < 40, "{design:?}");
    let has_core =
        |crates: BTreeSet<String>| crates.iter().any(|it| it.starts_with("pendulo-core "));
    assert!(has_core(design) && !has_core(crates_under("xtask")));
}
