//! Steps many small boards of one size together, each with its own rule if need be.
//!
//! The boards are packed in *groups* of 32. Each cell of a group is one word, with one bit for each
//! board, so a bitwise operation steps 32 boards at once. `backend/batch.rs` gives the layout.

mod boards;
mod options;
mod recording;
mod store;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::backend::batch::{BOARDS_PER_GROUP, BatchShape, BatchStep, GroupCounts, try_zeroed_vec};
use crate::backend::cpu::batch::slices;
use crate::geometry::bitmap::{self, Bitmap};
use crate::geometry::key::{Seed, soup_threshold};
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::{Edge, Engine, Error, Result, Size, invalid};
pub use options::{BatchRules, Chances, Updating};
pub use recording::{BatchCounts, Packing};
use store::BatchStore;

/// The boards advance together in rounds, and a run can be stopped between two rounds. The rounds
/// get longer until each takes about this long.
const TARGET_ROUND_TIME: Duration = Duration::from_millis(100);
/// With fewer generations in a round, loading each group's cells would take much of the time.
const MIN_ROUND_GENERATIONS: u64 = 16;
const MAX_ROUND_GENERATIONS: u64 = 1 << 16;
/// While cells are being counted, a round is kept short enough for its counts to fit in this
/// memory.
const MAX_COUNT_BYTES_PER_ROUND: usize = 32 << 20;
const MAX_CELLS_IN_BOARD: u64 = 1 << 28;

/// A callback that gets each round's counts: all the generations of one group, and then of the
/// next.
type CountsCallback<'a> = &'a mut dyn FnMut(&[GroupCounts]);

/// Many small boards of one size, each of which may have its own rule.
///
/// The boards stay on their engine between calls. Under a rule with B0, a batch holds the true
/// cells, and those beyond a dead edge stay dead.
///
/// ```
/// use gpulife::{Batch, BatchRules, Edge, Engine, Size, Updating};
///
/// let rules = BatchRules::Each((0..1000).collect());
/// let mut batch = Batch::soups(&Engine::cpu(), 1000, Size::new(32, 32)?, Edge::Torus, &rules, 0.5, 1)?;
/// batch.step(100, Updating::default(), &Default::default())?;
/// assert_eq!(batch.populations()?[0], 0);
/// # Ok::<(), gpulife::Error>(())
/// ```
pub struct Batch {
    store: BatchStore,
    engine: Engine,
    shape: BatchShape,
    rules: BatchRules,
    board_count: usize,
    generation: u64,
    /// How many generations the next round will have.
    next_round_length: u64,
    /// Whether a GPU failed in the middle of a round, which leaves the cells unusable.
    has_gpu_failed: bool,
}

impl Batch {
    /// Makes a batch from `states`, which has one board after another. Each board has a byte for
    /// each cell, in reading order, and that byte is 0 or 1. The edge is [`Edge::Torus`] or
    /// [`Edge::Dead`].
    pub fn from_states(
        engine: &Engine,
        size: Size,
        edge: Edge,
        rules: &BatchRules,
        states: &[u8],
    ) -> Result<Self> {
        let cells = size.rect().area() as usize;
        if !states.len().is_multiple_of(cells) {
            return Err(invalid!("{} bytes are no whole number of boards of {size}", states.len()));
        }
        check_has_two_states(states)?;
        Self::from_fn(engine, states.len() / cells, size, edge, rules, &|board, out| {
            out.copy_from_slice(&states[board * cells..][..cells])
        })
    }

    /// Like [`from_states`](Self::from_states), from cells in the form of [`Packing::Bits`].
    pub fn from_bits(
        engine: &Engine,
        size: Size,
        edge: Edge,
        rules: &BatchRules,
        bits: &[u8],
    ) -> Result<Self> {
        let (area, length) = (size.rect(), bitmap::byte_count(size.rect()));
        if !bits.len().is_multiple_of(length) {
            return Err(invalid!("{} bytes are no whole number of boards of {size}", bits.len()));
        }
        Self::from_fn(engine, bits.len() / length, size, edge, rules, &|board, out| {
            let (bitmap, width) =
                (Bitmap { area, bytes: &bits[board * length..] }, area.width as usize);
            let mut cells = vec![0; width.div_ceil(8)];
            for (y, row) in (area.y..).zip(out.chunks_mut(width)) {
                cells.fill(0);
                bitmap::add_row_to_sums(bitmap.row(y), 0, &mut cells);
                row.copy_from_slice(&bytemuck::cast_slice(&cells)[..width]);
            }
        })
    }

    /// `count` boards of random cells, with one `density` for all or one for each. Board n has
    /// the cells that [`Board::fill_soup`](crate::Board::fill_soup) gives for the seed
    /// [`soup_seed(seed, n)`](Self::soup_seed).
    pub fn soups<'a>(
        engine: &Engine,
        count: usize,
        size: Size,
        edge: Edge,
        rules: &BatchRules,
        density: impl Into<Chances<'a>>,
        seed: u64,
    ) -> Result<Self> {
        let densities = density.into();
        let densities = densities.checked(count, "a soup's density")?;
        Self::from_fn(engine, count, size, edge, rules, &|board, out| {
            let density = densities[board % densities.len()];
            fill_soup(size, density, Self::soup_seed(seed, board as u64), out)
        })
    }

    /// The seed of one board in the [`soups`](Self::soups) of `seed`. The boards' seeds count upwards
    /// from a scrambled form of `seed`, so that batches with different seeds share no board. Under
    /// the seed 0, board n has the seed n.
    pub fn soup_seed(seed: u64, board: u64) -> u64 {
        // This is 2^64 over the golden ratio, whose multiples lie as far apart as any number's can.
        seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(board)
    }

    /// Makes `board_count` boards. `fill` gets a board's number and a byte for each cell, to set to 0 or
    /// 1.
    pub(crate) fn from_fn(
        engine: &Engine,
        board_count: usize,
        size: Size,
        edge: Edge,
        rules: &BatchRules,
        fill: &(dyn Fn(usize, &mut [u8]) + Sync),
    ) -> Result<Self> {
        if board_count == 0 {
            return Err(invalid!("a batch needs at least one board"));
        } else if !matches!(edge, Edge::Torus | Edge::Dead) {
            return Err(invalid!("a batch's edge is torus or dead, not {edge}"));
        } else if size.rect().area() > MAX_CELLS_IN_BOARD {
            return Err(invalid!(
                "a batch's boards have at most 2^28 cells each, and {size} has more"
            ));
        }
        let shape = BatchShape {
            size,
            is_torus: edge == Edge::Torus,
            rules: rules.to_group_rules(board_count)?,
        };
        let words = shape.words_per_group();
        let cells = |groups: Range<usize>| {
            let mut cells = try_zeroed_vec(groups.len() * words)?;
            cells.par_chunks_mut(words).zip(groups).try_for_each(|(words, group)| {
                let first = group * BOARDS_PER_GROUP;
                slices::pack(BOARDS_PER_GROUP.min(board_count - first), words, |board, out| {
                    fill(first + board, out)
                })
            })?;
            Ok(cells)
        };
        let store =
            BatchStore::new(engine, shape.clone(), board_count.div_ceil(BOARDS_PER_GROUP), &cells)?;
        Ok(Self {
            store,
            engine: engine.clone(),
            shape,
            rules: rules.clone(),
            board_count,
            generation: 0,
            next_round_length: MIN_ROUND_GENERATIONS,
            has_gpu_failed: false,
        })
    }

    /// An independent copy. It takes `&mut self` because it reads the cells, as
    /// [`cells`](Self::cells) does.
    pub fn try_clone(&mut self) -> Result<Self> {
        let (words, all) = (self.shape.words_per_group(), self.all_cell_words()?);
        let (engine, shape) = (self.engine.clone(), self.shape.clone());
        let store = BatchStore::new(&engine, shape.clone(), self.group_count(), &|groups| {
            let mut cells = try_zeroed_vec(groups.len() * words)?;
            cells.copy_from_slice(&all[groups.start * words..groups.end * words]);
            Ok(cells)
        })?;
        Ok(Self { store, engine, shape, rules: self.rules.clone(), ..*self })
    }

    /// How many boards the batch has.
    pub fn count(&self) -> usize {
        self.board_count
    }

    /// The width and height of each board.
    pub fn size(&self) -> Size {
        self.shape.size
    }

    /// How many generations the boards have run.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Sets the generation, on which the choices of random [`Updating`] depend. A batch that is made
    /// again from its cells then goes on exactly as it would have.
    pub fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    /// [`Edge::Torus`] or [`Edge::Dead`].
    pub fn edge(&self) -> Edge {
        if self.shape.is_torus { Edge::Torus } else { Edge::Dead }
    }

    /// The rules that the batch was made with.
    pub fn rules(&self) -> &BatchRules {
        &self.rules
    }

    /// `gpu` or `cpu`. Under [`Engine::auto`], a batch of 2^26 cells or more goes to a GPU if there is one.
    pub fn engine_name(&self) -> &'static str {
        self.store.engine_name()
    }

    /// Advances every board. Setting `stop` ends it with [`Error::Cancelled`], and leaves all the
    /// boards at the same generation.
    pub fn step(&mut self, generations: u64, updating: Updating, stop: &AtomicBool) -> Result<()> {
        self.run_in_rounds(generations, updating, stop.into(), None)
    }

    fn run_in_rounds(
        &mut self,
        generations: u64,
        updating: Updating,
        control: Control,
        mut on_counts: Option<CountsCallback>,
    ) -> Result<()> {
        let chances = updating.checked_chances(self.board_count)?;
        let end = self
            .generation
            .checked_add(generations)
            .ok_or_else(|| invalid!("generations are counted only up to {}", u64::MAX))?;
        let fitting = MAX_COUNT_BYTES_PER_ROUND / size_of::<GroupCounts>() / self.group_count();
        let max_length =
            if on_counts.is_some() { fitting.max(1) as u64 } else { MAX_ROUND_GENERATIONS };
        while self.generation < end {
            control.check()?;
            let (length, started) =
                (self.next_round_length.min(max_length).min(end - self.generation), Instant::now());
            let step = BatchStep {
                generations: self.generation..self.generation + length,
                chances: chances.clone(),
            };
            let counts = self
                .usable_store()?
                .step(&step, on_counts.is_some())
                .inspect_err(|_| self.has_gpu_failed = true)?;
            on_counts.iter_mut().for_each(|on_counts| on_counts(&counts));
            self.generation += length;
            let fitting = length as f64 * TARGET_ROUND_TIME.div_duration_f64(started.elapsed());
            self.next_round_length = (fitting as u64).clamp(
                MIN_ROUND_GENERATIONS,
                MAX_ROUND_GENERATIONS.min(4 * self.next_round_length),
            );
        }
        Ok(())
    }

    fn group_count(&self) -> usize {
        self.board_count.div_ceil(BOARDS_PER_GROUP)
    }

    /// A copy of the words of all the groups.
    fn all_cell_words(&mut self) -> Result<Vec<u32>> {
        let words = self.shape.words_per_group();
        let mut all = try_zeroed_vec(self.group_count() * words)?;
        self.usable_store()?.visit_cell_words(|first, some| {
            all[first * words..][..some.len()].copy_from_slice(some)
        })?;
        Ok(all)
    }

    fn usable_store(&mut self) -> Result<&mut BatchStore> {
        if self.has_gpu_failed {
            return Err(Error::Gpu("the batch was lost in an earlier failure".to_owned()));
        }
        Ok(&mut self.store)
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Batch({} boards of {}, generation {})",
            self.board_count,
            self.size(),
            self.generation
        )
    }
}

fn check_has_two_states(states: &[u8]) -> Result<()> {
    match states.par_chunks(1 << 20).map(|some| some.iter().copied().fold(0, u8::max)).max() {
        Some(state @ 2..) => {
            Err(invalid!("a cell has state {state}, but a batch has only 2 states"))
        }
        _ => Ok(()),
    }
}

/// Sets `cells` to 0 or 1, in reading order, as `Board::fill_soup` would fill a board of `size`.
pub(crate) fn fill_soup(size: Size, density: f64, seed: u64, cells: &mut [u8]) {
    let (area, seed, threshold) = (size.rect(), Seed::new(seed), soup_threshold(density));
    dispatch!(Level::new(), _ => {
        for (y, row) in (area.y..).zip(cells.chunks_mut(area.width as usize)) {
            let keys = seed.keys_of_row(y as u32);
            for (x, cell) in row.iter_mut().enumerate() {
                let [_, high] = keys.key_at_column((x as u32).wrapping_add(area.x as u32));
                *cell = u8::from(high >> 1 < threshold);
            }
        }
    })
}
