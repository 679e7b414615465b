//! The whole terminal, which is given back as it was found.

use pendulo_message::Error;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyEventKind,
};
use ratatui::crossterm::execute;
use ratatui::{DefaultTerminal, Frame};
use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::time::Duration;

/// Raw mode and the alternate screen, until this is dropped. A panic restores the terminal before
/// its message is printed.
pub struct Screen {
    /// Its own destructor panics if the terminal has gone, as when its window is closed.
    terminal: ManuallyDrop<DefaultTerminal>,
    has_mouse: bool,
}

impl Screen {
    pub fn take() -> Result<Self, Error> {
        let new = |terminal| Self {
            terminal: ManuallyDrop::new(terminal),
            has_mouse: false,
        };
        ratatui::try_init().map(new).map_err(|cause| {
            let _ = ratatui::try_restore();
            failure(cause)
        })
    }

    /// Also reports the mouse.
    pub fn with_mouse(mut self) -> Result<Self, Error> {
        self.has_mouse = true;
        execute!(io::stdout(), EnableMouseCapture).map_err(failure)?;
        Ok(self)
    }

    /// Draws at the terminal's present size.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame<'_>)) -> Result<(), Error> {
        self.terminal.draw(paint).map(drop).map_err(failure)
    }

    /// The next that is waiting. Keys that are let go, which only Windows reports, are left out.
    pub fn event(&mut self) -> Result<Option<Event>, Error> {
        // Polling a terminal that has gone never returns.
        while io::stdin().is_terminal() && event::poll(Duration::ZERO).map_err(failure)? {
            match event::read().map_err(failure)? {
                Event::Key(key) if key.kind == KeyEventKind::Release => {}
                event => return Ok(Some(event)),
            }
        }
        Ok(None)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // These fail only if the terminal has gone.
        if self.has_mouse {
            let _ = execute!(io::stdout(), DisableMouseCapture);
        }
        let _ = ratatui::try_restore();
        let _ = self.terminal.show_cursor();
    }
}

fn failure(cause: io::Error) -> Error {
    Error::Failed(format!("cannot use the terminal: {cause}"))
}
