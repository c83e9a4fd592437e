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

/// Adds randomness to a batch's steps. By default there is none: every cell follows its rule in
/// every generation.
///
/// Each random choice depends only on the seed, the generation, the board's place in the batch and the
/// cell. So the cells are the same on every engine, however the steps are divided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Updating {
    update_probability: f64,
    flip_probability: f64,
    seed: u64,
}

impl Default for Updating {
    fn default() -> Self {
        Self { update_probability: 1.0, flip_probability: 0.0, seed: 0 }
    }
}

impl Updating {
    /// Each cell follows the rule with this probability, and otherwise keeps its state.
    pub fn with_probability(self, update_probability: f64) -> Self {
        Self { update_probability, ..self }
    }

    /// After the rule has been applied, each cell is flipped with this probability.
    pub fn with_noise(self, flip_probability: f64) -> Self {
        Self { flip_probability, ..self }
    }

    /// The seed for the random choices of which cells follow the rule, and which are flipped.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn checked_chances(self) -> Result<RandomUpdateChances> {
        if let Some(wrong) = [self.update_probability, self.flip_probability]
            .iter()
            .find(|it| !(0.0..=1.0).contains(*it))
        {
            return Err(invalid!("a probability is from 0 to 1, not {wrong}"));
        }
        Ok(RandomUpdateChances {
            seed: Seed::new(self.seed),
            keep_state_threshold: soup_threshold(1.0 - self.update_probability),
            flip_threshold: soup_threshold(self.flip_probability),
        })
    }
}
