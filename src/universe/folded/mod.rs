//! Runs the surfaces whose edges are joined with a twist or a shift: the Klein bottle, the
//! cross-surface, the sphere and shifted tori. A tile's halo cannot do that cheaply, so no kernel
//! supports them.
//!
//! The board lies in the middle of a larger universe, and the margin round it is the *rim*. Each
//! *round* fills the rim with the cells that the surface puts beyond each edge, runs for as many
//! generations as the rim is deep, and empties the rim again. Wrong cells from outside the rim
//! cannot reach the board in that time. So any tile engine can run any surface.

pub mod copies;

use super::{Edit, ParallelWriter, Parts, Progress, Shading, Step, Tally, Universe};
use crate::geometry::Blocks;
use crate::geometry::bitmap::Bitmap;
use crate::geometry::key::Seed;
use crate::geometry::tile::{HALO, TILE};
use crate::pattern::Quadtree;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::{Edge, Error, Rect, Result, Rule, Size, invalid};

/// Rounds get longer until they take this long, or eight times as long as filling the rim.
const ROUND_TIME: Duration = Duration::from_millis(40);

pub struct FoldedUniverse {
    inner: Box<dyn Universe>,
    size: Size,
    edge: Edge,
    rule: Rule,
    /// The depth of the rim, in cells.
    rim: u32,
    /// The length of the next round, in generations.
    round: u32,
}

impl FoldedUniverse {
    /// Whether the kernels cannot run this edge by themselves. They can mirror an edge only under a
    /// rule of range 1 that has a circuit.
    pub fn is_needed(edge: Edge, rule: Rule) -> bool {
        !Edge::HANDLED_BY_KERNELS.contains(&edge) || edge == Edge::Mirror && !rule.has_circuit()
    }

    /// `torus` is called to make the larger universe, an empty torus of the given size.
    pub fn new(
        size: Size,
        edge: Edge,
        rule: Rule,
        torus: impl FnOnce(Size) -> Result<Box<dyn Universe>>,
    ) -> Result<Self> {
        let rim = TILE.max(rule.range()).min(size.width()).min(size.height());
        let outer = Size::new(size.width() + 2 * rim, size.height() + 2 * rim).map_err(|_| {
            let max_side = Size::MAX_SIDE - 2 * rim;
            invalid!("a board with {edge} edges needs a size, of at most {max_side} a side")
        })?;
        Ok(Self { inner: torus(outer)?, size, edge, rule, rim, round: HALO })
    }

    /// The generations for which a filled rim stays valid. If turning or flipping changes the rule,
    /// a turned copy evolves wrongly, so the rim must be filled again for every generation.
    fn max_round_length(&self) -> u32 {
        let only_shifts = matches!(self.edge, Edge::ShiftedTorus { .. });
        if only_shifts || self.rule.is_isotropic() { self.rim / self.rule.range() } else { 1 }
    }

    fn fill_rim(&mut self, depth: u32) -> Result<()> {
        let board = self.size.rect();
        for copy in copies::around(self.size, self.edge) {
            let Some(wanted) = copy.area.intersection(board.grown(depth.into())) else { continue };
            let cells = super::read_all_cells(&*self.inner, copy.source(board, wanted))?;
            let (cells, (dx, dy)) = (cells.oriented(copy.orientation)?, copy.offset(board));
            self.inner.edit(Edit::Paste { cells: &cells, dx, dy })?;
        }
        Ok(())
    }

    fn empty_rim(&mut self) -> Result<()> {
        let board = self.size.rect();
        let sides = board.grown(self.rim.into()).without(board);
        sides.into_iter().try_for_each(|side| self.inner.edit(Edit::Erase(side)))
    }

    /// Runs all of `step`, or less if memory runs out or a kernel is needed part of the way.
    fn run(&mut self, step: Step) -> Result<Progress> {
        let mut total = Progress::default();
        while total.generations < step.max_generations && !total.needs_kernel_compiled {
            let (first_generation, max_generations) = (
                step.first_generation + total.generations,
                step.max_generations - total.generations,
            );
            match self.inner.advance(Step { first_generation, max_generations, ..step }) {
                Ok(batch) => {
                    total.generations += batch.generations;
                    total.cell_updates += batch.cell_updates;
                    total.needs_kernel_compiled = batch.needs_kernel_compiled;
                }
                Err(Error::OutOfMemory { .. }) if total.generations > 0 => break,
                Err(error) => return Err(error),
            }
        }
        // Updates of the rim's cells are not counted.
        let on_board = u128::from(self.size.rect().area()) * u128::from(total.generations);
        self.inner.finish()?;
        Ok(Progress { cell_updates: total.cell_updates.min(on_board), ..total })
    }
}

impl Universe for FoldedUniverse {
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        Ok(Box::new(Self { inner: self.inner.duplicate()?, ..*self }))
    }

    fn memory(&self) -> u64 {
        self.inner.memory()
    }

    fn memory_of_copy(&self) -> u64 {
        self.inner.memory_of_copy()
    }

    fn tile_count(&self) -> u64 {
        self.inner.tile_count()
    }

    fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
        self.inner.set_rule(rule);
    }

    fn advance(&mut self, step: Step) -> Result<Progress> {
        self.round = self.round.min(self.max_round_length());
        let (started, generations) = (Instant::now(), step.max_generations.min(self.round.into()));
        let filled = self.fill_rim(generations as u32 * self.rule.range());
        let filling = started.elapsed();
        let progress =
            filled.and_then(|()| self.run(Step { max_generations: generations, ..step }));
        self.empty_rim()?;
        if generations == u64::from(self.round) && started.elapsed() < ROUND_TIME.max(8 * filling) {
            self.round *= 2;
        } else if started.elapsed() > 4 * ROUND_TIME.max(8 * filling) {
            self.round = HALO.max(self.round / 2);
        }
        progress
    }

    fn finish(&self) -> Result<()> {
        self.inner.finish()
    }

    fn compile_kernels(&mut self) -> Result<()> {
        self.inner.compile_kernels()
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.inner.edit(edit)
    }

    fn fill_soup(
        &mut self,
        area: Rect,
        seed: Seed,
        threshold: u32,
        control: Control,
    ) -> Result<()> {
        self.inner.fill_soup(area, seed, threshold, control)
    }

    fn draw_bitmaps(&self, part: Rect, area: Rect, planes: &mut [u8]) -> Result<()> {
        self.inner.draw_bitmaps(part, area, planes)
    }

    fn paint_bitmap(&mut self, bitmap: Bitmap<&[u8]>) -> Result<()> {
        self.inner.paint_bitmap(bitmap)
    }

    fn add_tree(&mut self, tree: &Quadtree) -> Result<()> {
        self.inner.add_tree(tree)
    }

    fn parallel_writer(&self) -> Option<&dyn ParallelWriter> {
        self.inner.parallel_writer()
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        self.inner.tally(with_hash)
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        self.inner.bands(area)
    }

    fn parts(&self, area: Rect) -> Parts<'_> {
        self.inner.parts(area)
    }

    fn count_in_blocks(&self, blocks: Blocks, board: Rect) -> Result<Vec<u32>> {
        self.inner.count_in_blocks(blocks, board)
    }

    fn block_densities(&self, blocks: Blocks, board: Rect) -> Result<Shading> {
        self.inner.block_densities(blocks, board)
    }

    fn never_sleep(&mut self) {
        self.inner.never_sleep();
    }
}
