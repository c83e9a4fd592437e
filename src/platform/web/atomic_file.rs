//! The browser's `AtomicFile`. A file is written in memory, and handed to the browser only when it
//! is complete.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::files::{self, File};
use super::host;

pub use files::absolute as target;

pub struct AtomicFile {
    draft: File,
    path: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { draft: File::default(), path: path.to_owned() })
    }

    pub fn commit(&mut self) -> io::Result<()> {
        write(&self.path, &self.draft)
    }

    /// Like `commit`, but first gives any old file another name.
    pub fn commit_with_backup(&mut self) -> io::Result<()> {
        File::open(&self.path)
            .iter()
            .try_for_each(|old| write(&self.path.with_added_extension("old"), old))?;
        self.commit()
    }

    /// Always fails. Only a board that is split into shards shares a file, and a web page never
    /// splits a board.
    pub fn share<E: From<io::Error>>(
        &mut self,
        _: impl FnOnce(&Path, u64) -> Result<u64, E>,
    ) -> Result<(), E> {
        Err(io::Error::from(ErrorKind::Unsupported).into())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Always fails, as [`AtomicFile::share`] does.
pub fn write_piece(_: &Path, _: u64, _: &[u8]) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

fn write(path: &Path, file: &File) -> io::Result<()> {
    let answer = host::write_file(&files::name_of(path), file.contents().get_ref());
    files::resolved(answer).as_string().map_or(Ok(()), |reason| Err(io::Error::other(reason)))
}
