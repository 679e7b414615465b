//! Finds a micro:bit's drive, and copies an image to it.

use anyhow::{Result, bail};
use pendulo_sim::Error;
use std::fs;
use std::path::{Path, PathBuf};
use xtask::target::Board;

/// What the files on a drive say of the micro:bit behind it.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    Known(Board),
    /// Early firmware gives no ID, and later boards will have new ones.
    UnknownVersion,
    /// The drive is for the USB chip's own firmware, which an image must not replace.
    Maintenance,
}

fn identify(drive: &Path) -> Option<Found> {
    let details = fs::read_to_string(drive.join("DETAILS.TXT")).ok()?;
    let field = |name| {
        (details.lines())
            .find_map(|line| line.strip_prefix(name))
            .map(str::trim)
    };
    // Many other boards have a DETAILS.TXT. The first four digits of the ID are the board's.
    let found = match field("Unique ID:").and_then(|id| id.get(..4)) {
        Some("9900" | "9901") => Found::Known(Board::MicrobitV1),
        Some("9903" | "9904" | "9905" | "9906") => Found::Known(Board::MicrobitV2),
        _ if drive.join("MICROBIT.HTM").exists() => Found::UnknownVersion,
        _ => return None,
    };
    Some(match field("Daplink Mode:") {
        Some("Bootloader") => Found::Maintenance,
        _ => found,
    })
}

/// Why the image for `board` must not go to this micro:bit, if there is a reason.
fn objection(drive: &Path, found: Found, board: Board) -> Option<Error> {
    let drive = drive.display();
    match found {
        Found::Known(other) if other != board => Some(Error::Input(format!(
            "{drive} is a {0}, which cannot run an image for a {1}. Try --board {0}",
            other.name(),
            board.name()
        ))),
        Found::Maintenance => Some(Error::Failed(format!(
            "{drive} is a micro:bit in maintenance mode. Plug it in again without holding its reset \
             button"
        ))),
        _ => None,
    }
}

/// Refuses a folder that the user has named, unless it can take an image for `board`.
pub(super) fn check_named(drive: &Path, board: Board) -> Result<()> {
    let Some(found) = identify(drive) else {
        bail!(Error::Input(format!(
            "{} is not a micro:bit's drive: it has no DETAILS.TXT that says so",
            drive.display()
        )));
    };
    objection(drive, found, board).map_or(Ok(()), |error| Err(error.into()))
}

/// Writes `hex` to the one micro:bit among `drives` that can run it, and returns which that was.
pub(super) fn copy<'a>(hex: &[u8], board: Board, drives: &'a [PathBuf]) -> Result<&'a Path> {
    let (mut suitable, mut first_objection) = (Vec::new(), None);
    for drive in drives {
        match identify(drive).map(|found| objection(drive, found, board)) {
            Some(None) => suitable.push(drive),
            Some(objection) => first_objection = first_objection.or(objection),
            None => {}
        }
    }
    let drive = match (&suitable[..], first_objection) {
        ([drive], _) => *drive,
        ([first, second, ..], _) => bail!(
            "there is a micro:bit at {} and another at {}: choose one with --drive",
            first.display(),
            second.display()
        ),
        ([], Some(objection)) => bail!(objection),
        ([], None) => bail!(
            "no micro:bit was found.\n\
             Plug it in, wait for a drive called MICROBIT, and run this again.\n\
             If no drive appears, try another cable: some only charge. If it appears but is not \
             found, mount it and name its folder with --drive, or copy the image to it yourself."
        ),
    };
    let path = drive.join("pendulo.hex");
    // The drive comes back without the file.
    super::drive::write(&path, hex, || !path.exists())?;
    Ok(drive)
}

#[cfg(test)]
mod tests {
    use super::*;
    use tempfile::TempDir;

    const V1: &str = "# DAPLink Firmware\r\nUnique ID: 9901000051\r\nDaplink Mode: Interface\r\n";
    const V2: &str = "# DAPLink Firmware\r\nUnique ID: 9904360258\r\nDaplink Mode: Interface\r\n";
    const EARLY: &str = "Version: 0234\r\n";
    const MAINTENANCE: &str = "Unique ID: 9901000051\r\nDaplink Mode: Bootloader\r\n";
    const OTHER: &str = "Unique ID: 0240000032\r\nDaplink Mode: Interface\r\n";

    /// Flashes a v1 with these drives mounted. Returns any refusal, and the drives that got the image.
    fn flash(details: &[&str]) -> (Option<String>, Vec<usize>) {
        let drives: Vec<_> = details.iter().map(|_| TempDir::new().unwrap()).collect();
        let drives: Vec<_> = drives.iter().map(|drive| drive.path().to_owned()).collect();
        for (drive, &details) in drives.iter().zip(details) {
            fs::write(drive.join("DETAILS.TXT"), details).unwrap();
            if details != OTHER {
                fs::write(drive.join("MICROBIT.HTM"), "").unwrap();
            }
        }
        let refusal = copy(b"image", Board::MicrobitV1, &drives).err();
        let written = (0..drives.len()).filter(|&index| {
            fs::read(drives[index].join("pendulo.hex")).is_ok_and(|file| file == b"image")
        });
        (refusal.map(|error| error.to_string()), written.collect())
    }

    #[test]
    fn only_a_micro_bit_that_may_be_the_right_one_is_written_to() {
        assert_eq!(flash(&[OTHER, V2, V1, MAINTENANCE]), (None, vec![2]));
        assert_eq!(flash(&[V2, EARLY]), (None, vec![1]));
    }

    #[test]
    fn anything_else_is_refused_with_the_reason() {
        let cases: [(&[&str], &str); 5] = [
            (&[], "no micro:bit"),
            (&[OTHER], "no micro:bit"),
            (&[V2], "Try --board microbit-v2"),
            (&[MAINTENANCE], "maintenance mode"),
            (&[V1, V1], "choose one with --drive"),
        ];
        for (details, reason) in cases {
            let (refusal, written) = flash(details);
            assert!(refusal.unwrap().contains(reason), "{reason}");
            assert!(written.is_empty());
        }
    }
}
