//! The board: everything about Life that is the same on every engine.

mod arrays;
mod border;
mod chooser;
mod edit;
pub(crate) mod engine;
mod measure;
mod moving;
mod open;
mod populations;
mod read;
pub(crate) mod repeats;
mod save;
mod saved;
pub(crate) mod setup;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;
use std::time::Duration;

use crate::pattern::true_cells;
use crate::universe::{Progress, Step, Universe};
use crate::{Edge, Rect, Result, Rule, Size, invalid};
use border::ExtentEstimate;
use chooser::Chooser;
pub use engine::{Engine, EngineRequest};
pub use open::Overrides;
pub(crate) use read::Overview;
pub use read::Summary;
pub(crate) use saved::Saved;

/// How long a batch may keep its caller waiting, on an engine that can break one off.
const MAX_BATCH_TIME: Duration = Duration::from_millis(40);

/// A grid of cells that steps under a rule. Only its live and changing parts cost memory and time.
///
/// Coordinates are Golly's: x grows right, y grows down, and (0, 0) is the middle.
///
/// Under a rule with B0, empty space comes alive. As in Golly, a board then stores the cells that
/// differ from that background. Those *stored* cells are what [`Cells`](crate::Cells),
/// [`Pattern`](crate::Pattern), [`summary`](Self::summary), [`extent`](Self::extent),
/// [`erase`](Self::erase) and pictures deal in. On a board with no endless side, single cells, arrays,
/// soups and counts are the *true* cells instead. There, cells, arrays and counts are refused under
/// B0 if the edge is dead, since the background beyond that edge does not stay dead.
pub struct Board {
    engine: Engine,
    size: Size,
    edge: Edge,
    rule: Rule,
    /// The History or Super rule that was asked for, if `rule` is its plain two-state form.
    rule_with_marks: Option<Rule>,
    generation: u64,
    /// About how many generations the work done so far on an unfinished step is worth.
    pub(crate) unfinished_generations: u64,
    cell_updates: u128,
    /// Where the cells may be, which says how soon they could reach an endless side's border.
    extent_estimate: ExtentEstimate,
    /// Where the top left of an RLE header's box went, if the board was given such a pattern.
    rle_box_top_left: Option<(i64, i64)>,
    universe: Box<dyn Universe>,
    /// Under `auto`, what has been learnt of this board. It is made when it is first needed.
    chooser: Option<Box<Chooser>>,
}

impl Board {
    /// A board of empty space at generation 0. Under a rule with B0 and S8, empty space is alive, and
    /// [`clear_states`](Self::clear_states) kills it.
    pub fn new(engine: &Engine, size: Size, edge: Edge, rule: Rule) -> Result<Self> {
        let engine = engine.for_new_board().or_cpu_fallback(edge, rule);
        let universe = engine.new_universe(size, edge, rule)?;
        Ok(Self {
            engine,
            size,
            edge,
            rule,
            rule_with_marks: None,
            generation: 0,
            unfinished_generations: 0,
            cell_updates: 0,
            extent_estimate: ExtentEstimate::default(),
            rle_box_top_left: None,
            universe,
            chooser: None,
        })
    }

    /// An independent copy on the same engine.
    pub fn try_clone(&self) -> Result<Self> {
        let universe = self.universe.duplicate()?;
        let engine = self.engine.clone();
        Ok(Self { engine, universe, chooser: None, ..*self })
    }

    /// What it runs on now.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every position at which it can have a cell. That is the rectangle of its size, except on the
    /// [unbounded board](Size::OPEN), where it is 2^62 cells a side.
    ///
    /// ```
    /// # use gpulife::*;
    /// let glider = Pattern::builtin("glider").unwrap();
    /// let mut board = Board::with_pattern(&Engine::auto(), glider, Overrides::default())?;
    /// board.step(1 << 50)?;
    /// assert_eq!(board.read(board.rect())?.bounds(), Some(Rect::new(1 << 48, 1 << 48, 3, 3)));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn rect(&self) -> Rect {
        self.size.rect_with(self.edge)
    }

    /// What lies beyond its border.
    pub fn edge(&self) -> Edge {
        self.edge
    }

    /// The rule that it steps under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The rule that was asked for, even if its marks are not kept.
    #[cfg(feature = "cli")]
    pub(crate) fn requested_rule(&self) -> Rule {
        self.rule_with_marks.unwrap_or(self.rule)
    }

    /// The number of the current generation.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The bytes that the cells take on the engine.
    pub fn memory(&self) -> u64 {
        self.universe.memory()
    }

    /// How many cells have really been computed so far. Sleeping tiles and halos do not count.
    pub fn cell_updates(&self) -> u128 {
        self.cell_updates
    }

    /// Changes the rule, and keeps the cells. As in Golly, those in a state that the new rule lacks
    /// get its highest state. From a History or Super rule to a two-state rule, only the live cells
    /// are kept. It fails, and changes nothing, if the engine cannot run the rule on this board, or
    /// has no room for a copy of the cells.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let will_be_inverted = true_cells::is_inverted(self.size, rule, self.generation);
        if self.stores_inverted_cells() == will_be_inverted {
            return self.set_rule_keeping_stored_cells(rule);
        }
        // Only two states can be inverted, so that is done under whichever rule has B0.
        let mut changed =
            if will_be_inverted { self.try_clone() } else { self.with_all_cells_flipped() }?;
        changed.set_rule_keeping_stored_cells(rule)?;
        *self = if will_be_inverted { changed.with_all_cells_flipped()? } else { changed };
        Ok(())
    }

    /// Changes the rule as Golly does. To or from a rule with B0, that may invert the true cells.
    pub(crate) fn set_rule_keeping_stored_cells(&mut self, rule: Rule) -> Result<()> {
        self.chooser = None;
        if rule.stores_cells_like(self.rule) {
            self.universe.set_rule(rule);
        } else if rule != self.rule {
            let mut changed = Self::new(&self.engine, self.size, self.edge, rule)?;
            for part in self.parts(self.rect()) {
                changed.paste(&part?.after_rule_change(self.rule, rule)?, 0, 0)?;
            }
            (self.engine, self.universe) = (changed.engine, changed.universe);
        }
        (self.rule, self.rule_with_marks) = (rule, None);
        Ok(())
    }

    /// A copy of a two-state board, with every cell flipped.
    fn with_all_cells_flipped(&self) -> Result<Self> {
        let (mut copy, whole) = (self.try_clone()?, self.rect());
        copy.fill_stored_soup(whole, 1.0, 0)?;
        self.parts(whole).try_for_each(|part| copy.flip(&part?))?;
        Ok(copy)
    }

    /// Whether the true cells are now the opposite of the stored ones.
    fn stores_inverted_cells(&self) -> bool {
        true_cells::is_inverted(self.size, self.rule, self.generation)
    }

    /// Like `stores_inverted_cells`, but it fails if the board has no true cells.
    fn try_stores_inverted_cells(&self) -> Result<bool> {
        true_cells::check_edge(self.size, self.edge, self.rule)
            .map(|()| self.stores_inverted_cells())
    }

    /// Runs one batch of from 1 to `most` generations, or of none if time runs out in a long step.
    /// `destination` is the generation at which the run will end, if that is known.
    pub(crate) fn advance_batch(&mut self, most: u64, destination: Option<u64>) -> Result<()> {
        self.with_chooser(|chooser, board| chooser.advance(board, most, destination))
            .unwrap_or_else(|| self.step_universe(self.step_request(most)).map(drop))
    }

    fn step_request(&self, most: u64) -> Step {
        Step { timeout: MAX_BATCH_TIME, ..Step::new(self.generation, most) }
    }

    /// Runs one batch on the engine that the board is on.
    fn step_universe(&mut self, step: Step) -> Result<Progress> {
        let max_generations = self.generations_before_border(step.max_generations)?;
        let progress = self.universe.advance(Step { max_generations, ..step })?;
        self.widen_extent_estimate(progress.generations);
        self.generation += progress.generations;
        self.unfinished_generations = progress.unfinished_generations;
        self.cell_updates += progress.cell_updates;
        Ok(progress)
    }

    /// Calls `work` with the board's chooser, or returns `None` if the engine is not `auto`. The
    /// chooser is taken out of the board meanwhile, so that it can replace the board with a copy.
    fn with_chooser<T>(&mut self, work: impl FnOnce(&mut Chooser, &mut Self) -> T) -> Option<T> {
        let new = || Some(Box::new(Chooser::new(self.engine.candidates.clone()?)));
        let mut chooser = self.chooser.take().or_else(new)?;
        let outcome = work(&mut chooser, self);
        self.chooser = Some(chooser);
        Some(outcome)
    }

    /// Waits until the engine has done all that it was asked. Only timing needs it, since whatever
    /// reads the board waits its turn.
    ///
    /// ```
    /// # use gpulife::*;
    /// # let glider = Pattern::builtin("glider").unwrap();
    /// # let mut board = Board::with_pattern(&Engine::cpu(), glider, Overrides::default())?;
    /// let started = std::time::Instant::now();
    /// let generations = board.advance(1000)?;
    /// board.finish()?;
    /// println!("{generations} generations in {:?}", started.elapsed());
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn finish(&self) -> Result<()> {
        self.universe.finish()
    }

    pub(crate) fn generation_after(&self, generations: u64) -> Result<u64> {
        let too_far = || invalid!("generations are counted only up to {}", u64::MAX);
        self.generation.checked_add(generations).ok_or_else(too_far)
    }

    /// The bytes that a clone would take. A clone on HashLife omits the remembered results.
    pub(crate) fn memory_of_copy(&self) -> u64 {
        self.universe.memory_of_copy()
    }

    /// The length of the last pass, if it left every cell as it was.
    pub(crate) fn idle_generations(&mut self) -> Result<Option<u64>> {
        self.universe.idle_generations()
    }

    pub(crate) fn tile_count(&self) -> u64 {
        self.universe.tile_count()
    }

    /// Steps every tile that exists from now on, so that a benchmark skips nothing.
    pub(crate) fn never_sleep(&mut self) {
        self.universe.never_sleep();
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, edge, rule, generation, .. } = self;
        write!(f, "Board({size} {edge}, {rule}, generation {generation})")
    }
}
