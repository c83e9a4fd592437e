//! The settings with which a batch is stepped: its rules, and any random updating.

use rayon::prelude::*;

use crate::backend::batch::{
    BOARDS_PER_GROUP, GroupRules, RandomUpdateChances, polynomial_of_rules,
};
use crate::geometry::key::{Seed, soup_threshold};
use crate::rule::Family;
use crate::{Result, Rule, invalid};

/// The rules of a [`Batch`](crate::Batch).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchRules {
    /// Any two-state rule of range 1, for all the boards.
    All(Rule),
    /// A B/S rule for each board, by [its number](Rule::from_number).
    Each(Vec<u32>),
}

impl BatchRules {
    /// Checks the rules for this many `boards`, and converts them to the form that the kernels
    /// take.
    pub(super) fn to_group_rules(&self, boards: usize) -> Result<GroupRules> {
        match self {
            &Self::All(Rule(Family::LifeLike(table))) => Ok(GroupRules::All {
                table: table.inverted_unless(!table.get(0)),
                is_inverted: table.get(0),
            }),
            Self::All(rule) => {
                Err(invalid!("a batch needs a two-state rule of range 1, not {rule}"))
            }
            Self::Each(numbers) if numbers.len() != boards => {
                Err(invalid!("there are {} rules for {boards} boards", numbers.len()))
            }
            Self::Each(numbers) => match numbers.iter().find(|&&it| it >= Rule::BS_RULE_COUNT) {
                Some(number) => Err(invalid!("a rule's number is under 2^18, and {number} is not")),
                None => Ok(GroupRules::Each(
                    numbers.par_chunks(BOARDS_PER_GROUP).map(polynomial_of_rules).collect(),
                )),
            },
        }
    }
}

/// A probability for the boards of a [`Batch`](crate::Batch). An `f64` or a slice of them converts into it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Chances<'a> {
    /// The same for all the boards.
    All(f64),
    /// One for each board.
    Each(&'a [f64]),
}

impl From<f64> for Chances<'_> {
    fn from(chance: f64) -> Self {
        Self::All(chance)
    }
}

impl<'a> From<&'a [f64]> for Chances<'a> {
    fn from(chances: &'a [f64]) -> Self {
        Self::Each(chances)
    }
}

impl Chances<'_> {
    /// Checks them for this many `boards`, and returns either one chance or one for each board. An
    /// error calls each of them `name`.
    pub(super) fn checked(&self, boards: usize, name: &str) -> Result<&[f64]> {
        let chances = match self {
            Self::All(chance) => std::slice::from_ref(chance),
            Self::Each(chances) if chances.len() == boards => chances,
            Self::Each(chances) => {
                return Err(invalid!(
                    "{name} is given for {} boards, but there are {boards}",
                    chances.len()
                ));
            }
        };
        match chances.iter().find(|it| !(0.0..=1.0).contains(*it)) {
            Some(wrong) => Err(invalid!("{name} is from 0 to 1, not {wrong}")),
            None => Ok(chances),
        }
    }
}

/// Adds randomness to a batch's steps. By default there is none: every cell follows its rule in
/// every generation.
///
/// Each random choice depends only on the seed, the generation, the board's place in the batch and the
/// cell. So the cells are the same on every engine, however the steps are divided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Updating<'a> {
    update_probability: Chances<'a>,
    flip_probability: Chances<'a>,
    seed: u64,
}

impl Default for Updating<'_> {
    fn default() -> Self {
        Self { update_probability: Chances::All(1.0), flip_probability: Chances::All(0.0), seed: 0 }
    }
}

impl<'a> Updating<'a> {
    /// Each cell follows the rule with this probability, and otherwise keeps its state.
    pub fn with_probability(self, update_probability: impl Into<Chances<'a>>) -> Self {
        Self { update_probability: update_probability.into(), ..self }
    }

    /// After the rule has been applied, each cell is flipped with this probability.
    pub fn with_noise(self, flip_probability: impl Into<Chances<'a>>) -> Self {
        Self { flip_probability: flip_probability.into(), ..self }
    }

    /// The seed for the random choices of which cells follow the rule, and which are flipped.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn checked_chances(self, boards: usize) -> Result<RandomUpdateChances> {
        let updates = self.update_probability.checked(boards, "a probability")?;
        let flips = self.flip_probability.checked(boards, "a probability")?;
        let keeps = Vec::from_iter(updates.iter().map(|chance| soup_threshold(1.0 - chance)));
        let flips = Vec::from_iter(flips.iter().copied().map(soup_threshold));
        Ok(RandomUpdateChances::new(Seed::new(self.seed), [&keeps, &flips]))
    }
}
