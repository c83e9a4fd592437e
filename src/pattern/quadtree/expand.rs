//! Expands a `Quadtree` into `Cells`.

use std::iter;

use super::{LEAF_LEVEL, Quadtree};
use crate::Result;
use crate::pattern::cells::{MAX_BYTES, too_many_cells_error};
use crate::pattern::{Cells, CellsBuilder};

const LEAF_BYTES: u64 = size_of::<u64>() as u64;
const MAX_LEAVES_PER_PART: u64 = 1 << 17;

impl Quadtree {
    /// Expands the whole tree. A tree with too many cells is refused before any memory is
    /// allocated.
    pub fn cells(&self) -> Result<Cells> {
        if self.leaves() >= MAX_BYTES / LEAF_BYTES {
            return Err(too_many_cells_error(self.leaves().saturating_mul(LEAF_BYTES)));
        }
        self.cells_of_node(self.root(), self.corner)
    }

    /// Expands the tree one subtree at a time, into sets of a few megabytes.
    pub fn parts(&self) -> impl Iterator<Item = Result<Cells>> {
        let mut stack = vec![(self.root(), self.corner)];
        iter::from_fn(move || {
            loop {
                let (number, (x, y)) = stack.pop()?;
                let node = self.node(number);
                if node.occupied_leaf_count <= MAX_LEAVES_PER_PART {
                    return Some(self.cells_of_node(number, (x, y)));
                }
                let half = 1 << (node.level - 1);
                let corners = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)];
                stack.extend(node.children.into_iter().zip(corners).rev());
            }
        })
    }

    fn cells_of_node(&self, number: u32, (x, y): (i64, i64)) -> Result<Cells> {
        let mut cells = CellsBuilder::default();
        self.add_cells_of_node_row(&[(x, number)], self.node(number).level, y, &mut cells)?;
        cells.finish()
    }

    /// Adds the cells of `row`, which lists the x and the number of some nodes of `level` that lie
    /// side by side. Expanding them together makes the cells come out in reading order.
    fn add_cells_of_node_row(
        &self,
        row: &[(i64, u32)],
        level: u32,
        top: i64,
        cells: &mut CellsBuilder,
    ) -> Result<()> {
        if level <= LEAF_LEVEL {
            for y in 0..8 {
                for &(x, leaf) in row {
                    cells.add_word(x, top + y, self.node(leaf).cells >> (8 * y) & 0xff)?;
                    let planes = self.state_bits.get(&leaf).into_iter().flatten().zip(1..);
                    for (bits, plane) in planes.filter(|&(&bits, _)| bits != 0) {
                        cells.plane(plane).add_word(x, top + y, bits >> (8 * y) & 0xff)?;
                    }
                }
            }
            return Ok(());
        }
        let half = 1 << (level - 1);
        for (first_child, top) in [(0, top), (2, top + half)] {
            let children = row.iter().flat_map(|&(x, node)| {
                let children = self.node(node).children;
                [(x, children[first_child]), (x + half, children[first_child + 1])]
            });
            let children: Vec<_> =
                children.filter(|&(_, child)| !self.node(child).is_empty()).collect();
            if !children.is_empty() {
                self.add_cells_of_node_row(&children, level - 1, top, cells)?;
            }
        }
        Ok(())
    }
}
