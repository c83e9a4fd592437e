//! Makes random rules, and small random changes to a rule, for a user who is exploring.

use fastrand::Rng;
use itertools::Itertools;

use super::marks::Marks;
use super::table::{ALL_NINE_CELLS, CENTRE, MOORE, Table};
use super::wide::WideRule;
use super::{Family, Rule, hensel, notation};

/// The chance that a random rule has a birth with 0, 1, 2 and 3 of eight neighbours. Nearly every
/// rule with B1 or B2 fills the board with noise, and under nearly every rule without B3 nothing moves.
const BIRTH_CHANCES: [f64; 4] = [0.0, 0.0, 0.1, 0.9];
/// The same for hexagonal and von Neumann rules, which have fewer neighbours.
const BIRTH_CHANCES_WITH_FEW_NEIGHBOURS: [f64; 3] = [0.0, 0.2, 0.8];
/// The chance of any other birth, and of each survival.
const OTHER_CHANCE: f64 = 0.35;
/// A random choice may not be a new and valid rule, so it is made up to this many times.
const MAX_TRIES: usize = 100;

impl Rule {
    /// Another rule with this one's family, neighbourhood and number of states. In place of a rule
    /// file, it gives a rule like Life.
    pub(crate) fn random_like(self, random: &mut Rng) -> Option<Self> {
        if self.lookup().is_some() {
            return Self::default().random_like(random);
        }
        self.changed(random, random_table, random_wide_rule)
    }

    /// This rule with one birth or survival changed. `None` for a rule file.
    pub(crate) fn mutated(self, random: &mut Rng) -> Option<Self> {
        self.changed(random, mutated_table, mutated_wide_rule)
    }

    fn changed(
        self,
        random: &mut Rng,
        change_table: fn(Table, &mut Rng) -> Table,
        change_wide_rule: fn(&WideRule, &mut Rng) -> WideRule,
    ) -> Option<Self> {
        let attempt = |_| match self.0 {
            Family::LifeLike(table) => Some(Self(Family::LifeLike(change_table(table, random)))),
            Family::Generations { table, states } => {
                Some(Self(Family::Generations { table: change_table(table, random), states }))
            }
            Family::Marks(Marks { table, states, .. }) => {
                Marks::new(change_table(table, random), states).map(Family::Marks).map(Self).ok()
            }
            // Parsing checks the counts against the size of the neighbourhood.
            Family::Wide(rule) => change_wide_rule(rule, random).to_string().parse().ok(),
            Family::Tree(_) => None,
        };
        (0..MAX_TRIES).filter_map(attempt).find(|&rule| rule != self)
    }
}

fn random_table(like: Table, random: &mut Rng) -> Table {
    let neighbours = notation::neighbourhood_of(like);
    let birth_chances: &[f64] =
        if neighbours == MOORE { &BIRTH_CHANCES } else { &BIRTH_CHANCES_WITH_FEW_NEIGHBOURS };
    let [births, survivals] = [birth_chances, &[]].map(|chances| {
        let is_chosen = |count| random.f64() < *chances.get(count).unwrap_or(&OTHER_CHANCE);
        std::array::from_fn::<bool, 9, _>(is_chosen)
    });
    Table::from_fn(|cells| {
        let lives = if cells & CENTRE == 0 { births } else { survivals };
        lives[(cells & neighbours).count_ones() as usize]
    })
}

/// Flips one term of the table's notation: a count, one of Hensel's letters, or one entry of a MAP.
/// It never changes B0, and never adds B1 to a rule of eight neighbours, since neither is a small change.
fn mutated_table(table: Table, random: &mut Rng) -> Table {
    let neighbours = notation::neighbourhood_of(table);
    let count = |cells: usize| (cells & neighbours).count_ones() as usize;
    let letter = |cells| hensel::letter_of_shape(cells, neighbours).map_or(0, |it| it as usize);
    // Each of these maps the neighbourhoods that one term covers to the same value.
    let notations: [&dyn Fn(usize) -> [usize; 3]; 3] = [
        &|cells| [cells & CENTRE, count(cells), 0],
        &|cells| [cells & CENTRE, count(cells), letter(cells)],
        &|cells| [cells & CENTRE, count(cells), cells],
    ];
    let mut all = notations
        .into_iter()
        .map(|term_of| (0..=ALL_NINE_CELLS).into_group_map_by(|&it| term_of(it)));
    let terms =
        all.find(|terms| terms.values().all(|it| it.iter().map(|&it| table.get(it)).all_equal()));
    let is_small_change = |&([centre, count, _], ref cells): &([usize; 3], Vec<usize>)| {
        centre != 0 || count > 1 || count == 1 && (neighbours != MOORE || table.get(cells[0]))
    };
    let terms = terms.into_iter().flatten().filter(is_small_change).sorted();
    let (_, flipped) = random.choice(terms).unwrap_or_default();
    table ^ Table::from_fn(|cells| flipped.contains(&cells))
}

/// The counts are in about the proportions of Bosco's rule, near which soups neither die nor freeze
/// at once.
fn random_wide_rule(like: &WideRule, random: &mut Rng) -> WideRule {
    let cells = like.neighbourhood().count() as u32;
    let mut percent = |range| (cells * random.u32(range) / 100).max(1);
    let (survival, birth) = (percent(20..40), percent(22..36));
    let (survivals, births) =
        (survival..=survival + percent(10..35), birth..=birth + percent(5..20));
    WideRule { survivals: vec![survivals], births: vec![births], ..*like }
}

/// Moves one end of one range of counts, by a hundredth of the neighbourhood.
fn mutated_wide_rule(rule: &WideRule, random: &mut Rng) -> WideRule {
    let (step, mut rule) = ((rule.neighbourhood().count() as i32 / 100).max(1), rule.clone());
    let all = Vec::from_iter(rule.births.iter_mut().chain(&mut rule.survivals));
    if let Some(counts) = random.choice(all) {
        let mut ends = [*counts.start(), *counts.end()];
        let end = &mut ends[random.usize(..2)];
        *end = end.saturating_add_signed(if random.bool() { step } else { -step }).max(1);
        *counts = ends[0]..=ends[1];
    }
    rule
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rule;

    #[test]
    fn a_random_or_mutated_rule_is_new_and_keeps_its_kind() {
        let random = &mut Rng::with_seed(1);
        for name in
            ["Life", "tlife", "Star Wars", "LifeHistory", "B2/S34H", "Bosco", "R2,C3,S2,5,B3"]
        {
            let old = rule(name);
            let kind = |it: Rule| (it.states(), it.range(), it.is_isotropic(), it.has_marks());
            for new in [old.random_like(random), old.mutated(random)].map(Option::unwrap) {
                assert!(new != old && kind(new) == kind(old), "{old} became {new}");
                assert_eq!(rule(&new.to_string()), new);
            }
        }
        assert_eq!(rule("WireWorld").mutated(random), None);
        assert!(rule("WireWorld").random_like(random).unwrap().is_life_like());
    }

    #[test]
    fn life_mutates_in_each_count_but_b0_and_b1() {
        let (life, random) = (Rule::default(), &mut Rng::with_seed(1));
        let flipped = |_| life.mutated(random).unwrap().number().unwrap() ^ life.number().unwrap();
        let all = Vec::from_iter((0..100).map(flipped).sorted().dedup());
        assert_eq!(all, Vec::from_iter((2..18).map(|bit| 1 << bit)));
    }
}
