//! Counts the objects of a soup that has not settled, and looks for parts of it that grow for ever.
//!
//! The codes for growth, and the distances within which objects are counted, are apgsearch's. That
//! lets the two programs' counts be compared.

use super::runner::{MAX_OBJECT_PERIOD, SoupFate, SoupRunner};
use super::soup_cells::SoupCells;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::objects::Point;
use crate::objects::populations::{PopulationTrend, trend_of};

/// Clusters are found over this many passes. That is long enough for a puffer's cluster to take in
/// the objects that the puffer needs or emits.
const PASSES_TO_FIND_CLUSTERS: u64 = 214;
const MAX_GROWTH_PERIOD: usize = 4800;
/// A puffer's trail has no end, so only the objects within this distance of the soup are counted.
const COUNTED_TRAIL_RADIUS: i64 = 4160;
/// A puffer's ships are counted only if they are beyond `COUNTED_TRAIL_RADIUS` by this generation,
/// which is about when a switch engine gets that far.
const GENERATION_TO_COUNT_SHIPS: i64 = 36_000;
/// A changing cluster is tested for being a ship or an oscillator only up to this many cells.
const MAX_CELLS_FOR_OBJECT_LOOKUP: usize = 64;

impl SoupRunner {
    /// Counts the soup's objects and growing parts, and returns the soup's fate. The caller passes
    /// `fate` as `NeverSettles` if it knows that already, and otherwise as `Settles`.
    ///
    /// If some part neither repeats nor grows steadily, the soup is counted under `fallback_code`.
    /// If there is no such code, nothing is counted, and the result is `None`.
    pub(super) fn count_objects_and_growth(
        &mut self,
        mut fate: SoupFate,
        fallback_code: Option<&str>,
    ) -> Option<SoupFate> {
        let mut scratch = SoupCells::new(ChunkGrid::new(self.soup_cells.grid.stepper.clone()));
        scratch.grid.flip(self.soup_cells.cells());
        let (mut clusters, abort_flag) = (Vec::new(), self.abort_flag.clone());
        self.finder.find_clusters(&mut scratch.grid, 0..PASSES_TO_FIND_CLUSTERS, |it| {
            clusters.push((it.cells.clone(), it.has_changed))
        });

        let mut resting = Vec::new();
        for (cells, has_changed) in clusters.into_iter().take_while(|_| !abort_flag.is_set()) {
            let may_repeat = !has_changed || cells.len() <= MAX_CELLS_FOR_OBJECT_LOOKUP;
            let max_period = if has_changed { 64 } else { MAX_OBJECT_PERIOD };
            match may_repeat.then(|| self.catalogue.find_or_add(&cells, max_period)).flatten() {
                Some((shape, _)) if self.catalogue.shapes[shape].orbit.is_ship() => {
                    self.count_shape(shape)
                }
                Some(placed) => resting.push(placed),
                None if fate == SoupFate::NeverSettles => {}
                None => match trend_of(&self.record_populations(&mut scratch, &cells)) {
                    Some(PopulationTrend::Linear { apgcode }) => {
                        self.objects.push(self.catalogue.apgcode_id(&apgcode));
                        self.count_emitted_ships(&mut scratch.grid, &cells);
                        fate = SoupFate::Grows;
                    }
                    // The cluster has since settled, as the last sparks behind a puffer do.
                    Some(PopulationTrend::Bounded)
                        if self.count_if_settled(
                            &self.to_objects(scratch.cells(), MAX_OBJECT_PERIOD),
                        ) => {}
                    _ if fallback_code.is_some() => fate = SoupFate::NeverSettles,
                    _ => {
                        self.objects.clear();
                        return None;
                    }
                },
            }
        }
        if let SoupFate::Settles(_) = fate {
            // Each part repeats alone, but two may yet meet.
            self.objects.clear();
            let whole = self.to_objects(self.soup_cells.cells(), MAX_OBJECT_PERIOD);
            if self.count_if_settled(&whole) {
                return Some(fate);
            }
            fallback_code?;
            fate = SoupFate::NeverSettles;
        }
        for (shape, _) in resting.into_iter().filter(|&(_, origin)| is_within_trail_radius(origin))
        {
            self.count_shape(shape);
        }
        let unresolved = fallback_code.filter(|_| fate == SoupFate::NeverSettles);
        self.objects.extend(unresolved.map(|code| self.catalogue.apgcode_id(code)));
        Some(fate)
    }

    /// Runs `cells` alone in `scratch`. After a warm-up, it records each generation's population, for
    /// three times the longest period of growth.
    fn record_populations(&mut self, scratch: &mut SoupCells, cells: &[Point]) -> Vec<u64> {
        scratch.clear();
        scratch.grid.flip(cells.iter().copied());
        (0..PASSES_TO_FIND_CLUSTERS).for_each(|_| scratch.pass(&mut self.catalogue));
        let populations =
            scratch.later_populations(&mut self.catalogue).take(3 * MAX_GROWTH_PERIOD);
        populations.take_while(|_| !self.abort_flag.is_set()).collect()
    }

    /// Counts the ships among a growing cluster's `cells` that will be beyond `COUNTED_TRAIL_RADIUS` by
    /// generation `GENERATION_TO_COUNT_SHIPS`.
    fn count_emitted_ships(&mut self, grid: &mut ChunkGrid, cells: &[Point]) {
        let (time, mut ships) =
            (GENERATION_TO_COUNT_SHIPS - self.soup_cells.generation as i64, Vec::new());
        grid.clear();
        grid.flip(cells.iter().copied());
        self.finder.find_clusters(grid, 0..1, |cluster| {
            let is_small =
                cluster.has_changed && cluster.cells.len() <= MAX_CELLS_FOR_OBJECT_LOOKUP;
            let found = is_small.then(|| self.catalogue.find_or_add(&cluster.cells, 64)).flatten();
            ships.extend(found.filter(|&found| {
                let object = self.catalogue.object(found);
                object.orbit.is_ship() && !object.cells_at(time).any(is_within_trail_radius)
            }));
        });
        ships.into_iter().for_each(|(shape, _)| self.count_shape(shape));
    }
}

fn is_within_trail_radius((x, y): Point) -> bool {
    x * x + y * y < COUNTED_TRAIL_RADIUS * COUNTED_TRAIL_RADIUS
}
