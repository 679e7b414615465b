//! From text to expressions in postfix order. Nothing here knows what a name stands for.

mod hint;
mod latex;
mod parser;
mod token;

pub use latex::latex;
pub(crate) use parser::{Formula, Item, Line, formula, lines, places};
pub(crate) use token::is_name;
pub use token::with_dots;
