//! Links the benchmark's library: whole, to run it, and each case alone, to measure its flash.

use crate::qemu::{MEASURE, built, measure_cargo};
use crate::tools::{command, out_dirs, output, root};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The `rust-lld` that comes with the toolchain.
pub(super) struct Linker(PathBuf);

impl Linker {
    pub(super) fn find() -> Result<Self> {
        let libraries = output(command("rustc", ".").args(["--print", "target-libdir"]))?;
        Ok(Self(Path::new(libraries.trim()).join("../bin/rust-lld")))
    }

    /// Makes the `image` that QEMU runs, from the `library` that Cargo's arguments in `build` made.
    pub(super) fn link_whole(&self, library: &Path, build: &str, image: &Path) -> Result<()> {
        let mut link = Command::new(&self.0);
        link.args(["-flavor", "gnu", "--gc-sections", "--script", "link.x"]);
        // That script is cortex-m-rt's, whose build script leaves it in a folder of its own.
        for folder in out_dirs(&mut measure_cargo(build))? {
            link.arg("-L").arg(folder);
        }
        link.arg("-L").arg(root().join(MEASURE));
        output(link.arg("-o").arg(image).arg(library)).map(drop)
    }

    /// The size in bytes of a case's function and all that it reaches, and whether it holds any floating point done in software.
    pub(super) fn link_alone(&self, case: &str, library: &Path) -> Result<(u64, bool)> {
        let image = built("one-case.bin");
        let options = "-flavor gnu --gc-sections --fatal-warnings --oformat binary --print-map";
        let mut link = Command::new(&self.0);
        link.args(options.split_whitespace())
            .args(["--entry", case]);
        link.arg("--script")
            .arg(root().join(MEASURE).join("one-case.x"));
        let map = output(link.arg("-o").arg(&image).arg(library))?;
        let soft_float = ["__aeabi_f", "__aeabi_d", "compiler_builtins::float"];
        let links_soft_float = soft_float.iter().any(|mark| map.contains(mark));
        Ok((std::fs::metadata(image)?.len(), links_soft_float))
    }
}
