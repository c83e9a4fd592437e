//! Builds a macrocell tree from the leaves up.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::LEAF_LEVEL;
use crate::pattern::{Cells, Header};
use crate::{Edge, Result};

/// The squares of one level, by row and column. Square (0, 0) starts at cell (0, 1).
type Squares<T> = BTreeMap<(i32, i32), T>;

pub fn write(
    out: &mut impl Write,
    header: &Header,
    bands: impl Iterator<Item = Result<Cells>>,
) -> Result<()> {
    writeln!(out, "[M2] (gpulife)\n#R {}", header.rule_line())?;
    if header.generation > 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    if header.edge == Some(Edge::Mirror) {
        writeln!(out, "#Edge mirror")?;
    }
    header.notes.write(out, ["#N ", "#O ", "#C "])?;

    let mut leaves = Squares::<u64>::new();
    for band in bands {
        for (x, y, word) in band?.words() {
            for (column, byte) in
                (x as i32 / 8..).zip(word.to_le_bytes()).filter(|&(_, byte)| byte != 0)
            {
                *leaves.entry(((y - 1) as i32 >> 3, column)).or_default() |=
                    u64::from(byte) << (((y - 1) & 7) * 8);
            }
        }
    }

    let mut count = 0;
    let mut nodes = number(leaves, &mut count, |cells| writeln!(out, "{}", leaf(cells)))?;
    for level in LEAF_LEVEL + 1.. {
        // The root is centred on the origin, where every other node has a corner on its own grid.
        let is_root =
            nodes.keys().all(|(row, column)| (-1..=0).contains(row) && (-1..=0).contains(column));
        let mut parents = Squares::<[u32; 4]>::new();
        for ((row, column), node) in nodes {
            let (row, column) = (row + i32::from(is_root), column + i32::from(is_root));
            parents.entry((row >> 1, column >> 1)).or_default()
                [((row & 1) * 2 + (column & 1)) as usize] = node;
        }
        nodes = number(parents, &mut count, |[nw, ne, sw, se]| {
            writeln!(out, "{level} {nw} {ne} {sw} {se}")
        })?;
        if is_root {
            break;
        }
    }
    Ok(())
}

/// Writes each distinct square once, and replaces every square by its line's number.
fn number<T: Copy + Eq + Hash>(
    squares: Squares<T>,
    count: &mut u32,
    mut write: impl FnMut(T) -> io::Result<()>,
) -> io::Result<Squares<u32>> {
    let mut numbers = FxHashMap::default();
    let numbered = squares.into_iter().map(|(place, square)| {
        let number = *numbers.entry(square).or_insert(*count + 1);
        if number > *count {
            *count = number;
            write(square)?;
        }
        Ok((place, number))
    });
    numbered.collect()
}

fn leaf(cells: u64) -> String {
    let rows = (0..=cells.ilog2() / 8).map(|y| (cells >> (8 * y)) as u8);
    let row = |bits: u8| {
        (0..8 - bits.leading_zeros()).map(move |x| if bits >> x & 1 == 1 { '*' } else { '.' })
    };
    rows.flat_map(|bits| row(bits).chain(['$'])).collect()
}
