//! One scenario in several number types and methods at once, each beside a reference.

use crate::scene::{Clock, scene};
use pendulo_analysis::compare::{Refined, instructions_on_m0};
use pendulo_sim::simulation::Word;
use pendulo_sim::{Error, Run, Settings};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Of a chart, in a whole run.
const SAMPLES: f64 = 400.0;
/// The keys that say how a problem is solved. A reference has the file's own value of every other.
const OF_SOLVER: [&str; 3] = ["numeric", "method", "dt"];

/// The keys in which a run differs from its file.
pub(crate) type Variant = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    /// By this many simulated seconds.
    Advance(f64),
    /// By the shortest of the runs' steps.
    Step,
    Flip {
        run: usize,
        word: usize,
        bit: u32,
    },
}

pub(crate) struct Precision {
    /// One that is refused does not stop the others.
    entrants: Vec<Result<Entrant, Error>>,
    /// One for each step that a run has.
    references: Vec<Reference>,
    column: usize,
    shortest_step: f64,
    /// Of that length.
    steps: u64,
    clock: Clock,
}

struct Reference {
    dt: f64,
    run: Run,
    refined: Refined,
}

struct Entrant {
    run: Run,
    reference: usize,
    is_flipped: bool,
    worst: f64,
    /// The largest error since the last sample, since on a log chart the dips only distract.
    peak: f64,
    /// The time, the value, the error and the true value, since the last frame.
    samples: Vec<[f64; 4]>,
}

impl Precision {
    /// With no `column`, the error is that of the first.
    pub(crate) fn new(
        file: &Settings,
        variants: &[Variant],
        column: Option<&str>,
    ) -> Result<Self, Error> {
        let columns = (file.scenario().columns)(file);
        let mut precision = Self {
            entrants: Vec::new(),
            references: Vec::new(),
            column: (columns.iter().position(|it| Some(it.name()) == column)).unwrap_or(0),
            shortest_step: f64::INFINITY,
            steps: 0,
            clock: Clock::default(),
        };
        for variant in variants {
            let entrant = precision.enter(file, variant);
            precision.entrants.push(entrant);
        }
        Ok(precision)
    }

    fn enter(&mut self, file: &Settings, variant: &Variant) -> Result<Entrant, Error> {
        let (mut own, mut problem) = (file.clone(), file.clone());
        for (key, text) in variant {
            own.set(key, text)?;
            if OF_SOLVER.contains(&&**key) {
                problem.set(key, text)?;
            }
        }
        let (run, dt) = (Run::start(&own)?, own.number("dt"));
        if run.columns() != (file.scenario().columns)(file) || run.row().is_empty() {
            return Err(Error::Input(
                "its columns are not those of the other runs".into(),
            ));
        }
        let known = self.references.iter().position(|it| it.dt == dt);
        if known.is_none() {
            let refined = Refined::first(&problem, self.column)?;
            let run = Run::start(&refined.settings)?;
            self.references.push(Reference { dt, run, refined });
        }
        self.shortest_step = self.shortest_step.min(dt);
        Ok(Entrant {
            run,
            reference: known.unwrap_or(self.references.len() - 1),
            is_flipped: false,
            worst: 0.0,
            peak: 0.0,
            samples: Vec::new(),
        })
    }

    pub(crate) fn describe(&self) -> Value {
        let costs = self.entrants.iter().map(|entrant| {
            let (count, is_counted) = instructions_on_m0(entrant.as_ref().ok()?.run.settings())?;
            Some(json!({ "instructions": count, "isEstimate": !is_counted }))
        });
        json!({
            "costs": Vec::from_iter(costs),
            "reference": self.references.first().map(|it| &it.refined.recipe),
            "column": self.column,
        })
    }

    pub(crate) fn act(&mut self, action: Action) -> Result<Value, Error> {
        match action {
            Action::Advance(seconds) => self.advance(seconds),
            Action::Step => self.advance(self.shortest_step),
            Action::Flip { run, word, bit } => {
                let entrant = self.entrants.get_mut(run).and_then(|it| it.as_mut().ok());
                let flipped = entrant.and_then(|it| it.run.flip(word, bit).then_some(it));
                let entrant = flipped.ok_or(Error::Input("this value cannot be changed".into()))?;
                entrant.is_flipped = true;
                entrant.measure(&self.references[entrant.reference], self.column);
            }
        }
        let runs = Vec::from_iter(self.entrants.iter_mut().map(|entrant| match entrant {
            Ok(entrant) => entrant.frame(&self.references[entrant.reference]),
            Err(refusal) => json!({ "refusal": refusal.to_string() }),
        }));
        let times = self.entrants.iter().flatten().map(|it| it.run.time());
        Ok(json!({ "time": times.fold(0.0, f64::max), "runs": runs, "hasEnded": self.has_ended() }))
    }

    fn has_ended(&self) -> bool {
        self.references
            .iter()
            .all(|it| it.run.steps() == it.run.total_steps() || it.run.divergence().is_some())
    }

    fn advance(&mut self, seconds: f64) {
        for _ in self.clock.steps(seconds, self.shortest_step) {
            if self.has_ended() {
                break;
            }
            self.steps += 1;
            let now = (self.steps as f64 + 1e-6) * self.shortest_step;
            for (index, reference) in self.references.iter_mut().enumerate() {
                let substeps = reference.refined.substeps;
                let is_due = (reference.run.steps() / substeps + 1) as f64 * reference.dt <= now;
                if is_due && (0..substeps).all(|_| reference.run.step() == Ok(true)) {
                    let own = self
                        .entrants
                        .iter_mut()
                        .flatten()
                        .filter(|it| it.reference == index);
                    own.for_each(|it| it.step(reference, self.column));
                }
            }
        }
    }
}

impl Entrant {
    fn step(&mut self, reference: &Reference, column: usize) {
        if self.run.steps() == 0 {
            let value = self.run.row()[column];
            self.samples.push([0.0, value, f64::NAN, value]);
        }
        if self.run.step() == Ok(true) {
            self.measure(reference, column);
        }
    }

    fn measure(&mut self, reference: &Reference, column: usize) {
        let (value, truth) = (
            self.run.row()[column],
            reference.run.row()[reference.refined.column],
        );
        self.peak = self.peak.max((value - truth).abs());
        self.worst = self.worst.max(self.peak);
        let stride = (self.run.total_steps() as f64 / SAMPLES).ceil() as u64;
        if self.run.steps().is_multiple_of(stride) {
            self.samples.push([
                self.run.time(),
                value,
                std::mem::take(&mut self.peak),
                truth,
            ]);
        }
    }

    fn frame(&mut self, reference: &Reference) -> Value {
        let run = &self.run;
        let is_whole = run.steps() == run.total_steps() && !self.is_flipped;
        let no_reference = reference
            .run
            .divergence()
            .map(|it| format!("there is no reference, since {it}"));
        json!({
            "scene": scene(&run.sketch()),
            "truth": scene(&reference.run.sketch()),
            "samples": std::mem::take(&mut self.samples),
            "worst": self.worst,
            "saturations": run.saturations(),
            "words": Vec::from_iter(run.words().iter().map(word)),
            "failure": run.divergence().map(Error::to_string).or(no_reference),
            "hash": is_whole.then(|| format!("{:016x}", run.hash())),
        })
    }
}

/// The bits are text, from the highest down, since a script's numbers have only 53.
fn word(word: &Word) -> Value {
    json!({
        "name": word.name,
        "unit": word.unit.symbol(),
        "bits": format!("{:01$b}", word.bits, word.width as usize),
        "step": word.step,
        "value": word.value,
    })
}
