//! The square of the board that a node covers. A node does not know its own position, since it may
//! occur in many places, so a walk down the tree carries a `NodeFootprint` with it.

use super::leaf::LeafFormat;
use crate::Rect;

#[derive(Clone, Copy)]
pub struct NodeFootprint {
    pub x: i64,
    pub y: i64,
    pub level: u32,
    pub leaf_format: LeafFormat,
}

impl NodeFootprint {
    /// The root's square, which has the board in its top-left corner. The root is never a leaf.
    pub fn of_root(board: Rect, leaf_format: LeafFormat) -> Self {
        let Rect { x, y, width, height } = board;
        let level = width.max(height).next_power_of_two().ilog2();
        Self { x, y, level: level.max(leaf_format.level() + 1), leaf_format }
    }

    pub fn is_leaf(self) -> bool {
        self.level == self.leaf_format.level()
    }

    pub fn rect(self) -> Rect {
        Rect { x: self.x, y: self.y, width: 1 << self.level, height: 1 << self.level }
    }

    pub fn quarter(self, index: usize) -> Self {
        let level = self.level - 1;
        let [right, down] = [index % 2, index / 2].map(|half| (half as i64) << level);
        Self { x: self.x + right, y: self.y + down, level, ..self }
    }

    /// For each row of a leaf, a mask of the cells that lie in `area`.
    pub fn row_masks_within(self, area: Rect) -> impl Iterator<Item = u32> {
        let part = self.rect().intersection(area).unwrap_or(Rect { width: 0, ..self.rect() });
        let columns = (((1u64 << part.width) - 1) << (part.x - self.x)) as u32;
        let rows = self.y..self.rect().bottom();
        rows.map(move |y| if (part.y..part.bottom()).contains(&y) { columns } else { 0 })
    }
}
