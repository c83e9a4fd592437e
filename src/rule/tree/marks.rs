//! History and Super rules. Odd states are alive, and even ones dead. The states beyond 0 and 1 are
//! *marks*, such as trails and labels, and only the boundary has any effect on which cells live.

use rustc_hash::FxHashMap;

use super::decision::DecisionTree;
use super::place::CENTRE;
use super::{Origin, TreeRule};
use crate::rule::colours::Colour;
use crate::rule::notation;
use crate::rule::table::{HEXAGONAL, MOORE, Table, VON_NEUMANN};

/// It never lives, and kills the live cells beside it.
pub const BOUNDARY: u8 = 6;

const SUFFIXES: [(&str, u8); 2] = [("History", 7), ("Super", 26)];

/// Golly's.
#[rustfmt::skip]
const COLOURS: [Colour; 26] = [
    [0, 0, 0], [0, 255, 0], [0, 0, 160], [255, 216, 255], [255, 0, 0], [255, 255, 0], [96, 96, 96],
    [255, 105, 180], [128, 0, 128], [0, 191, 255], [0, 64, 128], [64, 224, 208], [0, 128, 64],
    [255, 255, 255], [255, 99, 71], [250, 128, 114], [219, 112, 147], [255, 165, 0], [245, 222, 179],
    [0, 255, 255], [192, 192, 192], [192, 255, 128], [255, 182, 193], [0, 255, 127], [1, 1, 1], [255, 0, 127],
];

// Sets of states, with a bit for each.
const LIVE: u32 = 0x02aa_aaaa;
const PLAIN: u32 = 1 << 1 | 1 << 5;
const OWN_TRAIL: u32 = 1 << 9 | 1 << 11;
const NO_TRAIL: u32 = LIVE >> 13 << 13;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marks {
    /// Which cells live.
    pub table: Table,
    states: u8,
    /// The cells that count as beside the middle one.
    neighbours: usize,
}

/// The rule before a suffix such as `History`, and the suffix's states.
pub fn split(text: &str) -> Option<(&str, u8)> {
    SUFFIXES.into_iter().find_map(|(suffix, states)| {
        let (stem, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some((stem, states))
    })
}

pub fn rule(table: Table, states: u8) -> Result<&'static TreeRule, String> {
    if table.get(0) {
        return Err("a History or Super rule cannot have B0".to_owned());
    }
    let spelling = notation::canonical(table);
    let neighbours = match spelling.chars().last().filter(|_| spelling.starts_with('B')) {
        Some('V') => VON_NEUMANN,
        Some('H') => HEXAGONAL,
        _ => MOORE,
    };
    let marks = Marks { table, states, neighbours };
    let rule = TreeRule {
        name: marks.spelled(notation::canonical),
        origin: Origin::Marks(marks),
        tree: marks.tree()?,
        colours: COLOURS[..states.into()].to_vec(),
        is_isotropic: notation::is_isotropic(table),
    };
    Ok(rule.kept())
}

impl Marks {
    pub fn spelled(self, spell: fn(Table) -> String) -> String {
        let stem = if self.table == Table::life() { "Life".to_owned() } else { spell(self.table) };
        stem + SUFFIXES[usize::from(self.states == SUFFIXES[1].1)].0
    }

    pub fn next_state(self, cells: [u8; 9]) -> u8 {
        let alive = cells.iter().fold(0, |alive, state| alive << 1 | usize::from(state % 2));
        let beside =
            (0..9).fold(0, |beside, place| beside | self.as_neighbour(place, cells[place]));
        next_state(cells[CENTRE], self.table.get(alive), beside)
    }

    fn as_neighbour(self, place: usize, state: u8) -> u32 {
        ((self.neighbours >> (8 - place)) as u32 & 1) << state
    }

    /// Its keys are the middle cell, the live cells so far, and the states beside.
    fn tree(self) -> Result<DecisionTree, String> {
        const INPUTS: [usize; 9] = [CENTRE, 0, 1, 2, 3, 5, 6, 7, 8];
        // The first set of live cells that was seen to leave each table.
        let mut firsts: FxHashMap<(usize, Table), usize> = FxHashMap::default();
        let mut simplified: FxHashMap<(usize, usize), (usize, bool)> = FxHashMap::default();
        let branches = |&(centre, alive, beside): &(u8, usize, u32), depth: usize| {
            let known: usize = INPUTS[..=depth].iter().map(|place| 256 >> place).sum();
            let halves = [alive, alive | 256 >> INPUTS[depth]].map(|alive| {
                *simplified.entry((depth, alive)).or_insert_with(|| {
                    let left = Table::from_fn(|cells| self.table.get(cells & !known | alive));
                    (*firsts.entry((depth, left)).or_insert(alive), !left.is_empty())
                })
            });
            let branch = |state: u8| {
                let (alive, may_live) = halves[usize::from(state % 2)];
                let centre = if depth == 0 { state } else { centre };
                (
                    centre,
                    alive,
                    what_matters(
                        centre,
                        may_live,
                        beside | self.as_neighbour(INPUTS[depth], state),
                    ),
                )
            };
            Ok((0..self.states).map(branch).collect())
        };
        let outcome = |&(centre, alive, beside): &(u8, usize, u32)| {
            next_state(centre, self.table.get(alive), beside)
        };
        DecisionTree::build(INPUTS.to_vec(), (0, 0, 0), branches, outcome)
    }
}

/// `lives` is the two-state rule's answer, and `beside` the set of the neighbours' states.
fn next_state(centre: u8, lives: bool, beside: u32) -> u8 {
    let has = |state: u8| beside >> state & 1 == 1;
    let is_alive = centre % 2 == 1;
    match centre {
        7 | 8 | 13.. if has(BOUNDARY) => 0,
        _ if is_alive && lives && !has(BOUNDARY) => centre,
        5 => 4,
        13.. if is_alive => 0,
        _ if is_alive => centre + 1,
        BOUNDARY => BOUNDARY,
        4 | 8 if lives => centre - 1,
        _ if lives => newborn(beside & LIVE),
        14 => 0,
        16 if beside & LIVE != 0 || has(14) => 14,
        18 if has(22) => 22,
        20 if has(18) => 18,
        22 if has(20) => 20,
        24 if beside & LIVE != 0 || has(14) || has(18) => 18,
        _ => centre,
    }
}

/// A cell takes after its parents if they agree. States 3 and 7 go along with some others.
fn newborn(parents: u32) -> u8 {
    let only = |others: u32, among: u32| {
        let rest = parents & !others;
        (rest.is_power_of_two() && rest & among != 0).then(|| rest.ilog2() as u8)
    };
    let is_untraced = parents != 0 && parents & !(1 << 7 | NO_TRAIL) == 0;
    only(1 << 3, NO_TRAIL).or(only(1 << 7, OWN_TRAIL)).unwrap_or(if is_untraced { 13 } else { 1 })
}

/// One of the sets of neighbours that no later neighbour could make this cell tell from `beside`.
/// Without it there would be millions of sets to try.
fn what_matters(centre: u8, may_live: bool, beside: u32) -> u32 {
    let has_parents = may_live && centre.is_multiple_of(2) && !matches!(centre, 4 | BOUNDARY | 8);
    let labels = match centre {
        16 => 1 << 14,
        18 => 1 << 22,
        20 => 1 << 18,
        22 => 1 << 20,
        24 => 1 << 14 | 1 << 18,
        _ => 0,
    };
    let boundary = if matches!(centre, 0 | 2 | 4 | BOUNDARY | 10 | 12) { 0 } else { 1 << BOUNDARY };
    let parents = match beside & LIVE {
        _ if !has_parents && !matches!(centre, 16 | 24) => 0,
        0 => 0,
        parents if !has_parents || parents & PLAIN != 0 => 1 << 1,
        parents if (parents & NO_TRAIL).count_ones() > 1 => parents & !NO_TRAIL | 1 << 13 | 1 << 15,
        parents => parents,
    };
    if beside & boundary != 0 { boundary } else { beside & labels | parents }
}
