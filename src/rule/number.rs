//! Numbers the B/S rules, so that a survey can count through them. In a rule's number, bit n means
//! birth with n neighbours, and bit 9 + n means survival with n neighbours.

use super::table::{CENTRE, MOORE, Table};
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
        let table = Table::from_fn(|cells| number >> rule_number_bit_for(cells) & 1 == 1);
        (number < Self::BS_RULE_COUNT).then_some(Self(Family::LifeLike(table)))
    }

    /// The inverse of [`from_number`](Self::from_number). Only a B/S rule has a number.
    pub fn number(&self) -> Option<u32> {
        let Family::LifeLike(table) = self.0 else { return None };
        let living = (0..512).filter(|&cells| table.get(cells));
        let number = living.fold(0, |all, cells| all | 1 << rule_number_bit_for(cells));
        (Self::from_number(number) == Some(*self)).then_some(number)
    }
}

/// The bit of a rule's number that decides the neighbourhood `cells`.
pub(super) fn rule_number_bit_for(cells: usize) -> usize {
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
