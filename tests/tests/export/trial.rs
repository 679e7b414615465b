//! A system that has been exported as `it`, beside what `pendulo run` makes of it.

use crate::{Folder, columns, random};
use pendulo::Settings;
use pendulo::scenario::BUILT_IN;
use pendulo_core::number::{Fixed, Range};
use pendulo_sim::rig::{Commands, Engine, Law, Tally};
use serde_json::Value;
use std::cell::RefCell;
use std::rc::Rc;

const METHODS: [&str; 5] = ["rk4", "verlet", "midpoint", "semi-implicit-euler", "euler"];

/// A scenario's name or the text of a file, and its method.
#[derive(Clone)]
pub struct Subject(pub String, pub Option<&'static str>);

/// Every file of the gallery and every rig, and the two models.
pub fn built_in() -> Vec<Subject> {
    let exported = BUILT_IN.iter().filter(|entry| {
        let it = entry.definition();
        it.text.is_some() || it.control.is_some() || ["pendulum", "spring"].contains(&it.name)
    });
    let subjects = Vec::from_iter(exported.map(|entry| Subject(entry.name().into(), None)));
    assert!(subjects.len() >= 20);
    subjects
}

/// Plants that need what those seldom do, each with a kernel of that. The steps of the first are short
/// enough to be dithered, and the bound on the second's acceleration is far above its motion.
pub fn unusual() -> Vec<(Subject, &'static str)> {
    let plant = |text: &str, method| Subject(format!("duration = 0.5\n{text}"), Some(method));
    vec![
        (
            plant(
                "dt = 1e-4\n[plant]\nequations = \"x'' = -x / 9; y' = x - y / 50; a'' = -sin(a) / 9\"\nstart = { x = 1, y = 20, a = 3 }",
                "verlet",
            ),
            "next_dither",
        ),
        (
            plant(
                "[plant]\nequations = \"x'' = -x - x * x'^2 - x^5\"\nstart = { x = 1 }\n[ranges]\nx = 30\nx_dot = 30",
                "midpoint",
            ),
            "gain",
        ),
        (
            plant(
                "[plant]\nequations = \"x' = t / (2 + x) - x\"\n[ranges]\nx = [-1, 5]",
                "rk4",
            ),
            "hold",
        ),
    ]
}

/// A plant and a closed loop for each seed, but for the rare one that diverges in `f64`.
pub fn seeded(seeds: std::ops::Range<u64>) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for seed in seeds.clone() {
        let method = METHODS[seed as usize % METHODS.len()];
        for text in [
            random::Plant::new(seed, 0).text(),
            random::closed_loop(seed),
        ] {
            let run = Folder::with(&text).attempt(&format!("run own.toml --method {method}"));
            subjects.extend(run.status.success().then_some(Subject(text, Some(method))));
        }
    }
    assert!(
        subjects.len() * 10 >= seeds.count() * 19,
        "{}",
        subjects.len()
    );
    subjects
}

/// A field, and its bits at each row of the run.
pub type Series = (String, Vec<u32>);

pub struct Trial {
    pub(crate) folder: Folder,
    pub label: String,
    pub is_float: bool,
    /// What the number type covers in a run: `plant` or `controller`.
    pub noun: String,
    pub inputs: Vec<Series>,
    /// After each call.
    pub results: Vec<Series>,
    pub report: Value,
    pub run: Vec<(String, Vec<f64>)>,
    pub settings: Settings,
}

impl Trial {
    pub fn new(Subject(subject, method): &Subject, numeric: &str) -> Self {
        let folder = Folder::with(subject);
        let scenario = if subject.contains('\n') {
            "own.toml"
        } else {
            subject
        };
        let method_option = method.map_or(String::new(), |it| format!("--method {it}"));
        let options = format!("{scenario} --numeric {numeric} {method_option}");
        let report = folder.json(&format!("export {options} --name it --c it.h --rust it.rs"));
        let mut run = columns(&folder.pendulo(&format!("run {options} --csv -")));
        let path = folder.path().join(scenario);
        let mut settings =
            Settings::load(if path.exists() { path } else { scenario.into() }, BUILT_IN).unwrap();
        settings.set("numeric", numeric).unwrap();
        if settings.scenario().control.is_some() {
            // A rig's columns are of the true plant, and not of what its controller is given.
            run.splice(..0, seen_by_controller(&settings, run[0].1.len()));
        }
        let fields = report["fields"].as_array().unwrap();
        let noun = fields.last().unwrap()["part"].as_str().unwrap().to_owned();
        let mut trial = Self {
            folder,
            label: format!("{subject} in {numeric} by {method:?}"),
            is_float: numeric == "f32",
            inputs: Vec::new(),
            results: Vec::new(),
            report: report.clone(),
            noun: noun.clone(),
            run,
            settings,
        };
        for field in fields.iter().filter(|it| it["part"] == *noun) {
            let mut series = (field["field"].as_str().unwrap().into(), trial.bits(field));
            match field["input"].as_bool().unwrap() {
                true => trial.inputs.push(series),
                false => {
                    // A plant's first row comes before its first step.
                    series.1.drain(..usize::from(noun == "plant"));
                    trial.results.push(series);
                }
            }
        }
        trial
    }

    /// The SI value of a `field` at each row. One that is no column is a key, which events change.
    pub fn values(&self, field: &Value) -> Vec<f64> {
        let name = field["name"].as_str().unwrap();
        if let Some((_, column)) = self.run.iter().find(|it| it.0 == name) {
            return column.clone();
        }
        let dt = self.settings.number("dt");
        Vec::from_iter((0..self.run[0].1.len()).map(|row| {
            let mut events = self.settings.events().iter();
            let last = events.rfind(|it| it.key == name && (it.time / dt).round() <= row as f64);
            last.map_or_else(|| self.settings.number(name), |it| it.value)
        }))
    }

    fn bits(&self, field: &Value) -> Vec<u32> {
        let range = match field["wraps"].as_bool().unwrap() {
            true => Range::ANGLE,
            false => Range::within(field["unit"].as_f64().unwrap() * 2f64.powi(31)),
        };
        Vec::from_iter(
            self.values(field)
                .into_iter()
                .map(|value| match self.is_float {
                    true => range.encode_saturating::<f32>(value).to_bits(),
                    false => range.encode_saturating::<Fixed>(value).to_bits() as u32,
                }),
        )
    }

    pub fn calls(&self) -> usize {
        self.results[0].1.len()
    }

    pub fn verb(&self) -> &'static str {
        if self.noun == "plant" {
            "step"
        } else {
            "update"
        }
    }

    /// The inputs of the first `calls`, call by call.
    pub fn input_words(&self, calls: usize) -> Vec<u32> {
        Vec::from_iter((0..calls).flat_map(|call| self.inputs.iter().map(move |it| it.1[call])))
    }

    /// FNV-1a, a word at a time, of the results of the first `calls`.
    pub fn hash(&self, calls: usize) -> u32 {
        let words = (0..calls).flat_map(|call| self.results.iter().map(move |it| it.1[call]));
        words.fold(0, |hash, word| (hash ^ word).wrapping_mul(16_777_619))
    }
}

/// Passes each sample on, and keeps it with its commands.
struct Spy(Law, Rc<RefCell<Vec<Vec<f64>>>>);

impl Engine for Spy {
    fn update(&mut self, inputs: &[f64]) -> (Commands, Tally) {
        let commands = self.0.update(inputs);
        self.1.borrow_mut().push([inputs, &commands].concat());
        (commands, self.0.tally())
    }

    fn restore(&mut self, _: &[u64]) -> bool {
        false
    }
}

/// The inputs and the outputs of a rig's controller, in its closed loop.
fn seen_by_controller(settings: &Settings, rows: usize) -> Vec<(String, Vec<f64>)> {
    let (law, samples) = (|| settings.law().unwrap(), Rc::default());
    let spied = law().run_by(Box::new(Spy(law(), Rc::clone(&samples))));
    let mut closed = settings
        .control()
        .unwrap()
        .close_loop(settings, spied)
        .unwrap();
    (1..rows).for_each(|_| _ = closed.step());
    let (program, samples) = (law().program().clone(), samples.borrow());
    let names = program.inputs.iter().chain(&program.outputs).enumerate();
    Vec::from_iter(names.map(|(place, it)| {
        (
            it.name.into(),
            samples.iter().map(|row| row[place]).collect(),
        )
    }))
}
