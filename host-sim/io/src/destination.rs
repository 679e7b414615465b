//! Where output goes. A file is replaced only by a complete one.

use crate::signals;
use pendulo_message::Error;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Standard output, a device or a pipe, or a draft that [`Self::commit`] renames to a file.
pub struct Destination {
    name: String,
    writer: BufWriter<Box<dyn Write>>,
    /// The draft, which is deleted when dropped, and the file that it will become.
    replacement: Option<(TempPath, PathBuf)>,
    closed: bool,
}

impl Destination {
    fn new(name: String, writer: impl Write + 'static) -> Self {
        Self {
            name,
            writer: BufWriter::with_capacity(1 << 16, Box::new(writer)),
            replacement: None,
            closed: false,
        }
    }

    pub fn stdout() -> Self {
        Self::new("standard output".into(), io::stdout())
    }

    /// For a measurement, which must be kept however it ends: [`Self::publish`] it at once.
    ///
    /// The `heading` is written here, so that a disk with no room is found before a file is replaced.
    pub fn headed(path: &Path, heading: &str) -> Result<Self, Error> {
        let mut destination = Self::open(path)?;
        destination.write(|out| writeln!(out, "{heading}").and_then(|()| out.flush()))?;
        Ok(destination)
    }

    /// Leaves whatever is at `path` as it is. `-` is standard output.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if is_stdout(path) {
            return Ok(Self::stdout());
        }
        let name = path.display().to_string();
        let refuse = |cause| refusal(path, cause);
        let Some(file) = replaced_file(path).map_err(refuse)? else {
            let stream = OpenOptions::new().append(true).open(path).map_err(refuse)?;
            return Ok(Self::new(name, stream));
        };
        let (writer, draft) = draft_beside(&file).map_err(refuse)?;
        Ok(Self {
            replacement: Some((draft, file)),
            ..Self::new(name, writer)
        })
    }

    /// Puts the draft in the file's place. Whatever is written after that goes to the file.
    pub fn publish(&mut self) -> Result<(), Error> {
        let Some((draft, file)) = self.replacement.take() else {
            return Ok(());
        };
        (draft.persist(file)).map_err(|cause| failure(&self.name, cause.error))
    }

    /// Whether this is a pipe whose reader has gone. Writing to it then does nothing.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn write(
        &mut self,
        content: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<(), Error> {
        if !self.closed {
            match content(&mut self.writer) {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
                outcome => outcome.map_err(|cause| failure(&self.name, cause))?,
            }
        }
        Ok(())
    }

    pub fn put(&mut self, content: impl AsRef<[u8]>) -> Result<(), Error> {
        self.write(|out| out.write_all(content.as_ref()))
    }

    /// Flushes them all before it renames any, so that a full disk replaces no file.
    pub fn commit(mut destinations: Vec<Self>) -> Result<(), Error> {
        signals::exit_if_interrupted();
        for destination in &mut destinations {
            destination.write(Write::flush)?;
        }
        destinations.iter_mut().try_for_each(Self::publish)
    }
}

fn refusal(path: &Path, cause: io::Error) -> Error {
    Error::Input(format!("cannot write {}: {cause}", path.display()))
}

fn failure(name: &str, cause: io::Error) -> Error {
    Error::Failed(format!("cannot write {name}: {cause}"))
}

/// Writes a command's whole result to standard output.
pub fn print(text: &str) -> Result<(), Error> {
    let mut stdout = Destination::stdout();
    stdout.put(text)?;
    Destination::commit(vec![stdout])
}

/// Puts `content` in place of whatever is at `path`, all at once.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut destination = Destination::open(path)?;
    destination.put(content)?;
    Destination::commit(vec![destination])
}

/// Refuses a path that could not be written later. It leaves nothing behind.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let draft = replaced_file(path).and_then(|file| file.as_deref().map(draft_beside).transpose());
    draft.map(drop).map_err(|cause| refusal(path, cause))
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Refuses paths, each named by its role, if two of them are one file.
pub fn check_apart(paths: &[(&str, Option<&Path>)]) -> Result<(), Error> {
    let mut taken: Vec<(&str, PathBuf)> = Vec::new();
    for &(role, path) in paths {
        // A path that cannot be written is reported when it is opened.
        let Some(Ok(Some(file))) = path.map(replaced_file) else {
            continue;
        };
        if let Some((other, _)) = taken.iter().find(|(_, taken)| *taken == file) {
            let file = file.display();
            return Err(Error::Input(format!(
                "{role} and {other} are the same file, {file}"
            )));
        }
        taken.push((role, file));
    }
    Ok(())
}

/// The full path of the file that writing to `path` makes or replaces, with links followed.
/// `None` for a device, a pipe or an open descriptor, which must be written in place.
fn replaced_file(path: &Path) -> io::Result<Option<PathBuf>> {
    let descriptor = path.is_symlink() && (path.starts_with("/dev") || path.starts_with("/proc"));
    let null_device = cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul");
    if is_stdout(path) || descriptor || null_device {
        return Ok(None);
    }
    let is_folder = || io::Error::other("it is a folder");
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(is_folder()),
        Ok(found) if found.is_file() => fs::canonicalize(path).map(Some),
        Ok(_) => Ok(None),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => Err(is_folder()),
        Err(cause) => {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Err(cause);
            };
            match fs::read_link(path) {
                Ok(target) => replaced_file(&folder.join(target)),
                Err(_) => Ok(Some(
                    fs::canonicalize(Path::new(".").join(folder))?.join(name),
                )),
            }
        }
    }
}

/// In the same folder, since a rename is atomic only within one file system.
fn draft_beside(file: &Path) -> io::Result<(File, TempPath)> {
    // WASI has no permissions, and so calls every file read-only.
    let found = fs::metadata(file)
        .ok()
        .filter(|_| cfg!(not(target_os = "wasi")));
    let permissions = found.map(|found| found.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    // Created as any other file would be, not with a temporary file's private permissions.
    let (writer, draft) = tempfile::Builder::new()
        .prefix(".pendulo-")
        .suffix(".part")
        .make_in(file.parent().unwrap_or(file), signals::create_draft)?
        .into_parts();
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to set.
        let _ = writer.set_permissions(permissions);
    }
    Ok((writer, draft))
}
