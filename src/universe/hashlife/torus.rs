//! A torus acts as endless copies of the board, side by side. In a quadtree the copies cost nothing.

use rustc_hash::FxHashMap;

use super::edit;
use super::evolve::Request;
use super::footprint::Footprint;
use super::node::{Id, Span};
use super::store::{Full, Writer};
use crate::Size;

/// The longest step, of at most `most` generations, that one request can make.
pub fn max_step_length(root: Footprint, most: u64) -> u64 {
    let is_short = most <= 1 << (root.level - 1);
    if is_short { most } else { 1 << most.ilog2() }
}

/// A node whose result starts, at its top-left, with the board after `generations`.
pub fn request(
    writer: &mut Writer,
    root: Id,
    size: Size,
    generations: u64,
    starts_odd: bool,
) -> Result<Request, Full> {
    let root_level = Footprint::of_root(size, writer.store.format).level;
    let mut node = Tiler { size, known: FxHashMap::default() }.tiled(writer, root, root_level)?;
    let level = (root_level + 1).max(generations.ilog2() + 2);
    if level == root_level + 1 {
        // The result starts half a root from the node's corner.
        let [nw, ne, sw, se] = writer.store.quarters(node);
        node = writer.branch([se, sw, ne, nw])?;
    }
    for _ in root_level..level {
        node = writer.branch([node; 4])?;
    }
    Ok(Request { node, level, span: Span::new(level, generations, starts_odd) })
}

/// Cuts the board's new root out of the result of `request`.
pub fn root_from(
    writer: &mut Writer,
    request: Request,
    result: Id,
    size: Size,
) -> Result<Id, Full> {
    let footprint = Footprint::of_root(size, writer.store.format);
    let tiled =
        (footprint.level..request.level - 1).fold(result, |id, _| writer.store.quarters(id)[0]);
    edit::crop(writer, tiled, footprint, size.rect())
}

/// Repeats a board that is smaller than its root, until it fills the root.
struct Tiler {
    size: Size,
    known: FxHashMap<Id, Id>,
}

impl Tiler {
    fn tiled(&mut self, writer: &mut Writer, node: Id, level: u32) -> Result<Id, Full> {
        let (width, height) = (self.size.width() as usize, self.size.height() as usize);
        let (is_too_wide, is_too_tall) = (1 << level > width, 1 << level > height);
        if node == Id::EMPTY || !is_too_wide && !is_too_tall {
            return Ok(node);
        }
        if let Some(&tiled) = self.known.get(&node) {
            return Ok(tiled);
        }
        let tiled = if node.is_leaf() {
            let repeated = |row: u32| (0..1 << level).step_by(width).map(|x| row << x).sum();
            writer.changed_leaf(node, |_, rows| {
                *rows = std::array::from_fn(|y| repeated(rows[y % height]))
            })?
        } else {
            let quarters = writer.store.quarters(node);
            let kept = usize::from(!is_too_wide) | usize::from(!is_too_tall) << 1;
            writer
                .branch_of(|writer, index| self.tiled(writer, quarters[index & kept], level - 1))?
        };
        self.known.insert(node, tiled);
        Ok(tiled)
    }
}
