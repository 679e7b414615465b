//! The monitor on a terminal's screen.

use super::dashboard::Dashboard;
use super::frontend::Frontend;
use super::samples::Samples;
use pendulo_io::terminal::Screen;
use pendulo_link::Status;
use pendulo_sim::Error;
use ratatui::crossterm::event::Event;
use ratatui::style::Style;
use std::time::{Duration, Instant};

const REDRAW_PERIOD: Duration = Duration::from_millis(50);

pub(super) struct Live {
    screen: Screen,
    dashboard: Dashboard,
    drawn: Option<Instant>,
}

impl Live {
    pub(super) fn new(title: String, samples: &Samples, has_log: bool) -> Result<Self, Error> {
        Ok(Self {
            screen: Screen::take()?,
            dashboard: Dashboard::new(title, samples, has_log),
            drawn: None,
        })
    }
}

impl Frontend for Live {
    fn message(&mut self, style: Style, text: &str) {
        self.dashboard.add_message(style, text);
    }

    fn log(&mut self, line: &str) {
        self.dashboard.add_log(line);
    }

    fn gains(&mut self, gains: &str) {
        self.dashboard.set_gains(gains);
    }

    fn sample(&mut self, samples: &Samples) {
        self.dashboard.add_sample(samples);
    }

    fn show(&mut self, status: &Status, samples: &Samples) -> Result<(), Error> {
        if (self.drawn).is_none_or(|then| then.elapsed() >= REDRAW_PERIOD) {
            (self.screen).draw(|frame| self.dashboard.draw(status, samples, frame))?;
            // Counted from the end, so that a slow terminal leaves time for the link.
            self.drawn = Some(Instant::now());
        }
        Ok(())
    }

    fn line(&mut self) -> Result<Option<String>, Error> {
        while let Some(event) = self.screen.event()? {
            if let Event::Key(key) = event
                && let Some(line) = self.dashboard.press(key)
            {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}
