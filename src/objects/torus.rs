//! Moves and compares cells on a torus, where a pattern may be cut in two by the *seam*: the line
//! along which opposite edges of the board are joined.

use std::collections::BTreeMap;

use super::Point;
use crate::{Cells, Edge, Rect, Result, Size};

/// For each row (or each column) that has live cells, in order: its position and its population.
type LineTotals = Vec<(i64, u64)>;

/// The width and height of a torus of `size`. The unbounded board is one too, whose seams no cell reaches.
pub fn sides(size: Size) -> [i64; 2] {
    let Rect { width, height, .. } = size.rect_with(Edge::Torus);
    [width as i64, height as i64]
}

/// The cells moved round a torus of `size`.
pub fn moved(cells: &Cells, (dx, dy): Point, size: Size) -> Result<Cells> {
    let [width, height] = sides(size);
    let moved = |(x, y, state)| (wrapped(x + dx, width), wrapped(y + dy, height), state);
    Cells::from_states(cells.states().map(moved))
}

/// The shortest move round the torus that takes `earlier` exactly to `later`, if there is one of at
/// most `max_distance` on each axis. Only moves that match the rows' and columns' populations are
/// tried.
pub fn displacement(
    earlier: &Cells,
    later: &Cells,
    max_distance: u64,
    size: Size,
) -> Result<Option<Point>> {
    let downs = shifts(&row_totals(earlier), &row_totals(later), max_distance, sides(size)[1]);
    if downs.is_empty() {
        return Ok(None);
    }
    let rights =
        shifts(&column_totals(earlier), &column_totals(later), max_distance, sides(size)[0]);
    let mut moves = Vec::from_iter(itertools::iproduct!(rights, downs));
    moves.sort_unstable_by_key(|&(dx, dy)| (dx.abs() + dy.abs(), dx, dy));
    for displacement in moves {
        if moved(earlier, displacement, size)? == *later {
            return Ok(Some(displacement));
        }
    }
    Ok(None)
}

/// Moves the cells round the torus so that the seam does not cut them, and they can be put on the
/// unbounded board. Returns `None` if the pattern reaches right round the torus and touches itself.
pub fn moved_off_seams(cells: &Cells, size: Size) -> Result<Option<Cells>> {
    // Moving the middle of the widest gap to the seam leaves the pattern in the middle.
    let to_edge = |lines: LineTotals, length: i64| {
        widest_empty_gap(&lines, length).map(|(gap, next)| -(length / 2) - next + gap / 2)
    };
    let dx = to_edge(column_totals(cells), sides(size)[0]).unwrap_or(0);
    let dy = to_edge(row_totals(cells), sides(size)[1]).unwrap_or(0);
    let cells = moved(cells, (dx, dy), size)?;
    Ok(fits_without_touching_itself(cells.bounds().unwrap_or_default(), size).then_some(cells))
}

/// Gives `cells` new coordinates, as if the torus's seams ran through the widest gaps between the
/// cells. The unbounded board has no seams to move, so there the cells stay as they are.
pub fn unwrap_at_widest_gaps(cells: &mut [Point], size: Size) {
    if size == Size::OPEN {
        return;
    }
    let start = |along: fn(&Point) -> i64, length: i64| {
        let lines = line_totals(cells.iter().map(|cell| (wrapped(along(cell), length), 1)));
        let first = widest_empty_gap(&lines, length).map_or(-(length / 2), |(_, next)| next);
        // Starting at or before 0 keeps the coordinates within one board's length of the origin.
        if first > 0 { first - length } else { first }
    };
    let [width, height] = sides(size);
    let (x, y) = (start(|cell| cell.0, width), start(|cell| cell.1, height));
    for cell in cells {
        *cell = (x + (cell.0 - x).rem_euclid(width), y + (cell.1 - y).rem_euclid(height));
    }
}

/// Finds the longest run of empty rows or columns round an axis of `length`. Returns the length of
/// the run, and the position of the first line after it.
fn widest_empty_gap(lines: &LineTotals, length: i64) -> Option<(i64, i64)> {
    let pairs = lines.iter().zip(lines.iter().cycle().skip(1));
    pairs.map(|(&(line, _), &(next, _))| ((next - line - 1).rem_euclid(length), next)).max()
}

/// Whether a pattern with these bounds is too small to affect itself round the torus.
pub fn fits_without_touching_itself(bounds: Rect, size: Size) -> bool {
    let [width, height] = sides(size);
    bounds.width + 2 <= width as u64 && bounds.height + 2 <= height as u64
}

/// Wraps a position or a distance into the coordinates of a board that is `length` cells long.
pub fn wrapped(at: i64, length: i64) -> i64 {
    let start = -(length / 2);
    start + (at - start).rem_euclid(length)
}

fn row_totals(cells: &Cells) -> LineTotals {
    line_totals(cells.words().map(|(_, y, word)| (y, word.count_ones().into())))
}

fn column_totals(cells: &Cells) -> LineTotals {
    line_totals(cells.iter().map(|(x, _)| (x, 1)))
}

fn line_totals(counts: impl Iterator<Item = (i64, u64)>) -> LineTotals {
    let mut totals = BTreeMap::new();
    for (line, count) in counts {
        *totals.entry(line).or_default() += count;
    }
    totals.into_iter().collect()
}

/// Every shift of at most `max_distance`, round an axis of `length`, that takes the `earlier`
/// counts to the `later` ones.
fn shifts(earlier: &LineTotals, later: &LineTotals, max_distance: u64, length: i64) -> Vec<i64> {
    if earlier.len() != later.len() {
        return Vec::new();
    }
    let shift_to = |start: usize| {
        let shift = wrapped(later[start].0 - earlier[0].0, length);
        let shifted = earlier.iter().map(|&(line, count)| (wrapped(line + shift, length), count));
        let rotated = later[start..].iter().chain(&later[..start]).copied();
        (shift.unsigned_abs() <= max_distance && shifted.eq(rotated)).then_some(shift)
    };
    (0..later.len()).filter_map(shift_to).collect()
}
