//! A search's progress, and its rare finds as they come.

use indicatif::ProgressBar;
use rustc_hash::FxHashSet;

use crate::Search;
use crate::cli::console;
use crate::objects::names;

/// An object is rare if it had not been seen in this many soups.
const SOUPS_BEFORE_RARE: u64 = 10_000;

pub struct News {
    pub progress: ProgressBar,
    known: FxHashSet<String>,
}

impl News {
    pub fn new(search: &Search, soups: Option<u64>) -> Self {
        let progress = console::progress_of("soups", soups).with_position(search.soups());
        progress.reset_eta();
        Self { progress, known: search.haul.objects.keys().cloned().collect() }
    }

    /// Announces rare oscillators and ships, and growing patterns. New still lifes are too many.
    pub fn tell(&mut self, search: &Search) {
        self.progress.set_position(search.soups());
        for (code, found) in &search.haul.objects {
            if !code.starts_with("xs")
                && let Some(&soup) = found.samples.first()
                && self.known.insert(code.clone())
                && (!code.starts_with('x') || soup - search.first >= SOUPS_BEFORE_RARE)
            {
                let name = names::of(code, search.soups.rule)
                    .map_or(String::new(), |it| format!(" ({it})"));
                let soup = search.soups.pattern_name(soup);
                self.progress.suspend(|| log::warn!("found {code}{name} in {soup}"));
            }
        }
    }
}
