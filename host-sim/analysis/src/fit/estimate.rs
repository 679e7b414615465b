//! A fitted value and its uncertainty.

use pendulo_message::text::significant;

/// The models' own arithmetic is good to about this share.
const LEAST_UNCERTAINTY: f64 = 3e-7;

/// A loss of this share of the amplitude, over a whole log, is too slight to need measuring.
pub(super) const SLIGHT_DECAY: f64 = 0.04;

/// A value, and its standard error.
pub(super) type Measured = (f64, f64);

pub(super) struct Estimate {
    pub(super) name: &'static str,
    pub(super) value: f64,
    /// One standard error.
    pub(super) uncertainty: f64,
    pub(super) unit: String,
    /// An uncertainty above this leaves it undetermined.
    pub(super) tolerated: f64,
}

impl Estimate {
    pub(super) fn new(name: &'static str, unit: &str, (value, uncertainty): Measured) -> Self {
        Self {
            name,
            value,
            uncertainty: uncertainty.hypot(LEAST_UNCERTAINTY * value),
            unit: unit.into(),
            tolerated: f64::INFINITY,
        }
    }

    /// Warns if it is within two standard errors of zero.
    pub(super) fn needed(self) -> Self {
        self.needed_beside(0.0)
    }

    /// As [`Self::needed`], unless it is also surely small beside `size`.
    pub(super) fn needed_beside(mut self, size: f64) -> Self {
        self.tolerated = (self.value.abs() / 2.0).max(size / 4.0);
        self
    }

    /// Such as "1.3561 ± 0.0012 s", and then an angle in degrees.
    pub(super) fn text(&self) -> String {
        let plain = plus_minus(self.value, self.uncertainty);
        let degrees = || plus_minus(self.value.to_degrees(), self.uncertainty.to_degrees());
        match self.unit.as_str() {
            _ if !self.value.is_finite() => "not determined".into(),
            unit if !self.uncertainty.is_finite() => {
                let value = format!("{} {unit}", significant(self.value, 6));
                let doubt = if self.uncertainty.is_nan() {
                    ""
                } else {
                    " (not determined)"
                };
                format!("{}{doubt}", value.trim_end())
            }
            "rad" => format!("{plain} rad ({}°)", degrees()),
            unit => format!("{plain} {unit}").trim_end().into(),
        }
    }
}

/// With two digits of the uncertainty, and the value to match.
fn plus_minus(value: f64, uncertainty: f64) -> String {
    let decimals = 1.0 - uncertainty.log10().floor();
    if (0.0..10.0).contains(&decimals) && value.abs() < 1e7 {
        let decimals = decimals as usize;
        return format!("{value:.decimals$} ± {uncertainty:.decimals$}");
    }
    let digits = (value.abs().log10().floor() + decimals + 1.0).clamp(2.0, 9.0) as usize;
    let value = significant(value, digits.max(2));
    format!("{value} ± {}", significant(uncertainty, 2))
}
