//! Where the `save` command may write.

use pendulo_io::destination::{check_apart, is_stdout};
use pendulo_sim::Error;
use std::path::Path;

pub(super) struct Saving<'a> {
    /// That of `--save`.
    pub(super) usual: Option<&'a Path>,
    /// The monitor's other files, each with its option.
    pub(super) others: [(&'static str, Option<&'a Path>); 3],
}

impl Saving<'_> {
    pub(super) fn choose<'a>(&'a self, typed: Option<&'a Path>) -> Result<&'a Path, Error> {
        let path = typed.or(self.usual).filter(|path| !is_stdout(path));
        check_apart(&[&self.others[..], &[("that", path)]].concat())?;
        path.ok_or(Error::Input("name a file, as in `save rig.toml`".into()))
    }
}
