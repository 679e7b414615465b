//! `pendulo view` in a terminal.

#[path = "../shared/pty.rs"]
mod pty;

use crate::pendulo;
use pty::{Terminal, has_dots};

#[test]
fn it_steps_is_dragged_kicked_and_changed_and_restores_the_terminal() {
    let mut terminal = Terminal::start(&["view", "pendulum", "--paused"]);
    terminal.expect("t = 0.000 s  paused  verlet in f64");
    terminal.expect("angle   114.6°");
    terminal.wait_until(has_dots);
    assert!(terminal.is_taken_over());
    terminal.press("...");
    terminal.expect("t = 0.003 s");

    // The pivot is at the middle of the stage, in the 11th row. Press, drag to its left, and let go.
    terminal.press("\x1b[<0;30;8M\x1b[<32;2;11M\x1b[<0;2;11m");
    terminal.expect("angle   -90.0°");
    terminal.expect("velocity       0 rad/s");

    terminal.press("\rgravity=0\r");
    terminal.expect("gravity = 0 m/s²");
    terminal.press("\rlenght=1\r");
    terminal.expect("did you mean `length`?");
    terminal.press("\x1b[Z]");
    terminal.expect("length = 0.3125 m");
    terminal.press("\x1b[C.");
    terminal.expect("velocity   1.000 rad/s");

    terminal.press("o");
    terminal.expect("in f64 and f32");
    terminal.press("-- ");
    terminal.expect("×0.25");

    terminal.resize(10, 40);
    terminal.wait_until(|screen| {
        screen
            .lines()
            .nth(9)
            .is_some_and(|line| line.starts_with("space pause"))
    });
    terminal.press("q");
    terminal.ends_with("", 0);
}

#[test]
fn own_equations_carry_on_through_a_change_and_a_kick() {
    let mut terminal =
        Terminal::start(&["view", "-e", "x'' = push", "--set", "push=0", "--paused"]);
    terminal.expect("t = 0.000 s  paused  rk4 in f64");
    terminal.press("\x1b[C.");
    terminal.expect("x_dot   0.300");
    terminal.press("\rpush=100\r.");
    terminal.expect("x_dot   0.400");
    terminal.press("q");
    terminal.ends_with("", 0);
}

#[test]
fn a_particle_follows_the_mouse_in_a_pause() {
    let mut terminal = Terminal::start(&["view", "elastic-band", "--paused"]);
    terminal.wait_until(has_dots);
    terminal.press("\x1b[<0;30;8M\x1b[<32;2;11M");
    // From 0.4 m on the right to the far left, with the button still down.
    terminal.wait_until(|screen| screen.contains("paused") && screen.contains("x  -0.7"));
}

#[test]
fn a_run_that_diverges_pauses_and_says_why() {
    let mut terminal = Terminal::start(&[
        "view", "spring", "--method", "euler", "--dt", "0.2", "--speed", "50",
    ]);
    terminal.expect("the run diverged");
    terminal.press("\x03");
    terminal.ends_with("", 0);
}

#[test]
fn with_no_terminal_it_says_so() {
    pendulo("view pendulum").assert_error(2, &["needs a terminal"]);
    pendulo("view pendulum --overlay q99.1").assert_error(2, &["`q99.1`"]);
}
