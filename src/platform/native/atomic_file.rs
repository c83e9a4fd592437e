//! Replaces a file's contents all at once, by writing a temporary file and renaming it. If the
//! process is killed or the disk fills up, the old file is still intact.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

/// The canonical path of the file that writing to `path` would replace, with any symbolic links
/// followed. The file need not exist.
pub fn target(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let path = std::path::absolute(path)?;
        let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
        Ok(folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)))
    })
}

/// Makes a path that no file has yet, by appending `label`, a number if one is needed, and `ending`
/// to `path`. For example, it tries `a.csv.old`, and then `a.csv.old.2`.
#[cfg(any(test, feature = "front-end"))]
pub fn unused_name(path: &Path, label: &str, ending: &str) -> PathBuf {
    let mut name = path.with_added_extension(format!("{label}{ending}"));
    for number in 2u64.. {
        if fs::symlink_metadata(&name).is_err() {
            break;
        }
        name = path.with_added_extension(format!("{label}.{number}{ending}"));
    }
    name
}

/// A file that is being replaced. Writes go to a temporary file in the same folder, called the
/// *draft*. The old file stays as it was until `commit` is called.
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
            // A rename would replace even a read-only file, so check here. Other errors may be
            // temporary, as when a program on Windows has the file open.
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

    /// Flushes the draft to disk, and renames it over the old file. If that fails, it may be called
    /// again.
    pub fn commit(&mut self) -> io::Result<()> {
        self.sync()?;
        self.rename_into_place()
    }

    /// Like `commit`, but keeps the old file under a name such as `a.csv.old`. There is no backup
    /// if the draft merely extends the old file. The backup is a rename, so it is atomic and needs
    /// no room on the disk.
    #[cfg(any(test, feature = "front-end"))]
    pub fn commit_with_backup(&mut self) -> io::Result<()> {
        self.sync()?;
        if self.path.is_file() && !file_starts_with(self.draft.get_ref().path(), &self.path) {
            let backup = unused_name(&self.path, "old", "");
            rename_with_retries(&self.path, &backup)?;
            log::warn!("the earlier {} is kept as {}", self.path.display(), backup.display());
        }
        self.rename_into_place()
    }

    /// Commits the draft as `path` instead, and leaves the old file alone.
    #[cfg(feature = "cli")]
    pub fn commit_as(&mut self, path: &Path) -> io::Result<()> {
        self.path = path.to_owned();
        self.commit()
    }

    /// The draft's file, for unbuffered writes. The handle stays valid after a commit.
    pub fn as_file(&self) -> &File {
        self.draft.get_ref().as_file()
    }

    /// The draft's absolute path, for another program to write to.
    pub fn draft_path(&self) -> &Path {
        self.draft.get_ref().path()
    }

    /// Waits until all that was written is on disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.draft.flush()?;
        sync(self.as_file())
    }

    /// Lets other threads or processes append to the draft, with `write_piece`. `append` gets the
    /// draft's path and length, and returns its new length.
    pub fn share<E: From<io::Error>>(
        &mut self,
        append: impl FnOnce(&Path, u64) -> Result<u64, E>,
    ) -> Result<(), E> {
        let length = self.draft.stream_position()?;
        let length = append(self.draft.get_ref().path(), length)?;
        Ok(self.draft.seek(SeekFrom::Start(length)).map(drop)?)
    }

    fn rename_into_place(&mut self) -> io::Result<()> {
        rename_with_retries(self.draft.get_ref().path(), &self.path)?;
        self.draft.get_mut().disable_cleanup(true);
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

/// Writes `bytes` at `offset` in a draft that `AtomicFile::share` has shared, and waits until they
/// are on disk. Each writer must wait for its own bytes, since the draft's owner cannot flush
/// another machine's writes.
pub fn write_piece(draft: &Path, offset: u64, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(draft)?;
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)?;
    sync(&file)
}

fn sync(file: &File) -> io::Result<()> {
    // On macOS `sync_all` is F_FULLFSYNC, which SMB shares refuse.
    cfg_select! {
        unix => Ok(rustix::fs::fsync(file)?),
        _ => file.sync_all(),
    }
}

/// Renames a file, and retries for a few seconds. On Windows, a rename fails while a virus scanner
/// or a sync client has either file open.
fn rename_with_retries(from: &Path, to: &Path) -> io::Result<()> {
    for milliseconds in [10, 50, 250, 1000, 2000] {
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(milliseconds));
    }
    fs::rename(from, to)
}

/// Whether one file begins with all of the file `prefix`. False if either cannot be read.
#[cfg(any(test, feature = "front-end"))]
fn file_starts_with(path: &Path, prefix: &Path) -> bool {
    use std::io::{BufReader, Read};

    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    let (Ok(mut whole), Ok(mut prefix)) = (bytes(path), bytes(prefix)) else { return false };
    prefix.all(|byte| byte.is_some() && whole.next() == Some(byte))
}
