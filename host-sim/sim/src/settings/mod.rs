//! What to run: a scenario, and a checked value for each of its keys.

mod capabilities;
mod event;
mod form;
mod key;
mod numeric;
mod refusal;
mod values;

pub use capabilities::{Capabilities, PendulumModel};
pub use event::Event;
pub(crate) use event::TIME;
#[doc(hidden)]
pub use form::FormEntry;
pub(crate) use key::Value;
pub use key::{Key, intern, intern_all};
pub use numeric::{Numeric, QFormat};
pub use pendulo_message::Unit;
pub use values::{Assignment, Settings};
pub(crate) use values::{RUN_KEYS, Schema};
