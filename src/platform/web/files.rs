//! A small file system for the browser. `web/src/files.ts` stores the files, and an open `File` is
//! a copy of one in memory.
//!
//! There are no real folders. A folder exists if it is the start of some file's path.

use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use js_sys::{Promise, Uint8Array};
use parking_lot::{Mutex, MutexGuard};
use wasm_bindgen::{JsCast, JsValue};

use super::{host, scheduler};

#[derive(Default)]
pub struct File(Mutex<Cursor<Vec<u8>>>);

impl File {
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let bytes = resolved(host::read_file(&name_of(path.as_ref())));
        let bytes = bytes.dyn_into::<Uint8Array>().map_err(|_| ErrorKind::NotFound)?;
        Ok(Self(Cursor::new(bytes.to_vec()).into()))
    }

    pub(super) fn contents(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.0.lock()
    }
}

/// Implements the I/O traits. As with `std::fs::File`, a shared reference is enough to read, write
/// and seek.
macro_rules! implement_io {
    ($file:ty) => {
        impl Read for $file {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                self.contents().read(buffer)
            }
        }

        impl Write for $file {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                let mut contents = self.contents();
                reserve(contents.get_mut(), bytes.len())?;
                contents.write(bytes)
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }

        impl Seek for $file {
            fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
                self.contents().seek(position)
            }
        }
    };
}
implement_io!(File);
implement_io!(&File);

/// Like `Vec::try_reserve`, but it moves the bytes a megabyte at a time, so that a huge file does
/// not block the tab as it grows.
fn reserve(bytes: &mut Vec<u8>, more: usize) -> io::Result<()> {
    if bytes.capacity() - bytes.len() < more {
        let mut larger = Vec::new();
        larger.try_reserve_exact(bytes.len().saturating_add(more.max(bytes.len())))?;
        for piece in bytes.chunks(1 << 20) {
            scheduler::allow_frames();
            larger.extend_from_slice(piece);
        }
        *bytes = larger;
    }
    Ok(())
}

/// The absolute path under which `web/src/files.ts` stores the file at `path`.
pub(super) fn name_of(path: &Path) -> String {
    PathBuf::from_iter(Path::new("/").join(path).components()).to_string_lossy().into_owned()
}

/// Waits for `answer` if it is a promise, as it is for a file in the browser's database. Drawing a
/// frame uses only files for which it is not.
pub(super) fn resolved(answer: JsValue) -> JsValue {
    answer.dyn_ref::<Promise>().map(scheduler::wait_for).unwrap_or(answer)
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = name_of(folder);
    host::all_files().into_iter().map(PathBuf::from).filter(move |path| path.starts_with(&folder))
}

pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(name_of(path.as_ref()).into())
}

pub fn is_file(path: &Path) -> bool {
    host::all_files().contains(&name_of(path))
}

pub fn is_folder(path: &Path) -> bool {
    files_in(path).next().is_some() && !is_file(path)
}

pub fn length(file: &File) -> io::Result<u64> {
    Ok(file.contents().get_ref().len() as u64)
}

/// Makes the browser store these of the user's files, which are otherwise lost at a reload, and
/// forget any others that it has stored.
pub fn keep_for_next_launch(paths: &[PathBuf]) {
    host::keep_files(paths.iter().map(|path| name_of(path)).collect());
}

/// The files and folders in `folder`.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let depth = absolute(folder)?.components().count() + 1;
    let entries = files_in(folder).map(|path| PathBuf::from_iter(path.components().take(depth)));
    Ok(BTreeSet::from_iter(entries).into_iter().collect())
}

pub fn create_dir_all(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    host::remove_file(&name_of(path.as_ref()));
    Ok(())
}

pub fn remove_dir_all(folder: impl AsRef<Path>) -> io::Result<()> {
    files_in(folder.as_ref()).try_for_each(remove_file)
}

/// An exclusive lock on a path, among all the tabs. It is released when it is dropped, or when its
/// tab closes.
pub struct Lock(String);

pub fn lock(path: &Path) -> io::Result<Lock> {
    let name = name_of(path);
    let is_free = scheduler::wait_for(&host::lock(&name)).is_truthy();
    is_free.then(|| Lock(name)).ok_or(ErrorKind::WouldBlock.into())
}

impl Drop for Lock {
    fn drop(&mut self) {
        host::unlock(&self.0);
    }
}

pub fn tempfile() -> io::Result<File> {
    Ok(File::default())
}

pub fn tempfile_in(_: impl AsRef<Path>) -> io::Result<File> {
    tempfile()
}

/// Always 0, since a web page has no disk on which to keep a board.
pub fn available_space(_: &Path) -> io::Result<u64> {
    Ok(0)
}

pub fn cache_folder() -> Option<PathBuf> {
    Some(settings_folder()?.join("cache"))
}

pub fn settings_folder() -> Option<PathBuf> {
    Some("/.settings".into())
}
