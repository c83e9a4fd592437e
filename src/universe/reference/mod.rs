//! The reference engine, which steps any rule one cell at a time. It is slow, but simple enough to
//! check by eye, and the other engines are tested against it.

mod step;
mod surface;

use std::collections::BTreeSet;
use std::iter;

use super::{Edit, Lease, Parts, Progress, Step, Tally, Universe};
use crate::geometry::key::{HASH_SEED, Seed, hash_in_plane, soup_state};
use crate::geometry::tile::{MAX_PLANES, plane_mask_of_state};
use crate::pattern::{CellsBuilder, Quadtree};
use crate::{Cells, Edge, Rect, Result, Rule, Size};
pub use step::step;

pub struct ReferenceUniverse {
    size: Size,
    edge: Edge,
    rule: Rule,
    cells: Cells,
    lease: Lease,
}

impl ReferenceUniverse {
    pub fn new(lease: Lease, size: Size, edge: Edge, rule: Rule) -> Self {
        Self { size, edge, rule, cells: Cells::default(), lease }
    }

    fn replace_cells(&mut self, cells: Cells) -> Result<()> {
        self.lease.resize(cells.bytes())?;
        self.cells = cells;
        Ok(())
    }

    fn cells_where(&self, keep: impl Fn(Rect) -> bool) -> Result<Cells> {
        Cells::from_states(self.cells.states().filter(|&(x, y, _)| keep(Rect::of_cell((x, y)))))
    }
}

impl Universe for ReferenceUniverse {
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        let lease = self.lease.new_from_same_budget(self.lease.bytes())?;
        Ok(Box::new(Self { cells: self.cells.clone(), lease, ..*self }))
    }

    fn memory(&self) -> u64 {
        self.lease.bytes()
    }

    fn tile_count(&self) -> u64 {
        let squares = self.cells.words().map(|(x, y, _)| (x >> 8, y >> 8));
        squares.collect::<BTreeSet<_>>().len() as u64
    }

    fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
    }

    fn advance(&mut self, Step { first_generation, .. }: Step) -> Result<Progress> {
        let cell_updates = step::area_to_step(&self.cells, self.size, self.rule).area().into();
        self.replace_cells(step(&self.cells, self.size, self.edge, self.rule, first_generation)?)?;
        Ok(Progress { generations: 1, cell_updates, ..Progress::default() })
    }

    fn add_tree(&mut self, tree: &Quadtree) -> Result<()> {
        // A tree may stand for far more cells than fit, so the memory is checked before it is expanded.
        self.lease.check_can_grow_to(tree.leaves().saturating_mul(256))?;
        self.edit(Edit::Paste { cells: &tree.cells()?, dx: 0, dy: 0 })
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let edited = match edit {
            Edit::Paste { cells, dx, dy } => cells.moved(dx, dy)?.or(&self.cells),
            Edit::Flip(cells) => self.cells.xor(&cells.cap_states(1)?),
            Edit::Erase(area) => self.cells_where(|cell| !area.contains(cell)),
            Edit::Soup { area, seed, threshold } => {
                let outside = self.cells_where(|cell| !area.contains(cell))?;
                outside.or(&soup(area, seed, threshold, self.rule.max_soup_state())?)
            }
            Edit::Clear => Ok(Cells::default()),
        };
        self.replace_cells(edited?)
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        let key = |(x, y, state)| {
            let planes =
                (0..MAX_PLANES).filter(|plane| plane_mask_of_state(state) >> plane & 1 == 1);
            planes.fold(0, |key, plane| key ^ hash_in_plane(HASH_SEED.key((x, y)), plane))
        };
        let is_live = |&(.., state): &(i64, i64, u8)| state % 2 == 1 || !self.rule.has_marks();
        let flat = |(x, y, state)| (x, y, if self.rule.has_marks() { 1 } else { state });
        let live = Cells::from_states(self.cells.states().filter(is_live).map(flat))?;
        let marks = Cells::from_states(self.cells.states().filter(|cell| !is_live(cell)))?;
        Ok(Tally {
            population: live.population().into(),
            bounds: live.bounds(),
            hash: live.states().take_while(|_| with_hash).map(key).fold(0, |hash, key| hash ^ key),
            marks: marks.population().into(),
            mark_bounds: marks.bounds(),
        })
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        Box::new(iter::once(self.cells_where(|cell| area.contains(cell))))
    }
}

fn soup(area: Rect, seed: Seed, threshold: u32, states: u32) -> Result<Cells> {
    step::check_size(area)?;
    let mut cells = CellsBuilder::default();
    for y in area.y..area.bottom() {
        for x in (area.x..area.right()).filter(|&x| seed.is_alive((x, y), threshold)) {
            cells.add_run_in_state(soup_state(seed.key((x, y)) as u32, states), x, y, 1)?;
        }
    }
    cells.finish()
}
