//! A board's USB drive.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

pub(super) fn mounted_drives() -> Result<Vec<PathBuf>> {
    // Only the list: asking a network drive for its size can take minutes.
    let list_only = sysinfo::DiskRefreshKind::nothing();
    let disks = sysinfo::Disks::new_with_refreshed_list_specifics(list_only)
        .context("cannot list the drives, so name the board's with --drive")?;
    let mount_points = disks.iter().map(|disk| disk.mount_point().to_owned());
    Ok(mount_points.collect())
}

/// A board restarts on the image's last block, so its drive may vanish while it is being flushed.
pub(super) fn write(path: &Path, image: &[u8], has_vanished: impl FnOnce() -> bool) -> Result<()> {
    let cannot = || format!("cannot write {}", path.display());
    let mut file = File::create(path).with_context(cannot)?;
    file.write_all(image).with_context(cannot)?;
    if let Err(error) = file.sync_all() {
        ensure!(has_vanished(), "{}: {error}", cannot());
    }
    Ok(())
}
