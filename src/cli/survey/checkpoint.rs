//! What a checkpoint stores of a survey, so that the survey can be resumed.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::experiment::{Experiment, RuleTotals};
use super::rules::SurveyRule;

/// The keys of a survey's checkpoint. They are a stored format, and must not change.
#[derive(Serialize, Deserialize)]
pub struct SurveyCheckpoint {
    experiment: Experiment,
    /// The SHA-256 of the rules as text, one on each line. A list of all the rules would be too
    /// long.
    rules: String,
    /// The totals of each rule that is finished, in the order of the rules.
    pub rows: Vec<RuleTotals>,
}

impl SurveyCheckpoint {
    pub fn new(experiment: Experiment, rules: &[SurveyRule]) -> Self {
        let digest = Sha256::digest(String::from_iter(rules.iter().map(|rule| rule.name() + "\n")));
        let rules = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        Self { experiment, rules, rows: Vec::new() }
    }

    /// Takes the rows of `stored`, which must be from this same survey, of `rule_count` rules.
    pub fn resume_from(&mut self, stored: Self, rule_count: usize) -> Result<()> {
        let advice = "name another file to start afresh";
        ensure!(stored.rules == self.rules, "it is of a survey of other rules; {advice}");
        let settings = serde_json::to_string(&stored.experiment)?;
        ensure!(
            stored.experiment == self.experiment,
            "it is of another survey, with {settings}; {advice}"
        );
        let is_possible = |it: &RuleTotals| {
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
    use crate::cli::checkpoint_file::tests::check_version_1;

    #[test]
    fn a_surveys_version_1_checkpoint_opens_whole() {
        let rules =
            ["Life", "Seeds", "B3/S2-i34q"].map(|it| SurveyRule::of(it.parse().unwrap()).unwrap());
        let stored = include_str!("../../../tests/data/survey-version-1.json");
        check_version_1("survey", stored, |stored: SurveyCheckpoint| {
            let mut resumed = SurveyCheckpoint::new(stored.experiment, &rules);
            resumed.resume_from(stored, rules.len())?;
            Ok(resumed)
        });
    }
}
