//! Maps each position beyond the board's border to the cell of the board that is seen there.

use crate::{Axis, Edge, Size};

/// The cell of the board that is seen at a position, or `None` beyond a dead edge. The position may
/// lie up to one board's width and height outside the board.
pub fn cell_at(size: Size, edge: Edge, (x, y): (i64, i64)) -> Option<(i64, i64)> {
    let board = size.rect();
    let (width, height) = (board.width as i64, board.height as i64);
    let (x, y) = (x - board.x, y - board.y);
    let (laps_across, laps_down) = (x.div_euclid(width), y.div_euclid(height));
    let (is_beside, is_above_or_below) = (laps_across != 0, laps_down != 0);
    let reversed = |at: i64, is_reversed: bool| if is_reversed { -1 - at } else { at };
    let (x, y) = match edge {
        _ if !is_beside && !is_above_or_below => (x, y),
        Edge::Dead => return None,
        Edge::Torus => (x, y),
        Edge::Mirror => (reversed(x, is_beside), reversed(y, is_above_or_below)),
        Edge::CrossSurface => (reversed(x, is_above_or_below), reversed(y, is_beside)),
        Edge::Sphere if is_beside && is_above_or_below => (-1 - x, -1 - y),
        Edge::Sphere => (reversed(y, is_above_or_below), reversed(x, is_beside)),
        Edge::ShiftedTorus { axis: Axis::X, shift } => (x + laps_down * i64::from(shift), y),
        Edge::ShiftedTorus { axis: Axis::Y, shift } => (x, y + laps_across * i64::from(shift)),
        Edge::KleinBottle { axis, is_shifted } => {
            let shift = i64::from(is_shifted && size.length_along(axis).is_multiple_of(2));
            match axis {
                Axis::X if is_above_or_below => (-1 - x - shift, y),
                Axis::Y if is_beside => (x, -1 - y - shift),
                _ => (x, y),
            }
        }
    };
    Some((board.x + x.rem_euclid(width), board.y + y.rem_euclid(height)))
}
