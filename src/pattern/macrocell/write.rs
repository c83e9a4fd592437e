//! Writes a macrocell file. Unless the engine has a quadtree already, it builds the tree from the
//! leaves up, as the cells arrive from the top down.
//!
//! Each level holds only its current row of squares. When the cells move on past that row, its
//! squares are written, and their numbers go into the row of the level above.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::io::Write;
use std::mem;

use rustc_hash::FxHashMap;

use crate::geometry::tile::state_of_plane_mask;
use crate::pattern::quadtree::LEAF_LEVEL;
use crate::pattern::{BoardToSave, Cells, Header, Limits, Quadtree};
use crate::platform::numbers;
use crate::{Edge, Rect, Result, Rule, invalid};

/// Converting the engine's tree takes many times its memory, so a tree larger than this is used
/// only if it is far smaller than its cells.
const MAX_TREE_BYTES_ALWAYS_USED: u64 = 16 << 20;
/// The writer remembers at most this many leaves, and this many branches, to bound its memory. A
/// square that it has forgotten is written again, which makes the file longer but still correct.
const MAX_NODES_REMEMBERED_FOR_REUSE: usize = 400_000;

/// Writes the board's own quadtree if it has a compact one, and otherwise builds a tree from its cells.
pub fn write(out: &mut impl Write, contents: &BoardToSave) -> Result<()> {
    let &BoardToSave { ref header, rule, bounds, limits, cells, .. } = contents;
    write_header(out, header)?;
    let mut writer = TreeWriter::for_bounds(bounds, rule, out);
    if let Some(tree) = cells.tree(MAX_TREE_BYTES_ALWAYS_USED)? {
        let half = writer.half_root_side;
        let tree = tree.with_root_square((-half, 1 - half), half.ilog2() + 1);
        check_node_count(tree.root(), limits)?;
        writer.write_tree(&tree)?;
    } else {
        for band in cells.bands(bounds) {
            writer.add_band(&band?)?;
            check_node_count(writer.nodes_written, limits)?;
        }
        writer.finish()?;
    }
    check_node_count(writer.nodes_written, limits)
}

fn write_header(out: &mut impl Write, header: &Header) -> Result<()> {
    writeln!(out, "[M2] (gpulife)\n#R {}", header.rule_line())?;
    if header.generation > 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    if header.edge == Some(Edge::Mirror) {
        writeln!(out, "#Edge mirror")?;
    }
    header.notes.write(out, ["#N ", "#O ", "#C "])?;
    for line in header.rule.and_then(|rule| rule.file()).unwrap_or_default().lines() {
        writeln!(out, "#File {line}")?;
    }
    Ok(())
}

fn check_node_count(nodes: u32, limits: Limits) -> Result<()> {
    if u64::from(nodes) <= limits.max_macrocell_nodes {
        return Ok(());
    }
    let limit = numbers::count(limits.max_macrocell_nodes);
    Err(invalid!("a .mc file would have more than {limit} nodes, which is the limit; use .gpulife"))
}

/// The row of squares that one level of the tree is collecting. `nodes_by_column` has the non-empty
/// ones so far, keyed by column.
#[derive(Clone, Default)]
struct RowOfNodes<T> {
    row_index: i64,
    nodes_by_column: BTreeMap<i64, T>,
}

/// Writes each distinct square as a line of the file, and remembers the number of that line.
struct TreeWriter<'a, W> {
    out: &'a mut W,
    /// Half the root's side. Rows and columns are counted from the root's top-left.
    half_root_side: i64,
    /// The current row of leaves, once for each plane. Each entry covers eight leaves side by side,
    /// with one word for each of their eight rows of cells.
    leaf_row_by_plane: Vec<RowOfNodes<[u64; 8]>>,
    /// Whether leaves are 2 by 2 cells. Golly reads 8 by 8 leaves only under a Life-like rule.
    has_multi_state_leaves: bool,
    /// The current row of each level above the leaves, with each square's four child numbers.
    branch_rows: Vec<RowOfNodes<[u32; 4]>>,
    /// The node number of each leaf written so far. The key is the leaf's 64 cells, or the four
    /// states of a 2 by 2 leaf.
    leaf_numbers: FxHashMap<u64, u32>,
    /// The node number of each branch written so far, keyed by its children. The children imply the
    /// level, so one map serves all levels.
    branch_numbers: FxHashMap<[u32; 4], u32>,
    nodes_written: u32,
}

impl<'a, W: Write> TreeWriter<'a, W> {
    /// Makes a writer whose root is the smallest square that holds `bounds`.
    fn for_bounds(bounds: Rect, rule: Rule, out: &'a mut W) -> Self {
        let reach = [-bounds.x, bounds.right(), 1 - bounds.y, bounds.bottom() - 1];
        let half = (reach.into_iter().fold(8, i64::max) as u64).next_power_of_two() as i64;
        let root_level = half.ilog2() + 1;
        Self {
            out,
            half_root_side: half,
            leaf_row_by_plane: vec![RowOfNodes::default(); rule.planes()],
            has_multi_state_leaves: !rule.is_life_like(),
            branch_rows: vec![RowOfNodes::default(); (root_level - LEAF_LEVEL) as usize],
            leaf_numbers: FxHashMap::default(),
            branch_numbers: FxHashMap::default(),
            nodes_written: 0,
        }
    }

    fn write_tree(&mut self, tree: &Quadtree) -> Result<()> {
        let mut numbers = vec![0];
        for (number, node) in (1..).zip(&tree.nodes[1..]) {
            numbers.push(match node.level {
                LEAF_LEVEL if self.has_multi_state_leaves => {
                    self.write_multi_state_square(&tree.planes(number), LEAF_LEVEL, 0)?
                }
                LEAF_LEVEL => self.leaf_number(node.cells, |out| write_leaf(out, node.cells))?,
                level => {
                    self.branch_number(level, node.children.map(|child| numbers[child as usize]))?
                }
            });
        }
        Ok(())
    }

    fn add_band(&mut self, cells: &Cells) -> Result<()> {
        for (index, (x, y, _)) in cells.words().enumerate() {
            let y = y - 1 + self.half_root_side;
            if y / 8 != self.leaf_row_by_plane[0].row_index {
                self.write_leaves()?;
                self.leaf_row_by_plane[0].row_index = y / 8;
            }
            let first_column = (x + self.half_root_side) / 8;
            for (plane, leaves) in self.leaf_row_by_plane.iter_mut().enumerate() {
                leaves.nodes_by_column.entry(first_column).or_default()[y as usize % 8] |=
                    cells.word_of_plane(plane, index);
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.write_leaves()?;
        (0..self.branch_rows.len()).try_for_each(|height| self.write_branches(height))
    }

    /// Writes out the current row of leaves, and passes their numbers to the level above.
    fn write_leaves(&mut self) -> Result<()> {
        let planes = Vec::from_iter(
            self.leaf_row_by_plane.iter_mut().map(|row| mem::take(&mut row.nodes_by_column)),
        );
        for (&first_column, words) in &planes[0] {
            for (byte, column) in (0..8).zip(first_column..) {
                let leaf = |words: &[u64; 8]| {
                    u64::from_le_bytes(words.map(|word| word.to_le_bytes()[byte]))
                };
                let number = match leaf(words) {
                    0 => continue,
                    _ if self.has_multi_state_leaves => {
                        let planes =
                            Vec::from_iter(planes.iter().map(|plane| leaf(&plane[&first_column])));
                        self.write_multi_state_square(&planes, LEAF_LEVEL, 0)?
                    }
                    cells => self.leaf_number(cells, |out| write_leaf(out, cells))?,
                };
                self.add_child(0, self.leaf_row_by_plane[0].row_index, column, number)?;
            }
        }
        Ok(())
    }

    /// Writes part of an 8 by 8 square as nodes with 2 by 2 leaves, and returns the part's node
    /// number. The part is 2^`level` cells a side, and its top-left cell is bit `first` of each of
    /// `planes`. At level 0, the result is that cell's state.
    fn write_multi_state_square(&mut self, planes: &[u64], level: u32, first: u32) -> Result<u32> {
        if level == 0 {
            return Ok(state_of_plane_mask(
                planes.iter().rev().fold(0, |bits, plane| bits << 1 | (plane >> first & 1) as u32),
            ));
        }
        let [nw, ne, sw, se] = [0, 1, 8, 9].map(|offset| {
            self.write_multi_state_square(planes, level - 1, first + (offset << (level - 1)))
        });
        match [nw?, ne?, sw?, se?] {
            [0, 0, 0, 0] => Ok(0),
            states if level == 1 => {
                let key = u32::from_le_bytes(states.map(|state| state as u8));
                self.leaf_number(key.into(), |out| write_branch(out, level, states))
            }
            children => self.branch_number(level, children),
        }
    }

    /// Returns the node number of the leaf with this `key`. If the leaf is new, `write` writes its
    /// line.
    fn leaf_number(&mut self, key: u64, write: impl FnOnce(&mut W) -> Result<()>) -> Result<u32> {
        let number = node_number(key, &mut self.leaf_numbers, self.nodes_written + 1);
        if number > self.nodes_written {
            self.nodes_written = number;
            write(self.out)?;
        }
        Ok(number)
    }

    /// Returns the node number of the branch with these `children`, and writes its line if it is
    /// new.
    fn branch_number(&mut self, level: u32, children: [u32; 4]) -> Result<u32> {
        let number = node_number(children, &mut self.branch_numbers, self.nodes_written + 1);
        if number > self.nodes_written {
            self.nodes_written = number;
            write_branch(self.out, level, children)?;
        }
        Ok(number)
    }

    /// Writes out the row `branch_rows[height]`, and passes its nodes' numbers to the level above.
    fn write_branches(&mut self, height: usize) -> Result<()> {
        for (column, children) in mem::take(&mut self.branch_rows[height].nodes_by_column) {
            let number = self.branch_number(LEAF_LEVEL + 1 + height as u32, children)?;
            if height + 1 < self.branch_rows.len() {
                self.add_child(height + 1, self.branch_rows[height].row_index, column, number)?;
            }
        }
        Ok(())
    }

    /// Records node `number` as a child of its parent in `branch_rows[height]`. `row` and `column` are
    /// the child's position, counted in squares of its own size.
    fn add_child(&mut self, height: usize, row: i64, column: i64, number: u32) -> Result<()> {
        if row / 2 != self.branch_rows[height].row_index {
            self.write_branches(height)?;
            self.branch_rows[height].row_index = row / 2;
        }
        let parent = self.branch_rows[height].nodes_by_column.entry(column / 2).or_default();
        parent[row as usize % 2 * 2 + column as usize % 2] = number;
        Ok(())
    }
}

/// The node number that `square` already has. If it has none, it is given the number `next`.
fn node_number<T: Eq + Hash>(square: T, numbers: &mut FxHashMap<T, u32>, next: u32) -> u32 {
    if numbers.len() == MAX_NODES_REMEMBERED_FOR_REUSE {
        numbers.clear();
    }
    *numbers.entry(square).or_insert(next)
}

fn write_leaf(out: &mut impl Write, cells: u64) -> Result<()> {
    for bits in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
        let mut row: [u8; 9] = std::array::from_fn(|x| b".*"[usize::from(*bits) >> x & 1]);
        let length = 8 - bits.leading_zeros() as usize;
        row[length] = b'$';
        out.write_all(&row[..=length])?;
    }
    Ok(out.write_all(b"\n")?)
}

fn write_branch(out: &mut impl Write, level: u32, [nw, ne, sw, se]: [u32; 4]) -> Result<()> {
    Ok(writeln!(out, "{level} {nw} {ne} {sw} {se}")?)
}
