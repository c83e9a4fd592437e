//! Counts a soup that has not settled, in case some part of it grows for ever.
//!
//! The codes and the extent of the count are apgsearch's, so that tables can be compared.

use super::abandonment::Abandonment;
use super::runner::{Fate, LONGEST_PERIOD, SoupRunner};
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{Chunk, PASS};
use crate::objects::Point;
use crate::objects::populations::{Trend, trend};

/// Over this many passes, a puffer's envelope grows to include the objects that it needs or emits.
const PASSES_WATCHED: u64 = 214;
const LONGEST_GROWTH_PERIOD: usize = 4800;
/// A puffer's trail has no end, so only the objects within this distance of the soup are counted.
const TRAIL_RADIUS: i64 = 4160;
/// A puffer's ships are counted only if they are beyond `TRAIL_RADIUS` by this generation, which is
/// about when a switch engine gets that far.
const LAST_SHIP: i64 = 36_000;
const LARGEST_QUICK_OBJECT: usize = 64;

impl SoupRunner {
    /// Counts the soup's objects and growing parts. If some part neither repeats nor grows
    /// steadily, it is counted under the code `otherwise`; without one, the result is `None`. `fate`
    /// is `NeverSettles` if that is already known.
    pub(super) fn count_with_growth(
        &mut self,
        mut fate: Fate,
        otherwise: Option<&str>,
    ) -> Option<Fate> {
        let mut spare = ChunkGrid::new(self.soup_cells.chunks.stepper.clone());
        spare.flip(self.soup_cells.cells());
        let (mut clusters, abandonment) = (Vec::new(), self.abandonment.clone());
        self.finder.run(&mut spare, PASSES_WATCHED, |it| {
            clusters.push((it.cells.clone(), it.has_changed))
        });

        let mut resting = Vec::new();
        for (cells, has_changed) in clusters.into_iter().take_while(|_| !abandonment.is_set()) {
            let may_repeat = !has_changed || cells.len() <= LARGEST_QUICK_OBJECT;
            let longest_period = if has_changed { 64 } else { LONGEST_PERIOD };
            match may_repeat.then(|| self.catalogue.find(&cells, longest_period)).flatten() {
                Some((shape, _)) if self.catalogue[shape].orbit.is_ship() => self.count(shape),
                Some(placed) => resting.push(placed),
                None if fate == Fate::NeverSettles => {}
                None => match trend(&populations(&mut spare, &cells, &abandonment)) {
                    Some(Trend::Linear { apgcode }) => {
                        self.objects.push(self.catalogue.number(&apgcode));
                        self.count_ships_fired(&mut spare, &cells);
                        fate = Fate::Grows;
                    }
                    // The cluster has since settled, as the last sparks behind a puffer do.
                    Some(Trend::Level)
                        if self.count_separated(&self.separated(spare.cells(), LONGEST_PERIOD)) => {
                    }
                    _ if otherwise.is_some() => fate = Fate::NeverSettles,
                    _ => {
                        self.objects.clear();
                        return None;
                    }
                },
            }
        }
        if let Fate::Settles(_) = fate {
            // Each part repeats alone, but two may yet meet.
            self.objects.clear();
            let whole = self.separated(self.soup_cells.cells(), LONGEST_PERIOD);
            if self.count_separated(&whole) {
                return Some(fate);
            }
            otherwise?;
            fate = Fate::NeverSettles;
        }
        for (shape, _) in resting.into_iter().filter(|&(_, origin)| is_near(origin)) {
            self.count(shape);
        }
        let unresolved = otherwise.filter(|_| fate == Fate::NeverSettles);
        self.objects.extend(unresolved.map(|code| self.catalogue.number(code)));
        Some(fate)
    }

    /// Counts the ships in a growing cluster that are beyond `TRAIL_RADIUS` by `LAST_SHIP`.
    fn count_ships_fired(&mut self, spare: &mut ChunkGrid, cells: &[Point]) {
        let (time, mut ships) = (LAST_SHIP - self.soup_cells.generation as i64, Vec::new());
        spare.clear();
        spare.flip(cells.iter().copied());
        self.finder.run(spare, 1, |cluster| {
            let is_small = cluster.has_changed && cluster.cells.len() <= LARGEST_QUICK_OBJECT;
            let found = is_small.then(|| self.catalogue.find(&cluster.cells, 64)).flatten();
            ships.extend(found.filter(|&found| {
                let object = self.catalogue.object(found);
                object.orbit.is_ship() && !object.cells_at(time).any(is_near)
            }));
        });
        ships.into_iter().for_each(|(shape, _)| self.count(shape));
    }
}

fn is_near((x, y): Point) -> bool {
    x * x + y * y < TRAIL_RADIUS * TRAIL_RADIUS
}

/// Runs `cells` alone, and returns each generation's population for three of the longest periods.
fn populations(soup_cells: &mut ChunkGrid, cells: &[Point], abandonment: &Abandonment) -> Vec<u64> {
    soup_cells.clear();
    soup_cells.flip(cells.iter().copied());
    (0..PASSES_WATCHED).for_each(|_| soup_cells.pass());
    let mut populations = vec![0; 3 * LONGEST_GROWTH_PERIOD];
    for pass in populations.chunks_mut(PASS).take_while(|_| !abandonment.is_set()) {
        soup_cells.watched_pass(|soup_cells, age, _, window| {
            let mut cells: Chunk = bytemuck::Zeroable::zeroed();
            soup_cells.stepper.add(window, age, &mut cells);
            pass[age - 1] += u64::from(soup_cells.stepper.population(&cells));
        });
    }
    populations
}
