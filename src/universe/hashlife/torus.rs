//! Steps a torus, which evolves like an endless grid of copies of the board. In a quadtree those
//! copies cost nothing, because they are all the same node. So a step builds a large node of
//! copies, computes its result, and cuts the board out of that.

use rustc_hash::FxHashMap;

use super::edit::AreaClipper;
use super::evolve::EvolveRequest;
use super::footprint::NodeFootprint;
use super::middle::{quarters_of_middle, surrounded_by_empty_space};
use super::node::{NodeId, TimeSpan};
use super::store::{NodeWriter, StoreFull};
use super::tree::Tree;
use crate::{Edge, Rect, Size};

/// The torus that one step runs. Its sides are powers of two.
#[derive(Clone, Copy)]
pub struct Torus {
    /// Its cells, counted from the top-left corner of the node that holds them.
    area: Rect,
    /// That node is the square in the middle of the root, this many levels below it.
    depth: u32,
}

impl Torus {
    /// On the unbounded board, it is a square in the middle that no cell can leave in `generations`. Any
    /// other board lies in the top-left corner of the smallest torus that holds it.
    pub fn for_step(tree: &Tree, size: Size, edge: Edge, generations: u64) -> Self {
        if !size.is_open_with(edge) {
            let sides = [size.width(), size.height()].map(|side| side.next_power_of_two().into());
            return Self { area: Rect::new(0, 0, sides[0], sides[1]), depth: 0 };
        }
        // That leaves an empty margin of a quarter of the side, which is at least `generations`.
        let for_cells = tree.level_of_occupied_middle() + 1;
        let level = for_cells.max(generations.next_power_of_two().ilog2() + 2);
        let level = level.min(tree.footprint.level);
        Self { area: Rect::new(0, 0, 1 << level, 1 << level), depth: tree.footprint.level - level }
    }
}

/// The longest step that one request can make, up to `max_length` generations. A long step must be
/// a power of two.
pub fn max_step_length(root: NodeFootprint, max_length: u64) -> u64 {
    let is_short = max_length <= TimeSpan::MAX_ARBITRARY_GENERATIONS.min(1 << (root.level - 1));
    if is_short { max_length } else { 1 << max_length.ilog2() }
}

/// Builds a node from copies of the board. The top-left corner of that node's result is the board
/// after `generations`.
pub fn request_for_tiled_board(
    writer: &mut NodeWriter,
    root: NodeId,
    Torus { area, depth }: Torus,
    generations: u64,
    starts_odd: bool,
) -> Result<EvolveRequest, StoreFull> {
    let root_level = NodeFootprint::of_root(area, writer.store.format).level;
    let middle = quarters_of_middle(writer.store, writer.store.quarters(root), depth);
    let root = writer.make_branch(middle)?;
    let mut node = repeated_to_fill(writer, root, root_level, area, &mut FxHashMap::default())?;
    let level = (root_level + 1).max(generations.ilog2() + 2);
    if level == root_level + 1 {
        // The result starts half a root's side from the node's corner, so shift the copies by that
        // much.
        let [nw, ne, sw, se] = writer.store.quarters(node);
        node = writer.make_branch([se, sw, ne, nw])?;
    }
    for _ in root_level..level {
        node = writer.make_branch([node; 4])?;
    }
    Ok(EvolveRequest { node, level, span: TimeSpan::new(level, generations, starts_odd) })
}

/// Cuts the board's new root out of the result of `request`.
pub fn crop_result_to_board(
    writer: &mut NodeWriter,
    request: EvolveRequest,
    result: NodeId,
    Torus { area, depth }: Torus,
) -> Result<NodeId, StoreFull> {
    let footprint = NodeFootprint::of_root(area, writer.store.format);
    let filled =
        (footprint.level..request.level - 1).fold(result, |id, _| writer.store.quarters(id)[0]);
    let cropped = AreaClipper::new(area, true).apply(writer, filled, footprint)?;
    surrounded_by_empty_space(writer, cropped, depth)
}

/// Repeats a board that is smaller than its root, until it fills the root.
fn repeated_to_fill(
    writer: &mut NodeWriter,
    node: NodeId,
    level: u32,
    board @ Rect { width, height, .. }: Rect,
    known: &mut FxHashMap<NodeId, NodeId>,
) -> Result<NodeId, StoreFull> {
    let (is_too_wide, is_too_tall) = (1 << level > width, 1 << level > height);
    if node == NodeId::EMPTY || !is_too_wide && !is_too_tall {
        return Ok(node);
    }
    if let Some(&filled) = known.get(&node) {
        return Ok(filled);
    }
    let filled = if node.is_leaf() {
        let repeated = |row: u32| (0..1 << level).step_by(width as usize).map(|x| row << x).sum();
        writer.edited_leaf(node, |_, rows| {
            *rows = std::array::from_fn(|y| repeated(rows[y % height as usize]))
        })?
    } else {
        let quarters = writer.store.quarters(node);
        let kept = usize::from(!is_too_wide) | usize::from(!is_too_tall) << 1;
        writer.branch_from_fn(|writer, index| {
            repeated_to_fill(writer, quarters[index & kept], level - 1, board, known)
        })?
    };
    known.insert(node, filled);
    Ok(filled)
}
