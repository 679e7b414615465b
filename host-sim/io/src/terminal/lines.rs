//! Standard input, for a command that cannot stop to wait for it.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

/// In bytes. The rest of a longer line is left out.
const LONGEST_LINE: u64 = 1024;
const MOST_WAITING: usize = 64;

/// Each line, trimmed. The sender hangs up at the end of the input.
pub fn typed_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(MOST_WAITING);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(line)) = next_line(&mut input)
            && sender.send(line).is_ok()
        {}
    });
    lines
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
