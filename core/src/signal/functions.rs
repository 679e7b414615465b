//! The functions that signals and sums have alike.

use super::{Angle, Arithmetic, Signal, Sum, planned};
use crate::Error;
use crate::number::engine::Function;

/// A [`Signal`], a [`Sum`], or an `f64` constant. It is sealed.
#[expect(private_bounds)] // A private supertrait seals it, and users cannot call its items.
pub trait Operand<A: Arithmetic>: Convert<A> {}

impl<A: Arithmetic, T: Convert<A>> Operand<A> for T {}

pub(crate) trait Convert<A: Arithmetic>: Sized {
    fn into_sum(self, backend: A) -> Sum<A>;

    #[inline(always)]
    fn into_signal(self, backend: A) -> Signal<A> {
        self.into_sum(backend).signal()
    }
}

impl<A: Arithmetic> Convert<A> for f64 {
    #[inline(always)]
    fn into_sum(self, backend: A) -> Sum<A> {
        Sum::constant(backend, self)
    }
}

impl<A: Arithmetic> Convert<A> for Sum<A> {
    #[inline(always)]
    fn into_sum(self, _: A) -> Self {
        self
    }
}

impl<A: Arithmetic> Convert<A> for Signal<A> {
    #[inline(always)]
    fn into_sum(self, _: A) -> Sum<A> {
        self.into()
    }

    #[inline(always)]
    fn into_signal(self, _: A) -> Self {
        self
    }
}

/// The errors are each function's own in `Fixed`. Its argument is a sum, in which a term is within
/// 1.5e-8 of its range. In `f32` each is within 1.8e-7 of its value. In a Q format each is within half a
/// last place and 7e-9: times its value for `exp`, and 4.3e-8 × (1 + tan²) for `tan`.
impl<A: Arithmetic> Sum<A> {
    #[inline(always)]
    fn function(self, function: Function) -> Signal<A> {
        Signal::new(self.backend, self.backend.function(function, self.total))
    }

    /// The magnitude.
    #[inline(always)]
    pub fn abs(self) -> Signal<A> {
        self.signal().abs()
    }

    /// e to this power. In `Fixed` it is within 1.5e-9 of its largest value, so the power may reach
    /// only 16 above zero, or above its least value if that is more.
    #[inline(always)]
    pub fn exp(self) -> Signal<A> {
        self.function(Function::Exp)
    }

    /// The natural logarithm. `Fixed` needs a range above zero, and is within 2e-9 and a last place.
    #[inline(always)]
    pub fn ln(self) -> Signal<A> {
        self.function(Function::Ln)
    }

    /// The hyperbolic tangent. In `Fixed` it is within 3.3e-9.
    #[inline(always)]
    pub fn tanh(self) -> Signal<A> {
        self.function(Function::Tanh)
    }

    /// The tangent of this many rad. `Fixed` needs a range with no pole in it, and is within
    /// 4.3e-8 × (1 + tan²) and a last place.
    #[inline(always)]
    pub fn tan(self) -> Signal<A> {
        self.function(Function::Tan)
    }

    /// −1, 0 or 1.
    #[inline(always)]
    pub fn sign(self) -> Signal<A> {
        Signal::new(self.backend, self.backend.sign(self.total))
    }

    /// The lesser of the two.
    #[inline(always)]
    pub fn min(self, other: impl Operand<A>) -> Signal<A> {
        let Self { backend, total } = other.into_sum(self.backend);
        Signal::new(backend, backend.extreme(self.total, total, false))
    }

    /// The greater of the two.
    #[inline(always)]
    pub fn max(self, other: impl Operand<A>) -> Signal<A> {
        let Self { backend, total } = other.into_sum(self.backend);
        Signal::new(backend, backend.extreme(self.total, total, true))
    }

    /// As [`Self::clamp`], for bounds that may be signals. If they cross, it is `high`.
    #[inline(always)]
    pub fn clamp_between(self, low: impl Operand<A>, high: impl Operand<A>) -> Signal<A> {
        self.max(low).min(high)
    }

    /// `then` if this is above zero, and `otherwise` if not. Both are worked out.
    ///
    /// For `if x > y { a } else { b }`, write `(x - y).if_positive(a, b)`.
    #[inline(always)]
    pub fn if_positive(self, then: impl Operand<A>, otherwise: impl Operand<A>) -> Self {
        let backend = self.backend;
        let (then, otherwise) = (then.into_sum(backend), otherwise.into_sum(backend));
        let total = backend.choose(self.total, then.total, otherwise.total);
        Self { backend, total }
    }

    /// As [`Signal::powi`].
    #[inline(always)]
    pub fn powi(self, power: i32) -> Signal<A> {
        self.signal().powi(power)
    }

    /// As [`Signal::table`].
    #[inline(always)]
    pub fn table(self, inputs: &[f64], outputs: &[f64]) -> Signal<A> {
        self.signal().table(inputs, outputs)
    }

    /// As [`Signal::named`].
    #[inline(always)]
    pub fn named(self, name: &'static str) -> Self {
        self.backend.name_sum(self.total, name);
        self
    }
}

/// Gives a signal the methods of the sum that holds only it.
macro_rules! as_for_a_sum {
    ($($method:ident($($operand:ident),*) -> $output:ident;)*) => {$(
        #[doc = concat!("As [`Sum::", stringify!($method), "`].")]
        #[inline(always)]
        pub fn $method(self $(, $operand: impl Operand<A>)*) -> $output<A> {
            Sum::from(self).$method($($operand),*)
        }
    )*};
}

impl<A: Arithmetic> Signal<A> {
    as_for_a_sum! {
        exp() -> Signal;
        ln() -> Signal;
        tanh() -> Signal;
        tan() -> Signal;
        sign() -> Signal;
        is_positive() -> Signal;
        min(other) -> Signal;
        max(other) -> Signal;
        clamp_between(low, high) -> Signal;
        if_positive(then, otherwise) -> Sum;
    }

    /// This to a whole `power`, by repeated squaring. A negative power divides first.
    ///
    /// In `Fixed` it is within 2e-8 of its largest value, times the power.
    #[inline(always)]
    pub fn powi(self, power: i32) -> Self {
        // Dividing last would leave the largest results with the fewest digits.
        let base = if power < 0 { 1.0 / self } else { self };
        let (mut left, mut square, mut product) = (power.unsigned_abs(), base.filled(), None);
        while left != 0 {
            if left % 2 == 1 {
                product = Some(match product {
                    Some(product) => Self::filled(product * square),
                    None => square,
                });
            }
            left /= 2;
            if left != 0 {
                square = (square * square).filled();
            }
        }
        match product {
            Some(product) => product,
            None => 1.0.into_signal(self.backend),
        }
    }

    /// Straight lines through the points (`inputs[i]`, `outputs[i]`), and level beyond the ends.
    ///
    /// The inputs must rise. Every line is worked out, so the time grows with their number. In `Fixed`
    /// it is within 3e-8 of the ranges of its input and its output.
    #[inline(always)]
    pub fn table(self, inputs: &[f64], outputs: &[f64]) -> Self {
        let [low, high] = planned(self.backend, || {
            let is_rising = inputs.is_sorted_by(|a, b| a < b);
            if !(is_rising && inputs.len() == outputs.len() && inputs.len() > 1) {
                let cause = "a table needs two or more rising inputs, and an output for each";
                return Err(Error::Equation { cause });
            }
            (inputs.iter().chain(outputs))
                .try_for_each(|&entry| Error::check_finite("an entry of a table", entry))?;
            Ok([f64::min, f64::max].map(|pick| outputs.iter().copied().fold(f64::NAN, pick)))
        });
        let mut sum = Sum::constant(self.backend, outputs.first().copied().unwrap_or(0.0));
        // Each line takes over from the last. Adding them up would pass a steep one's rounding on.
        for (&[from, to], &[start, end]) in inputs.array_windows().zip(outputs.array_windows()) {
            let along = (self - from).clamp(0.0, to - from);
            sum = along.if_positive(start + along * ((end - start) / (to - from)), sum);
        }
        if let (Some(&input), Some(&output)) = (inputs.last(), outputs.last()) {
            sum = (self - input).if_positive(output, sum);
        }
        sum.clamp(low, high)
    }

    /// Gives it a `name` in the desktop's report on ranges and rounding. This costs nothing.
    #[inline(always)]
    pub fn named(self, name: &'static str) -> Self {
        self.backend.name_signal(self.factor, self.value, name);
        self
    }

    #[inline(always)]
    pub(crate) fn filled(self) -> Self {
        let value = self.backend.fill(self.value);
        Self { value, ..self }
    }

    /// Itself if `mask` is −1, and zero if it is 0.
    #[inline(always)]
    pub(crate) fn masked(self, mask: i32) -> Self {
        let value = self.backend.masked(self.value, mask);
        Self { value, ..self }
    }
}

/// No type has this, so a comparison is an error, with this message.
#[diagnostic::on_unimplemented(
    message = "a signal cannot be compared, since an equation cannot branch on one",
    label = "its value is not known when the equation is prepared",
    note = "for `if x > y {{ a }} else {{ b }}`, write `(x - y).if_positive(a, b)`",
    note = "or use `max`, `min`, `clamp`, `sign` or `is_positive`"
)]
pub trait ComparedWithSignal {}

/// The compiler would give its own message if the type that lacks a trait were also the one on the left.
pub trait Comparable {}

impl<T> Comparable for T where (T,): ComparedWithSignal {}

macro_rules! refuse_comparisons {
    ($($kind:ident)*) => {$(
        #[doc(hidden)]
        impl<A: Arithmetic, T: Comparable> PartialEq<T> for $kind<A> {
            fn eq(&self, _: &T) -> bool {
                false
            }
        }

        #[doc(hidden)]
        impl<A: Arithmetic, T: Comparable> PartialOrd<T> for $kind<A> {
            fn partial_cmp(&self, _: &T) -> Option<core::cmp::Ordering> {
                None
            }
        }
    )*};
}
refuse_comparisons!(Signal Sum Angle);
