//! Tuned gains, for a person or for a script.

use super::Tuned;
use super::margins::{End, Margin, SLACK};
use crate::titles::{figure_label, object};
use pendulo_message::text::{brief, significant};
use pendulo_sim::Column;
use serde_json::{Map, json};

impl Tuned {
    /// What was asked for, in one line.
    pub(super) fn title(&self) -> String {
        format!(
            "{} in {}, tuned to settle in {} s with a damping ratio of {}",
            self.settings.scenario().name,
            self.settings.numeric(),
            brief(self.goal.settling_time),
            brief(self.goal.damping_ratio)
        )
    }

    fn gains(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let gain = |&key| Some((key, self.settings.optional(key)?));
        self.tuner.gains.iter().filter_map(gain)
    }

    pub fn summary(&self) -> String {
        let line = |label: String, value: String| format!("  {label:26} {value}\n");
        let mut text = self.title() + "\n\nGains\n";
        for (key, value) in self.gains() {
            text += &line(
                Column::new(key, self.settings.unit(key)).label(),
                brief(value),
            );
        }
        if !self.derived.is_empty() {
            text += "Which give, in SI units and leaving out zeros\n";
        }
        for (name, gain) in self.derived.iter().filter(|(_, gain)| gain.abs() > 1e-15) {
            text += &line(name.clone(), brief(*gain));
        }
        text += "On the true plant\n";
        for figure in &self.trial.figures {
            text += &line(figure_label(figure), brief(figure.value));
        }
        let slack = brief(SLACK * self.goal.settling_time);
        text += &format!("It still settles within {slack} s with any one of\n");
        for margin in &self.margins {
            text += &line(Column::new(margin.key, margin.unit).label(), span(margin));
        }
        text
    }

    pub fn json(&self) -> String {
        let margin = |margin: &Margin| {
            let fields = json!({
                "nominal": margin.nominal,
                "lowest": margin.lowest.survived,
                "highest": margin.highest.survived,
                "fails_below": margin.lowest.failed,
                "fails_above": margin.highest.failed,
            });
            (margin.key.to_string(), fields)
        };
        let derived = (self.derived.iter()).map(|(name, gain)| (name.clone(), json!(gain)));
        let report = json!({
            "scenario": self.settings.scenario().name,
            "numeric": self.settings.numeric().to_string(),
            "goal": {
                "settling_time": self.goal.settling_time,
                "damping_ratio": self.goal.damping_ratio,
            },
            "gains": object(self.gains()),
            "derived_gains": Map::from_iter(derived),
            "figures": object(self.trial.figures.iter().map(|figure| (figure.name, figure.value))),
            "margins": Map::from_iter(self.margins.iter().map(margin)),
            "warnings": self.warnings(),
        });
        format!("{report:#}\n")
    }
}

/// Such as "0.2 (-20 %) to 0.5 (+100 %, the most tried)".
fn span(margin: &Margin) -> String {
    let end = |end: &End, last_tried: &'static str| {
        let percent = format!("{:+.0} %", 100.0 * (end.survived / margin.nominal - 1.0));
        let mut notes = Vec::from_iter(margin.key.starts_with("plant_").then_some(&*percent));
        if end.failed.is_none() && end.survived != margin.nominal {
            notes.push(last_tried);
        }
        match significant(end.survived, 4) {
            value if notes.is_empty() => value,
            value => format!("{value} ({})", notes.join(", ")),
        }
    };
    let lowest = end(&margin.lowest, "the least tried");
    format!("{lowest} to {}", end(&margin.highest, "the most tried"))
}
