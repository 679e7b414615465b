//! Why a command did not finish.

use crate::text::printable;
use std::fmt;

/// A failure, with a one-line message for the user. It displays control characters as escapes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Bad usage or input. Nothing was run, and the exit status is 2.
    Input(String),
    /// The run began and could not finish. The exit status is 1.
    Failed(String),
    /// Bad input, and the line that holds it with a mark under the place. `{:#}` displays both.
    #[doc(hidden)]
    Mistake(String, [String; 2]),
}

impl Error {
    /// What a command that fails so exits with.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input(_) | Self::Mistake(..) => 2,
            Self::Failed(_) => 1,
        }
    }

    /// Says where the cause lies, such as a file and a line.
    #[doc(hidden)]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        let (Self::Input(message) | Self::Failed(message) | Self::Mistake(message, _)) = &mut self;
        *message = format!("{place}: {message}");
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(message) | Self::Failed(message) | Self::Mistake(message, _)) = self;
        f.write_str(&printable(message))?;
        match self {
            Self::Mistake(_, [line, mark]) if f.alternate() => {
                write!(f, "\n{}\n{}", printable(line), printable(mark))
            }
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
