//! The line that is being typed.

use pendulo_message::text::printable;
use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

/// In bytes.
const LONGEST: usize = 200;

pub struct Prompt {
    /// Shown while nothing is typed.
    hint: &'static str,
    typed: String,
    last: String,
}

impl Prompt {
    pub fn new(hint: &'static str) -> Self {
        Self {
            hint,
            typed: String::new(),
            last: String::new(),
        }
    }

    /// Returns a line once it is entered.
    pub fn press(&mut self, key: KeyEvent) -> Option<String> {
        // Windows reports AltGr as Ctrl with Alt.
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char('c' | 'd'), true) => return Some("quit".into()),
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) if !self.typed.is_empty() => {
                self.last = std::mem::take(&mut self.typed);
                return Some(self.last.clone());
            }
            (KeyCode::Esc, _) | (KeyCode::Char('u'), true) => self.typed.clear(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(self.typed.pop()),
            (KeyCode::Up, _) => self.typed.clone_from(&self.last),
            (KeyCode::Char(letter), false) if self.typed.len() < LONGEST => self.typed.push(letter),
            _ => {}
        }
        None
    }

    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect) {
        let mut line = Line::from(format!("> {}", printable(&self.typed)));
        let end = line.width() as u16;
        if self.typed.is_empty() {
            line.push_span(self.hint.dim());
        }
        let hidden = (end + 1).saturating_sub(area.width);
        frame.render_widget(Paragraph::new(line).scroll((0, hidden)), area);
        if !area.is_empty() {
            frame.set_cursor_position((area.x + end - hidden, area.y));
        }
    }
}
