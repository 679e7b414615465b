//! What a fit found, for a person or for a script.

use super::assessed::Assessed;
use super::estimate::Estimate;
use super::job::{Job, Subject, no_fit};
use super::physics::{Keys, Physics};
use super::plot::comparison;
use super::review::review;
use crate::data::Remarks;
use crate::plot::Figure;
use pendulo_message::text::{counted, printable, significant};
use pendulo_sim::Error;
use serde_json::{Map, json};

/// An equation file is no [`Subject`], and has no [`Physics`] but its own, so it has `()` for each.
pub struct Report<S = Subject, P = Physics> {
    model: &'static str,
    pub(super) subject: S,
    pub(super) estimates: Vec<Estimate>,
    /// At least one.
    misfits: Vec<Misfit>,
    /// That of the first.
    pub(super) unit: String,
    rows: Rows,
    /// Whether a period has too few rows.
    pub(super) is_coarse: bool,
    /// Of the first and the last row used. With no times, there are none.
    pub(super) times: Option<[f64; 2]>,
    /// The law that a fall favours.
    pub(super) drag: Option<&'static str>,
    pub(super) physics: P,
    /// The keys that start a scenario as the log starts.
    pub(super) start: Keys,
    pub comparison: Figure,
    pub remarks: Remarks,
}

pub(super) struct Misfit {
    /// Of what is measured. It is blank for a built-in model, whose columns count as one.
    pub(super) name: String,
    /// In `unit`, which is the data's.
    pub(super) rms: f64,
    pub(super) unit: String,
    /// As a share of the data's spread.
    pub(super) share: f64,
}

/// Those that were used.
pub(super) struct Rows {
    pub(super) count: usize,
    /// Of the first and the last.
    pub(super) lines: [u32; 2],
    pub(super) glitch_lines: Vec<u32>,
}

impl Report {
    pub(super) fn new(
        job: &mut Job,
        found: &Assessed,
        estimates: Vec<Estimate>,
        physics: Physics,
        start: Keys,
    ) -> Result<Self, Error> {
        review(job, found)?;
        let (fit, lines) = (&found.fit, &job.series.lines);
        let ends = [fit.window.start, fit.window.end - 1];
        let rows = Rows {
            count: fit.used_rows().len(),
            lines: ends.map(|row| lines[row]),
            glitch_lines: fit.glitch_lines(lines),
        };
        let times = (job.distance_label.is_none()).then(|| ends.map(|row| fit.samples.times[row]));
        let misfit = Misfit {
            name: String::new(),
            rms: job.rms(found),
            unit: job.symbol().into(),
            share: found.unexplained(),
        };
        let model = (job.subject.name(), job.subject, physics);
        let (picture, remarks) = (
            comparison(job, fit).ok_or_else(no_fit)?,
            job.series.remarks.clone(),
        );
        let report = Self::of(
            model,
            estimates,
            vec![misfit],
            (rows, times),
            picture,
            remarks,
        );
        Ok(Self { start, ..report })
    }

    /// Higher for more rows, and for a closer fit.
    pub(super) fn merit(&self) -> f64 {
        self.rows.count as f64 / self.misfits[0].share
    }
}

impl<S, P> Report<S, P> {
    pub(super) fn of(
        (model, subject, physics): (&'static str, S, P),
        estimates: Vec<Estimate>,
        misfits: Vec<Misfit>,
        (rows, times): (Rows, Option<[f64; 2]>),
        comparison: Figure,
        mut remarks: Remarks,
    ) -> Self {
        for estimate in &estimates {
            if estimate.uncertainty > estimate.tolerated {
                let (name, text) = (estimate.name, estimate.text());
                remarks.warn(format!(
                    "{name} is not determined: it is {text}. Log more of the motion"
                ));
            }
        }
        Self {
            model,
            subject,
            estimates,
            unit: misfits[0].unit.clone(),
            misfits,
            rows,
            is_coarse: false,
            times,
            drag: None,
            physics,
            start: Vec::new(),
            comparison,
            remarks,
        }
    }

    pub fn summary(&self) -> String {
        let times = self.times.map_or(String::new(), |times| {
            let [from, to] =
                times.map(|time| significant(time, if time.abs() < 1e4 { 6 } else { 13 }));
            format!(", {from} to {to} s")
        });
        let [first, last] = self.rows.lines;
        let (model, count) = (
            printable(self.model),
            counted(self.rows.count as u64, "row"),
        );
        let mut text = format!("{model} fitted to {count}: lines {first}-{last}{times}\n");
        let mut rows = Vec::from_iter(self.estimates.iter().map(|it| (it.name.into(), it.text())));
        rows.extend(self.drag.map(|law| ("drag".into(), law.into())));
        for Misfit {
            name, rms, unit, ..
        } in &self.misfits
        {
            let of = if self.misfits.len() > 1 {
                format!(" of {name}")
            } else {
                String::new()
            };
            rows.push((
                format!("RMS error{of}"),
                format!("{} {unit}", significant(*rms, 3)),
            ));
        }
        let width = rows
            .iter()
            .map(|(name, _)| name.chars().count())
            .max()
            .unwrap_or(0);
        for (name, value) in rows {
            text += &printable(format!("{name:width$}  {value}").trim_end());
            text.push('\n');
        }
        text
    }

    /// A value that is not finite becomes `null`.
    pub fn json(&self) -> String {
        let parameters = self.estimates.iter().map(|estimate| {
            let fields = json!({
                "value": estimate.value,
                "uncertainty": estimate.uncertainty,
                "unit": printable(&estimate.unit),
            });
            (estimate.name.into(), fields)
        });
        let texts = |texts: &[String]| texts.iter().map(|text| printable(text)).collect::<Vec<_>>();
        let mut report = json!({
            "model": self.model,
            "parameters": parameters.collect::<Map<_, _>>(),
            "rms": self.misfits[0].rms,
            "unit": printable(&self.unit),
            "rows": self.rows.count,
            "first_line": self.rows.lines[0],
            "last_line": self.rows.lines[1],
            "from": self.times.map(|times| times[0]),
            "to": self.times.map(|times| times[1]),
            "glitch_lines": self.rows.glitch_lines,
            "notes": texts(&self.remarks.notes),
            "warnings": texts(&self.remarks.warnings),
        });
        if let Some(law) = self.drag {
            report["drag"] = law.into();
        }
        for Misfit {
            name, rms, unit, ..
        } in self.misfits.iter().filter(|it| !it.name.is_empty())
        {
            report["measured"][name] = json!({ "rms": rms, "unit": printable(unit) });
        }
        format!("{report:#}\n")
    }
}
