//! A comparison for a script. What was not measured is `null`.

use super::row::{Outcome, Row};
use super::{Advice, Comparison};
use serde_json::{Value, json};

impl Comparison {
    pub fn json(&self, advice: Option<&Advice<'_>>) -> String {
        let references = self.problems.iter().map(|problem| {
            json!({

                "dt": problem.settings.number("dt"),
                "recipe": problem.recipe,
                "error": problem.doubt,
                "holds_until": problem.holds_until,
            })
        });
        let mut report = json!({
            "scenario": self.plan.settings.scenario().name,
            "column": self.column().name(),
            "unit": self.column().unit().symbol(),
            "references": Vec::from_iter(references),
            "rows": Vec::from_iter(self.rows.iter().map(|row| self.row_json(row))),
            "warnings": self.warnings(),
        });
        if let Some(advice) = advice {
            report["advice"] = self.advice_json(advice);
        }
        format!("{report:#}\n")
    }

    fn variant(&self, variant: usize) -> Option<&str> {
        (self.plan.varied.as_ref()).map(|(_, values)| values[variant].as_str())
    }

    fn row_json(&self, row: &Row) -> Value {
        let (status, cause) = match &row.outcome {
            Outcome::Finished => ("finished", None),
            Outcome::Diverged(_, cause) => ("diverged", Some(cause.to_string())),
            Outcome::Refused(cause) => ("refused", Some(cause.to_string())),
        };
        let measures = row.measures;
        let by_core = |[m0, m4f]: [f64; 2]| json!({ "m0": m0, "m4f": m4f });
        json!({
            "variant": self.variant(row.variant),
            "numeric": row.numeric.to_string(),
            "method": row.method,
            "dt": row.dt,
            "status": status,
            "cause": cause,
            "final_value": measures.last_value,
            "worst_error": measures.worst,
            "final_error": measures.last,
            "method_error": measures.from_method,
            "type_error": measures.from_type,
            "energy_drift": measures.energy_drift,
            "saturations": measures.saturations,
            "order": measures.order,
            "parts_at": measures.parts_at,
            "instructions": row.cost.map(by_core),
            "cost_is_estimate": row.estimate.is_some(),
            "interpreted_instructions": row.estimate.and_then(|it| it.interpreted).map(by_core),
            "warnings": row.warnings,
        })
    }

    fn advice_json(&self, advice: &Advice<'_>) -> Value {
        let [m0, m4f] = advice.cheapest.map(|row| row.map(|row| self.row_json(row)));
        let signals = advice.signals().into_iter().map(|signal| {
            json!({
                "name": signal.column.name(),
                "lowest": signal.extent.lowest,
                "highest": signal.extent.highest,
                "finest_change": signal.extent.finest_change,
                "integer_bits": signal.integer_bits as u32,
                "bits": signal.bits.map(|bits| bits as u32),
            })
        });
        json!({
            "tolerance": advice.tolerance,
            "cheapest": { "m0": m0, "m4f": m4f },
            "narrowest": advice.narrowest().map(|row| self.row_json(row)),
            "signals": Vec::from_iter(signals),
        })
    }
}
