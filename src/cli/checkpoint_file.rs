//! The file of `--checkpoint`, for the commands `search`, `collide` and `survey`.
//!
//! The file is one JSON object. Its first key names the command and gives the format's version, as
//! in `"gpulife_search": 1`, and the other keys are the command's own.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cli::console;
use crate::pattern::lines::decoded_to_utf8;
use crate::platform::clock::{Duration, Instant};

const FORMAT_VERSION: u64 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;

pub struct CheckpointFile<'a> {
    /// `None` if the user asked for no checkpoint. Then nothing is loaded or saved.
    path: Option<&'a Path>,
    /// `search`, `collider` or `survey`.
    command_name: &'static str,
    last_saved: Instant,
}

#[derive(Serialize)]
struct VersionedContents<T> {
    #[serde(flatten)]
    version: BTreeMap<String, u64>,
    #[serde(flatten)]
    contents: T,
}

impl<'a> CheckpointFile<'a> {
    pub fn new(path: Option<&'a Path>, command_name: &'static str) -> Self {
        Self { path, command_name, last_saved: Instant::now() }
    }

    /// Reads the file if it exists, and returns what `resume` makes of its contents.
    pub fn load<T: DeserializeOwned, U>(
        &self,
        resume: impl FnOnce(T) -> Result<U>,
    ) -> Result<Option<U>> {
        let Some(path) = self.path else { return Ok(None) };
        let resumed = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.map_err(Into::into).and_then(|file| resume(self.parse(file)?)),
        };
        resumed.map(Some).with_context(|| path.display().to_string())
    }

    fn parse<T: DeserializeOwned>(&self, file: File) -> Result<T> {
        let unusable = || format!("it is not a {}'s checkpoint, or is damaged", self.command_name);
        let text = BufReader::new(decoded_to_utf8(file).take(MAX_FILE_BYTES));
        let json: serde_json::Value = serde_json::from_reader(text).with_context(unusable)?;
        let version = json[self.version_key()].as_u64().with_context(unusable)?;
        ensure!(version <= FORMAT_VERSION, "it has format version {version}, from a newer gpulife");
        serde_json::from_value(json).with_context(unusable)
    }

    /// Fails now if a save would fail, so that long work does not find that out at its end.
    pub fn check_writable(&self) -> Result<()> {
        self.path.map_or(Ok(()), console::check_can_write)
    }

    /// Replaces the file all at once, so that a kill or a full disk leaves the old one intact.
    pub fn save(&self, contents: impl Serialize) -> Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        let versioned =
            VersionedContents { version: [(self.version_key(), FORMAT_VERSION)].into(), contents };
        console::write_file(path, &|file| Ok(serde_json::to_writer(file, &versioned)?))
    }

    /// Saves `contents` if `interval` has passed since the last time. A failure is only a warning,
    /// printed above `progress`, because the last checkpoint is intact and the next save may work.
    pub fn save_if_due<T: Serialize>(
        &mut self,
        interval: Duration,
        progress: &ProgressBar,
        contents: impl FnOnce() -> T,
    ) {
        if self.path.is_some() && self.last_saved.elapsed() > interval {
            if let Err(error) = self.save(contents()) {
                progress.suspend(|| log::warn!("{error:#}"));
            }
            self.last_saved = Instant::now();
        }
    }

    fn version_key(&self) -> String {
        format!("gpulife_{}", self.command_name)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::Search;

    /// Checks that the `stored` file is saved again byte for byte after `reopen` has had its
    /// contents, and that a newer or a truncated copy is refused.
    pub fn check_version_1<T: DeserializeOwned + Serialize>(
        command: &'static str,
        stored: &str,
        reopen: impl Fn(T) -> Result<T>,
    ) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("checkpoint.json");
        let file = CheckpointFile::new(Some(&path), command);
        let load = |text: &str| {
            std::fs::write(&path, text).unwrap();
            file.load(&reopen)
        };
        file.save(load(stored).unwrap().unwrap()).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), stored);
        let newer = stored.replacen("\":1,", "\":2,", 1);
        for (text, words) in [(&newer[..], "newer gpulife"), (&stored[..99], "damaged")] {
            assert!(format!("{:#}", load(text).err().unwrap()).contains(words));
        }
    }

    #[test]
    fn a_searchs_version_1_checkpoint_opens_whole() {
        let stored = include_str!("../../tests/data/search-version-1.json");
        check_version_1("search", stored, |stored| {
            let mut search = Search::from_checkpoint(stored)?;
            assert_eq!((search.soups(), search.growing().count()), (12, 1));
            Ok(search.checkpoint())
        });
    }
}
