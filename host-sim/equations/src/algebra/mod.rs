//! Expressions as a graph in which equal parts are one node, and the algebra on it.
//!
//! A node's operands come before it, so every pass is a loop, and no depth of definitions can overflow the stack.

mod calculus;
mod expand;
mod expressions;
mod print;
mod tape;

pub use expressions::Id;
pub(crate) use expressions::{Expressions, Kind, Memo, Operation};
pub use tape::{Slopes, Tape};
