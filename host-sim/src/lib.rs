//! Runs [`pendulo_core`]'s models and controllers on the desktop, in any number type.
//!
//! [`Settings`] say what to run, and a [`Run`] steps it:
//!
//! ```
//! use pendulo::{Run, Settings, scenario::BUILT_IN};
//!
//! let mut settings = Settings::load("pendulum", BUILT_IN)?;
//! settings.set("numeric", "fixed")?;
//! settings.set("duration", "1000ms")?;
//! let mut run = Run::start(&settings)?;
//! while run.step()? {}
//! let angle = run.row()[0];
//! assert!((angle - 0.16015).abs() < 1e-4);
//! # Ok::<(), pendulo::Error>(())
//! ```
//!
//! To add a scenario of your own to the command line, see [`scenario`].
//!
//! What these pages leave out serves Pendulo's own tools, and may change in any release.

mod cli;
mod output;
pub mod rig;
pub mod scenario;
#[cfg(not(target_os = "wasi"))]
mod view;

pub use cli::main;
#[doc(inline)]
pub use pendulo_compiler as compiler;
#[doc(inline)]
pub use pendulo_design as design;
#[doc(inline)]
pub use pendulo_export as export;
pub use pendulo_sim::{Error, Run, Settings};
