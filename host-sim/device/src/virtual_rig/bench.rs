//! What a virtual board is wired to.

use pendulo_app::TICK_MICROS;
use pendulo_app::config::{BridgeInputs, Drives, Input};
use pendulo_sim::{Error, Sketch};

/// In s.
pub(super) const TICK: f64 = TICK_MICROS as f64 / 1e6;
/// In rad/s, or another SI unit in a second.
pub(super) const HAND_SPEED: f64 = 5.0;

/// A plant with its sensors and actuators, for a virtual board to drive a tick at a time. At first a hand
/// holds it.
pub trait Bench {
    /// Samples each sensor. A count has not been wrapped or limited.
    fn counts(&mut self) -> Vec<(Input, i32)>;

    /// What each H-bridge is.
    fn bridges(&self) -> [BridgeInputs; 2] {
        Default::default()
    }

    /// Whether its board does nothing until the button is pressed.
    fn waits_for_button(&self) -> bool;

    /// Moves on by one tick. With no pulse, a servo stays where it is.
    fn advance(&mut self, drives: Drives);

    /// The scenario's columns, as the plant truly is. What only the controller has reads zero.
    fn row(&self) -> &[f64];

    /// Draws it as it is.
    fn draw(&self, sketch: &mut Sketch);

    /// Whether a hand has it.
    fn is_held(&self) -> bool;

    /// Takes the state in this column to a value by hand, and holds every state.
    fn hold_column(&mut self, column: usize, value: f64);

    /// The same for the first column, which is a built-in rig's pendulum.
    fn hold(&mut self, value: f64) {
        self.hold_column(0, value);
    }

    /// Lets go.
    fn release(&mut self) -> Result<(), Error>;

    /// Adds to the first velocity.
    fn kick(&mut self, velocity: f64);
}
