//! Why a model, controller or value was refused.

use core::fmt;

/// A refusal. Only setting up can fail: stepping and updating return no errors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[non_exhaustive]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// The value given.
        value: f64,
        /// What it must be, such as "finite and above zero".
        allowed: &'static str,
    },
    /// The number type cannot hold a value this large.
    #[non_exhaustive]
    TooLarge {
        /// What the value is.
        name: &'static str,
        /// The value, in SI units.
        value: f64,
        /// The largest magnitude that fits.
        largest: f64,
    },
    /// The number type cannot resolve a value this small.
    #[non_exhaustive]
    TooSmall {
        /// What the value is.
        name: &'static str,
        /// The value, in SI units.
        value: f64,
        /// The smallest magnitude that works.
        smallest: f64,
    },
    /// [`Fixed`](crate::number::Fixed) needs a range that was not stated.
    #[non_exhaustive]
    MissingRange {
        /// The quantity that has no range.
        name: &'static str,
    },
    /// One step could change the state by more than the number type has room for.
    #[non_exhaustive]
    StepTooLong {
        /// The step given, in s.
        step: f64,
        /// A step that works, in s.
        workable: f64,
    },
    /// Gains that hold for one control period are prepared for another.
    #[non_exhaustive]
    WrongStep {
        /// The step given, in s.
        step: f64,
        /// The step that they were designed for, in s.
        designed: f64,
    },
    /// The equation needs more slots than its `SLOTS` parameter gives.
    #[non_exhaustive]
    SlotsFull {
        /// The capacity that was too small.
        capacity: usize,
        /// The least that is enough.
        needed: usize,
    },
    /// The controller's blocks need more cells than its `MEMORY` parameter gives.
    #[non_exhaustive]
    MemoryFull {
        /// The capacity that was too small.
        capacity: usize,
        /// The least that is enough.
        needed: usize,
    },
    /// There is no room for one more.
    #[non_exhaustive]
    Full {
        /// What there is no room for, in the plural.
        name: &'static str,
        /// How many there is room for.
        capacity: usize,
    },
    /// An index names nothing.
    #[non_exhaustive]
    NoSuch {
        /// What it should name.
        name: &'static str,
        /// The index given.
        index: usize,
    },
    /// The equation cannot be prepared as it is written.
    #[non_exhaustive]
    Equation {
        /// What is wrong, and what to do.
        cause: &'static str,
    },
    /// No body has this inertia: a principal moment is negative, or over the sum of the other two.
    #[non_exhaustive]
    ImpossibleInertia {
        /// The principal moments in kg·m², rising.
        moments: [f64; 3],
    },
    /// The inertia has no inverse, as for a point or a thin rod.
    #[non_exhaustive]
    SingularInertia {
        /// The principal moments in kg·m², rising.
        moments: [f64; 3],
    },
    /// A function has the same sign at both ends of the interval given for its root.
    #[non_exhaustive]
    NotBracketed {
        /// The interval.
        bracket: [f64; 2],
    },
    /// A function gave NaN.
    #[non_exhaustive]
    Undefined {
        /// Its argument.
        at: f64,
    },
    /// No throw hits the target.
    #[non_exhaustive]
    OutOfReach {
        /// How far the nearest passes from its centre, in m.
        miss: f64,
        /// That throw's angle above level, in rad.
        angle: f64,
    },
    /// Words given to `from_words` were made for another equation, number type or library version.
    ForeignWords,
    /// Words given to `from_words` fail their checksum.
    DamagedWords,
    /// A program's words pass their checksum, but are not a program.
    DamagedProgram,
    /// A program needs more room than the type that loads it has.
    #[non_exhaustive]
    ProgramTooLarge {
        /// What there is too little room for, in the plural.
        name: &'static str,
        /// The least that is enough.
        needed: usize,
        /// The capacity that was too small.
        capacity: usize,
    },
}

impl Error {
    /// Refuses NaN and infinity. These three checks serve users' own models too.
    pub const fn check_finite(name: &'static str, value: f64) -> Result<(), Self> {
        Self::check(true, name, value, "finite")
    }

    /// Refuses zero, negative values, NaN and infinity.
    pub const fn check_positive(name: &'static str, value: f64) -> Result<(), Self> {
        Self::check(value > 0.0, name, value, "finite and above zero")
    }

    /// Refuses negative values, NaN and infinity.
    pub const fn check_not_negative(name: &'static str, value: f64) -> Result<(), Self> {
        Self::check(value >= 0.0, name, value, "finite and not negative")
    }

    pub(crate) fn check_share(name: &'static str, value: f64) -> Result<(), Self> {
        Self::check((0.0..=1.0).contains(&value), name, value, "from 0 to 1")
    }

    pub(crate) fn check_fits(name: &'static str, value: f64, largest: f64) -> Result<(), Self> {
        Self::check_finite(name, value)?;
        if value.abs() > largest {
            return Err(Self::TooLarge {
                name,
                value,
                largest,
            });
        }
        Ok(())
    }

    pub(crate) const fn check(
        holds: bool,
        name: &'static str,
        value: f64,
        allowed: &'static str,
    ) -> Result<(), Self> {
        if holds && value.is_finite() {
            Ok(())
        } else {
            Err(Self::Parameter {
                name,
                value,
                allowed,
            })
        }
    }
}

/// How a cause or an allowed range speaks of the number type, whose name it cannot know.
const NUMBER_TYPE: &str = "this number type";

/// A number to about six significant digits, with an exponent when it is very large or small.
struct Brief(f64);

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.abs();
        if size == 0.0 || (1e-4..1e7).contains(&size) {
            write!(f, "{}", self.0 as f32)
        } else {
            write!(f, "{:.2e}", self.0)
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(NUMBER_TYPE, f)
    }
}

/// For the desktop, which says what went wrong in its user's words.
#[doc(hidden)]
impl Error {
    /// The name of a controller's limit.
    pub const OUTPUT_LIMIT: &str = "the output limit";
    /// The cause when a filter is out of range.
    pub const FILTER_TIME: &str = "a filter's time constant must be from 0 to 9,999 steps";

    /// Writes the message, which calls the number type `number`.
    pub fn describe(&self, number: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let filled = |phrase: &'static str| {
            fmt::from_fn(move |f| match phrase.split_once(NUMBER_TYPE) {
                Some((before, after)) => write!(f, "{before}{number}{after}"),
                None => f.write_str(phrase),
            })
        };
        match *self {
            Self::Parameter {
                name,
                value,
                allowed,
            } => write!(
                f,
                "{name} must be {}, but is {}",
                filled(allowed),
                Brief(value)
            ),
            Self::TooLarge {
                name,
                value,
                largest,
            } => write!(
                f,
                "{name} is {}, but {number} holds at most ±{}",
                Brief(value),
                Brief(largest)
            ),
            Self::TooSmall {
                name,
                value,
                smallest,
            } => write!(
                f,
                "{name} is {}, but {number} needs at least {}",
                Brief(value),
                Brief(smallest)
            ),
            Self::MissingRange { name } => {
                write!(f, "fixed point needs a finite range for {name}")
            }
            Self::StepTooLong { step, workable } => write!(
                f,
                "a step of {} s is too long for this model in {number}; {} s works",
                Brief(step),
                Brief(workable)
            ),
            Self::WrongStep { step, designed } => write!(
                f,
                "the gains were designed for a step of {} s, and do not hold at {} s",
                Brief(designed),
                Brief(step)
            ),
            Self::SlotsFull { capacity, needed } => write!(
                f,
                "the equation needs {needed} slots, but has {capacity}; raise its SLOTS parameter"
            ),
            Self::MemoryFull { capacity, needed } => write!(
                f,
                "the controller needs {needed} cells, but has {capacity}; raise its MEMORY parameter"
            ),
            Self::Full { name, capacity } => write!(f, "there is room for only {capacity} {name}"),
            Self::NoSuch { name, index } => write!(f, "there is no {name} {index}"),
            Self::Equation { cause } => write!(f, "{}", filled(cause)),
            Self::ImpossibleInertia { moments: [a, b, c] } => write!(
                f,
                "no body has the principal inertias {}, {} and {}: none may be negative, or over the sum of the other two",
                Brief(a),
                Brief(b),
                Brief(c)
            ),
            Self::SingularInertia {
                moments: [least, _, most],
            } => write!(
                f,
                "the inertia is singular: its least principal moment, {}, must be over a billionth of its greatest, {}",
                Brief(least),
                Brief(most)
            ),
            Self::NotBracketed {
                bracket: [low, high],
            } => write!(
                f,
                "no root is bracketed: the function has the same sign at {} and at {}",
                Brief(low),
                Brief(high)
            ),
            Self::Undefined { at } => write!(f, "the function is not a number at {}", Brief(at)),
            Self::OutOfReach { miss, angle } => write!(
                f,
                "the target is out of reach: the nearest throw, at {:.1}°, misses by {} m",
                angle.to_degrees(),
                Brief(miss)
            ),
            Self::ForeignWords => f.write_str(
                "the words were prepared for another equation, number type, shape or library version",
            ),
            Self::DamagedWords => f.write_str("the words fail their checksum"),
            Self::DamagedProgram => f.write_str("the words pass their checksum, but are not a whole program"),
            Self::ProgramTooLarge { name, needed, capacity } => write!(
                f,
                "the program needs {needed} {name}, but there is room for {capacity}"
            ),
        }
    }
}

impl core::error::Error for Error {}
