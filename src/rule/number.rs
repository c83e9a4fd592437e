//! Numbers the B/S rules, so that a survey can count through them. In a rule's number, bit n means
//! birth with n neighbours, and bit 9 + n means survival with n neighbours.

use super::table::{ALL_NINE_CELLS, CENTRE, MOORE, Table};
use super::{Family, Rule};

impl Rule {
    /// How many B/S rules there are.
    pub(crate) const BS_RULE_COUNT: u32 = 1 << 18;

    /// The B/S rule with this `number`, in which bit n means birth with n neighbours, and bit 9 + n
    /// means survival with n neighbours. Returns `None` if `number` is 2^18 or more.
    ///
    /// ```
    /// assert_eq!(gpulife::Rule::from_number(6152), Some(gpulife::Rule::default()));
    /// ```
    pub fn from_number(number: u32) -> Option<Self> {
        (number < Self::BS_RULE_COUNT).then(|| Self(Family::LifeLike(Table::from_number(number))))
    }

    /// The inverse of [`from_number`](Self::from_number). Only a B/S rule has a number.
    pub fn number(&self) -> Option<u32> {
        let Family::LifeLike(table) = self.0 else { return None };
        table.number()
    }
}

/// For each bit of a rule's number, the table of the rule that has only that bit.
const TABLE_OF_BIT: [Table; 18] = {
    let (mut tables, mut cells) = ([Table([0; 8]); 18], 0);
    while cells <= ALL_NINE_CELLS {
        tables[rule_number_bit_for(cells)].0[cells / 64] |= 1 << (cells % 64);
        cells += 1;
    }
    tables
};

impl Table {
    pub(super) fn from_number(number: u32) -> Self {
        let tables = (0..).zip(TABLE_OF_BIT).filter(|(bit, _)| number >> bit & 1 == 1);
        tables.fold(Self::default(), |all, (_, table)| all | table)
    }

    /// The number of the B/S rule that has this table, if there is one.
    pub(super) fn number(self) -> Option<u32> {
        let bits = (0..)
            .zip(TABLE_OF_BIT)
            .map(|(bit, table)| u32::from(!(self & table).is_empty()) << bit);
        Some(bits.sum()).filter(|&number| Self::from_number(number) == self)
    }
}

/// The bit of a rule's number that decides the neighbourhood `cells`.
pub(super) const fn rule_number_bit_for(cells: usize) -> usize {
    (cells & MOORE).count_ones() as usize + if cells & CENTRE == 0 { 0 } else { 9 }
}

/// Spells the rule with this `number`, as in `B3/S23`. It is far quicker than making a `Rule` and
/// displaying that.
pub fn notation_of_number(number: u32) -> String {
    let counts = |first: u32| {
        let digits = ('0'..='8').zip(first..).filter(|it| number >> it.1 & 1 == 1);
        String::from_iter(digits.map(|it| it.0))
    };
    format!("B{}/S{}", counts(0), counts(9))
}

/// The inverse of `notation_of_number`. It reads no other spelling.
pub fn number_of_notation(text: &str) -> Option<u32> {
    let (births, survivals) = text.strip_prefix('B')?.split_once("/S")?;
    let bits = |counts: &str| {
        counts.chars().try_fold(0, |bits, count| Some(bits | 1 << count.to_digit(9)?))
    };
    Some(bits(births)? | bits(survivals)? << 9)
}
