//! Converts between HashLife's tree and a `Quadtree`, the plain tree that pattern files are read
//! into. It goes node by node, so it never has to list the cells.

use std::array;

use rustc_hash::FxHashMap;

use super::edit::PASTE;
use super::leaf::CellFilter;
use super::middle::quarters_of_middle;
use super::node::NodeId;
use super::store::{NodeStore, NodeWriter, StoreFull};
use super::tree::Tree;
use crate::Result;
use crate::backend::cpu::square::SquareRows;
use crate::pattern::quadtree::{self, Quadtree, QuadtreeBuilder};

impl Tree {
    /// Adds the live cells of `plain` to this tree.
    pub fn add_quadtree(&mut self, plain: Quadtree) -> Result<()> {
        let footprint = self.footprint;
        let plain = plain.with_root_square((footprint.x, footprint.y), footprint.level);
        self.root = self.build_with_retries(self.root, |writer, root| {
            union_with_imported(writer, root, &plain, plain.root(), &mut FxHashMap::default())
        })?;
        Ok(())
    }

    /// The square of `level` in the middle of the root, which must hold all the cells.
    pub fn middle_to_quadtree(&self, level: u32) -> Quadtree {
        let (mut plain, mut known) = (QuadtreeBuilder::default(), FxHashMap::default());
        let (store, root) = (&self.store, self.footprint);
        let quarters = quarters_of_middle(store, store.quarters(self.root), root.level - level);
        let children =
            quarters.map(|id| export_subtree(store, id, level - 1, &mut plain, &mut known));
        plain.branch(level, children);
        let margin = (1 << (root.level - 1)) - (1 << (level - 1));
        plain.finish((root.x + margin, root.y + margin))
    }
}

/// The cells of `node` together with those of the plain tree's node `number`.
fn union_with_imported(
    writer: &mut NodeWriter,
    node: NodeId,
    plain: &Quadtree,
    number: u32,
    known: &mut FxHashMap<(NodeId, u32), NodeId>,
) -> Result<NodeId, StoreFull> {
    if number == 0 {
        return Ok(node);
    }
    if let Some(&made) = known.get(&(node, number)) {
        return Ok(made);
    }
    let quad = plain.node(number);
    let made = if quad.level == writer.store.format.level() {
        let mut edited = SquareRows::default();
        writer.edited_leaf(node, |plane, rows| {
            let mut new = SquareRows::default();
            draw_into_leaf(&mut new, plain, plane, number, 0, 0);
            edited = if plane == 0 { new } else { edited };
            (0..rows.len()).for_each(|y| rows[y] = PASTE(rows[y], new[y], edited[y]));
        })?
    } else {
        let quarters = writer.store.quarters(node);
        writer.branch_from_fn(|writer, at| {
            union_with_imported(writer, quarters[at], plain, quad.children[at], known)
        })?
    };
    known.insert((node, number), made);
    Ok(made)
}

/// Draws one plane of the plain tree's node `number` into a leaf's `rows`, at (`x`, `y`).
fn draw_into_leaf(
    rows: &mut SquareRows,
    plain: &Quadtree,
    plane: usize,
    number: u32,
    x: usize,
    y: usize,
) {
    let quad = plain.node(number);
    if quad.level <= quadtree::LEAF_LEVEL {
        let bytes = plain.planes(number)[plane].to_le_bytes();
        rows[y..].iter_mut().zip(bytes).for_each(|(row, byte)| *row |= u32::from(byte) << x);
        return;
    }
    let half = 1 << (quad.level - 1);
    for (at, child) in quad.children.into_iter().enumerate() {
        draw_into_leaf(rows, plain, plane, child, x + at % 2 * half, y + at / 2 * half);
    }
}

fn export_subtree(
    store: &NodeStore,
    node: NodeId,
    level: u32,
    plain: &mut QuadtreeBuilder,
    known: &mut FxHashMap<NodeId, u32>,
) -> u32 {
    if node == NodeId::EMPTY {
        return 0;
    }
    if let Some(&number) = known.get(&node) {
        return number;
    }
    let number = if node.is_leaf() {
        let planes =
            (0..store.format.planes()).map(|plane| store.leaf_rows(node, CellFilter::Plane(plane)));
        export_part_of_leaf(&Vec::from_iter(planes), level, 0, 0, plain)
    } else {
        let children =
            store.quarters(node).map(|id| export_subtree(store, id, level - 1, plain, known));
        plain.branch(level, children)
    };
    known.insert(node, number);
    number
}

/// Adds to the plain tree the square of `level` at (`x`, `y`) of a leaf, and returns its number.
fn export_part_of_leaf(
    planes: &[SquareRows],
    level: u32,
    x: usize,
    y: usize,
    plain: &mut QuadtreeBuilder,
) -> u32 {
    if level == quadtree::LEAF_LEVEL {
        let cells = |rows: &SquareRows| {
            u64::from_le_bytes(array::from_fn(|row| (rows[y + row] >> x) as u8))
        };
        return plain.leaf(array::from_fn(|plane| planes.get(plane).map_or(0, cells)));
    }
    let half = 1 << (level - 1);
    let child = |at: usize| {
        export_part_of_leaf(planes, level - 1, x + at % 2 * half, y + at / 2 * half, plain)
    };
    let children = array::from_fn(child);
    plain.branch(level, children)
}
