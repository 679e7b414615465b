//! For `pendulo-compiler`, which records equations and plans them, and for the simulator. None of it is kept between releases.

use crate::number::Number;
use crate::signal::Signal;

pub use crate::control::memory::Registers;
pub use crate::control::prepared::run;
pub use crate::control::update::Update;
pub use crate::integrate::outlined::Outlined;
pub use crate::integrate::system::MOST_ROUNDED;
pub use crate::kernel::tables;
pub use crate::model::plan::Plan;
pub use crate::model::prepared::totals;
pub use crate::model::problem::Problem;
pub use crate::number::engine::{Constant, Function};
pub use crate::number::sine_f32::TURNS_PER_RADIAN;
pub use crate::program::code::Listing;
pub use crate::program::controller::controller_words;
pub use crate::program::instruction::{Instruction, Opcode};
pub use crate::program::machine::{Operation, Storage};
pub use crate::program::model::model_words;
pub use crate::signal::backend::{Backend, Governed};
pub use crate::signal::interval::Interval;
pub use crate::signal::plain_planner::PlainPlanner;
pub use crate::signal::pool::{ConstantPool, Draft};
pub use crate::signal::scaled_planner::{FILTER_MARGIN, ScaledPlanner};
pub use crate::signal::scaled_value::{Total, Value};
pub use crate::stored::{Stored, extremes, from_word, to_word};
pub use crate::time::Time;
pub use crate::words::checksummed;

/// Feeds `hasher` the same bytes on every processor.
pub fn hash_bits<N: Number>(numbers: &[N], hasher: &mut impl core::hash::Hasher) {
    crate::number::hash_bits(numbers, hasher);
}

/// `factor` times a `value`.
pub fn signal<A: Backend>(backend: A, value: A::Value, factor: f64) -> Signal<A> {
    Signal::new(backend, value) * factor
}

/// The inverse of [`signal`].
pub fn signal_parts<A: Backend>(signal: Signal<A>) -> (A::Value, f64) {
    (signal.value, signal.factor)
}

/// Whether `N` is `Fixed`.
pub const fn is_scaled<N: Number>() -> bool {
    N::SCALED
}
