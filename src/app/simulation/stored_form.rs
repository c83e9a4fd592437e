//! Helpers for `#[serde(with)]`, which say how the parts of an edit are written in a recovery copy
//! or a link. Anyone can make a link, so each value is checked as it is read.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Rect;

/// An edit's rectangle may hang over the board's border, but by no more than this.
const MAX_OVERHANG: i64 = 1 << 31;

/// Reads a number of cells to move by.
pub fn distance<'a, D: Deserializer<'a>>(from: D) -> Result<i64, D::Error> {
    let distance = i64::deserialize(from)?;
    check_is_near(distance.unsigned_abs() <= Rect::OPEN_BOARD.width).map(|()| distance)
}

fn check_is_near<E: Error>(is_near: bool) -> Result<(), E> {
    is_near.then_some(()).ok_or_else(|| E::custom("an edit lies far off the board"))
}

/// A rectangle is its x, y, width and height.
pub mod area {
    use super::*;

    pub fn serialize<S: Serializer>(area: &Rect, to: S) -> Result<S::Ok, S::Error> {
        (area.x, area.y, area.width, area.height).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Rect, D::Error> {
        let (x, y, width, height): (i64, i64, u64, u64) = Deserialize::deserialize(from)?;
        let area = Rect { x, y, width, height };
        let allowed = Rect::OPEN_BOARD.grown(MAX_OVERHANG);
        check_is_near(allowed.union(area) == allowed).map(|()| area)
    }
}

/// Cells are RLE, with their position.
pub mod cells {
    use super::*;
    use crate::pattern::{Header, rle};
    use crate::{Cells, Pattern};

    /// RLE can name only the states that its rule has, and this rule has them all.
    const RULE_OF_256_STATES: &str = "/2/256";

    pub fn serialize<S: Serializer>(cells: &Cells, to: S) -> Result<S::Ok, S::Error> {
        let rule = (cells.highest_state() > 1).then(|| RULE_OF_256_STATES.parse().ok()).flatten();
        let (header, mut text) = (Header { rule, ..Header::default() }, Vec::new());
        let bounds = cells.bounds().unwrap_or_default();
        rle::write(&mut text, &header, bounds, [Ok(cells.clone())].into_iter())
            .map_err(serde::ser::Error::custom)?;
        to.serialize_str(&String::from_utf8_lossy(&text))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Cells, D::Error> {
        Ok(String::deserialize(from)?.parse::<Pattern>().map_err(Error::custom)?.cells)
    }
}

/// A rule is its name or the text of its rule file, and then the size and the edge, or null.
pub mod rule_line {
    use super::*;
    use crate::backend::wire;
    use crate::pattern::rule_line::{RuleLine, Surface};
    use crate::{Edge, Rule, Size};

    #[derive(Serialize, Deserialize)]
    struct Line(#[serde(with = "wire::rule")] Rule, Option<Grid>);

    #[derive(Serialize, Deserialize)]
    struct Grid(#[serde(with = "wire::text")] Size, #[serde(with = "wire::text")] Edge);

    pub fn serialize<S: Serializer>(line: &RuleLine, to: S) -> Result<S::Ok, S::Error> {
        let grid = line.grid.map(Surface::size_and_edge);
        Line(line.rule, grid.map(|(size, edge)| Grid(size, edge))).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<RuleLine, D::Error> {
        let Line(rule, grid) = Line::deserialize(from)?;
        Ok(RuleLine { rule, grid: grid.map(|Grid(size, edge)| Surface::Bounded(size, edge)) })
    }
}
