//! Golly's History and Super rules, such as LifeHistory. They run a two-state rule, and use extra
//! states to annotate the pattern.
//!
//! Odd states are alive, and even states are dead. The states above 1 are *marks*, such as the
//! trail that live cells leave, or a label on a cell. Only one mark, the boundary, has any effect
//! on which cells live.

use super::colours::Colour;
use super::notation;
use super::table::Table;
use super::tree::place::CENTRE;

/// A cell in the boundary state never lives, and kills the live cells beside it.
pub const BOUNDARY_STATE: u8 = 6;

/// The suffix of each kind of rule, with its number of states.
const SUFFIXES_AND_STATE_COUNTS: [(&str, u8); 2] = [("History", 7), ("Super", 26)];

/// Golly's colour for each state.
#[rustfmt::skip]
pub const STATE_COLOURS: [Colour; 26] = [
    [0, 0, 0], [0, 255, 0], [0, 0, 160], [255, 216, 255], [255, 0, 0], [255, 255, 0], [96, 96, 96],
    [255, 105, 180], [128, 0, 128], [0, 191, 255], [0, 64, 128], [64, 224, 208], [0, 128, 64],
    [255, 255, 255], [255, 99, 71], [250, 128, 114], [219, 112, 147], [255, 165, 0], [245, 222, 179],
    [0, 255, 255], [192, 192, 192], [192, 255, 128], [255, 182, 193], [0, 255, 127], [1, 1, 1], [255, 0, 127],
];

/// The odd states, which are alive. This and the next three constants are sets of states, in which
/// bit n stands for state n.
pub const LIVE_STATE_SET: u32 = 0x02aa_aaaa;
/// The live states whose children are always in state 1.
pub const STATES_NOT_INHERITED: u32 = 1 << 1 | 1 << 5;
/// The live states that are inherited, and leave a trail in a state of their own.
const OWN_TRAIL_STATES: u32 = 1 << 9 | 1 << 11;
/// The live states that are inherited, and leave no trail.
pub const NO_TRAIL_STATES: u32 = LIVE_STATE_SET >> 13 << 13;

/// The dead states that change when certain others are beside them. Each entry has the state, the
/// set of neighbours' states that changes it, and the state that it becomes.
pub const DEAD_STATE_TRANSITIONS: [(u8, u32, u8); 5] = [
    (16, LIVE_STATE_SET | 1 << 14, 14),
    (18, 1 << 22, 22),
    (20, 1 << 18, 18),
    (22, 1 << 20, 20),
    (24, LIVE_STATE_SET | 1 << 14 | 1 << 18, 18),
];

/// A History or Super rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marks {
    /// The two-state rule that says which cells live.
    pub table: Table,
    pub states: u8,
    /// Which of the surrounding cells are neighbours, as a mask such as `MOORE`.
    neighbourhood_mask: usize,
}

/// Splits a name such as `B36/S23History` into the two-state rule, and the number of states that
/// the suffix gives. Returns `None` if there is no such suffix.
pub fn split_off_suffix(text: &str) -> Option<(&str, u8)> {
    SUFFIXES_AND_STATE_COUNTS.into_iter().find_map(|(suffix, states)| {
        let (stem, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some((stem, states))
    })
}

impl Marks {
    pub fn new(table: Table, states: u8) -> Result<Self, String> {
        if table.get(0) {
            return Err("a History or Super rule cannot have B0".to_owned());
        }
        Ok(Self { table, states, neighbourhood_mask: notation::neighbourhood_of(table) })
    }

    pub fn spelled_with(self, spell: fn(Table) -> String) -> String {
        let stem = if self.table == Table::life() { "Life".to_owned() } else { spell(self.table) };
        stem + SUFFIXES_AND_STATE_COUNTS[usize::from(self.states == SUFFIXES_AND_STATE_COUNTS[1].1)]
            .0
    }

    pub fn next_state(self, cells: [u8; 9]) -> u8 {
        let alive = cells.iter().fold(0, |alive, state| alive << 1 | usize::from(state % 2));
        let is_neighbour = |place: usize| (self.neighbourhood_mask >> (8 - place)) as u32 & 1;
        let beside = (0..9).fold(0, |beside, place| beside | is_neighbour(place) << cells[place]);
        next_state(cells[CENTRE], self.table.get(alive), beside)
    }

    /// Whether the cell that is `x` columns further east and `y` rows further south is a neighbour.
    pub fn is_neighbour_offset(self, x: isize, y: isize) -> bool {
        self.neighbourhood_mask >> (4 - 3 * y - x) & 1 == 1
    }
}

/// The next state of a cell in the state `centre`. `lives` says whether the two-state rule makes it
/// alive, and `beside` is the set of its neighbours' states.
pub fn next_state(centre: u8, lives: bool, beside: u32) -> u8 {
    let has = |state: u8| beside >> state & 1 == 1;
    let is_alive = centre % 2 == 1;
    match centre {
        7 | 8 | 13.. if has(BOUNDARY_STATE) => 0,
        _ if is_alive && lives && !has(BOUNDARY_STATE) => centre,
        5 => 4,
        13.. if is_alive => 0,
        _ if is_alive => centre + 1,
        BOUNDARY_STATE => BOUNDARY_STATE,
        4 | 8 if lives => centre - 1,
        _ if lives => newborn_state(beside & LIVE_STATE_SET),
        14 => 0,
        _ => {
            let applies =
                |&&(label, others, _): &&(u8, u32, u8)| label == centre && beside & others != 0;
            DEAD_STATE_TRANSITIONS.iter().find(applies).map_or(centre, |&(.., changed)| changed)
        }
    }
}

/// The state of a newborn cell, given the set of its live neighbours' states. It inherits their
/// state if they agree. A parent in state 3 is ignored beside one of `NO_TRAIL_STATES`, and a parent in
/// state 7 is ignored beside one of `OWN_TRAIL_STATES`.
fn newborn_state(parents: u32) -> u8 {
    let only = |others: u32, among: u32| {
        let rest = parents & !others;
        (rest.is_power_of_two() && rest & among != 0).then(|| rest.ilog2() as u8)
    };
    let is_untraced = parents != 0 && parents & !(1 << 7 | NO_TRAIL_STATES) == 0;
    let inherited = only(1 << 3, NO_TRAIL_STATES).or(only(1 << 7, OWN_TRAIL_STATES));
    inherited.unwrap_or(if is_untraced { 13 } else { 1 })
}
