//! Cuts a board of any size into tiles, and says which tiles are neighbours.
//!
//! A *shard*, one part of a split board, uses the whole board's grid, so its tiles have the same
//! positions, walls and neighbours as on an unsplit board. But it *holds* only its own tiles and a
//! *rim* round them, and treats all other tiles as empty. The errors that this causes spread into
//! the rim by at most one cell a generation.

use std::ops::Range;

use crate::backend::{Job, Placed, Slot};
use crate::geometry::tile::{DEEP_HALO, Extent, HALO, TILE};
use crate::{Edge, Rect, Size};

/// A tile's position in the grid. Keys sort in reading order.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Key {
    pub row: u32,
    pub column: u32,
}

/// How one axis of the board is cut into tiles. All tiles have the full size but the last. That one
/// is never narrower than `DEEP_HALO`, and takes cells from the tile before it if need be, so a
/// halo always comes from a single neighbour.
#[derive(Clone, Copy)]
struct Axis {
    origin: i64,
    length: u32,
    count: u32,
    /// The first cell of the last tile, counted from the board's first cell.
    last_start: u32,
    wraps: bool,
    /// The tiles that may be allocated, as two `[start, end]` ranges. The second is needed only
    /// for a shard whose rim wraps round a torus.
    held: [[u32; 2]; 2],
}

impl Axis {
    fn new(origin: i64, length: u32, wraps: bool) -> Self {
        let count = length.div_ceil(TILE);
        let last_start = ((count - 1) * TILE).min(length.saturating_sub(DEEP_HALO) / 8 * 8);
        Self { origin, length, count, last_start, wraps, held: [[0, count], [0, 0]] }
    }

    /// A copy that holds only the tiles which touch the cells from `start` to `end`. That range may
    /// extend past the board.
    fn holding(self, start: i64, end: i64) -> Self {
        let (start, end, length) = (start - self.origin, end - self.origin, i64::from(self.length));
        let tiles =
            |start: i64, end: i64| [self.tile_at(start as u32), self.tile_at(end as u32 - 1) + 1];
        let [first, last] = tiles(start.max(0), end.min(length));
        let held = if !self.wraps || start >= 0 && end <= length {
            [[first, last], [0, 0]]
        } else if end - start >= length {
            [[0, self.count], [0, 0]]
        } else if start < 0 {
            [[first, last], [tiles(start + length, length)[0].max(last), self.count]]
        } else {
            [[0, tiles(0, end - length)[1].min(first)], [first, last]]
        };
        Self { held, ..self }
    }

    fn held(self) -> impl Iterator<Item = Range<u32>> + Clone {
        self.held.into_iter().map(|[start, end]| start..end).filter(|tiles| !tiles.is_empty())
    }

    fn holds(self, tile: u32) -> bool {
        self.held().any(|tiles| tiles.contains(&tile))
    }

    /// The cells of a tile, counted from the board's first.
    fn cells(self, tile: u32) -> Range<u32> {
        if tile == self.count - 1 {
            self.last_start..self.length
        } else {
            tile * TILE..((tile + 1) * TILE).min(self.last_start)
        }
    }

    fn tile_at(self, cell: u32) -> u32 {
        if cell >= self.last_start { self.count - 1 } else { cell / TILE }
    }

    /// The held tiles that touch the cells from `start` to `end`, which lie on the board.
    fn tiles_between(self, start: i64, end: i64) -> impl Iterator<Item = Range<u32>> + Clone {
        let [first, last] = [start, end - 1].map(|cell| self.tile_at((cell - self.origin) as u32));
        self.held().map(move |tiles| tiles.start.max(first)..tiles.end.min(last + 1))
    }

    /// The previous tile, `tile` itself and the next tile. `None` means that the board ends there.
    fn around(self, tile: u32) -> [Option<u32>; 3] {
        let last = self.count - 1;
        let before = if tile > 0 { Some(tile - 1) } else { self.wraps.then_some(last) };
        let after = if tile < last { Some(tile + 1) } else { self.wraps.then_some(0) };
        [before, Some(tile), after]
    }

    /// The tiles within `reach` cells of the range `cells` of `tile`. A tile may be listed twice.
    fn near(self, tile: u32, cells: Range<u32>, reach: u32) -> impl Iterator<Item = u32> + Clone {
        let (offset, length) = (i64::from(self.cells(tile).start), i64::from(self.length));
        let start = offset + i64::from(cells.start) - i64::from(reach);
        let end = offset + i64::from(cells.end + reach);
        let wrap_counts = if self.wraps { -1..=1 } else { 0..=0 };
        let pieces = wrap_counts.map(move |wraps| {
            ((start + wraps * length).max(0), (end + wraps * length).min(length))
        });
        pieces
            .filter(|(start, end)| start < end)
            .flat_map(move |(start, end)| self.tile_at(start as u32)..=self.tile_at(end as u32 - 1))
            .filter(move |&tile| self.holds(tile))
    }
}

#[derive(Clone, Copy)]
pub struct Grid {
    across: Axis,
    down: Axis,
    /// The cells that this grid is responsible for: the whole board, or a shard without its rim.
    pub own: Rect,
}

impl Grid {
    pub fn new(size: Size, edge: Edge) -> Self {
        let (board, wraps) = (size.rect(), edge == Edge::Torus);
        let across = Axis::new(board.x, size.width(), wraps);
        let down = Axis::new(board.y, size.height(), wraps);
        Self { across, down, own: board }
    }

    /// The grid of a shard that owns the tiles which `area` touches, and can run them exactly for
    /// `depth` generations.
    pub fn of_shard(self, area: Rect, depth: u32) -> Self {
        let (first, last) = self.corners_of(area);
        let own = self.rect_of(first, last);
        let held = own.grown(depth.into());
        let across = self.across.holding(held.x, held.right());
        let down = self.down.holding(held.y, held.bottom());
        Self { across, down, own }
    }

    pub fn board(self) -> Rect {
        let (across, down) = (self.across, self.down);
        Rect::new(across.origin, down.origin, across.length.into(), down.length.into())
    }

    pub fn wraps(self) -> bool {
        self.across.wraps
    }

    /// The whole board's columns and rows of tiles.
    pub fn dimensions(self) -> [u32; 2] {
        [self.across.count, self.down.count]
    }

    /// The first and the last tile that an area of the board touches.
    pub fn corners_of(self, area: Rect) -> (Key, Key) {
        (self.key_at(area.x, area.y), self.key_at(area.right() - 1, area.bottom() - 1))
    }

    /// The area covered by a rectangle of tiles, given its top-left and bottom-right tiles.
    pub fn rect_of(self, first: Key, last: Key) -> Rect {
        self.placed(first, 0).rect().union(self.placed(last, 0).rect())
    }

    /// The area of the tiles that this grid may hold, in up to four pieces.
    pub fn held_areas(self) -> impl Iterator<Item = Rect> {
        self.down.held().flat_map(move |rows| {
            self.across.held().map(move |columns| {
                let first = Key { row: rows.start, column: columns.start };
                self.rect_of(first, Key { row: rows.end - 1, column: columns.end - 1 })
            })
        })
    }

    pub fn owns(self, key: Key) -> bool {
        self.own.contains(self.placed(key, 0).rect())
    }

    /// The number of tiles that this grid would have if all were allocated.
    pub fn tile_count(self) -> u64 {
        self.count_in(self.board())
    }

    /// The maximum number of generations in a pass. A torus that is narrower than a halo can fill
    /// only part of that halo, so it needs shorter passes.
    pub fn max_pass_length(self) -> u32 {
        if self.across.wraps { HALO.min(self.across.length).min(self.down.length) } else { HALO }
    }

    pub fn placed(self, key: Key, slot: Slot) -> Placed {
        let (columns, rows) = (self.across.cells(key.column), self.down.cells(key.row));
        let x = self.across.origin as i32 + columns.start as i32;
        let y = self.down.origin as i32 + rows.start as i32;
        Placed { slot, x, y, width: columns.len() as u32, height: rows.len() as u32 }
    }

    /// The tile of a cell on the board.
    pub fn key_at(self, x: i64, y: i64) -> Key {
        Key {
            row: self.down.tile_at((y - self.down.origin) as u32),
            column: self.across.tile_at((x - self.across.origin) as u32),
        }
    }

    /// How many tiles touch `area`, among those that this grid may hold.
    pub fn count_in(self, area: Rect) -> u64 {
        let count = |axis: Axis, start, end| -> u64 {
            axis.tiles_between(start, end).map(|tiles| tiles.len() as u64).sum()
        };
        count(self.across, area.x, area.right()) * count(self.down, area.y, area.bottom())
    }

    /// The tiles that `count_in` counts, in reading order.
    pub fn keys_in(self, area: Rect) -> impl Iterator<Item = Key> {
        let rows = self.down.tiles_between(area.y, area.bottom()).flatten();
        keys(rows, self.across.tiles_between(area.x, area.right()).flatten())
    }

    /// The tiles within `reach` cells of `part` of the tile at `key`. A tile may be listed twice.
    pub fn keys_near(self, key: Key, part: Extent, reach: u32) -> impl Iterator<Item = Key> {
        let [columns, rows] = part.ranges();
        keys(self.down.near(key.row, rows, reach), self.across.near(key.column, columns, reach))
    }

    /// The job that steps the tile at `key`. `slot_of` looks up each neighbour's slot, and is given
    /// `None` for a neighbour beyond a wall.
    pub fn job(self, key: Key, slot_of: impl Fn(Option<Key>) -> Slot) -> Job {
        let (columns, rows) = (self.across.around(key.column), self.down.around(key.row));
        let slots = std::array::from_fn(|i| {
            slot_of(rows[i / 3].zip(columns[i % 3]).map(|(row, column)| Key { row, column }))
        });
        let sides = [
            (columns[0], Job::WEST_WALL),
            (columns[2], Job::EAST_WALL),
            (rows[0], Job::NORTH_WALL),
            (rows[2], Job::SOUTH_WALL),
        ];
        let walls =
            sides.iter().filter(|(neighbour, _)| neighbour.is_none()).map(|(_, wall)| wall).sum();
        let west_width = columns[0].map_or(TILE, |column| self.across.cells(column).len() as u32);
        let north_height = rows[0].map_or(TILE, |row| self.down.cells(row).len() as u32);
        let Placed { width, height, .. } = self.placed(key, slots[4]);
        Job { slots, width, height, west_width, north_height, walls }
    }
}

fn keys(
    rows: impl Iterator<Item = u32>,
    columns: impl Iterator<Item = u32> + Clone,
) -> impl Iterator<Item = Key> {
    rows.flat_map(move |row| columns.clone().map(move |column| Key { row, column }))
}
