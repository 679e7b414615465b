//! What a scenario is: a [`Scenario`] in Rust, or a [`Definition`] that is made at run time.

pub(crate) mod any_q;
mod control;
mod declaration;
mod definition;
#[cfg(feature = "files")]
pub(crate) mod edit;
mod entry;
pub(crate) mod file;
mod look;
mod tuner;

pub use control::{Control, Controlled};
pub use declaration::{Equations, Field, Scenario};
pub use definition::{Definition, Text};
pub use entry::Entry;
pub use look::{Look, Now, Pose};
pub use tuner::{Goal, NamedGains, Tuner};
