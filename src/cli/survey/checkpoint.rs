//! A survey's rows so far, as a JSON file to carry on from.

use std::fs::File;
use std::io::{BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::experiment::{Experiment, Totals};
use super::rules::Surveyed;
use crate::pattern::decoded;
use crate::platform::atomic_file::AtomicFile;

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    /// The format's version.
    gpulife_survey: u32,
    experiment: Experiment,
    /// The SHA-256 of the rules' spellings, each followed by a line feed.
    rules: String,
    pub rows: Vec<Totals>,
}

impl Checkpoint {
    pub fn new(experiment: Experiment, rules: &[Surveyed]) -> Self {
        let digest =
            Sha256::digest(String::from_iter(rules.iter().map(|rule| rule.spelled() + "\n")));
        let rules = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        Self { gpulife_survey: VERSION, experiment, rules, rows: Vec::new() }
    }

    /// Takes the rows of the file, if there is one. It must be of the same survey, of `rules` rules.
    pub fn resume(&mut self, path: &Path, rules: usize) -> Result<()> {
        let file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            file => BufReader::new(decoded(file?).take(MOST_BYTES)),
        };
        let unusable = "it is not a survey's checkpoint, or is damaged";
        let json: serde_json::Value = serde_json::from_reader(file).context(unusable)?;
        ensure!(
            json["gpulife_survey"].as_u64() <= Some(VERSION.into()),
            "it is from a newer gpulife"
        );
        let stored: Self = serde_json::from_value(json).context(unusable)?;
        let advice = "name another file to start afresh";
        ensure!(stored.rules == self.rules, "it is of a survey of other rules; {advice}");
        let settings = serde_json::to_string(&stored.experiment)?;
        ensure!(
            stored.experiment == self.experiment,
            "it is of another survey, with {settings}; {advice}"
        );
        let is_possible =
            |it: &Totals| u64::from(it.0) + u64::from(it.1) <= u64::from(self.experiment.soups);
        ensure!(stored.rows.len() <= rules && stored.rows.iter().all(is_possible), unusable);
        self.rows = stored.rows;
        Ok(())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut file = AtomicFile::create(path)?;
        serde_json::to_writer(&mut file, self)?;
        Ok(file.commit()?)
    }
}
