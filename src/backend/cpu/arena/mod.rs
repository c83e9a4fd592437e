//! The *arena* is a square of 640 cells a side, in which the CPU runs most soups of a search from
//! start to end. It exists only for the rules that are compiled in.
//!
//! A soup's activity is a small patch that wanders. On a grid of chunks, such a patch usually lies
//! across several of them. The arena has no grid: after each pass it draws rectangles round the cells
//! that changed, and the next pass steps one window for each. That is well under half the work.

mod bitmap;
mod clusters;
mod region;
#[cfg(test)]
mod tests;
mod window;

use fearless_simd::{Level, dispatch};

use super::chunk::grid::indices_of_set_bits;
use super::compiled;
use crate::geometry::Point;
use crate::{Rect, Rule};
use bitmap::{Bitmap, CELLS_PER_READ, SIDE, low_bits};
use region::{MAX_HEIGHT, Region, WIDTH_THAT_ALWAYS_FITS};
use window::{Window, WindowKernel};

/// The x and the y on the board of the arena's top-left cell. A soup starts near the arena's middle.
const CORNER: i64 = -304;
/// The arena has room for another pass while its cells are this far from its edges. That leaves room
/// for a ship to be put back beside them, and for the rows that are read round that ship.
const MARGIN: i32 = 64;
/// Joining regions takes time in proportion to the square of their number, so a pattern that has more
/// than this is better off on chunks.
const MAX_REGIONS: usize = 24;

pub struct Arena {
    level: Level,
    kernel: WindowKernel,
    cells: Bitmap,
    /// A rectangle round every cell that has been alive at the end of a pass.
    extent: Region,
    /// Rectangles round the cells that have changed since the start of the last pass.
    changed: Vec<Region>,
    windows: Vec<Window>,
    /// How many of `windows` the last pass used.
    windows_used: usize,
    /// It is empty except during `visit_clusters`.
    envelope: Bitmap,
}

impl Arena {
    /// An empty arena, if `rule` is compiled in.
    pub fn new(level: Level, rule: Rule) -> Option<Self> {
        let kernel =
            compiled::kernel_for_table(rule.stored_tables()[0]).filter(|_| !rule.alternates())?;
        let (cells, envelope, changed, windows) =
            (Bitmap::new(), Bitmap::new(), Vec::new(), vec![Window::EMPTY]);
        Some(Self {
            level,
            kernel,
            cells,
            extent: Region::NONE,
            changed,
            windows,
            windows_used: 0,
            envelope,
        })
    }

    pub fn clear(&mut self) {
        if !self.extent.is_empty() {
            self.cells.clear_rows(self.extent.top, self.extent.bottom);
        }
        self.changed.clear();
        (self.extent, self.windows_used) = (Region::NONE, 0);
    }

    /// Whether cells within `bounds` may be put in an empty arena.
    pub fn has_room_for(bounds: Rect) -> bool {
        rect_of(Region { left: 0, top: 0, right: SIDE, bottom: SIDE }.grown(-MARGIN))
            .contains(bounds)
    }

    /// Whether another pass may be run.
    pub fn has_room(&self) -> bool {
        let Region { left, top, right, bottom } = self.extent;
        left.min(top) >= MARGIN
            && right.max(bottom) <= SIDE - MARGIN
            && self.changed.len() <= MAX_REGIONS
    }

    /// Whether the next pass may change any cell.
    pub fn is_awake(&self) -> bool {
        !self.changed.is_empty()
    }

    /// A rectangle that holds every cell.
    pub fn extent(&self) -> Option<Rect> {
        (!self.extent.is_empty()).then(|| rect_of(self.extent))
    }

    /// Brings dead cells to life, and kills live ones.
    pub fn flip(&mut self, cells: impl IntoIterator<Item = Point>) {
        self.flip_rows(cells.into_iter().map(|cell| (cell, 1)));
    }

    /// Like `flip`, for pieces of rows. Each is the position of its bit 0, and its cells.
    pub fn flip_rows(&mut self, rows: impl IntoIterator<Item = (Point, u32)>) {
        let mut bounds = Region::NONE;
        for ((x, y), cells) in rows.into_iter().filter(|row| row.1 != 0) {
            let (x, top) = ((x - CORNER) as i32, (y - CORNER) as i32);
            self.cells.flip(x, top, cells.into());
            let (left, right) =
                (x + cells.trailing_zeros() as i32, x + 32 - cells.leading_zeros() as i32);
            bounds = bounds.union(Region { left, top, right, bottom: top + 1 });
        }
        self.extent = self.extent.union(bounds);
        let pieces = bounds.pieces(WIDTH_THAT_ALWAYS_FITS, MAX_HEIGHT);
        pieces.for_each(|piece| piece.join_or_add_to(&mut self.changed));
    }

    /// Advances by `PASS_GENERATIONS` generations.
    pub fn run_pass(&mut self) {
        let Self { level, kernel, cells, extent, changed, windows, windows_used, .. } = self;
        *windows_used = changed.len();
        if windows.len() < changed.len() {
            windows.resize(changed.len(), Window::EMPTY);
        }
        kernel.0(*level, changed, windows, cells, None);
        changed.clear();
        // Within `dispatch!`, the processor's quick instructions for finding bits can be used.
        dispatch!(*level, _ => {
            for window in &windows[..*windows_used] {
                window.changes.cover(false, &mut |region| {
                    *extent = extent.union(region);
                    region.join_or_add_to(changed);
                });
            }
        });
    }

    /// Calls `visit` with a rectangle round each group of the cells that the last pass changed.
    pub fn visit_changed_areas(&self, mut visit: impl FnMut(Rect)) {
        for window in &self.windows[..self.windows_used] {
            window.changes.cover(true, &mut |region| visit(rect_of(region)));
        }
    }

    /// How many cells the last pass changed, and a rectangle round those.
    pub fn last_changes(&self) -> (u32, Rect) {
        let count = self.windows[..self.windows_used].iter().map(|it| it.changes.count()).sum();
        (count, rect_of(self.changed.iter().copied().fold(Region::NONE, Region::union)))
    }

    pub fn has_cells_in(&self, area: Rect) -> bool {
        let mut all = 0;
        self.visit_rows_in(area, |_, cells| all |= cells);
        all != 0
    }

    /// Adds the cells in `area` to a list.
    pub fn append_cells_in(&self, area: Rect, list: &mut Vec<Point>) {
        self.visit_rows_in(area, |(left, y), cells| {
            indices_of_set_bits(cells).for_each(|x| list.push((left + x as i64, y)));
        });
    }

    /// Calls `visit` for pieces of rows that cover `area`, with the position of each one's bit 0.
    #[inline(always)]
    fn visit_rows_in(&self, area: Rect, mut visit: impl FnMut(Point, u64)) {
        let Some(area) = self.extent().and_then(|extent| extent.intersection(area)) else { return };
        let [left, top, right, bottom] =
            [area.x, area.y, area.right(), area.bottom()].map(|it| (it - CORNER) as i32);
        for x in (left..right).step_by(CELLS_PER_READ as usize) {
            let columns = low_bits(CELLS_PER_READ.min(right - x));
            for y in top..bottom {
                visit(
                    (CORNER + i64::from(x), CORNER + i64::from(y)),
                    self.cells.cells_from(x, y) & columns,
                );
            }
        }
    }
}

/// Where `region` lies on the board.
fn rect_of(Region { left, top, right, bottom }: Region) -> Rect {
    let on_board = |at: i32| CORNER + i64::from(at);
    Rect::from_edges(on_board(left), on_board(top), on_board(right), on_board(bottom))
}
