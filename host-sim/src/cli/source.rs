//! Keeps a command's outputs off the data that it reads.

use pendulo_io::destination::{check_apart, is_stdout};
use pendulo_sim::Error;
use same_file::Handle;
use std::path::Path;

/// Refuses `outputs`, each named by its option, if two are one file or one is the `data`. That may
/// be `-`, with standard input redirected from a file.
pub(super) fn check_outputs(data: &Path, outputs: &[(&str, Option<&Path>)]) -> Result<(), Error> {
    check_apart(&[&[("the data", Some(data))], outputs].concat())?;
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let source = match data == Path::new("-") {
        true => Handle::stdin().ok(),
        false => open(data),
    };
    for &(option, path) in outputs {
        if let Some(path) = path.filter(|path| !is_stdout(path))
            && source.is_some()
            && open(path) == source
        {
            let path = path.display();
            return Err(Error::Input(format!(
                "{option} and the data are the same file, {path}"
            )));
        }
    }
    Ok(())
}
