//! Units, and numbers that are written with one.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

/// An SI unit, with the other units of its dimension that users may write. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unit {
    symbol: &'static str,
    others: &'static [(&'static str, Size)],
}

/// A unit in SI. Dividing keeps `9ms` equal to `0.009`, where multiplying by 0.001 would not.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Times(f64),
    Over(f64),
}
use Size::{Over, Times};

const DEGREE: Size = Times(PI / 180.0);

/// Those that a value may carry when nothing says what it measures.
const KNOWN: &[Unit] = &[
    Unit::TIME,
    Unit::LENGTH,
    Unit::MASS,
    Unit::ANGLE,
    Unit::SPEED,
    Unit::ANGULAR_SPEED,
    Unit::TORQUE,
    Unit::ACCELERATION,
    Unit::FORCE,
    Unit::STIFFNESS,
    Unit::DAMPING,
    Unit::ENERGY,
    Unit::new("V").or(&[("mV", Over(1e3))]),
    Unit::new("A").or(&[("mA", Over(1e3))]),
    Unit::new("Ω").or(&[
        ("ohm", Times(1.0)),
        ("kΩ", Times(1e3)),
        ("kohm", Times(1e3)),
    ]),
    Unit::new("H").or(&[("mH", Over(1e3))]),
    Unit::new("F").or(&[
        ("mF", Over(1e3)),
        ("uF", Over(1e6)),
        ("µF", Over(1e6)),
        ("nF", Over(1e9)),
    ]),
    Unit::new("K"),
    Unit::new("Pa").or(&[("kPa", Times(1e3))]),
    Unit::new("W").or(&[("kW", Times(1e3))]),
    Unit::new("W/K"),
    Unit::new("J/K"),
    Unit::new("1/s"),
    Unit::new("1/rad"),
    Unit::new("rad/s²"),
    Unit::new("kg·m²"),
    Unit::new("kg/m³"),
    Unit::new("N·s"),
    Unit::new("N·m/A"),
    Unit::new("N·m/J"),
    Unit::new("N·m/rad"),
    Unit::new("N·m·s"),
    Unit::new("N·m·s/rad"),
    Unit::new("V/rad"),
    Unit::new("V·s/rad"),
    Unit::new("V/(rad·s)"),
];

#[doc(hidden)]
impl Unit {
    /// The known unit that may be written with this `symbol`, such as `cm` or `m/s^2`.
    pub fn with_symbol(symbol: &str) -> Option<Self> {
        static SYMBOLS: LazyLock<BTreeMap<String, Unit>> = LazyLock::new(|| {
            let spellings =
                |&unit: &Unit| unit.sizes().map(move |it| (keyboard_spelling(it.0), unit));
            KNOWN.iter().flat_map(spellings).collect()
        });
        SYMBOLS.get(&keyboard_spelling(symbol)).copied()
    }

    /// Each that it may be written with, the SI one first.
    pub fn symbols(self) -> impl Iterator<Item = &'static str> {
        self.sizes().map(|(symbol, _)| symbol)
    }

    /// The SI value and the unit of a number with any known unit, or with none.
    pub fn of_quantity(text: &str) -> Option<(f64, Self)> {
        let mut units = [Self::NONE].iter().chain(KNOWN);
        units.find_map(|&unit| Some((unit.parse(text.trim()).ok()?, unit)))
    }
}

impl Unit {
    /// s, ms, us, min, h or d.
    pub const TIME: Self = Self::new("s").or(&[
        ("ms", Over(1e3)),
        ("us", Over(1e6)),
        ("µs", Over(1e6)),
        ("min", Times(60.0)),
        ("h", Times(3600.0)),
        ("d", Times(86_400.0)),
    ]);
    /// m, cm, mm or km.
    pub const LENGTH: Self =
        Self::new("m").or(&[("cm", Over(1e2)), ("mm", Over(1e3)), ("km", Times(1e3))]);
    /// kg or g.
    pub const MASS: Self = Self::new("kg").or(&[("g", Over(1e3))]);
    /// rad, deg or turn.
    pub const ANGLE: Self = Self::new("rad").or(&[
        ("deg", DEGREE),
        ("°", DEGREE),
        ("turn", Times(TAU)),
        ("turns", Times(TAU)),
    ]);
    /// m/s, cm/s, mm/s, km/h or km/s.
    pub const SPEED: Self = Self::new("m/s").or(&[
        ("cm/s", Over(1e2)),
        ("mm/s", Over(1e3)),
        ("km/h", Over(3.6)),
        ("km/s", Times(1e3)),
    ]);
    /// rad/s, deg/s, rpm, or Hz for turns a second.
    pub const ANGULAR_SPEED: Self = Self::new("rad/s").or(&[
        ("deg/s", DEGREE),
        ("°/s", DEGREE),
        ("rpm", Times(TAU / 60.0)),
        ("Hz", Times(TAU)),
    ]);
    /// N·m or mN·m.
    pub const TORQUE: Self = Self::new("N·m").or(&[("mN·m", Over(1e3))]);
    /// m/s².
    pub const ACCELERATION: Self = Self::new("m/s²");
    /// N.
    pub const FORCE: Self = Self::new("N");
    /// N/m.
    pub const STIFFNESS: Self = Self::new("N/m");
    /// N·s/m.
    pub const DAMPING: Self = Self::new("N·s/m");
    /// A pure number.
    pub const NONE: Self = Self::new("");
    /// J.
    pub const ENERGY: Self = Self::new("J");

    /// An SI unit with no alternatives, such as `"N/m"`. Use `""` for a pure number.
    pub const fn new(symbol: &'static str) -> Self {
        Self {
            symbol,
            others: &[],
        }
    }

    const fn or(self, others: &'static [(&'static str, Size)]) -> Self {
        Self { others, ..self }
    }

    fn sizes(self) -> impl Iterator<Item = (&'static str, Size)> {
        [(self.symbol, Times(1.0))]
            .into_iter()
            .chain(self.others.iter().copied())
    }

    /// The SI symbol.
    pub const fn symbol(self) -> &'static str {
        self.symbol
    }

    /// The SI value of text such as `0.25`, `1/4` or `25 cm`, or else what it should have been.
    #[doc(hidden)]
    pub fn parse(self, text: &str) -> Result<f64, String> {
        // A minus sign pasted from a document is not the keyboard's.
        let text = text.replace('−', "-");
        let plain = keyboard_spelling(&text);
        let parts = fraction(&text).map(|parts| (parts, Times(1.0)));
        let parts = parts.or_else(|| {
            self.sizes()
                .find_map(|(symbol, size)| Some((fraction(before(symbol, &plain)?)?, size)))
        });
        if let Some(([_, 0.0], _)) = parts {
            return Err("a fraction whose denominator is not zero".into());
        }
        let value = parts.map(|([above, below], size)| match size {
            Times(factor) => above / below * factor,
            Over(divisor) => above / below / divisor,
        });
        value.ok_or_else(|| {
            let symbols = Vec::from_iter(self.symbols());
            match symbols.split_last() {
                _ if text.contains(',') => "a number with a decimal point and no comma".into(),
                None | Some((&"", _)) => "a number".into(),
                Some((only, [])) => format!("a number in {only}"),
                Some((last, rest)) => format!("a number in {} or {last}", rest.join(", ")),
            }
        })
    }

    /// Digits and a symbol that read back as exactly `value`, if a few digits can. The symbol is the
    /// `preferred` one, or else none, or else another of this unit's.
    #[doc(hidden)]
    pub fn spell(self, value: f64, preferred: &str) -> Option<(String, &str)> {
        const MOST_DIGITS: usize = 12;
        let others = self.others.iter().map(|(symbol, _)| *symbol);
        let mut symbols = [preferred, ""].into_iter().chain(others);
        symbols.find_map(|symbol| {
            let size = self.parse(&format!("1{symbol}")).ok()?;
            let digits = crate::text::significant(value / size, MOST_DIGITS);
            (self.parse(&format!("{digits}{symbol}")) == Ok(value)).then_some((digits, symbol))
        })
    }
}

/// The numerator and denominator of `1/1024`, or of a plain number.
fn fraction(text: &str) -> Option<[f64; 2]> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let below = below.trim().parse().ok().filter(|it: &f64| it.is_finite());
    Some([above.trim().parse().ok()?, below?])
}

/// What stands before a unit's symbol. `1/s` needs a space, since the 1 of `0.1/s` is a digit.
fn before<'a>(symbol: &str, text: &'a str) -> Option<&'a str> {
    let symbol = keyboard_spelling(symbol);
    let Some(per) = symbol.strip_prefix('1').filter(|it| it.starts_with('/')) else {
        return text.strip_suffix(&symbol);
    };
    let digits = text.strip_suffix(per)?;
    Some(digits.strip_suffix(" 1").unwrap_or(digits))
}

/// Makes `Nm` and `N*m` match `N·m`, and `m/s^2` match `m/s²`.
fn keyboard_spelling(text: &str) -> String {
    let mut spelling = text.replace('²', "^2").replace('³', "^3").replace('μ', "µ");
    // Only in the unit: `2*3` must not become 23.
    let unit = spelling.find(|letter: char| letter.is_alphabetic() && !"eE".contains(letter));
    let unit = spelling.split_off(unit.unwrap_or(spelling.len()));
    spelling + &unit.replace(['·', '*'], "")
}
