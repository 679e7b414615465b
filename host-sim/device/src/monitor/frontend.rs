//! How the monitor meets its user, and the way that needs no screen.

use super::condition::advice;
use super::samples::Samples;
use pendulo_io::tell;
use pendulo_io::terminal::TypedLines;
use pendulo_link::Status;
use pendulo_message::text::{brief, counted, printable};
use pendulo_sim::Error;
use ratatui::style::Style;

const WARNING: Style = Style::new().yellow();

/// Any text may have come from a board, so each frontend makes it printable.
pub(super) trait Frontend {
    fn message(&mut self, style: Style, text: &str);
    fn log(&mut self, line: &str);
    /// Takes a new mode or fault.
    fn status(&mut self, _: &Status, _: &Samples) {}
    fn gains(&mut self, _: &str) {}
    fn sample(&mut self, _: &Samples) {}
    /// Called many times a second.
    fn show(&mut self, status: &Status, samples: &Samples) -> Result<(), Error>;
    /// The next that the user has typed. It does not wait.
    fn line(&mut self) -> Result<Option<String>, Error>;

    fn say(&mut self, text: &str) {
        self.message(Style::new(), text);
    }

    fn warn(&mut self, text: &str) {
        self.message(WARNING, &format!("warning: {text}"));
    }

    fn refuse(&mut self, cause: &str) {
        self.message(WARNING, &format!("refused: {cause}"));
    }
}

/// Standard input and standard error.
pub(super) struct Plain {
    lines: TypedLines,
    /// The counts of dropped samples and of bad ones that were last told, each with the board's time then.
    told: [Option<(u64, f64)>; 2],
}

impl Plain {
    pub(super) fn new(title: &str, samples: &Samples) -> Self {
        let interval = brief(samples.interval() * 1e3);
        tell(&format!("{title}: a sample every {interval} ms"));
        let lines = TypedLines::listen();
        Self {
            lines,
            told: [None; 2],
        }
    }
}

impl Frontend for Plain {
    fn message(&mut self, _: Style, text: &str) {
        tell(&printable(text));
    }

    fn log(&mut self, line: &str) {
        self.say(&format!("log: {line}"));
    }

    fn status(&mut self, status: &Status, samples: &Samples) {
        let time = samples.time();
        let advice =
            advice(status, samples.is_system).map_or(String::new(), |advice| format!(". {advice}"));
        self.say(&format!("t = {} s: {}{advice}", brief(time), status.mode));
    }

    fn show(&mut self, status: &Status, samples: &Samples) -> Result<(), Error> {
        let counts = [
            (samples.dropped, "sample", "dropped"),
            (status.bad_samples.into(), "bad sample", "from the sensors"),
        ];
        let time = samples.time();
        for (place, (count, noun, what)) in counts.into_iter().enumerate() {
            let is_news = |(told, then)| count > told && time >= then + 1.0;
            if self.told[place].map_or(count > 0, is_news) {
                self.told[place] = Some((count, time));
                let count = counted(count, noun);
                self.warn(&format!("{count} {what} by t = {} s", brief(time)));
            }
        }
        Ok(())
    }

    fn line(&mut self) -> Result<Option<String>, Error> {
        Ok(self.lines.try_recv().ok())
    }
}
