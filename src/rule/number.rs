//! B/S rules as whole numbers, in which bit n is birth on n neighbours and bit 9 + n is survival.

use super::table::{CENTRE, MOORE, Table};
use super::{Family, Rule};

impl Rule {
    /// How many B/S rules there are.
    pub(crate) const NUMBERS: u32 = 1 << 18;

    /// The B/S rule in which bit n of `number` is birth on n neighbours, and bit 9 + n is survival.
    /// `None` from 2^18 on.
    ///
    /// ```
    /// assert_eq!(gpulife::Rule::from_number(6152), Some(gpulife::Rule::default()));
    /// ```
    pub fn from_number(number: u32) -> Option<Self> {
        let table = Table::from_fn(|cells| number >> bit_for(cells) & 1 == 1);
        (number < Self::NUMBERS).then_some(Self(Family::LifeLike(table)))
    }

    /// The inverse of [`from_number`](Self::from_number). Only a B/S rule has a number.
    pub fn number(&self) -> Option<u32> {
        let Family::LifeLike(table) = self.0 else { return None };
        let number = (0..512)
            .filter(|&cells| table.get(cells))
            .fold(0, |all, cells| all | 1 << bit_for(cells));
        (Self::from_number(number) == Some(*self)).then_some(number)
    }
}

fn bit_for(cells: usize) -> u32 {
    (cells & MOORE).count_ones() + if cells & CENTRE == 0 { 0 } else { 9 }
}

/// A B/S rule's usual spelling. It is far quicker than making the rule.
pub fn spelled(number: u32) -> String {
    let counts = |first: u32| {
        String::from_iter(
            ('0'..='8').zip(first..).filter(|it| number >> it.1 & 1 == 1).map(|it| it.0),
        )
    };
    format!("B{}/S{}", counts(0), counts(9))
}
