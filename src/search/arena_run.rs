//! Runs a soup in the CPU's arena, which is much quicker than chunks. Like a GPU, the arena finishes
//! only what it can prove to have settled, and hands any other soup over to the chunks.

use super::runner::{SoupFate, SoupRunner};
use super::soup_cells::{SOUP_MIDDLE, SOUP_TOP_LEFT, SoupCells};
use crate::backend::cpu::arena::Arena;
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::backend::cpu::chunk::grid::indices_of_set_bits;
use crate::objects::{self, Catalogue, ShapeId};
use crate::pattern::soup_start::SoupStart;

/// A soup is handed over at this generation, which is before its first check for growth.
const MAX_GENERATIONS: u64 = 36_000;
/// The arena never comes to rest if an oscillator's period does not divide a pass. To notice that, the
/// changes of a pass are compared with earlier ones at this interval, which the common periods divide.
const REPEAT_CHECK_GENERATIONS: u64 = 120;

impl SoupRunner {
    /// Like `run`, but returns `None` if the soup must run on chunks from its start.
    pub(super) fn run_from_arena(&mut self, soup: &SoupStart) -> Option<SoupFate> {
        let Self { arena, catalogue, objects, soup_cells, finder, .. } = self;
        let arena = arena.as_mut()?;
        arena.start(soup)?;
        objects.clear();
        if arena.run_to_rest(catalogue) {
            let corners_touch = finder.do_corners_touch();
            arena.ships.iter().for_each(|ship| objects.extend(catalogue.apgcodes_of(ship.shape)));
            let counted = arena.grid.visit_clusters(corners_touch, |rows| {
                let shape = shape_of_cluster(catalogue, rows)?;
                objects.extend(catalogue.apgcodes_of(shape));
                Some(())
            });
            if counted.is_some() {
                return Some(SoupFate::Settles(arena.last_activity));
            }
        }
        let mut cells = Vec::new();
        arena.grid.extent().inspect(|&extent| arena.grid.append_cells_in(extent, &mut cells));
        soup_cells.restore_soup(arena.generation, cells.into_iter(), arena.ships.drain(..))?;
        self.resume()
    }
}

impl SoupCells<Arena> {
    /// Returns `None` if the soup does not fit the arena.
    fn start(&mut self, soup: &SoupStart) -> Option<()> {
        self.clear();
        match soup {
            SoupStart::Small(rows) => {
                let starts = (SOUP_TOP_LEFT..).map(|y| (SOUP_TOP_LEFT, y));
                self.grid.flip_rows(starts.zip(rows.iter().copied()));
            }
            SoupStart::Large(cells) => {
                let bounds = objects::bounds(cells).moved(SOUP_MIDDLE, SOUP_MIDDLE);
                Arena::has_room_for(bounds).then_some(())?;
                self.grid.flip(cells.iter().map(|(x, y)| (SOUP_MIDDLE + x, SOUP_MIDDLE + y)));
            }
        }
        Some(())
    }

    /// Runs the soup for as long as the arena is of use, and returns whether it has come to rest.
    fn run_to_rest(&mut self, catalogue: &mut Catalogue) -> bool {
        let mut earlier_changes = Vec::new();
        while self.grid.has_room() && self.generation < MAX_GENERATIONS {
            if self.is_at_rest() {
                return true;
            }
            self.pass(catalogue);
            if self.generation.is_multiple_of(REPEAT_CHECK_GENERATIONS) && self.grid.is_awake() {
                let changes = self.grid.last_changes();
                if earlier_changes.contains(&changes) {
                    break;
                }
                earlier_changes.push(changes);
            }
        }
        false
    }
}

/// The shape of a cluster that is at rest, from the `rows` of its cells.
fn shape_of_cluster(catalogue: &mut Catalogue, rows: &[u64]) -> Option<ShapeId> {
    let (mut bitmap, max_period) = ([0; 16], PASS_GENERATIONS as u64);
    if rows.len() <= bitmap.len() && rows.iter().all(|&row| row <= u64::from(u16::MAX)) {
        bitmap.iter_mut().zip(rows).for_each(|(to, &from)| *to = from as u16);
        return catalogue.find_bitmap(&bitmap, max_period);
    }
    let cells =
        (0..).zip(rows).flat_map(|(y, &row)| indices_of_set_bits(row).map(move |x| (x as i64, y)));
    catalogue.find_or_add(&Vec::from_iter(cells), max_period).map(|(shape, _)| shape)
}
