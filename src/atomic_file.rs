//! Files that replace their old contents all at once, so that a kill or a full disk loses nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

/// The file that writing to `path` replaces. Through a link, it is the one at the far end.
pub fn target(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

/// Dropped without `commit`, it leaves the old file as it was.
pub struct AtomicFile {
    draft: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = target(path)?;
        let old = fs::metadata(&path).ok();
        if let Some(old) = &old {
            if !old.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            // A rename would ignore the file's own permissions. Other errors here may pass, as
            // when a program on Windows has the file open.
            if let Err(error) = File::options().write(true).open(&path)
                && error.kind() == ErrorKind::PermissionDenied
            {
                return Err(error);
            }
        }
        let folder = path.parent().unwrap_or(&path);
        let draft = tempfile::Builder::new()
            .prefix(".gpulife-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { draft: BufWriter::with_capacity(1 << 16, draft), path })
    }

    pub fn commit(self) -> io::Result<()> {
        let mut draft = self.draft.into_inner()?;
        sync(draft.as_file())?;
        rename(draft.path(), &self.path)?;
        draft.disable_cleanup(true);
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// Waits until the file is on disk. On macOS `sync_all` is F_FULLFSYNC, which SMB shares refuse.
fn sync(file: &File) -> io::Result<()> {
    cfg_select! {
        unix => Ok(rustix::fs::fsync(file)?),
        _ => file.sync_all(),
    }
}

/// Tries for some seconds, because on Windows it fails while a virus scanner or a sync client has
/// either file open.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for milliseconds in [10, 50, 250, 1000, 2000] {
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(milliseconds));
    }
    fs::rename(from, to)
}
