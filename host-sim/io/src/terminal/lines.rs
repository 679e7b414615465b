//! Standard input, for a command that cannot stop to wait for it.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// In bytes. The rest of a longer line is left out.
const LONGEST_LINE: u64 = 1024;
const MOST_WAITING: usize = 64;

/// Each line, trimmed.
pub struct TypedLines(Option<Receiver<String>>);

impl TypedLines {
    /// The browser lab has no threads, and needs none: there, reading never waits.
    pub fn listen() -> Self {
        Self(cfg!(not(target_os = "wasi")).then(|| {
            let (sender, lines) = mpsc::sync_channel(MOST_WAITING);
            std::thread::spawn(move || {
                let mut input = io::stdin().lock();
                while let Ok(Some(line)) = next_line(&mut input)
                    && sender.send(line).is_ok()
                {}
            });
            lines
        }))
    }

    /// The error is `Disconnected` at the end of the input.
    pub fn try_recv(&self) -> Result<String, TryRecvError> {
        match &self.0 {
            Some(lines) => lines.try_recv(),
            None => (next_line(&mut io::stdin().lock()).ok().flatten()).ok_or(TryRecvError::Empty),
        }
    }
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    let length = input.take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
    if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        // So that what is left cannot pass for a whole command.
        bytes.extend("…".bytes());
    }
    let line = String::from_utf8_lossy(&bytes);
    // PowerShell starts a pipe with a byte-order mark.
    Ok((length > 0).then(|| line.trim_start_matches('\u{feff}').trim().into()))
}
