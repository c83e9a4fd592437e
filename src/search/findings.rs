//! Adds up what a range of soups has left. Findings can be merged in any order, with the same
//! result.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::outcome_counter::{OutcomeCounter, OutcomeTable};
use super::runner::{SoupFate, SoupRunner};
use super::soups::SoupSource;
use crate::objects::{ApgcodeId, Catalogue, names};

/// For each kind of object, the numbers of at most this many soups that left it are kept.
const MAX_SAMPLE_SOUPS_PER_OBJECT: usize = 10;
/// The numbers of at most this many soups that grow for ever are kept.
const MAX_GROWING_SOUPS: usize = 1000;

/// How often one kind of object has been found, and in which soups.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Occurrences {
    pub count: u64,
    /// The lowest numbers of the soups that left the object, in order.
    pub samples: Vec<u64>,
}

/// The results of a range of soups.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// How many soups were run.
    pub soups: u64,
    /// The objects that were found, by apgcode.
    pub objects: BTreeMap<String, Occurrences>,
    /// The soups' whole outcomes, if the search counts those.
    pub outcomes: OutcomeTable,
    /// The lowest numbers of the soups that grow for ever, each with the apgcode of the growing
    /// part.
    pub growing: Vec<(u64, String)>,
    /// The numbers of soups that may be among the longest lived, each with an upper bound for its
    /// lifespan.
    pub lifespan_upper_bounds: Vec<(u64, u64)>,
    /// How many soups a GPU finished, so that the CPU did not have to step them.
    pub finished_on_gpu: u64,
    /// The processor time spent on all the soups, summed over the CPU's threads.
    pub host_seconds: f64,
}

impl Findings {
    pub fn merge(&mut self, other: Self) {
        for (code, Occurrences { count, samples }) in other.objects {
            let own = self.objects.entry(code).or_default();
            own.count += count;
            keep_lowest(&mut own.samples, samples, MAX_SAMPLE_SOUPS_PER_OBJECT);
        }
        self.outcomes.merge(other.outcomes);
        keep_lowest(&mut self.growing, other.growing, MAX_GROWING_SOUPS);
        self.lifespan_upper_bounds.extend(other.lifespan_upper_bounds);
        self.soups += other.soups;
        self.finished_on_gpu += other.finished_on_gpu;
        self.host_seconds += other.host_seconds;
    }
}

/// Merges `others` into `own`, and keeps the lowest `max_count` distinct items, in order.
fn keep_lowest<T: Ord>(own: &mut Vec<T>, others: Vec<T>, max_count: usize) {
    own.extend(others);
    own.sort_unstable();
    own.dedup();
    own.truncate(max_count);
}

/// Collects one worker's findings during a round. It counts objects by [`ApgcodeId`], so that it
/// handles no strings until the round ends.
#[derive(Default)]
pub struct FindingsBuilder<'a> {
    pub findings: Findings,
    outcome_counter: Option<OutcomeCounter<'a>>,
    objects: Vec<Occurrences>,
    /// A soup that settles before this generation is no candidate for the longest lived.
    min_lifespan: u64,
}

impl<'a> FindingsBuilder<'a> {
    pub fn new(soups: &'a SoupSource, min_lifespan: u64) -> Self {
        if !soups.counts_outcomes() {
            return Self { min_lifespan, ..Self::default() };
        }
        let outcome_counter = Some(OutcomeCounter::new(soups.collisions.as_deref()));
        Self { outcome_counter, min_lifespan: u64::MAX, ..Self::default() }
    }

    fn add_occurrence(&mut self, soup: u64, code: ApgcodeId) {
        if code >= self.objects.len() {
            self.objects.resize_with(code + 1, Occurrences::default);
        }
        let Occurrences { count, samples } = &mut self.objects[code];
        *count += 1;
        if samples.get(MAX_SAMPLE_SOUPS_PER_OBJECT - 1).is_none_or(|&last| soup < last)
            && let Err(place) = samples.binary_search(&soup)
        {
            samples.insert(place, soup);
            samples.truncate(MAX_SAMPLE_SOUPS_PER_OBJECT);
        }
    }

    /// Adds the soup with the number `soup`, which `runner` has just finished.
    pub fn add_soup(&mut self, soup: u64, fate: SoupFate, runner: &mut SoupRunner) {
        if let Some(counter) = &mut self.outcome_counter {
            counter.add_soup(soup, runner);
        }
        let SoupRunner { objects, catalogue, .. } = &*runner;
        self.findings.soups += 1;
        objects.iter().for_each(|&code| self.add_occurrence(soup, code));
        if let SoupFate::Settles(generation) = fate {
            if generation >= self.min_lifespan {
                self.findings.lifespan_upper_bounds.push((soup, generation));
            }
        } else {
            let codes = objects.iter().map(|&code| catalogue.apgcode(code));
            let growing = codes.filter(|code| names::is_of_growth(code));
            self.findings.growing.extend(growing.map(|code| (soup, code.to_owned())));
        }
    }

    pub fn into_findings(self, catalogue: &Catalogue) -> Findings {
        let found = self.objects.into_iter().enumerate().filter(|(_, it)| it.count > 0);
        let objects = found.map(|(code, it)| (catalogue.apgcode(code).to_owned(), it)).collect();
        let outcomes = self.outcome_counter.map(OutcomeCounter::into_table).unwrap_or_default();
        Findings { objects, outcomes, ..self.findings }
    }
}
