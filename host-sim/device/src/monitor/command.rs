//! What a user types.

use pendulo_message::text::{quoted, suggestion};
use pendulo_sim::Error;
use std::path::PathBuf;

pub(super) const HINT: &str = "KEY=VALUE, stop, clear, save, help or quit";

/// A key, and its value as text with no spaces.
pub(super) type Assignment = (String, String);

#[derive(Debug, PartialEq)]
pub(super) enum UserCommand {
    /// All of them, or none.
    Set(Vec<Assignment>),
    Clear,
    Stop,
    /// To this file, or else to that of `--save`.
    Save(Option<PathBuf>),
    Help,
    Quit,
    Blank,
}

impl UserCommand {
    pub(super) fn parse(line: &str) -> Result<Self, Error> {
        if let Some((word, file)) = line.trim().split_once(char::is_whitespace)
            && word.eq_ignore_ascii_case("save")
        {
            return Ok(Self::Save(Some(file.trim().trim_matches('"').into())));
        }
        Ok(match line.trim().to_lowercase().as_str() {
            "" => Self::Blank,
            "clear" | "start" => Self::Clear,
            "stop" => Self::Stop,
            "save" => Self::Save(None),
            "help" | "?" => Self::Help,
            "quit" | "q" | "exit" => Self::Quit,
            _ if line.contains('=') => Self::Set(assignments(line)?),
            word => {
                let known = ["KEY=VALUE", "stop", "clear", "save", "help", "quit"];
                let hint = suggestion(word, &known);
                let word = quoted(line.trim());
                return Err(Error::Input(format!("{word} is not a command; {hint}")));
            }
        })
    }
}

/// From text such as `kp=40 kd = 2, target=30 deg`.
pub(super) fn assignments(text: &str) -> Result<Vec<Assignment>, Error> {
    let misshapen = || Error::Input(format!("{} is not KEY=VALUE", quoted(text.trim())));
    let tight = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let mut found: Vec<Assignment> = Vec::new();
    for word in tight.split_whitespace() {
        let word = word.trim_end_matches([',', ';']);
        match (word.split_once('='), found.last_mut()) {
            (Some((key, value)), _) if !key.is_empty() && !value.is_empty() => {
                found.push((key.into(), value.into()));
            }
            // Only a unit may stand apart: `kp=4 0` must not become 40.
            (None, Some((_, value))) if word.starts_with(is_of_a_unit) => *value += word,
            _ => return Err(misshapen()),
        }
    }
    (!found.is_empty()).then_some(found).ok_or_else(misshapen)
}

fn is_of_a_unit(letter: char) -> bool {
    letter == '°' || letter.is_alphabetic() && !"eE".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_may_part_a_unit_but_not_a_number() {
        let expected = [("kp", "40"), ("target", "-30deg")];
        let expected = expected.map(|(key, value)| (key.into(), value.into()));
        assert_eq!(assignments(" kp = 40, target=-30 deg").unwrap(), expected);
        for text in ["", "kp", "kp=", "=4", "kp=4 0", "kp=4 e2", "set kp=4"] {
            assert!(assignments(text).is_err(), "{text}");
        }
    }
}
