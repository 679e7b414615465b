//! The scenarios, and what it takes to add one.
//!
//! A [`Scenario`] declares its keys and columns, and starts a [`Simulation`] in a number type. To
//! put yours on the command line, give [`main`](crate::main) a list that holds its [`Entry`]:
//!
//! ```no_run
#![doc = include_str!("../examples/own_scenario.rs")]
//! ```

pub use pendulo_scenarios::BUILT_IN;
pub use pendulo_sim::scenario::{Control, Controlled, Entry, Look, Now, Pose, Scenario};
pub use pendulo_sim::settings::{Event, Key, Unit};
pub use pendulo_sim::simulation::{
    Column, Figure, Hand, Health, Place, Simulation, Sketch, Started,
};
