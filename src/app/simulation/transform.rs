//! Rotates, flips or advances a loose group of cells, for a selection or a paste.

use serde::{Deserialize, Serialize};

use crate::pattern::Orientation;
use crate::{Board, Cells, Engine, Rect, Result, Rule, invalid};

/// Hexagonal cells are rotated one at a time, which would take seconds for more than this many.
const MAX_HEXAGONS: u64 = 1 << 22;

/// A rotation or a flip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Turn {
    /// Rotates or flips `cells`, which lie in `area`, and returns them with their new area. Square
    /// cells rotate by 90 degrees about the middle of the area. Hexagonal cells rotate by 60
    /// degrees about `pivot`.
    pub fn apply(
        self,
        cells: &Cells,
        area: Rect,
        pivot: (i64, i64),
        rule: Rule,
    ) -> Result<(Cells, Rect)> {
        if rule.is_hexagonal() {
            let turned = self.of_hexagons(cells, pivot)?;
            let area = turned.bounds().unwrap_or(area);
            return Ok((turned, area));
        }
        let orientation = match self {
            Self::Clockwise => Orientation::CLOCKWISE,
            Self::Anticlockwise => Orientation::ANTICLOCKWISE,
            Self::FlipLeftRight => Orientation::flipping(true, false),
            Self::FlipTopBottom => Orientation::flipping(false, true),
        };
        let turned = orientation.of(area);
        // Rounding towards zero brings the area back to its place after four turns.
        let spare = |old: u64, new: u64| (old as i64 - new as i64) / 2;
        let dx = area.x + spare(area.width, turned.width) - turned.x;
        let dy = area.y + spare(area.height, turned.height) - turned.y;
        Ok((cells.oriented(orientation)?.moved(dx, dy)?, turned.moved(dx, dy)))
    }

    /// Rotates or flips cells about `pivot` on the hexagonal grid, in which each row lies half a
    /// cell to the left of the row above.
    fn of_hexagons(self, cells: &Cells, pivot: (i64, i64)) -> Result<Cells> {
        if cells.population() > MAX_HEXAGONS {
            return Err(invalid!("at most 2^22 hexagons can be turned at once"));
        }
        Cells::from_states(cells.states().map(|(x, y, state)| {
            let (x, y) = (x - pivot.0, y - pivot.1);
            let (x, y) = match self {
                Self::Clockwise => (x - y, x),
                Self::Anticlockwise => (y, y - x),
                Self::FlipLeftRight => (y - x, y),
                Self::FlipTopBottom => (x - y, -y),
            };
            (x + pivot.0, y + pivot.1, state)
        }))
    }
}

/// Runs `cells` alone for one generation. Under a B0 rule whose empty background alternates between
/// dead and alive, it runs two generations, so that the result still matches the background of a
/// board at `generation`.
pub fn advanced(cells: Cells, rule: Rule, generation: u64) -> Result<Cells> {
    let mut alone = Board::open_board_with(&Engine::auto_with_gpu(None), rule, generation, cells)?;
    alone.step(rule.background_period())?;
    alone.read_with_marks(alone.rect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cells, rule};

    #[test]
    fn a_hexagonal_pattern_evolves_alike_however_it_is_turned() {
        let (ship, rule) = (cells("hex-ship"), rule("B2o/S2m34H"));
        for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::FlipLeftRight, Turn::FlipTopBottom]
        {
            let turned =
                |cells: &Cells| turn.apply(cells, Rect::default(), (3, 1), rule).unwrap().0;
            let next = |cells: &Cells| advanced(cells.clone(), rule, 0).unwrap();
            assert_eq!(next(&turned(&ship)), turned(&next(&ship)), "{turn:?}");
            assert_ne!(turned(&ship), ship);
            assert_eq!((0..6).fold(ship.clone(), |cells, _| turned(&cells)), ship);
        }
    }
}
