//! A survey's rows so far, as a JSON file to carry on from.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::experiment::{Experiment, Totals};
use super::rules::Surveyed;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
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
        Self { experiment, rules, rows: Vec::new() }
    }

    /// Takes the rows of `stored`, which must be from this same survey, of `rule_count` rules.
    pub fn resume(&mut self, stored: Self, rule_count: usize) -> Result<()> {
        let advice = "name another file to start afresh";
        ensure!(stored.rules == self.rules, "it is of a survey of other rules; {advice}");
        let settings = serde_json::to_string(&stored.experiment)?;
        ensure!(
            stored.experiment == self.experiment,
            "it is of another survey, with {settings}; {advice}"
        );
        let is_possible = |it: &Totals| {
            u64::from(it.died) + u64::from(it.settled) <= u64::from(self.experiment.soups)
        };
        ensure!(
            stored.rows.len() <= rule_count && stored.rows.iter().all(is_possible),
            "it is damaged: its rows do not fit the survey"
        );
        self.rows = stored.rows;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::search::checkpoint_file::tests::check_version_1;

    #[test]
    fn a_surveys_version_1_checkpoint_opens_whole() {
        let rules =
            ["Life", "Seeds", "B3/S2-i34q"].map(|it| Surveyed::of(it.parse().unwrap()).unwrap());
        let stored = include_str!("../../../tests/data/survey-version-1.json");
        check_version_1("survey", stored, |stored: Checkpoint| {
            let mut resumed = Checkpoint::new(stored.experiment, &rules);
            resumed.resume(stored, rules.len())?;
            Ok(resumed)
        });
    }
}
