//! The units that data come in.

use super::remarks::refuse;
use pendulo_message::text::quoted;
use pendulo_sim::{Error, Unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Time,
    Length,
    Angle,
    /// Such as pixels, counts or volts, which have no size in SI.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub symbol: String,
    pub kind: Kind,
    /// Of one, in s, m or rad. It is 1 for any other kind.
    pub(crate) size: f64,
}

/// The usual symbol, if `word` is a way to write a unit.
pub(super) fn symbol(word: &str) -> Option<&'static str> {
    if word.len() > 12 {
        return None;
    }
    Some(match word.to_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" | "sek" | "seg" => "s",
        "ms" | "msec" | "millis" | "millis()" | "millisecond" | "milliseconds" => "ms",
        "us" | "µs" | "μs" | "usec" | "micros" | "micros()" | "microseconds" => "us",
        "ns" | "nanos" | "nanoseconds" => "ns",
        "min" | "minutes" => "min",
        "h" | "hours" => "h",
        "m" | "meter" | "meters" | "metre" | "metres" => "m",
        "cm" | "centimeters" | "centimetres" => "cm",
        "mm" | "millimeters" | "millimetres" => "mm",
        "km" => "km",
        "in" | "inch" | "inches" => "in",
        "ft" | "feet" => "ft",
        "rad" | "rads" | "radian" | "radians" => "rad",
        "mrad" => "mrad",
        // The last is UTF-8 that has been through Windows-1252.
        "deg" | "degs" | "degree" | "degrees" | "grad" | "graus" | "grados" | "°" | "º" | "â°" => {
            "deg"
        }
        "turn" | "turns" | "rev" | "revs" | "revolutions" => "turn",
        "px" | "pixel" | "pixels" => "px",
        "counts" | "ticks" => "counts",
        _ => return None,
    })
}

/// The kind and SI size of text such as `25cm`.
fn size_of(text: &str) -> Option<(Kind, f64)> {
    let kinds = [
        (Kind::Time, Unit::TIME),
        (Kind::Length, Unit::LENGTH),
        (Kind::Angle, Unit::ANGLE),
    ];
    (kinds.into_iter()).find_map(|(kind, unit)| Some((kind, unit.parse(text).ok()?)))
}

impl Measure {
    /// Any text is a unit, if only of [`Kind::Other`].
    pub(crate) fn named(text: &str) -> Self {
        let known = symbol(text);
        let size = known.and_then(|symbol| match symbol {
            "ns" => size_of("1e-9s"),
            "in" => size_of("25.4mm"),
            "ft" => size_of("304.8mm"),
            "mrad" => size_of("1e-3rad"),
            _ => size_of(&format!("1{symbol}")),
        });
        let (kind, size) = size.unwrap_or((Kind::Other, 1.0));
        Self {
            symbol: known.unwrap_or(text).into(),
            kind,
            size,
        }
    }

    /// From an option: a unit, the size of one (`0.4mm`), or how many make another (`4096/turn`).
    pub(super) fn stated(option: &str, text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if symbol(text).is_some() || text == "V" {
            return Ok(Self::named(text));
        }
        let size = match text.split_once('/') {
            Some((count, whole)) => {
                let whole = Self::named(whole.trim());
                (count.trim().parse::<f64>().ok()).map(|count| (whole.kind, whole.size / count))
            }
            None => size_of(text).filter(|_| text.parse::<f64>().is_err()),
        };
        match size {
            Some((kind, size)) if kind != Kind::Other && size.is_normal() && size > 0.0 => {
                let symbol = format!("units of {text}");
                Ok(Self { symbol, kind, size })
            }
            _ => refuse(format!(
                "{option} cannot be {}; give a unit such as s, ms, deg, rad, m, cm, mm or px, \
                 or the size of one, as in 0.4mm or 4096/turn",
                quoted(text)
            )),
        }
    }

    /// The unit of a value that has been multiplied by the size.
    pub(crate) fn si_symbol(&self) -> &str {
        match self.kind {
            Kind::Time => "s",
            Kind::Length => "m",
            Kind::Angle => "rad",
            Kind::Other => &self.symbol,
        }
    }
}
