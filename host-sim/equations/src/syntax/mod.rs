//! From text to expressions in postfix order. Nothing here knows what a name stands for.

mod hint;
mod parser;
mod token;

pub(crate) use parser::{Formula, Item, Line, formula, lines, places};
pub(crate) use token::is_name;
pub use token::with_dots;
