//! `cargo xtask lab`: the browser lab, as one HTML file.

use crate::image::Image;
use crate::node::{self, EMULATOR, LAB};
use crate::target::Board;
use crate::{reproducible, setup, tools};
use anyhow::{Context, Result, ensure};
use pendulo_io::destination::{check_writable, replace};
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) const TARGET: &str = "wasm32-wasip1";
/// Where it goes unless the user says, and where its tests look for it.
pub(crate) const PAGE: &str = "target/lab.html";
/// So that a class can load it at once, and a teacher can send it by mail.
const MOST_BYTES: usize = 6_000_000;

/// Where it goes.
#[derive(clap::Args)]
pub struct Options {
    /// Only write it, to this file
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
}

pub(crate) fn run(Options { out }: &Options) -> Result<()> {
    out.as_deref().map(check_writable).transpose()?;
    let page = out.clone().unwrap_or_else(|| tools::root().join(PAGE));
    build(&page)?;
    match out {
        Some(_) => Ok(()),
        None => open::that(&page).context("no browser opened, so open that file yourself"),
    }
}

pub(crate) fn build(out: &Path) -> Result<()> {
    setup::targets(&[TARGET])?;
    [EMULATOR, LAB]
        .into_iter()
        .try_for_each(node::ensure_packages)?;
    let products = tools::root().join("target/browser");
    let mut cargo = tools::cargo(".", "build --package pendulo-lab --profile lab --target");
    cargo.arg(TARGET).env("CARGO_TARGET_DIR", &products);
    reproducible::configure(&mut cargo, &products)?;
    let mut crates = tools::build(&mut cargo, TARGET)?;

    let scratch = tempfile::tempdir()?;
    let draft = scratch.path().join("lab.html");
    let mut pack = node::script(LAB, "build");
    pack.arg(&draft)
        .arg(products.join(TARGET).join("lab/pendulo_lab.wasm"));
    for board in [Board::Pico, Board::Pico2] {
        let image = Image::firmware(board)?;
        pack.arg(image.file);
        crates.extend(image.crates);
    }
    // In a file, since they would overfill a command line on Windows.
    let list = scratch.path().join("crates.json");
    fs::write(&list, serde_json::to_vec(&crates)?)?;
    tools::output(pack.arg(list))?;

    let page = fs::read(draft)?;
    let size = page.len();
    ensure!(
        size <= MOST_BYTES,
        "the lab takes {size} bytes, which is over its limit of {MOST_BYTES}"
    );
    replace(out, page)?;
    eprintln!("Wrote {}, {size} bytes", out.display());
    Ok(())
}
