//! The settings that the window keeps from one launch to the next, and their file, `settings.json`.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::pattern::RuleFinder;
use crate::pattern::lines::decoded_to_utf8;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::files::{self, File};
use crate::render::Theme;

const MAX_RECENT_FILES: usize = 10;

/// In the JSON file, a missing key takes its default and an unknown key is ignored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: Theme,
    pub has_grid: bool,
    pub shows_graph: bool,
    pub has_log_scale: bool,
    pub pauses_when_periodic: bool,
    /// The files last opened or saved, the latest first.
    pub recent_files: Vec<PathBuf>,
    /// The folder that the library panel browses.
    pub folder: Option<PathBuf>,
    /// Where to look for rule files, after the places that the command line gives.
    pub rule_folder: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::Dark,
            has_grid: true,
            shows_graph: false,
            has_log_scale: false,
            pauses_when_periodic: false,
            recent_files: Vec::new(),
            folder: None,
            rule_folder: None,
        }
    }
}

impl Settings {
    /// A copy of `rules` that also looks in the user's folder of rule files.
    pub fn finder(&self, rules: &RuleFinder) -> RuleFinder {
        let folders = rules.folders.iter().chain(&self.rule_folder).cloned().collect();
        RuleFinder { folders, ..rules.clone() }
    }

    /// Moves `path` to the top of the recent files.
    pub fn note_file(&mut self, path: &Path) {
        let Some(path) = absolute_unicode_path(path) else { return };
        self.recent_files.retain(|other| *other != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(MAX_RECENT_FILES);
    }
}

/// Makes `path` absolute. Returns `None` if it is not Unicode, because JSON could not hold it.
pub fn absolute_unicode_path(path: &Path) -> Option<PathBuf> {
    files::absolute(path).ok().filter(|path| path.to_str().is_some())
}

pub struct SettingsFile {
    path: PathBuf,
    /// The settings as they were last read or written.
    pub stored: Settings,
    /// Whether the file could not be read. If so, the next write keeps the old file as a backup.
    is_unreadable: bool,
}

impl SettingsFile {
    pub fn usual_path() -> Option<PathBuf> {
        Some(files::settings_folder()?.join("settings.json"))
    }

    pub fn open(path: PathBuf) -> Self {
        let parse = |file| Ok(serde_json::from_reader(BufReader::new(decoded_to_utf8(file)))?);
        let read = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Settings::default()),
            file => file.and_then(parse),
        };
        let read = read.inspect_err(|error| {
            log::warn!("the settings in {} are not used: {error}", path.display())
        });
        Self { path, is_unreadable: read.is_err(), stored: read.unwrap_or_default() }
    }

    /// Writes `settings` to the file if they have changed.
    pub fn keep(&mut self, settings: &Settings) {
        files::keep_for_next_launch(&settings.recent_files);
        if self.stored != *settings {
            self.stored = settings.clone();
            if let Err(error) = self.write() {
                log::warn!("cannot write {}: {error}", self.path.display());
            }
        }
    }

    fn write(&mut self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), files::create_dir_all)?;
        let mut file = AtomicFile::create(&self.path)?;
        serde_json::to_writer_pretty(&mut file, &self.stored)?;
        if self.is_unreadable { file.commit_with_backup() } else { file.commit() }?;
        self.is_unreadable = false;
        Ok(())
    }
}
