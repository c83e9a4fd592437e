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

/// The chances of some event on a group's 32 boards, as binary fractions. Word 0 has each board's
/// digit before the point, and word n has its nth digit after the point.
pub type ChanceDigits = [u32; 32];

/// Random updating. Each pair has first the chance that a cell keeps its state instead of following
/// the rule, and then the chance that it is flipped after that.
#[derive(Clone)]
pub struct RandomUpdateChances {
    pub seed: Seed,
    /// A pair for each group, or a single pair for all the groups.
    pub digits: Arc<[[ChanceDigits; 2]]>,
    /// How many words of those digits matter. The rest are 0 in every group.
    pub digit_counts: [u32; 2],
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
    /// Each of `thresholds` is a chance out of 2^31, for each board or for all the boards.
    pub fn new(seed: Seed, thresholds: [&[u32]; 2]) -> Self {
        let digits_of = |thresholds: &[u32], group: usize| -> ChanceDigits {
            std::array::from_fn(|place| {
                let digit = |threshold: &u32| threshold >> (31 - place) & 1;
                match thresholds {
                    [for_all] => digit(for_all).wrapping_neg(),
                    _ => {
                        let own =
                            thresholds[group * BOARDS_PER_GROUP..].iter().zip(0..BOARDS_PER_GROUP);
                        own.map(|(threshold, board)| digit(threshold) << board).sum()
                    }
                }
            })
        };
        let groups = thresholds[0].len().max(thresholds[1].len()).div_ceil(BOARDS_PER_GROUP);
        Self {
            seed,
            digits: (0..groups).map(|group| thresholds.map(|it| digits_of(it, group))).collect(),
            digit_counts: thresholds
                .map(|it| 32 - it.iter().fold(0, |any, it| any | it).trailing_zeros()),
        }
    }

    pub fn is_random(&self) -> bool {
        self.digit_counts != [0, 0]
    }

    /// The digits that matter for one group. `purpose` is 0 for keeping and 1 for flipping.
    pub fn digits_for(&self, group: usize, purpose: usize) -> &[u32] {
        &self.digits[group % self.digits.len()][purpose][..self.digit_counts[purpose] as usize]
    }

    /// The seed for one group's choices in one generation. `purpose` is 0 for keeping and 1 for flipping.
    /// The twin of `seed_for` in `shaders/batch/chance.wgsl`.
    pub fn seed_for(&self, generation: u64, group: usize, purpose: u32) -> Seed {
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
