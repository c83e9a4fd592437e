//! Shows a search's progress bar, and prints its rare finds as they come.

use indicatif::ProgressBar;
use rustc_hash::FxHashSet;

use crate::Search;
use crate::cli::console;
use crate::objects::names;

/// An object counts as rare if it first turns up after this many soups.
const MIN_SOUPS_BEFORE_RARE_FIND: u64 = 10_000;

pub struct RareFindPrinter {
    pub progress: ProgressBar,
    /// The apgcodes that have been seen already, and so are not printed again.
    seen_apgcodes: FxHashSet<String>,
}

impl RareFindPrinter {
    pub fn new(search: &Search, unit: &str, soups: Option<u64>) -> Self {
        let progress = console::progress_bar(unit, soups).with_position(search.soups());
        progress.reset_eta();
        Self { progress, seen_apgcodes: search.findings.objects.keys().cloned().collect() }
    }

    /// Updates the progress bar, and prints any new rare oscillator or ship, and any new kind of
    /// growth. New still lifes are too common to print.
    pub fn print_new_finds(&mut self, search: &Search) {
        self.progress.set_position(search.soups());
        // Under `collide --find`, the user would mistake these finds for the wanted object.
        if search.soups.collisions.as_ref().is_some_and(|it| it.settings.has_wanted_objects()) {
            return;
        }
        for (code, found) in &search.findings.objects {
            if !code.starts_with("xs")
                && let Some(&soup) = found.samples.first()
                && self.seen_apgcodes.insert(code.clone())
                && (!code.starts_with('x') || soup - search.first >= MIN_SOUPS_BEFORE_RARE_FIND)
            {
                let name = names::common_name(code, search.soups.rule)
                    .map_or(String::new(), |it| format!(" ({it})"));
                let soup = search.soups.pattern_name(soup);
                self.progress.suspend(|| log::warn!("found {code}{name} in {soup}"));
            }
        }
    }
}
