//! Tells a soup, or its ash, from a pattern that is built of repeated parts.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Board, Rect, Result};

const SAMPLED_SQUARES: usize = 12;
const SAMPLE_SIDE: u64 = 96;
const COMPARED_BLOCK_SIDE: i64 = 16;
/// The ash of Life has 2.9% of its cells alive.
const MIN_DENSITY_OF_SOUP: f64 = 0.015;
/// The machines of rule tables are dense and varied too, but less dense than a soup.
const MIN_DENSITY_UNDER_RULE_TABLE: f64 = 0.3;

/// Whether a few squares of the board are dense, and most of their blocks unlike any other.
/// `extent` is the board's.
pub fn is_dense_and_random(board: &Board, extent: Option<Rect>) -> Result<bool> {
    let Some(bounds) = extent else { return Ok(false) };
    let mut random = fastrand::Rng::with_seed(board.generation());
    let mut start = |first: i64, length: u64| {
        let anywhere = first + random.u64(..=length.saturating_sub(SAMPLE_SIDE)) as i64;
        anywhere - anywhere.rem_euclid(COMPARED_BLOCK_SIDE)
    };
    let mut blocks = FxHashMap::<(i64, i64), [u16; COMPARED_BLOCK_SIDE as usize]>::default();
    let (mut population, mut area) = (0, 0);
    for _ in 0..SAMPLED_SQUARES {
        let (x, y) = (start(bounds.x, bounds.width), start(bounds.y, bounds.height));
        let square = Rect { x, y, width: SAMPLE_SIDE, height: SAMPLE_SIDE };
        let cells = board.read_with_marks(square)?;
        for (x, y, word) in cells.words() {
            let parts = (x.div_euclid(COMPARED_BLOCK_SIDE)..)
                .zip([0, 16, 32, 48].map(|it| (word >> it) as u16));
            for (column, bits) in parts.filter(|&(_, bits)| bits != 0) {
                let block = blocks.entry((column, y.div_euclid(COMPARED_BLOCK_SIDE))).or_default();
                block[y.rem_euclid(COMPARED_BLOCK_SIDE) as usize] = bits;
            }
        }
        population += cells.population();
        area += square.intersection(bounds).map_or(0, |part| part.area());
    }
    // Under a rule such as Day & Night, a solid block is as plain as an empty one.
    blocks.retain(|_, block| *block != [u16::MAX; _]);
    let distinct = FxHashSet::from_iter(blocks.values()).len();
    let min_density = if board.rule().lookup().is_some() {
        MIN_DENSITY_UNDER_RULE_TABLE
    } else {
        MIN_DENSITY_OF_SOUP
    };
    Ok(population as f64 >= min_density * area as f64 && 3 * distinct > 2 * blocks.len())
}
