//! Remembers which files `convert` has written, so that a later run can tell its own output from a
//! user's file.
//!
//! The record is kept in the user's cache folder. If it is lost, `convert` only refuses more often.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use sha2::{Digest as _, Sha256};

use crate::platform::atomic_file::AtomicFile;
use crate::platform::cache::CacheEntry;
use crate::platform::control::{CancellableStream, Control};

pub type Digest = [u8; 32];

/// The files that were written into one output folder.
pub struct WrittenFiles {
    cache_entry: Option<CacheEntry>,
    /// The key is the digest of an input's path and its output's path. The value is the digest of
    /// what was written.
    digests_by_path_pair: BTreeMap<Digest, Digest>,
}

impl WrittenFiles {
    pub fn of_output_folder(folder: &Path) -> Self {
        let cache_entry = CacheEntry::new("converted", folder);
        let bytes = cache_entry.as_ref().and_then(CacheEntry::load).unwrap_or_default();
        let (pairs, _) = bytes.as_chunks().0.as_chunks();
        Self {
            cache_entry,
            digests_by_path_pair: pairs.iter().map(|&[key, digest]| (key, digest)).collect(),
        }
    }

    pub fn save_to_cache(&self) {
        if let Some(entry) = &self.cache_entry {
            let pairs = self.digests_by_path_pair.iter().flat_map(|(key, digest)| [*key, *digest]);
            entry.store(Vec::from_iter(pairs).as_flattened());
        }
    }

    /// Whether `output`, whose content has this `digest`, is just as it was made from `input`.
    pub fn is_unchanged_output(&self, input: &Path, output: &Path, digest: Digest) -> bool {
        self.digests_by_path_pair.get(&digest_of_paths(input, output)) == Some(&digest)
    }

    pub fn add(&mut self, input: &Path, output: &Path, digest: Digest) {
        self.digests_by_path_pair.insert(digest_of_paths(input, output), digest);
    }
}

fn digest_of_paths(input: &Path, output: &Path) -> Digest {
    let paths = [input, output].map(|path| path.as_os_str().as_encoded_bytes());
    Sha256::digest(paths.join(&0)).into()
}

pub fn digest_of_file(path: &Path, control: Control) -> io::Result<Digest> {
    digest(&File::open(path)?, control)
}

/// The digest of all that has been written to `draft`.
pub fn digest_of_draft(draft: &mut AtomicFile, control: Control) -> io::Result<Digest> {
    draft.flush()?;
    draft.as_file().rewind()?;
    digest(draft.as_file(), control)
}

fn digest(file: &File, control: Control) -> io::Result<Digest> {
    let (mut input, mut hasher) = (CancellableStream { stream: file, control }, Sha256::new());
    let mut buffer = [0; 1 << 16];
    loop {
        match input.read(&mut buffer)? {
            0 => return Ok(hasher.finalize().into()),
            length => hasher.update(&buffer[..length]),
        }
    }
}
