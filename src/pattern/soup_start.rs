//! The cells that one soup of a search starts with, in a form that is quick to copy to a kernel.

use std::sync::Arc;

use super::Cells;
use crate::geometry::Point;
use crate::{Rect, Result, invalid};

/// 32 by 32 cells round the origin. Bit 0 of a row is its westmost cell.
pub type SoupRows = [u32; SIDE];
pub const SIDE: usize = 32;

/// The cells of one soup at generation 0, centred on the origin.
#[derive(Clone, PartialEq)]
pub enum SoupStart {
    /// A soup that fits in 32 by 32 cells, as nearly all do.
    Small(SoupRows),
    /// The live cells of any other soup.
    Large(Arc<[Point]>),
}

impl SoupStart {
    /// The longest side of a soup.
    pub const MAX_SIDE: u32 = 4096;
    const MAX_CELLS: u64 = 16_384;

    /// Moves `cells` to the origin. Fails if they are too large for a soup, or have more than two
    /// states.
    pub fn centred(cells: &Cells) -> Result<Self> {
        let bounds @ Rect { width, height, .. } = cells.bounds().unwrap_or_default();
        if width.max(height) > u64::from(Self::MAX_SIDE)
            || cells.population() > Self::MAX_CELLS
            || cells.planes() > 1
        {
            return Err(invalid!(
                "a soup has two states, at most {} live cells, and sides of at most {}",
                Self::MAX_CELLS,
                Self::MAX_SIDE
            ));
        }
        let (middle_x, middle_y) = bounds.middle();
        if width.max(height) as usize > SIDE {
            return Ok(Self::Large(
                cells.iter().map(|(x, y)| (x - middle_x, y - middle_y)).collect(),
            ));
        }
        let mut rows = SoupRows::default();
        for (x, y, word) in cells.words() {
            let shift = x - middle_x + 16;
            rows[(y - middle_y + 16) as usize] |=
                (if shift < 0 { word >> -shift } else { word << shift }) as u32;
        }
        Ok(Self::Small(rows))
    }

    /// The side of the smallest square round the origin that holds the soup and is a multiple of
    /// 32.
    pub fn side(&self) -> usize {
        let Self::Large(cells) = self else { return SIDE };
        let reach = cells.iter().flat_map(|&(x, y)| [-x, x + 1, -y, y + 1]).max().unwrap_or(1);
        (2 * reach as usize).next_multiple_of(SIDE)
    }

    pub fn bytes(&self) -> u64 {
        let listed = if let Self::Large(cells) = self { size_of_val(&**cells) } else { 0 };
        (size_of::<Self>() + listed) as u64
    }

    pub fn points(&self) -> Vec<Point> {
        match self {
            Self::Small(rows) => {
                let all =
                    itertools::iproduct!(0..SIDE, 0..SIDE).filter(|&(x, y)| rows[y] >> x & 1 == 1);
                all.map(|(x, y)| (x as i64 - 16, y as i64 - 16)).collect()
            }
            Self::Large(cells) => cells.to_vec(),
        }
    }

    /// Draws the soup in the middle of `words`, an empty square of `side` cells with 32 cells to a
    /// word.
    pub fn draw(&self, side: usize, words: &mut [u32]) {
        match self {
            Self::Small(rows) if side == SIDE => words.copy_from_slice(rows),
            _ => {
                for point in self.points() {
                    let [x, y] = [point.0, point.1].map(|it| (it + side as i64 / 2) as usize);
                    words[(y * side + x) / 32] |= 1 << (x % 32);
                }
            }
        }
    }
}
