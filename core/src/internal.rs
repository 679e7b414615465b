//! For `pendulo-compiler`, which records equations and plans them. None of it is kept between releases.

pub use crate::control::memory::Registers;
pub use crate::control::prepared::run;
pub use crate::control::update::Update;
pub use crate::model::plan::Plan;
pub use crate::model::prepared::totals;
pub use crate::model::problem::Problem;
pub use crate::number::engine::{Constant, Function};
pub use crate::program::code::Listing;
pub use crate::program::controller::controller_words;
pub use crate::program::instruction::{Instruction, Opcode};
pub use crate::program::model::model_words;
pub use crate::signal::backend::{Backend, Governed};
pub use crate::signal::interval::Interval;
pub use crate::signal::plain_planner::PlainPlanner;
pub use crate::signal::pool::{ConstantPool, Draft};
pub use crate::signal::scaled_planner::{FILTER_MARGIN, ScaledPlanner};
pub use crate::signal::scaled_value::{Total, Value};
pub use crate::time::Time;
pub use crate::words::checksummed;

/// Whether `N` is `Fixed`.
pub const fn is_scaled<N: crate::number::Number>() -> bool {
    N::SCALED
}
