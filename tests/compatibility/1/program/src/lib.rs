//! A program written against release 1, which uses every documented item of `pendulo-core`,
//! `pendulo-link` and `pendulo` as an outside crate does. It only has to compile, and it is never
//! edited: if a change stops it compiling, that change would break users' programs too.

// Nothing is called, and every impl is generic, so no code is generated. Neither a new lint nor a
// deprecation may force an edit.
#![allow(dead_code, warnings, clippy::all)]

/// `has!([T, U] Type<T, U>: A, B; C where [T])` says that the type has `A` and `B` always, and `C`
/// whenever `T` has it.
macro_rules! has {
    (@one [$($generics:tt)*] $type:ty, $bound:path, [$($given:ident),*]) => {
        const _: () = {
            fn has<'value, $($generics)*>(value: &'value $type) -> &'value (impl $bound + ?Sized)
            where
                $($given: $bound),*
            {
                value
            }
        };
    };
    (@each $generics:tt $type:ty, [$($bound:path),+], $given:tt) => {
        $(has!(@one $generics $type, $bound, $given);)+
    };
    ($generics:tt $type:ty: $($($bound:path),+ $(where [$($given:ident),+])?);+) => {
        $(has!(@each $generics $type, [$($bound),+], [$($($given),+)?]);)+
    };
}

#[cfg(feature = "defmt")]
use defmt::Format as Defmt;

/// Stands in for `defmt::Format` while that feature is off.
#[cfg(not(feature = "defmt"))]
trait Defmt {}
#[cfg(not(feature = "defmt"))]
impl<T> Defmt for T {}

#[rustfmt::skip]
mod control;
#[rustfmt::skip]
mod desktop;
#[rustfmt::skip]
mod link;
#[rustfmt::skip]
mod mechanics;
#[rustfmt::skip]
mod numbers;
