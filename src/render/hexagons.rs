//! The geometry of hexagonal cells on the screen. `shaders/screen.wgsl` does the same.
//!
//! Each row is drawn half a cell to the left of the row above, so that a cell touches just its six
//! neighbours. A *point* is in the board's coordinates, where the middle of cell (0, 0) is (0.5,
//! 0.5). A *screen position* is measured across and down the screen, in widths of a cell.

/// The distance between rows that makes the hexagons regular: √3 / 2 of a cell's width.
pub const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;
/// Smaller cells are too small to draw as hexagons.
pub const MIN_PIXELS_PER_CELL: f64 = 4.0;

pub fn screen_position_of([x, y]: [f64; 2]) -> [f64; 2] {
    [x - y / 2.0, y * ROW_HEIGHT]
}

/// The inverse of `screen_position_of`.
pub fn point_at([across, down]: [f64; 2]) -> [f64; 2] {
    let y = down / ROW_HEIGHT;
    [across + y / 2.0, y]
}

/// The hexagon that contains `point`, and the distance from the point to that hexagon's edge, in
/// widths of a cell.
pub fn cell_at(point: [f64; 2]) -> ((i64, i64), f64) {
    let [x, y] = point.map(|along| along - 0.5);
    let mut corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(right, down)| {
        let (column, row) = (x.floor() + right, y.floor() + down);
        let (dx, dy) = (x - column, y - row);
        (dx * dx - dx * dy + dy * dy, (column as i64, row as i64))
    });
    corners.sort_by(|one, other| one.0.total_cmp(&other.0));
    (corners[0].1, (corners[1].0 - corners[0].0) / 2.0)
}
