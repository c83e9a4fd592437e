//! What `SoupCells` needs of the two kinds of grid on which the CPU steps a soup.

use crate::Rect;
use crate::backend::cpu::arena::Arena;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::objects::Point;

pub trait SoupGrid {
    fn clear(&mut self);

    /// Brings dead cells to life, and kills live ones.
    fn flip(&mut self, cells: impl Iterator<Item = Point>);

    /// Whether the next pass may change any cell.
    fn is_awake(&self) -> bool;

    fn run_pass(&mut self);

    /// A rectangle that holds every cell.
    fn extent(&self) -> Option<Rect>;

    /// Rectangles that together hold every cell.
    fn occupied_areas(&self) -> impl Iterator<Item = Rect>;

    /// Calls `visit` with a rectangle round each of some groups of the cells that the last pass changed.
    fn visit_changed_areas(&self, visit: impl FnMut(Rect));

    /// Whether there are live cells in `area`. Cells a little outside it may count too.
    fn has_cells_near(&self, area: Rect) -> bool;

    /// Adds the cells in `area` to a list.
    fn append_cells_in(&self, area: Rect, cells: &mut Vec<Point>);
}

impl SoupGrid for ChunkGrid {
    fn clear(&mut self) {
        self.clear();
    }

    fn flip(&mut self, cells: impl Iterator<Item = Point>) {
        self.flip(cells);
    }

    fn is_awake(&self) -> bool {
        !self.awake_slots().is_empty()
    }

    fn run_pass(&mut self) {
        self.run_pass();
    }

    fn extent(&self) -> Option<Rect> {
        self.extent()
    }

    fn occupied_areas(&self) -> impl Iterator<Item = Rect> {
        self.slots().iter().filter(|slot| !slot.footprint.is_empty()).map(|slot| slot.area())
    }

    fn visit_changed_areas(&self, visit: impl FnMut(Rect)) {
        self.awake_slots().iter().filter_map(|&id| self.slots()[id].changed_area()).for_each(visit);
    }

    fn has_cells_near(&self, area: Rect) -> bool {
        self.has_cells_near(area)
    }

    fn append_cells_in(&self, area: Rect, cells: &mut Vec<Point>) {
        self.append_cells_in(area, cells);
    }
}

impl SoupGrid for Arena {
    fn clear(&mut self) {
        self.clear();
    }

    fn flip(&mut self, cells: impl Iterator<Item = Point>) {
        self.flip(cells);
    }

    fn is_awake(&self) -> bool {
        self.is_awake()
    }

    fn run_pass(&mut self) {
        self.run_pass();
    }

    fn extent(&self) -> Option<Rect> {
        self.extent()
    }

    fn occupied_areas(&self) -> impl Iterator<Item = Rect> {
        self.extent().into_iter()
    }

    fn visit_changed_areas(&self, visit: impl FnMut(Rect)) {
        self.visit_changed_areas(visit);
    }

    fn has_cells_near(&self, area: Rect) -> bool {
        self.has_cells_in(area)
    }

    fn append_cells_in(&self, area: Rect, cells: &mut Vec<Point>) {
        self.append_cells_in(area, cells);
    }
}
