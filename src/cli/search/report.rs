//! Prints a search's results and its speed, when the search ends.

use anyhow::Result;
use serde::Serialize;

use crate::cli::console;
use crate::cli::object_table::{ObjectListFormat, json_fields_of};
use crate::platform::numbers;
use crate::{Engine, Search};

/// The summary names at most this many of the longest-lived soups, and of those that grow.
const MAX_SOUPS_LISTED_IN_SUMMARY: usize = 3;

/// How fast this run of the command searched. The soups of a resumed checkpoint do not count.
#[derive(Serialize)]
pub struct Performance {
    pub backend: &'static str,
    pub adapter: Option<String>,
    pub seconds: f64,
    pub soups_per_second: f64,
    pub share_finished_on_gpu: Option<f64>,
    pub host_seconds_per_soup: f64,
}

impl Performance {
    /// The figures for a run that has added `soups` to `search` in `seconds`.
    pub fn new(search: &Search, engine: &Engine, soups: u64, seconds: f64) -> Self {
        let per_soup = |total: f64| total / soups.max(1) as f64;
        let share_on_gpu = per_soup(search.findings.finished_on_gpu as f64);
        Self {
            backend: engine.name(),
            adapter: engine.adapter().map(|name| name.to_string()),
            seconds,
            soups_per_second: soups as f64 / seconds,
            share_finished_on_gpu: engine.adapter().map(|_| share_on_gpu),
            host_seconds_per_soup: per_soup(search.findings.host_seconds),
        }
    }

    /// The rate and the device in words. `unit` is what the soups are called.
    pub fn describe_rate(&self, unit: &str) -> String {
        let rate = numbers::count(self.soups_per_second as u64);
        let device = match self.share_finished_on_gpu.unwrap_or(0.0) {
            0.0 => "cpu".to_owned(),
            share => format!("gpu, which finished {:.1}% of them", 100.0 * share),
        };
        format!("{rate} {unit} a second on the {device}")
    }
}

pub fn print(
    search: &mut Search,
    performance: &Performance,
    style: ObjectListFormat,
) -> Result<()> {
    let mut json = json_fields_of(search.results());
    json.extend(json_fields_of(performance));
    style.print(&json.into(), "samples", "first soup", &summary(search, performance))
}

fn summary(search: &mut Search, performance: &Performance) -> String {
    let (longest_lived, soups) = (search.longest_lived().to_vec(), &search.soups);
    let count = numbers::count(search.soups());
    let origin = soups.from.clone().unwrap_or(soups.symmetry.to_string());
    let mut lines = vec![("soups", format!("{count} of {origin} in {}", soups.rule))];
    lines.extend(soups.from.is_none().then(|| ("root", soups.root.clone())));
    lines.push(("rate", performance.describe_rate("soups")));
    // Only the first line of each list has its label.
    let labels = |first| [first].into_iter().chain([""; MAX_SOUPS_LISTED_IN_SUMMARY - 1]);
    lines.extend(labels("longest lived").zip(longest_lived.iter().map(|it| {
        format!("{}, {} generations", soups.pattern_name(it.soup), numbers::count(it.generations))
    })));
    let growing = search.growing().map(|(soup, _)| soups.pattern_name(soup));
    lines.extend(labels("grow for ever").zip(growing));
    console::format_table(&lines)
}
