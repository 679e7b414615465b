//! Puts the core's refusals in the user's terms, with what to try.

use super::{Numeric, Settings};
use crate::Error;
use pendulo_core::Error as Refusal;
use std::fmt;

impl Settings {
    /// Explains why the core refused these settings, and what to try.
    ///
    /// `coefficients` lists the equation's, in terms of keys, such as `"gravity / length and
    /// damping"`. It is shown if the number type cannot hold one of them.
    pub fn refusal(&self, refusal: pendulo_core::Error, coefficients: &str) -> Error {
        let numeric = self.numeric();
        let mut message = fmt::from_fn(|f| refusal.describe(&numeric.to_string(), f)).to_string();
        if let Refusal::TooLarge { name, .. } | Refusal::TooSmall { name, .. } = refusal
            && name.contains("coefficient")
            && !coefficients.is_empty()
        {
            message += &format!(". The coefficients are {coefficients}");
        }
        if let Some(advice) = advice(refusal, numeric) {
            message += &format!(". Try {advice}");
        }
        Error::Input(message)
    }

    /// As [`Self::refusal`], for a `Pid` with the key `filter_time`, and this key as its `limit`.
    #[doc(hidden)]
    pub fn pid_refusal(
        &self,
        mut refusal: Refusal,
        coefficients: &str,
        limit: &'static str,
    ) -> Error {
        match &mut refusal {
            Refusal::Parameter { name, .. }
            | Refusal::TooLarge { name, .. }
            | Refusal::TooSmall { name, .. }
            | Refusal::MissingRange { name, .. }
                if *name == Refusal::OUTPUT_LIMIT =>
            {
                *name = limit
            }
            Refusal::Equation { cause, .. } if *cause == Refusal::FILTER_TIME => {
                *cause = "filter_time must be from 0 to 9,999 steps";
            }
            _ => {}
        }
        self.refusal(refusal, coefficients)
    }
}

fn advice(refusal: Refusal, numeric: Numeric) -> Option<String> {
    let advice = match (refusal, numeric) {
        (
            Refusal::TooSmall {
                name: "tolerance", ..
            },
            _,
        ) => "a larger tolerance, or leave it unset",
        (Refusal::Parameter { name: "step", .. }, _) => "another --dt",
        (
            Refusal::TooLarge {
                name: "half a turn",
                ..
            },
            _,
        ) => "a format with 3 or more integer bits",
        (Refusal::StepTooLong { .. }, _) => "a shorter --dt",
        (Refusal::TooLarge { value, .. }, Numeric::Q(_)) => {
            // One bit more is for the sign.
            let bits = value.abs().log2().floor() + 2.0;
            if bits <= 24.0 {
                let wider = if bits <= 16.0 { "q16.16" } else { "q24.8" };
                return Some(format!(
                    "a smaller value, --numeric {wider} or --numeric fixed"
                ));
            }
            "a smaller value, or --numeric f64"
        }
        (Refusal::TooSmall { .. }, Numeric::Q(_)) => {
            "a larger value, a format with more fraction bits, or --numeric f32"
        }
        (
            Refusal::TooLarge {
                name: "position" | "velocity" | "target",
                ..
            },
            Numeric::Fixed,
        ) => "a wider range for it",
        (Refusal::ImpossibleInertia { .. } | Refusal::SingularInertia { .. }, _) => return None,
        (Refusal::Parameter { .. }, _) | (_, Numeric::F64) => return None,
        _ => "--numeric f64",
    };
    Some(advice.into())
}
