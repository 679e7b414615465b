//! The arithmetic that models and controllers are written in.
//!
//! Parameters are plain `f64` values in SI units. They meet the state in three kinds of value:
//!
//! | Kind | Comes from | Gives |
//! |---|---|---|
//! | [`Signal`] | A position, velocity or input; a product or quotient; a sine | `*` and `/` give a `Signal`; `+` and `-` give a `Sum` |
//! | [`Sum`] | Adding signals, sums and constants | The same operators; [`Sum::signal`] to use it twice |
//! | [`Angle`] | A rotary axis, or [`Sum::radians`] | `+`, `-`, `sin`, `cos` |
//!
//! Preparing runs the equation once to collect its constants. For [`Fixed`](crate::number::Fixed)
//! it also follows the range of every value, and picks scales on which nothing can overflow. After
//! that, arithmetic on parameters is dead code: a step costs one multiply for each term of a sum,
//! however many parameters made its coefficient.
//!
//! Each term or constant takes one *slot* of the `SLOTS` that a model or controller has. So do most
//! functions, a quotient, a memory and an output. A refusal says how many are needed.
//!
//! An equation cannot branch on a signal: [`Sum::if_positive`] chooses between two values.
//! It may branch on its parameters. It must not depend on anything else, such as a global
//! variable, since every run has to meet the constants in the order that preparing did.
//!
//! ```
//! use pendulo_core::control::{Controller, Memory, Sample};
//! use pendulo_core::number::{Fixed, Range};
//! use pendulo_core::signal::{Arithmetic, Sum};
//!
//! struct Hypotenuse;
//!
//! impl Controller<2> for Hypotenuse {
//!     fn limits(&self) -> [f64; 1] {
//!         [1000.0]
//!     }
//!
//!     fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 2>) -> [Sum<A>; 1] {
//!         let (x, y) = (now.input(0), now.input(1));
//!         [(x * x + y * y).sqrt().into()]
//!     }
//! }
//!
//! let side = Range::within(500.0);
//! let law = Hypotenuse.prepare::<Fixed>(0.001, [side; 2])?;
//! let sides = [side.encode("x", 300.0)?, side.encode("y", 400.0)?];
//! let [length] = law.update(&mut Memory::new(), sides);
//! assert!((law.output_ranges()[0].decode(length) - 500.0).abs() < 1e-4);
//! # Ok::<(), pendulo_core::Error>(())
//! ```

pub(crate) mod backend;
pub(crate) mod evaluator;
mod functions;
mod governor;
pub(crate) mod interval;
mod operators;
pub(crate) mod plain_planner;
pub(crate) mod pool;
mod scaled_functions;
mod scaled_outputs;
pub(crate) mod scaled_planner;
pub(crate) mod scaled_value;
pub(crate) mod tangent;
pub(crate) mod tracer;

use crate::Error;
use backend::Backend;

pub use functions::Operand;

/// What an equation is generic over: preparing, or running in some number type. It is sealed.
pub trait Arithmetic: Backend {}

impl<A: Backend> Arithmetic for A {}

/// A quantity that changes from step to step. Multiplying it by an `f64` costs nothing.
#[derive(Clone, Copy)]
#[must_use]
pub struct Signal<A: Arithmetic> {
    pub(crate) backend: A,
    pub(crate) value: A::Value,
    /// Waits to become the coefficient of a term.
    pub(crate) factor: f64,
}

/// A sum of terms. It is not `Copy`, since its one use decides its scale.
#[must_use]
pub struct Sum<A: Arithmetic> {
    pub(crate) backend: A,
    pub(crate) total: A::Total,
}

/// A direction. Whole turns make no difference to it.
#[derive(Clone, Copy)]
#[must_use]
pub struct Angle<A: Arithmetic> {
    pub(crate) backend: A,
    pub(crate) value: A::Value,
}

impl<A: Arithmetic> Signal<A> {
    #[inline(always)]
    pub(crate) fn new(backend: A, value: A::Value) -> Self {
        Self {
            backend,
            value,
            factor: 1.0,
        }
    }

    /// The magnitude.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self {
            value: self.backend.magnitude(self.value),
            factor: self.factor.abs(),
            ..self
        }
    }

    /// `self - other` with no multiply and no rounding, for two inputs or states of one range.
    ///
    /// In `Fixed`, a difference beyond that range saturates and is counted.
    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        if self.factor != other.factor {
            let cause = "`minus` needs both signals unscaled; multiply its result instead";
            self.backend.refuse(cause);
        }
        let value = self.backend.difference(self.value, other.value);
        Self { value, ..self }
    }

    /// As [`Sum::radians`].
    #[inline(always)]
    pub fn radians(self) -> Angle<A> {
        Sum::from(self).radians()
    }

    /// As [`Sum::clamp`].
    #[inline(always)]
    pub fn clamp(self, low: f64, high: f64) -> Self {
        Sum::from(self).clamp(low, high)
    }

    /// As [`Sum::sqrt`].
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Sum::from(self).sqrt()
    }

    /// As [`Sum::atan2`].
    #[inline(always)]
    pub fn atan2(self, x: impl Into<Sum<A>>) -> Angle<A> {
        Sum::from(self).atan2(x)
    }
}

impl<A: Arithmetic> From<Signal<A>> for Sum<A> {
    #[inline(always)]
    fn from(signal: Signal<A>) -> Self {
        Self {
            backend: signal.backend,
            total: signal.backend.term(signal.factor, signal.value),
        }
    }
}

impl<A: Arithmetic> Sum<A> {
    #[inline(always)]
    pub(crate) fn constant(backend: A, value: f64) -> Self {
        let total = backend.constant(value);
        Self { backend, total }
    }

    /// The sum as a signal, which can be used any number of times.
    #[inline(always)]
    pub fn signal(self) -> Signal<A> {
        Signal::new(self.backend, self.backend.to_signal(self.total))
    }

    /// The sum as an angle in radians.
    #[inline(always)]
    pub fn radians(self) -> Angle<A> {
        Angle::new(self.backend, self.backend.to_angle(self.total))
    }

    /// The sum, kept from `low` to `high`. Use it to keep a divisor away from zero.
    #[inline(always)]
    pub fn clamp(self, low: f64, high: f64) -> Signal<A> {
        if !(low <= high && low.is_finite() && high.is_finite()) {
            let cause = "`clamp` needs finite bounds, the lower one first";
            self.backend.refuse(cause);
        }
        Signal::new(self.backend, self.backend.clamp(self.total, low, high))
    }

    /// 1 if the sum is above zero, and otherwise 0. Multiply by it to switch a term on and off.
    #[inline(always)]
    pub fn is_positive(self) -> Signal<A> {
        Signal::new(self.backend, self.backend.positive(self.total))
    }

    /// The square root, or zero for a sum below zero.
    #[inline(always)]
    pub fn sqrt(self) -> Signal<A> {
        let Signal { backend, value, .. } = self.signal();
        Signal::new(backend, backend.root(value))
    }

    /// The direction of the point (`x`, `self`), or zero at the origin.
    #[inline(always)]
    pub fn atan2(self, x: impl Into<Self>) -> Angle<A> {
        let value = self.backend.arctangent(self.total, x.into().total);
        Angle::new(self.backend, value)
    }
}

impl<A: Arithmetic> Angle<A> {
    #[inline(always)]
    pub(crate) fn new(backend: A, value: A::Value) -> Self {
        Self { backend, value }
    }

    /// The sine. In `Fixed` it is within 1.4e-5 in a model, and within 3e-8 in a controller.
    #[inline(always)]
    pub fn sin(self) -> Signal<A> {
        Signal::new(self.backend, self.backend.sine(self.value))
    }

    /// The cosine, as accurate as the sine.
    #[inline(always)]
    pub fn cos(self) -> Signal<A> {
        Signal::new(self.backend, self.backend.cosine(self.value))
    }

    /// The angle in radians, wrapped into ±π.
    #[inline(always)]
    pub fn signal(self) -> Signal<A> {
        Signal::new(self.backend, self.backend.wrap(self.value))
    }
}

/// `values[index]`. An index out of range is refused when the equation is prepared.
#[inline(always)]
pub(crate) fn pick<A: Arithmetic>(backend: A, values: &[A::Value], index: usize) -> A::Value {
    match values.get(index) {
        Some(&value) => value,
        None => {
            backend.refuse("the equation reads an axis or input that it does not have");
            backend.zero()
        }
    }
}

/// What `work` gives when preparing, which fails if it does. In a step it is not called, since the
/// optimiser cannot drop a loop or a call to `libm` as it does plain arithmetic on parameters.
#[inline(always)]
pub(crate) fn planned<A: Arithmetic, T: Default>(
    backend: A,
    work: impl FnOnce() -> Result<T, Error>,
) -> T {
    match A::READS_PARAMETERS {
        true => work()
            .map_err(|error| backend.fail(error))
            .unwrap_or_default(),
        false => T::default(),
    }
}
