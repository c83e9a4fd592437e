//! One pass over one tile under a rule that has no circuit, and so is looked up in a decision tree or
//! a table. The tile is unpacked to a byte for each cell.
//!
//! Most such rules model machines, in which only a few signals move. So after a pass's first
//! generation, only the cells beside a change are looked up again, in groups of eight.

use std::ops::Range;

use fearless_simd::Level;

use super::lookups::NextStates;
use super::plane::{Plane, TILE_ROWS};
use super::reading_order;
use crate::backend::Job;
use crate::geometry::tile::{HALO, ReadingOrderRow};

/// The length of a row of cells, which take a byte each.
pub const ROW_BYTES: usize = 256;
const GROUPS: usize = ROW_BYTES / 8;

const LOWEST_BITS: u64 = u64::from_le_bytes([1; 8]);

/// A set of groups of eight cells: for each row, a bit for each of its 32 groups.
type GroupSet = [u32; TILE_ROWS];

/// A thread's working memory.
pub struct ByteTile {
    /// The cells, eight to a group. A spare group at each end keeps every neighbour in bounds.
    groups: Vec<u64>,
    /// Each group that changes in this generation: its index, and its old states XOR its new ones.
    changes: Vec<(usize, u64)>,
}

impl Default for ByteTile {
    fn default() -> Self {
        Self { groups: vec![0; 1 + TILE_ROWS * GROUPS + 1], changes: Vec::new() }
    }
}

impl ByteTile {
    pub fn advance(
        &mut self,
        level: Level,
        lookups: &impl NextStates,
        job: &Job,
        planes: &mut [Plane],
        generations: u32,
    ) {
        // A group is *affected* if a cell of its row has just changed, in it or beside it. At first,
        // every cell that is not empty counts as changed.
        let mut affected = self.unpack(level, planes).map(|row| row << 1 | row | row >> 1);
        let mut ever_changed = [0; TILE_ROWS];
        for still_to_come in (0..generations).rev() {
            // Cells further out cannot affect the tile in time, and those beyond a wall stay empty.
            let margin = |wall| if job.walls & wall == 0 { still_to_come } else { 0 };
            let columns = HALO - margin(Job::WEST_WALL)..HALO + job.width + margin(Job::EAST_WALL);
            let rows = HALO - margin(Job::NORTH_WALL)..HALO + job.height + margin(Job::SOUTH_WALL);
            self.find_changes(lookups, &affected, columns, rows);
            affected = [0; _];
            for (index, differing) in self.changes.drain(..) {
                self.groups[1 + index] ^= differing;
                let (own, [first, .., last]) = (1 << (index % GROUPS), differing.to_ne_bytes());
                let (west, east) = (own >> u32::from(first != 0), own << u32::from(last != 0));
                affected[index / GROUPS] |= west | own | east;
                ever_changed[index / GROUPS] |= own;
            }
        }
        self.pack(level, &ever_changed, planes);
    }

    fn find_changes(
        &mut self,
        lookups: &impl NextStates,
        affected: &GroupSet,
        columns: Range<u32>,
        rows: Range<u32>,
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(&self.groups);
        let is_wanted = |group: usize, byte: usize| columns.contains(&((8 * group + byte) as u32));
        let wanted: [u64; GROUPS] = std::array::from_fn(|group| {
            u64::from_ne_bytes(std::array::from_fn(|byte| 0xff * u8::from(is_wanted(group, byte))))
        });
        for y in rows.start as usize..rows.end as usize {
            let mut due = affected[y - 1] | affected[y] | affected[y + 1];
            while due != 0 {
                let column = due.trailing_zeros() as usize;
                due &= due - 1;
                let index = y * GROUPS + column;
                let north_west = 8 * (1 + index) - ROW_BYTES - 1;
                let old = self.groups[1 + index];
                let differing = (lookups.next_states(&bytes[north_west..]) ^ old) & wanted[column];
                if differing != 0 {
                    self.changes.push((index, differing));
                }
            }
        }
    }

    /// Converts `planes` to a byte for each cell, and returns the groups that are not empty.
    fn unpack(&mut self, level: Level, planes: &[Plane]) -> GroupSet {
        let (mut rows, mut occupied) = ([ReadingOrderRow::default(); _], [0; _]);
        self.groups.fill(0);
        for (index, plane) in planes.iter().enumerate() {
            reading_order::deinterleave(level, plane, &mut rows);
            for (y, row) in
                rows.iter().enumerate().filter(|(_, row)| **row != ReadingOrderRow::default())
            {
                let (groups, bytes) =
                    (&mut self.groups[1 + y * GROUPS..], row.map(u64::to_le_bytes));
                for (group, &bits) in groups.iter_mut().zip(bytes.as_flattened()) {
                    *group += bytes_of(bits, index);
                }
                if index == 0 {
                    occupied[y] = plane.row(y as u32).into_iter().fold(0, |any, word| any | word);
                }
            }
        }
        occupied
    }

    /// Writes the rows that have `changed` groups back into `planes`. The rest are up to date.
    fn pack(&self, level: Level, changed: &GroupSet, planes: &mut [Plane]) {
        let mut rows = [ReadingOrderRow::default(); _];
        for (index, plane) in planes.iter_mut().enumerate() {
            reading_order::deinterleave(level, plane, &mut rows);
            for y in (0..TILE_ROWS).filter(|&y| changed[y] != 0) {
                for (word, groups) in
                    rows[y].iter_mut().zip(self.groups[1 + y * GROUPS..].chunks(8))
                {
                    *word = groups
                        .iter()
                        .rev()
                        .fold(0, |word, group| word << 8 | bits_of(*group, index));
                }
            }
            reading_order::interleave(level, &rows, plane);
        }
    }
}

/// Takes the states of eight cells, a byte each, and gives the eight bits that those cells have in
/// `plane`.
#[inline(always)]
pub fn bits_of(group: u64, plane: usize) -> u64 {
    let group = u64::from_le(group);
    let occupied =
        ((group | ((group & (127 * LOWEST_BITS)) + 127 * LOWEST_BITS)) >> 7) & LOWEST_BITS;
    let bits = if plane == 0 { occupied } else { (group - occupied) >> (plane - 1) & LOWEST_BITS };
    // The product has each byte's lowest bit in its top byte.
    bits.wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// The inverse of `bits_of`. The eight cells' states are the sum of these results over all the
/// planes.
#[inline(always)]
pub fn bytes_of(bits: u8, plane: usize) -> u64 {
    BYTES_OF_BITS[usize::from(bits)] << plane.saturating_sub(1)
}

/// For each byte, its eight bits as eight bytes of 0 or 1.
static BYTES_OF_BITS: [u64; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0);
    while index < 256 * 8 {
        table[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as u8;
        index += 1;
    }
    bytemuck::must_cast(table)
};
