//! Life one cell at a time: slow, and obviously right. The other engines are tested against it.

mod step;
mod surface;

use std::collections::BTreeSet;
use std::iter;

use super::{Edit, Lease, Parts, Progress, Step, Tally, Universe};
use crate::key::{HASH_SEED, Seed};
use crate::pattern::CellsBuilder;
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
    pub fn new(lease: Lease, size: Size, edge: Edge) -> Self {
        Self { size, edge, rule: Rule::default(), cells: Cells::default(), lease }
    }

    fn replace(&mut self, cells: Cells) -> Result<()> {
        self.lease.resize(cells.bytes())?;
        self.cells = cells;
        Ok(())
    }

    fn cells_where(&self, keep: impl Fn(Rect) -> bool) -> Result<Cells> {
        Cells::from_points(self.cells.iter().filter(|&cell| keep(Rect::of_cell(cell))))
    }
}

impl Universe for ReferenceUniverse {
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        let lease = self.lease.another(self.lease.bytes())?;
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

    fn advance(&mut self, Step { from, .. }: Step) -> Result<Progress> {
        let cell_updates = step::area(&self.cells, self.size).area().into();
        self.replace(step(&self.cells, self.size, self.edge, self.rule, from)?)?;
        let is_at_border =
            self.cells.bounds().is_some_and(|it| !self.size.rect().contains(it.grown(1)));
        Ok(Progress { generations: 1, cell_updates, is_at_border })
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let edited = match edit {
            Edit::Paste { cells, dx, dy } => {
                Cells::union([Ok(self.cells.clone()), cells.moved(dx, dy)].into_iter())
            }
            Edit::Flip(cells) => {
                let [old, flipped] = [&self.cells, cells].map(|it| BTreeSet::from_iter(it.iter()));
                Cells::from_points(&old ^ &flipped)
            }
            Edit::Erase(area) => self.cells_where(|cell| !area.contains(cell)),
            Edit::Soup { area, seed, threshold } => {
                let outside = self.cells_where(|cell| !area.contains(cell));
                Cells::union([outside, soup(area, seed, threshold)].into_iter())
            }
            Edit::Clear => Ok(Cells::default()),
        };
        self.replace(edited?)
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        let hashed = self.cells.iter().take_while(|_| with_hash);
        let hash = hashed.fold(0, |hash, cell| hash ^ HASH_SEED.key(cell));
        Ok(Tally { population: self.cells.population(), bounds: self.cells.bounds(), hash })
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        Box::new(iter::once(self.cells_where(|cell| area.contains(cell))))
    }
}

fn soup(area: Rect, seed: Seed, threshold: u32) -> Result<Cells> {
    step::check_size(area)?;
    let mut cells = CellsBuilder::default();
    for y in area.y..area.bottom() {
        for x in (area.x..area.right()).filter(|&x| seed.key((x, y)) >> 33 < threshold.into()) {
            cells.add_run(x, y, 1)?;
        }
    }
    cells.finish()
}
