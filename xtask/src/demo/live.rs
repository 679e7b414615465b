//! Shows the board in the terminal at real speed, and turns the space bar into its button.

use super::panel::Panel;
use crate::board::{Board, Command, MILLISECOND, SECOND};
use anyhow::Result;
use pendulo_io::signals::Interrupt;
use pendulo_io::terminal::{Screen, Strip, Trace};
use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyModifiers};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use std::time::{Duration, Instant};

const REDRAW_PERIOD: Duration = Duration::from_millis(20);
/// A terminal reports no key release, so each press lasts this long.
const PRESS: u64 = 40 * MILLISECOND;
/// After a pause, or on a slow machine, the board loses time instead of racing to catch up.
const LONGEST_STRIDE: Duration = Duration::from_millis(200);
/// The length of the show, in s.
const CHART_SPAN: f64 = 12.0;

/// Runs until the user quits, or until the board time `end`.
pub(super) fn show(board: &mut Board, panel: &mut Panel, end: Option<u64>) -> Result<()> {
    let (interrupt, mut screen) = (Interrupt::catch(), Screen::take()?);
    let mut strip = Strip::new(CHART_SPAN, vec![Trace::new("servo".into(), "rad")]);
    let (end, mut release_at) = (end.unwrap_or(u64::MAX), 0);
    let mut last_stride = Instant::now();
    while board.now() < end && !interrupt.is_raised() {
        std::thread::sleep(REDRAW_PERIOD.saturating_sub(last_stride.elapsed()));
        let stride = std::mem::replace(&mut last_stride, Instant::now()).elapsed();
        let events =
            board.run_until(end.min(board.now() + stride.min(LONGEST_STRIDE).as_nanos() as u64))?;
        events.into_iter().for_each(|event| panel.record(event));
        strip.push(board.now() as f64 / SECOND as f64, panel.servo_angle());

        while let Some(event) = screen.event()? {
            match event
                .as_key_press_event()
                .map(|key| (key.code, key.modifiers))
            {
                Some((KeyCode::Char(' '), _)) => release_at = board.now() + PRESS,
                // In raw mode, Ctrl-C is a key and not a signal.
                Some(
                    (KeyCode::Char('q') | KeyCode::Esc, _)
                    | (KeyCode::Char('c'), KeyModifiers::CONTROL),
                ) => return Ok(()),
                _ => {}
            }
        }
        board.send(Command::Button {
            pressed: board.now() < release_at,
        })?;
        screen.draw(|frame| draw(panel, &strip, board.now(), frame))?;
    }
    Ok(())
}

/// The chart takes what a tall terminal has left.
fn draw(panel: &Panel, strip: &Strip, now: u64, frame: &mut Frame<'_>) {
    let mut lines = panel.instruments(now);
    lines.extend(["Space kicks the pendulum. Q quits.", ""].map(String::from));
    lines.extend(panel.log.iter().cloned());
    let coloured = |line: &String| {
        let letters = line.chars().map(|letter| match letter {
            '●' => letter.red(),
            _ => Span::from(letter.to_string()),
        });
        Line::from_iter(letters)
    };
    let [text, chart] = Layout::vertical([
        Constraint::Length(Panel::MOST_LINES + 3),
        Constraint::Fill(1),
    ])
    .areas(frame.area());
    frame.render_widget(Text::from_iter(lines.iter().map(coloured)), text);
    frame.render_widget(strip, chart);
}
