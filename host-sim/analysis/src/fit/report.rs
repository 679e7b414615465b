//! What a fit found, for a person or for a script.

use super::assessed::Assessed;
use super::estimate::Estimate;
use super::job::{Job, Subject, no_fit};
use super::physics::{Keys, Physics};
use super::plot::comparison;
use super::review::review;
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
    unexplained: f64,
    rows: usize,
    /// Whether a period has too few rows.
    pub(super) is_coarse: bool,
    /// Of the first and the last row used. With no times, there are none.
    lines: [u32; 2],
    pub(super) times: Option<[f64; 2]>,
    glitch_lines: Vec<u32>,
    /// The law that a fall favours.
    pub(super) drag: Option<&'static str>,
    pub(super) physics: Physics,
    /// The keys that start a scenario as the log starts.
    pub(super) start: Keys,
    pub comparison: Figure,
    pub remarks: Remarks,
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
        let mut remarks = job.series.remarks.clone();
        for estimate in &estimates {
            if estimate.uncertainty > estimate.tolerated {
                let (name, text) = (estimate.name, estimate.text());
                remarks.warn(format!(
                    "{name} is not determined: it is {text}. Log more of the motion"
                ));
            }
        }
        let (fit, lines) = (&found.fit, &job.series.lines);
        let ends = [fit.window.start, fit.window.end - 1];
        let times = ends.map(|row| fit.samples.times[row]);
        Ok(Self {
            subject: job.subject,
            estimates,
            rms: job.rms(found),
            unit: job.symbol().into(),
            unexplained: found.unexplained(),
            rows: fit.used_rows().len(),
            is_coarse: false,
            lines: ends.map(|row| lines[row]),
            times: job.distance_label.is_none().then_some(times),
            glitch_lines: fit.glitch_lines(lines),
            drag: None,
            physics,
            start,
            comparison: comparison(job, fit).ok_or_else(no_fit)?,
            remarks,
        })
    }

    /// Higher for more rows, and for a closer fit.
    pub(super) fn merit(&self) -> f64 {
        self.rows as f64 / self.unexplained
    }

    pub fn summary(&self) -> String {
        let times = self.times.map_or(String::new(), |times| {
            let [from, to] =
                times.map(|time| significant(time, if time.abs() < 1e4 { 6 } else { 13 }));
            format!(", {from} to {to} s")
        });
        let [first, last] = self.lines;
        let (subject, count) = (self.subject.name(), self.rows);
        let mut text = format!("{subject} fitted to {count} rows: lines {first}-{last}{times}\n");
        let mut rows = Vec::from_iter(self.estimates.iter().map(|it| (it.name, it.text())));
        rows.extend(self.drag.map(|law| ("drag", law.into())));
        let rms = format!("{} {}", significant(self.rms, 3), self.unit);
        rows.push(("RMS error", rms));
        let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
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
