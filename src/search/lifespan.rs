//! Finds the exact generation at which a soup settles. As in `identify`, that is the first
//! generation from which the cells are exactly the final objects, traced back along their paths.

use super::runner::{MAX_OBJECT_PERIOD, SoupFate, SoupRunner};
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::objects::{Point, sorted};
use crate::pattern::soup_start::SoupStart;

const PASSES_PER_POPULATION_SAMPLE: u64 = 8;
/// This many copies of the soup are kept on the way, so that it need not run again from its start.
const COPIES_KEPT: u64 = 16;

impl SoupRunner {
    /// The generation at which `soup` settles, or `None` if it never does.
    pub fn lifespan(&mut self, soup: &SoupStart) -> Option<u64> {
        let SoupFate::Settles(end) = self.run(soup) else { return None };
        let (mut samples, mut copies) = (Vec::new(), Vec::new());
        self.soup_cells.start(soup);
        while self.soup_cells.generation < end {
            if self
                .soup_cells
                .generation
                .is_multiple_of(PASSES_PER_POPULATION_SAMPLE * PASS_GENERATIONS as u64)
            {
                samples.push((self.soup_cells.generation, self.soup_cells.population()));
                if self.soup_cells.generation * COPIES_KEPT >= copies.len() as u64 * end {
                    copies.push(self.soup_cells.clone());
                }
            }
            self.soup_cells.pass(&mut self.catalogue);
        }
        let objects = self.to_objects(self.soup_cells.cells(), MAX_OBJECT_PERIOD).objects;
        let time = |generation: u64| generation as i64 - end as i64;
        let traced = |at: u64| objects.iter().flat_map(move |object| object.cells_at(time(at)));
        let population = |at: u64| objects.iter().map(|it| it.population_at(time(at))).sum::<u64>();
        // The populations rule out most generations without a look at the cells.
        let last_unlike = samples.iter().rfind(|&&(at, sample)| population(at) != sample);
        let last_unlike = last_unlike.map_or(0, |&(at, _)| at);
        match copies.into_iter().rfind(|copy| copy.generation <= last_unlike) {
            Some(copy) => self.soup_cells = copy,
            None => self.soup_cells.start(soup),
        }
        while self.soup_cells.generation < last_unlike {
            self.soup_cells.pass(&mut self.catalogue);
        }
        self.soup_cells.reattach_all_ships();

        let has_settled = |generation: u64, cells: Vec<Point>| {
            population(generation) == cells.len() as u64
                && sorted(traced(generation)) == sorted(cells)
        };
        let start = self.soup_cells.generation;
        if has_settled(start, self.soup_cells.cells().collect()) {
            return Some(start);
        }
        let found = (start..end).step_by(PASS_GENERATIONS).find_map(|from| {
            let phases = self.soup_cells.grid.run_pass_listing_cells();
            (from + 1..).zip(phases).find_map(|(at, cells)| has_settled(at, cells).then_some(at))
        });
        Some(found.unwrap_or(end))
    }
}
