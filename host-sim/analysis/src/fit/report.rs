//! What a fit found, for a person or for a script.

use super::assessed::Assessed;
use super::estimate::Estimate;
use super::job::no_fit;
use super::physics::Physics;
use super::plot::comparison;
use super::review::review;
use super::{Job, Subject};
use crate::data::Remarks;
use crate::plot::Figure;
use pendulo_message::text::{printable, significant};
use pendulo_sim::Error;
use serde_json::{Map, json};

pub struct Report {
    pub(super) subject: Subject,
    pub(super) estimates: Vec<Estimate>,
    /// In `unit`, which is the data's.
    rms: f64,
    pub(super) unit: String,
    pub(super) unexplained: f64,
    pub(super) rows: usize,
    /// Of the first and the last row used. With no times, there are none.
    lines: [u32; 2],
    pub(super) times: Option<[f64; 2]>,
    glitch_lines: Vec<u32>,
    /// The law that a fall favours.
    pub(super) drag: Option<&'static str>,
    pub(super) physics: Physics,
    pub comparison: Figure,
    pub remarks: Remarks,
}

impl Report {
    pub(super) fn new(
        job: &mut Job,
        found: &Assessed,
        estimates: Vec<Estimate>,
        physics: Physics,
    ) -> Result<Self, Error> {
        review(job, found)?;
        let mut remarks = job.series.remarks.clone();
        for estimate in estimates
            .iter()
            .filter(|estimate| estimate.uncertainty > estimate.tolerated)
        {
            remarks.warn(format!(
                "{} is not determined: it is {}. Log more of the motion",
                estimate.name,
                estimate.text()
            ));
        }
        let (fit, lines) = (&found.fit, &job.series.lines);
        let ends = [fit.window.start, fit.window.end - 1];
        Ok(Self {
            subject: job.subject,
            estimates,
            rms: job.rms(found),
            unit: job
                .series
                .unit
                .as_ref()
                .map_or(String::new(), |unit| unit.symbol.clone()),
            unexplained: found.unexplained(),
            rows: fit.used_rows().len(),
            lines: ends.map(|row| lines[row]),
            times: job
                .distance_label
                .is_none()
                .then(|| ends.map(|row| fit.samples.times[row])),
            glitch_lines: fit
                .window
                .clone()
                .filter(|&row| fit.is_glitch[row])
                .map(|row| lines[row])
                .collect(),
            drag: None,
            physics,
            comparison: comparison(job, fit).ok_or_else(no_fit)?,
            remarks,
        })
    }

    pub fn summary(&self) -> String {
        let times = self.times.map_or(String::new(), |times| {
            let [from, to] =
                times.map(|time| significant(time, if time.abs() < 1e4 { 6 } else { 13 }));
            format!(", {from} to {to} s")
        });
        let [first, last] = self.lines;
        let mut lines = vec![format!(
            "{} fitted to {} rows: lines {first}-{last}{times}",
            self.subject.name(),
            self.rows
        )];
        let rows = self
            .estimates
            .iter()
            .map(|estimate| (estimate.name, estimate.text()));
        let rms = (
            "RMS error",
            format!("{} {}", significant(self.rms, 3), self.unit),
        );
        let rows: Vec<_> = rows
            .chain(self.drag.map(|law| ("drag", law.into())))
            .chain([rms])
            .collect();
        let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        lines.extend(
            rows.iter()
                .map(|(name, text)| format!("{name:width$}  {text}")),
        );
        lines
            .iter()
            .map(|line| printable(line.trim_end()) + "\n")
            .collect()
    }

    /// A value that is not finite becomes `null`.
    pub fn json(&self) -> String {
        let parameters = self.estimates.iter().map(|estimate| {
            let Estimate {
                value,
                uncertainty,
                unit,
                ..
            } = estimate;
            (
                estimate.name.into(),
                json!({ "value": value, "uncertainty": uncertainty, "unit": printable(unit) }),
            )
        });
        let texts = |texts: &[String]| texts.iter().map(|text| printable(text)).collect::<Vec<_>>();
        let mut report = json!({
            "model": self.subject.name(),
            "parameters": parameters.collect::<Map<_, _>>(),
            "rms": self.rms,
            "unit": printable(&self.unit),
            "rows": self.rows,
            "first_line": self.lines[0],
            "last_line": self.lines[1],
            "from": self.times.map(|times| times[0]),
            "to": self.times.map(|times| times[1]),
            "glitch_lines": self.glitch_lines,
            "notes": texts(&self.remarks.notes),
            "warnings": texts(&self.remarks.warnings),
        });
        if let Some(law) = self.drag {
            report["drag"] = law.into();
        }
        format!("{report:#}\n")
    }
}
