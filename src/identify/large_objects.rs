//! Finds *large objects*: those that have too many cells or are too spread out for a
//! [`Separation`](crate::objects::Separation), such as a gun with a distant eater.
//!
//! The whole pattern is run for a while, and cut into the clusters of its envelope. The path of a
//! glider is a part of the envelope, so it joins the gun to the eater however far apart they are.
//! Each cluster is then run alone on a board, to see whether it repeats.

use std::sync::Arc;

use fearless_simd::Level;

use super::past_generations::PastGenerations;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{ChunkStepper, PASS_GENERATIONS};
use crate::objects::envelope::ClusterFinder;
use crate::objects::{Catalogue, Object, Orbit, Point};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Cells, Engine, Rect, Result, Rule};

/// A cluster of at most this many cells is first looked up as a common object.
const MAX_COMMON_OBJECT_CELLS: usize = 32;
/// Cells are taken not to repeat once their number has risen by this factor, and by
/// [`MAX_GROWTH_BEYOND_FACTOR`] more.
const MAX_GROWTH_FACTOR: u64 = 16;
const MAX_GROWTH_BEYOND_FACTOR: u64 = 1 << 14;

/// Cells that repeat on their own.
pub struct LargeObject {
    pub cells: Vec<Point>,
    pub period: u64,
    pub displacement: Point,
    /// The smallest rectangle round the phases of one period.
    pub envelope: Rect,
    /// The total population of the phases of one period.
    cells_in_all_phases: u64,
}

impl LargeObject {
    pub fn is_ship(&self) -> bool {
        self.displacement != (0, 0)
    }

    /// Whether it is too large to be given an apgcode.
    pub fn is_too_large_for_apgcode(&self) -> bool {
        self.cells_in_all_phases > Orbit::MAX_CELLS as u64
            || self.envelope.width.max(self.envelope.height) > super::MAX_SIDE_FOR_APGCODE
    }
}

/// Looks for large objects among cells of one generation, as they would behave on the unbounded board.
#[derive(Clone, Copy)]
pub struct LargeObjectFinder<'a> {
    pub rule: Rule,
    pub generation: u64,
    pub max_period: u64,
    pub control: Control<'a>,
}

impl LargeObjectFinder<'_> {
    /// The large objects among `cells`. Small, common objects are left out.
    pub fn find_in(self, cells: &[Point]) -> Result<Vec<LargeObject>> {
        let all = Cells::from_points(cells.iter().copied())?;
        let Some(whole) = self.repeat_when_run_alone(&all)? else {
            return Ok(self.repeating_clusters(cells)?.0);
        };
        // The whole pattern repeats. It counts as its parts only if each of those repeats too. That can
        // fail for one ship, whose envelope may come in pieces. It also counts as one object if a part is
        // a ship too large to trace, since the ships then cannot be shown to keep apart.
        let (parts, is_complete) =
            Self { max_period: whole.period, ..self }.repeating_clusters(cells)?;
        let has_oversized_ship =
            parts.iter().any(|it| it.is_ship() && it.is_too_large_for_apgcode());
        Ok(if is_complete && !has_oversized_ship { parts } else { vec![whole] })
    }

    /// The clusters of the envelope that repeat, other than small, common objects. The flag says
    /// whether every cluster repeats.
    pub fn repeating_clusters(self, cells: &[Point]) -> Result<(Vec<LargeObject>, bool)> {
        let mut grid = ChunkGrid::new(ChunkStepper::new(Level::new(), self.rule, self.generation));
        grid.flip(cells.iter().copied());
        let passes = (0..self.max_period.div_ceil(PASS_GENERATIONS as u64))
            .take_while(|_| self.control.yield_and_check().is_ok());
        let mut clusters = Vec::new();
        ClusterFinder::new(self.rule)
            .find_clusters(&mut grid, passes, |cluster| clusters.push(cluster.cells.clone()));
        self.control.check()?;

        let (mut large_objects, mut is_complete) = (Vec::new(), true);
        let mut catalogue = Catalogue::new(self.rule, self.generation);
        for cluster in clusters {
            if cluster.len() > MAX_COMMON_OBJECT_CELLS
                || catalogue.find_or_add(&cluster, PASS_GENERATIONS as u64).is_none()
            {
                let found = self.repeat_when_run_alone(&Cells::from_points(cluster)?)?;
                is_complete &= found.is_some();
                large_objects.extend(found);
            }
        }
        Ok((large_objects, is_complete))
    }

    /// The [`Object`] with all the phases of `object`, unless those have too many cells.
    pub fn with_all_phases(self, object: &LargeObject) -> Option<Object> {
        if object.cells_in_all_phases > Orbit::MAX_CELLS as u64 {
            return None;
        }
        let orbit =
            Orbit::of_cells(object.cells.clone(), self.rule, self.generation, object.period)?;
        Some(Object::new(Arc::new(orbit), (0, 0)))
    }

    /// Runs `cells` alone, and returns them as a large object if they come back to the same shape.
    pub fn repeat_when_run_alone(self, cells: &Cells) -> Result<Option<LargeObject>> {
        let Some(place) = cells.bounds() else { return Ok(None) };
        let (x, y) = place.middle();
        let centred = cells.moved(-x, -y)?;
        let mut board =
            Board::open_board_with(&Engine::cpu(), self.rule, self.generation, centred)?;
        let max_population = MAX_GROWTH_FACTOR * cells.population() + MAX_GROWTH_BEYOND_FACTOR;
        let (mut past, mut phase_bounds, mut cells_in_all_phases) =
            (PastGenerations::default(), None, 0);
        for age in 0..=self.max_period {
            let (population, Some(bounds)) = super::population_and_bounds(&board)? else { break };
            if let Some(repeat) = past.find(&board, population, bounds, self.control)? {
                // If a later generation recurs first, the cells are in a cycle that lacks the start.
                let envelope: Option<Rect> = phase_bounds.filter(|_| repeat.period == age);
                return Ok(envelope.map(|envelope| LargeObject {
                    cells: cells.iter().collect(),
                    period: age,
                    displacement: repeat.displacement,
                    envelope: envelope.moved(x, y),
                    cells_in_all_phases,
                }));
            } else if population > max_population {
                break;
            } else if age == 0 || age.is_power_of_two() {
                past.add(&board, population, bounds)?;
            }
            phase_bounds = Rect::union_of_options(phase_bounds, Some(bounds));
            cells_in_all_phases += population;
            Runner::new(&mut board, self.control).run_for(1)?;
        }
        Ok(None)
    }
}
