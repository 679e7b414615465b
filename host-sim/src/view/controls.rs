//! What the keys and the mouse do.

use super::app::App;
use pendulo_io::terminal::Prompt;
use pendulo_message::text::{quoted, significant};
use pendulo_sim::{Error, Numeric};
use ratatui::crossterm::event::MouseEventKind::{Down, Drag, Up};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent};
use ratatui::layout::Position;
use std::ops::ControlFlow;
use std::time::Duration;

/// What `o` goes through. Any other can be typed, as `overlay=q12.4`.
const OVERLAYS: [&str; 5] = ["f64", "f32", "fixed", "q16.16", "q8.8"];
const HINT: &str = "KEY=VALUE, as in dt=5ms, method=euler or overlay=q8.8. Esc goes back";
/// What `]` multiplies a parameter by.
const NUDGE: f64 = 1.25;
/// In a pause, letting go waits this long at most for the mass to reach the mouse.
const LONGEST_CARRY: Duration = Duration::from_secs(2);

impl App {
    /// It breaks if the user quits.
    pub(super) fn obey(&mut self, event: &Event) -> ControlFlow<()> {
        let outcome = match *event {
            Event::Key(key) if self.is_quit(key) => return ControlFlow::Break(()),
            Event::Key(key) => {
                self.message = None;
                match self.prompt.is_some() {
                    true => self.type_in(key),
                    false => self.press(key.code),
                }
            }
            Event::Mouse(mouse) => self.point(mouse),
            _ => Ok(()),
        };
        if let Err(refusal) = outcome {
            self.message = Some(refusal.to_string());
        }
        ControlFlow::Continue(())
    }

    fn is_quit(&self, key: KeyEvent) -> bool {
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char('c' | 'd'), true) => true,
            (KeyCode::Char('q'), _) => self.prompt.is_none(),
            _ => false,
        }
    }

    fn press(&mut self, key: KeyCode) -> Result<(), Error> {
        match key {
            KeyCode::Char(' ') => {
                self.is_paused = !self.is_paused;
                if self.session.has_ended() {
                    self.session.go_on_for_ever();
                }
            }
            KeyCode::Char('.') => {
                self.is_paused = true;
                self.step();
            }
            KeyCode::Char('-') => self.speed = (self.speed / 2.0).max(f64::MIN_POSITIVE),
            KeyCode::Char('+' | '=') => self.speed = (self.speed * 2.0).min(f64::MAX),
            KeyCode::Char('r') => {
                self.session.restart()?;
                self.is_paused = false;
                self.clear();
            }
            KeyCode::Char('o') => self.next_overlay()?,
            KeyCode::Left => self.session.kick([-1.0, 0.0])?,
            KeyCode::Right => self.session.kick([1.0, 0.0])?,
            KeyCode::Up => self.session.kick([0.0, 1.0])?,
            KeyCode::Down => self.session.kick([0.0, -1.0])?,
            KeyCode::Tab => self.next_parameter(1),
            KeyCode::BackTab => self.next_parameter(-1),
            KeyCode::Char('[') => self.nudge(1.0 / NUDGE)?,
            KeyCode::Char(']') => self.nudge(NUDGE)?,
            KeyCode::Enter | KeyCode::Char(':') => self.prompt = Some(Prompt::new(HINT)),
            _ => {}
        }
        Ok(())
    }

    fn type_in(&mut self, key: KeyEvent) -> Result<(), Error> {
        let line = self.prompt.as_mut().and_then(|prompt| prompt.press(key));
        if matches!(key.code, KeyCode::Enter | KeyCode::Esc) || line.is_some() {
            self.prompt = None;
        }
        let Some(line) = line else {
            return Ok(());
        };
        let Some((key, text)) = line.split_once('=') else {
            let line = quoted(&line);
            return Err(Error::Input(format!("type KEY=VALUE, not {line}")));
        };
        match (key.trim(), text.trim()) {
            ("overlay", "none") => self.overlay(None),
            ("overlay", text) => self.overlay(Some(self.numeric(text)?)),
            (key, text) => self.change(key, text),
        }
    }

    fn change(&mut self, key: &str, text: &str) -> Result<(), Error> {
        self.session.change(key, text)?;
        let parameters = self.session.settings.parameters();
        let listed = |wanted: &str| parameters.iter().copied().find(|&it| it == wanted);
        self.parameter = listed(key).or(self.parameter.and_then(listed));
        if self.session.time() == 0.0 {
            self.clear();
        }
        Ok(())
    }

    fn next_parameter(&mut self, by: isize) {
        let parameters = self.session.settings.parameters();
        let is_shown = |&key: &&str| Some(key) == self.parameter;
        let place = parameters.iter().position(is_shown).unwrap_or(0);
        let next = (place as isize + by).checked_rem_euclid(parameters.len() as isize);
        self.parameter = next.map(|next| parameters[next as usize]);
    }

    fn nudge(&mut self, factor: f64) -> Result<(), Error> {
        let Some(key) = self.parameter else {
            return Ok(());
        };
        let value = self.session.settings.number(key);
        if value == 0.0 {
            return Err(Error::Input(format!(
                "{key} is zero, so press Enter and type {key}=VALUE"
            )));
        }
        // A count, such as of balls, takes only whole numbers.
        let whole = (value * factor).round().to_string();
        let nudged = self.change(key, &significant(value * factor, 4));
        nudged.or_else(|refusal| match value.fract() == 0.0 {
            true => self.change(key, &whole).map_err(|_| refusal),
            false => Err(refusal),
        })
    }

    fn numeric(&self, text: &str) -> Result<Numeric, Error> {
        Ok(self.session.settings.with("numeric", text)?.numeric())
    }

    fn overlay(&mut self, overlay: Option<Numeric>) -> Result<(), Error> {
        self.session.set_overlay(overlay).map(|()| self.clear())
    }

    /// It passes over the main run's own number type, and any that refuses the scenario.
    fn next_overlay(&mut self) -> Result<(), Error> {
        let present = self.session.overlay.map(|numeric| numeric.to_string());
        let place = OVERLAYS
            .iter()
            .position(|&name| Some(name) == present.as_deref());
        for name in &OVERLAYS[place.map_or(0, |place| place + 1)..] {
            let numeric = self.numeric(name)?;
            if numeric != self.session.settings.numeric() && self.overlay(Some(numeric)).is_ok() {
                return Ok(());
            }
        }
        self.overlay(None)
    }

    fn point(&mut self, mouse: MouseEvent) -> Result<(), Error> {
        let position = Position::new(mouse.column, mouse.row);
        if matches!(mouse.kind, Down(_) | Up(_))
            && let Some(mass) = self.held
        {
            self.carry(LONGEST_CARRY);
            self.session.release(mass);
            self.held = None;
        }
        if let Down(_) = mouse.kind {
            (self.held, self.message) = (self.canvas.mass_near(position), None);
        }
        if let (Some(mass), Down(_) | Drag(_)) = (self.held, mouse.kind) {
            self.session.hold(mass, self.canvas.place(position))?;
            self.chart();
        }
        Ok(())
    }
}
