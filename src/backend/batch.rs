//! The data that the CPU's and the GPU's kernels for batches of small boards both use.
//!
//! Boards come in *groups* of 32. A group has one word for each cell, in reading order, and bit b of
//! each word belongs to board b. So a cell's neighbours are whole words, whatever the board's size, and
//! each bit can follow a rule of its own.

use std::ops::Range;
use std::sync::Arc;

use crate::geometry::key::Seed;
use crate::rule::table::Table;
use crate::{Error, Result, Size};

pub const BOARDS_PER_GROUP: usize = 32;

/// The B/S rules of a group's 32 boards, as the coefficients of a polynomial in which `&` multiplies
/// and `^` adds. Bit b of each coefficient belongs to board b.
///
/// The polynomial has five variables: the cell, and the four bits of the *total* of the cell and its
/// neighbours. The bits of a coefficient's index, `cell + 2 * total`, say which variables it
/// multiplies. For example, coefficient 3 multiplies the cell and the total's lowest bit. Any rule
/// then takes 34 operations, with no branch and nothing compiled.
pub type RulePolynomial = [u32; 20];

#[derive(Clone)]
pub enum GroupRules {
    Each(Arc<[RulePolynomial]>),
    /// One rule for all the boards. A circuit cannot compute a rule with B0, so for such a rule
    /// `table` is the inverse, and `is_inverted` tells the kernel to invert the result.
    All {
        table: Table,
        is_inverted: bool,
    },
}

/// All that a kernel must know of a batch, besides its cells.
#[derive(Clone)]
pub struct BatchShape {
    pub size: Size,
    pub is_torus: bool,
    pub rules: GroupRules,
}

/// Random updating. `keep_state_threshold` is the chance that a cell keeps its state instead of following the rule,
/// and `flip_threshold` is the chance that it is then flipped. Both are out of 2^31.
#[derive(Clone, Copy)]
pub struct RandomUpdateChances {
    pub seed: Seed,
    pub keep_state_threshold: u32,
    pub flip_threshold: u32,
}

#[derive(Clone)]
pub struct BatchStep {
    pub generations: Range<u64>,
    pub chances: RandomUpdateChances,
}

/// For each board of a group, its population and how many of its cells have just changed.
pub type GroupCounts = [[u32; BOARDS_PER_GROUP]; 2];

impl BatchShape {
    /// The number of words in one group, which is the number of cells in one board.
    pub fn words_per_group(&self) -> usize {
        self.size.rect().area() as usize
    }
}

impl RandomUpdateChances {
    pub fn is_random(self) -> bool {
        (self.keep_state_threshold, self.flip_threshold) != (0, 0)
    }

    /// The seed for one group's choices in one generation. `purpose` is 0 for keeping and 1 for flipping.
    /// The twin of `seed_for` in `shaders/batch/chance.wgsl`.
    pub fn seed_for(self, generation: u64, group: usize, purpose: u32) -> Seed {
        let of_generation =
            Seed(self.seed.keys_of_row((generation >> 32) as u32).key_at_column(generation as u32));
        Seed(of_generation.keys_of_row(group as u32).key_at_column(purpose))
    }
}

/// The `RulePolynomial` for up to 32 rules, each given by its `Rule::number`.
pub fn polynomial_of_rules(numbers: &[u32]) -> RulePolynomial {
    let with_bit = |bit: usize| {
        (0..).zip(numbers).fold(0, |word, (board, number)| word | (number >> bit & 1) << board)
    };
    // The array starts as the next cells for each `cell + 2 * total`, and the loop below turns those
    // into coefficients. Two cases cannot occur: a live cell with a total of 0, and a dead cell with
    // a total of 9. Their coefficients are set to 0.
    let mut terms: RulePolynomial = std::array::from_fn(|case| match (case % 2, case / 2) {
        (1, 0) | (0, 9) => 0,
        (cell, total) => with_bit(total + 8 * cell),
    });
    for case in 0..terms.len() {
        let lesser = (0..case)
            .filter(|&other| other & case == other)
            .fold(0, |sum, other| sum ^ terms[other]);
        terms[case] = if [1, 18].contains(&case) { 0 } else { terms[case] ^ lesser };
    }
    terms
}

/// A vector of zeros, or an error if it cannot be allocated.
pub fn try_zeroed_vec<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    let needed = (length as u64).saturating_mul(size_of::<T>() as u64);
    bytemuck::try_zeroed_vec(length).map_err(|()| Error::OutOfMemory { needed, limit: None })
}
