//! Turns and flips cells, on squares or on hexagons.

use crate::pattern::{Header, Orientation};
use crate::{Board, Cells, Engine, Overrides, Pattern, Rect, Result, Rule, invalid};

/// Hexagons are turned one by one, which would take seconds for more than this many.
const MAX_HEXAGONS: u64 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Turn {
    /// Turns `cells`, which lie in `area`, and gives their new area too. Squares go a quarter of the
    /// way round the middle of the area. Hexagons go a sixth of the way round `pivot`.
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
        let spare = |old: u32, new: u32| (i64::from(old) - i64::from(new)) / 2;
        let dx = area.x + spare(area.width, turned.width) - turned.x;
        let dy = area.y + spare(area.height, turned.height) - turned.y;
        Ok((cells.oriented(orientation)?.moved(dx, dy)?, turned.moved(dx, dy)))
    }

    /// Each row of hexagons lies half a cell to the left of the one above.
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

/// Runs `cells` alone for one generation. Under a rule whose background flashes it runs two, so
/// that the result still suits the background at `generation`.
pub fn advanced(cells: Cells, rule: Rule, generation: u64) -> Result<Cells> {
    let header = Header { rule: Some(rule), generation: generation % 2, ..Header::default() };
    let mut alone =
        Board::with_pattern(&Engine::cpu(), Pattern::new(header, cells), Overrides::default())?;
    alone.step(rule.background_period())?;
    alone.read_with_marks(alone.size().rect())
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
