//! What a scenario in Rust declares.

use super::{Control, Look, Tuner};
use crate::board::OnBoard;
use crate::settings::{Capabilities, Key};
use crate::simulation::{Column, Started};
use crate::{Error, Settings};
use pendulo_core::Scaled;
use pendulo_core::number::Real;

/// The rates of change of a scenario's first columns, if those one or two are its whole state.
pub struct Field {
    /// 1 or 2.
    pub states: usize,
    /// From the time in s and the state. With one state, the second value is ignored. With two, the
    /// time is zero. Nothing is drawn where a rate is NaN.
    pub rates: Box<dyn Fn(f64, [f64; 2]) -> [f64; 2]>,
}

/// Writes the text of an equation file.
pub type Equations = fn(&Settings) -> Result<String, Error>;

/// Something that can be run.
pub trait Scenario {
    /// Its name on the command line.
    const NAME: &'static str;
    /// One line for `pendulo list`.
    const ABOUT: &'static str;
    /// Its keys, in groups so that scenarios can share some.
    const KEYS: &'static [&'static [Key]];
    /// Defaults that differ from those of shared keys, such as `("numeric", "fixed")`.
    const DEFAULTS: &'static [(&'static str, &'static str)] = &[];
    /// What to try first if a run diverges, when the step and the method may not be to blame.
    const IF_UNSTABLE: &'static str = "";
    /// The keys that an `[[event]]` table may have beside `time`. See [`Settings::events`].
    const EVENTS: &'static [Key] = &[];
    /// What it can do. With none, that follows from the names of its keys.
    #[doc(hidden)]
    const CAPABILITIES: Option<Capabilities> = None;
    /// How `pendulo tune` finds its gains, if it has any.
    #[doc(hidden)]
    const TUNER: Option<Tuner> = None;
    /// Its plant and any controller as an equation file, for `pendulo bode`. That need be right only
    /// for small motions.
    #[doc(hidden)]
    const EQUATIONS: Option<Equations> = None;
    /// `Some(Control::of::<Self>())`, if a board can run its controller.
    const CONTROL: Option<Control> = None;
    /// How `pendulo view` shows it.
    const LOOK: Look = Look::PLAIN;
    /// The key that picks a scheme in space and time, if that takes the place of the method.
    #[doc(hidden)]
    const SCHEME: Option<&'static str> = None;
    /// The method that it steps by whatever the key says, if its solver has only one.
    #[doc(hidden)]
    const METHOD: Option<&'static str> = None;
    /// What Pendulo's own firmware does with it.
    #[doc(hidden)]
    const ON_BOARD: Option<OnBoard> = None;

    /// The columns after `t`. The terminal chart shows the first.
    fn columns(settings: &Settings) -> Vec<Column>;

    /// For the direction field of a plot.
    #[doc(hidden)]
    fn field(_: &Settings) -> Option<Field> {
        None
    }

    /// Starts it in a float or a Q format.
    fn start<N: Real + 'static>(settings: &Settings) -> Started;

    /// Starts it for `--numeric fixed`. A model or a controller does that in
    /// [`Fixed`](pendulo_core::number::Fixed). Ordinary arithmetic does it in [`Scaled`], as here, in
    /// the units that [`Settings::units`] gives.
    fn start_fixed(settings: &Settings) -> Started {
        Self::start::<Scaled>(settings)
    }
}
