//! The whole outcome of one soup, and [`census_each`], which gives it for each of many patterns.

use std::cmp::Reverse;
use std::fmt::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::objects::{names, sorted};
use crate::{Cells, Engine, Result, Rule, Search, Symmetry};

/// Few outcomes have a longer key than this.
const USUAL_MAX_KEY_BYTES: usize = 256;

/// The objects that a pattern leaves. Two outcomes are equal if they have as many of each kind of
/// object, wherever those lie. It serialises as a map from apgcodes to counts, and displays as in
/// `2 × block, glider`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome {
    /// Each apgcode in order, with its count, as in `xq4_153*1 xs4_33*2`. Checkpoints store this.
    key: Arc<str>,
}

impl Outcome {
    /// The outcome that has an object for each of `apgcodes`.
    pub(super) fn of_apgcodes<'a>(apgcodes: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of_counts(
            sorted(apgcodes).into_iter().dedup_with_count().map(|(count, code)| (code, count)),
        )
    }

    /// The outcome that has so many objects of each of some distinct apgcodes.
    pub(super) fn of_counts<'a>(counts: impl IntoIterator<Item = (&'a str, usize)>) -> Self {
        let mut key = String::with_capacity(USUAL_MAX_KEY_BYTES);
        for (code, count) in sorted(counts) {
            write!(key, "{code}*{count} ").expect("a string takes any text");
        }
        Self::from_key(key.trim_end())
    }

    pub(super) fn from_key(key: &str) -> Self {
        Self { key: key.into() }
    }

    pub(super) fn key(&self) -> &str {
        &self.key
    }

    /// Each kind of object as its apgcode and its count, in the order of the apgcodes.
    pub fn objects(&self) -> impl Iterator<Item = (&str, u64)> {
        objects_in_key(&self.key)
    }

    /// How many of the objects have this apgcode.
    pub fn count(&self, apgcode: &str) -> u64 {
        self.objects().find(|it| it.0 == apgcode).map_or(0, |it| it.1)
    }

    /// Whether nothing is left.
    pub fn is_empty(&self) -> bool {
        self.key.is_empty()
    }

    /// What people call the object with `apgcode` under `rule`, if it is a common one.
    pub fn name_of(apgcode: &str, rule: Rule) -> Option<&'static str> {
        names::common_name(apgcode, rule)
    }

    /// The objects in words, with the commonest first, and with the names that they have under
    /// `rule`.
    pub fn describe(&self, rule: Rule) -> String {
        let objects = self.objects().sorted_by_key(|&(_, count)| Reverse(count));
        let mut words =
            objects.map(|(code, count)| match (count, Self::name_of(code, rule).unwrap_or(code)) {
                (1, name) => name.to_owned(),
                (_, name) => format!("{count} × {name}"),
            });
        if self.is_empty() { "nothing".to_owned() } else { words.join(", ") }
    }
}

/// The apgcodes and counts in an outcome's key.
pub(super) fn objects_in_key(key: &str) -> impl Iterator<Item = (&str, u64)> {
    let pairs = key.split(' ').filter_map(|item| item.split_once('*'));
    pairs.filter_map(|(code, count)| Some((code, count.parse::<u32>().ok()?.into())))
}

/// Describes the objects by the names that they have in Life.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.describe(Rule::default()))
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.objects())
    }
}

/// Runs each of `patterns` alone in empty space until it settles, and returns their outcomes in the
/// same order. It runs them as [`Search::run_own`] does, at the same speed and with the same limits.
///
/// ```
/// use gpulife::{Engine, Pattern, Rule, census_each};
///
/// let patterns = ["3o!", "4o!", "o$o$o!", "o!"].map(|text| Ok(text.parse::<Pattern>()?.cells().clone()));
/// let outcomes = census_each(&Engine::cpu(), Rule::default(), patterns, &Default::default())?;
/// assert_eq!(outcomes[1].to_string(), "beehive");
/// assert!(outcomes[0] == outcomes[2] && outcomes[3].is_empty());
/// # Ok::<(), gpulife::Error>(())
/// ```
pub fn census_each(
    engine: &Engine,
    rule: Rule,
    patterns: impl IntoIterator<Item = Result<Cells>>,
    stop: &AtomicBool,
) -> Result<Vec<Outcome>> {
    let mut search = Search::new("", Symmetry::default(), rule, 0)?;
    search.soups.lists_each_outcome = true;
    search.run_own(engine, patterns, stop)?;
    let mut outcomes = search.findings.outcomes.of_each_soup;
    outcomes.sort_unstable_by_key(|&(soup, _)| soup);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}
