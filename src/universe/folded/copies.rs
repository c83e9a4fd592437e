//! Describes what lies beyond a board's edges as turned, flipped or shifted copies of the board.
//! For example, above and below a Klein bottle there may be copies that are flipped left to right.

use crate::pattern::Orientation;
use crate::{Axis, Edge, Rect, Size};

/// One copy of the board beyond its border. It is turned or flipped by `orientation`, and covers
/// `area`.
pub struct BoardCopy {
    pub orientation: Orientation,
    pub area: Rect,
}

impl BoardCopy {
    /// How far to move the board's cells, after turning them, so that they land on this copy.
    pub fn offset(&self, board: Rect) -> (i64, i64) {
        let turned = self.orientation.of(board);
        (self.area.x - turned.x, self.area.y - turned.y)
    }

    /// The part of the board that is seen at `part` of the copy.
    pub fn source(&self, board: Rect, part: Rect) -> Rect {
        let (dx, dy) = self.offset(board);
        self.orientation.inverse().of(part.moved(-dx, -dy))
    }
}

/// The copies that surround a board. They cover a margin at least as deep as the board's shorter
/// side. The unbounded board has none.
pub fn around(size: Size, edge: Edge) -> Vec<BoardCopy> {
    if size.is_open_with(edge) {
        return Vec::new();
    }
    let board = size.rect();
    // A shifted row of copies leaves a gap at one end, so there are two copies on each side.
    let places = (-2..=2).flat_map(|row| (-2..=2).map(move |column| [column, row]));
    let copy = |place: [i64; 2]| {
        let (orientation, [dx, dy]) = placement(size, edge, place);
        let (x, y) = (place[0] * board.width as i64, place[1] * board.height as i64);
        BoardCopy { orientation, area: board.moved(x + dx, y + dy) }
    };
    places.filter(|&place| place != [0, 0]).map(copy).collect()
}

/// The orientation and the shift of the copy in this column and row. The board itself is at `[0,
/// 0]`.
fn placement(size: Size, edge: Edge, [column, row]: [i64; 2]) -> (Orientation, [i64; 2]) {
    let (odd_column, odd_row) = (column % 2 != 0, row % 2 != 0);
    let unshifted = |orientation| (orientation, [0, 0]);
    match edge {
        Edge::Torus | Edge::Dead => unshifted(Orientation::default()),
        Edge::Mirror => unshifted(Orientation::flipping(odd_column, odd_row)),
        Edge::CrossSurface => unshifted(Orientation::flipping(odd_row, odd_column)),
        Edge::Sphere if odd_column == odd_row => unshifted(Orientation::flipping(odd_row, odd_row)),
        Edge::Sphere if odd_column => unshifted(Orientation::CLOCKWISE),
        Edge::Sphere => unshifted(Orientation::ANTICLOCKWISE),
        Edge::ShiftedTorus { axis, shift } => {
            let shift = i64::from(shift) % i64::from(size.length_along(axis));
            let slide = if axis == Axis::X { [-row * shift, 0] } else { [0, -column * shift] };
            (Orientation::default(), slide)
        }
        Edge::KleinBottle { axis, is_shifted } => {
            let flips = [axis == Axis::X && odd_row, axis == Axis::Y && odd_column];
            let slides = is_shifted && size.length_along(axis).is_multiple_of(2);
            let slide = flips.map(|flips| -i64::from(flips && slides));
            (Orientation::flipping(flips[0], flips[1]), slide)
        }
    }
}
