//! Keeps results that are slow to compute and safe to lose, such as optimised circuits, in the
//! user's cache folder.
//!
//! Nothing here returns an error. If an entry is missing, damaged or cannot be written, the caller
//! simply computes the result again.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::PathBuf;

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::atomic_file::AtomicFile;
use super::files::cache_folder;

/// The most files kept of each kind, so that trying many rules does not fill the disk.
const MAX_ENTRIES: usize = 256;

/// One file in the cache. It is gzipped so that gzip's checksum reveals any damage.
pub struct CacheEntry(PathBuf);

impl CacheEntry {
    /// The entry for `key`, in the subfolder `kind`. Returns `None` if the user has no cache
    /// folder.
    pub fn new(kind: &str, key: impl Hash) -> Option<Self> {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), key).hash(&mut hasher);
        Some(Self(cache_folder()?.join(kind).join(format!("{:016x}.gz", hasher.finish()))))
    }

    pub fn load(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        GzDecoder::new(File::open(&self.0).ok()?).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub fn store(&self, bytes: &[u8]) {
        if let Err(error) = self.write(bytes) {
            log::info!("cannot write {}: {error}", self.0.display());
        }
    }

    /// Writes the entry, and then deletes the oldest entries of its kind if there are too many.
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let folder = self.0.parent().expect("an entry is in a folder");
        fs::create_dir_all(folder)?;
        let mut encoder = GzEncoder::new(AtomicFile::create(&self.0)?, flate2::Compression::fast());
        encoder.write_all(bytes)?;
        encoder.finish()?.commit()?;

        // GPULIFE_CACHE_DIR may name a folder that holds other files too, so delete only files that
        // are named like entries.
        let is_entry = |file: &fs::DirEntry| {
            let name = file.file_name();
            let digits = name.to_str().and_then(|name| name.strip_suffix(".gz"));
            digits.is_some_and(|it| it.len() == 16 && u64::from_str_radix(it, 16).is_ok())
        };
        let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter(is_entry).collect();
        files.sort_by_cached_key(|file| Reverse(file.metadata().and_then(|it| it.modified()).ok()));
        files.iter().skip(MAX_ENTRIES).try_for_each(|oldest| fs::remove_file(oldest.path()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_a_missing_one() {
        let folder = tempfile::tempdir().unwrap();
        let entry = CacheEntry(folder.path().join("new/entry.gz"));
        assert_eq!(entry.load(), None);
        entry.store(b"a compiled pipeline");
        assert_eq!(entry.load().unwrap(), b"a compiled pipeline");

        let whole = fs::read(&entry.0).unwrap();
        let mut flipped = whole.clone();
        flipped[15] ^= 1;
        for damaged in [&whole[..whole.len() - 3], &flipped] {
            fs::write(&entry.0, damaged).unwrap();
            assert_eq!(entry.load(), None);
        }
    }

    #[test]
    fn old_entries_make_way_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.gz"), "mine").unwrap();
        for key in 0..MAX_ENTRIES + 10 {
            CacheEntry(folder.path().join(format!("{key:016x}.gz"))).store(b"circuit");
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), MAX_ENTRIES + 1);
        assert!(folder.path().join("notes.gz").exists());
    }
}
