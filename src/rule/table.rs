//! Truth tables, which define a two-state rule by its result for each three by three neighbourhood.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

// A neighbourhood is a number with one bit per cell, in the order that MAP strings use.
pub const NW: usize = 256;
pub const N: usize = 128;
pub const NE: usize = 64;
pub const W: usize = 32;
pub const CENTRE: usize = 16;
pub const E: usize = 8;
pub const SW: usize = 4;
pub const S: usize = 2;
pub const SE: usize = 1;

pub const ALL_NINE_CELLS: usize = 511;
pub const MOORE: usize = ALL_NINE_CELLS ^ CENTRE;
pub const HEXAGONAL: usize = MOORE ^ NE ^ SW;
pub const VON_NEUMANN: usize = N | W | E | S;

/// A truth table, with one bit for each of the 512 neighbourhoods. In a rule's table, the bit says
/// whether the middle cell is alive in the next generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Table(pub [u64; 8]);

impl Table {
    pub fn from_fn(mut entry: impl FnMut(usize) -> bool) -> Self {
        Self(array::from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(entry(word * 64 + bit)) << bit)
        }))
    }

    /// Whether the table is the same however the neighbourhood is turned or flipped.
    pub fn is_isotropic(self) -> bool {
        self.in_every_orientation() == self
    }

    /// A table that is true for every turned or flipped copy of each neighbourhood for which this
    /// table is true.
    pub fn in_every_orientation(self) -> Self {
        let reflections = [
            [(SE, SW), (E, W), (NE, NW)],
            [(SE, NE), (S, N), (SW, NW)],
            [(S, E), (W, N), (SW, NE)],
        ];
        reflections.into_iter().fold(self, |table, pairs| {
            table | pairs.into_iter().fold(table, Self::with_cells_swapped)
        })
    }

    /// The table in which two cells of the neighbourhood have changed places. `low` is less than `high`.
    fn with_cells_swapped(self, (low, high): (usize, usize)) -> Self {
        let distance = (high - low) as isize;
        let differing = (self ^ self.shifted(distance)) & Self::of_cell(low) & !Self::of_cell(high);
        self ^ differing ^ differing.shifted(-distance)
    }

    /// The table that is true if this one `cell` of the neighbourhood is alive.
    fn of_cell(cell: usize) -> Self {
        Self(match cell {
            ..64 => [(u64::MAX / ((1 << cell) + 1)) << cell; 8],
            _ => array::from_fn(|word| u64::from((64 * word) & cell != 0).wrapping_neg()),
        })
    }

    /// The table whose entry n is this one's entry n + `distance`, or false if there is no such entry.
    fn shifted(self, distance: isize) -> Self {
        let word = |index: usize| u128::from(self.0.get(index).copied().unwrap_or(0));
        Self(array::from_fn(|index| {
            let first = index.wrapping_add_signed(distance >> 6);
            ((word(first.wrapping_add(1)) << 64 | word(first)) >> (distance & 63)) as u64
        }))
    }

    /// Whether the result depends on the north-west and south-east neighbours, but not on the
    /// north-east and south-west ones. That is how a square grid stands in for a hexagonal one.
    pub fn is_hexagonal(self) -> bool {
        !self.depends_on(NE) && !self.depends_on(SW) && self.depends_on(NW) && self.depends_on(SE)
    }

    /// Whether the result ever depends on this one `cell` of the neighbourhood.
    pub fn depends_on(self, cell: usize) -> bool {
        !((self ^ self.shifted(cell as isize)) & !Self::of_cell(cell)).is_empty()
    }

    pub fn life() -> Self {
        Self::from_number(1 << 3 | 1 << (9 + 2) | 1 << (9 + 3))
    }

    pub fn get(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood / 64] >> (neighbourhood % 64) & 1 == 1
    }

    /// For how many neighbourhoods the table is true.
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// This table if `keep`, else its complement.
    pub fn inverted_unless(self, keep: bool) -> Self {
        if keep { self } else { !self }
    }
}

macro_rules! bitwise {
    ($trait:ident, $method:ident) => {
        impl $trait for Table {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}
bitwise!(BitAnd, bitand);
bitwise!(BitOr, bitor);
bitwise!(BitXor, bitxor);

impl Not for Table {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}
