//! The number types, by name.

use pendulo_core::number::Layout;
use std::fmt;

/// A number type chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Numeric {
    F64,
    F32,
    MicroF32,
    Fixed,
    Q(QFormat),
}

/// A Q format, with any of the classic mistakes made on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QFormat {
    /// Where its binary point lies.
    pub layout: Layout,
    /// A product drops its low bits, as `>>` does.
    pub truncates: bool,
    /// An overflow keeps its low bits.
    pub wraps: bool,
    /// The step is stored in this format too.
    pub rounds_step: bool,
}

const MISTAKES: [&str; 3] = ["truncate", "wrap", "step"];

impl QFormat {
    /// With no mistakes.
    pub const fn new(layout: Layout) -> Self {
        Self {
            layout,
            truncates: false,
            wraps: false,
            rounds_step: false,
        }
    }

    /// In all.
    pub const fn bits(self) -> u32 {
        self.layout.integer_bits() + self.layout.fraction_bits()
    }

    /// From a name such as `q16.16` or `q8.8+truncate+wrap`.
    fn parse(name: &str) -> Option<Self> {
        let mut words = name.split('+');
        let (integer, fraction) = words.next()?.strip_prefix('q')?.split_once('.')?;
        let layout = Layout::new(integer.parse().ok()?, fraction.parse().ok()?)?;
        let [truncates, wraps, rounds_step] =
            MISTAKES.map(|mistake| words.clone().any(|word| word == mistake));
        let format = Self {
            layout,
            truncates,
            wraps,
            rounds_step,
        };
        words.all(|word| MISTAKES.contains(&word)).then_some(format)
    }
}

impl fmt::Display for QFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "q{}.{}",
            self.layout.integer_bits(),
            self.layout.fraction_bits()
        )?;
        let mistakes = MISTAKES
            .iter()
            .zip([self.truncates, self.wraps, self.rounds_step]);
        mistakes
            .filter(|(_, is_made)| *is_made)
            .try_for_each(|(name, _)| write!(f, "+{name}"))
    }
}

impl Numeric {
    pub(super) fn parse(name: &str) -> Option<Self> {
        let named = [Self::F64, Self::F32, Self::MicroF32, Self::Fixed];
        let named = named
            .into_iter()
            .find(|numeric| numeric.to_string() == name);
        named.or_else(|| QFormat::parse(name).map(Self::Q))
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::F64 => f.write_str("f64"),
            Self::F32 => f.write_str("f32"),
            Self::MicroF32 => f.write_str("f32-micromath"),
            Self::Fixed => f.write_str("fixed"),
            Self::Q(format) => format.fmt(f),
        }
    }
}
