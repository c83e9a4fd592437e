//! Parses and spells wide rules. The same rule can be written in three notations: Larger than
//! Life's `R5,C0,M1,S34..58,B34..45,NM`, HROT's `R5,C2,S33-57,B34-45`, and Kellie Evans's
//! `5,34,45,34,58`.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Counts, Neighbourhood, WideRule};
use crate::rule::Family;
use crate::rule::generations::{self, MAX_STATES};
use crate::rule::intern::Interner;
use crate::rule::table::{CENTRE, Table};

const MAX_RANGE: u32 = 500;

/// Parses a rule in any of the three spellings. `text` has no blanks.
pub fn parse(text: &str) -> Result<Family, String> {
    static RULES: Interner<WideRule> = Interner::new();
    let rule = parse_fields(&text.to_ascii_uppercase())?;
    if !(1..=MAX_RANGE).contains(&rule.range) {
        return Err(format!("the range is from 1 to {MAX_RANGE}"));
    }
    if rule.states > MAX_STATES {
        return Err(format!("a rule has at most {MAX_STATES} states"));
    }
    let cells = rule.neighbourhood().count() as u32;
    if rule.births.iter().chain(&rule.survivals).any(|counts| *counts.end() > cells) {
        return Err(format!("the neighbourhood has only {} cells round the middle one", cells - 1));
    }
    if rule.range == 1 {
        let counted: usize = rule.neighbourhood().map(|(x, y)| 1 << (4 - 3 * y - x)).sum();
        let lives = |cells: usize| rule.lives(cells & CENTRE != 0, (cells & counted).count_ones());
        generations::family_with_states(Table::from_fn(lives), rule.states)
    } else if rule.lives(false, 0) {
        Err("B0 is supported only at range 1".to_owned())
    } else {
        Ok(Family::Wide(RULES.intern(rule)))
    }
}

/// Parses the comma-separated fields of a rule in upper case, without checking their limits.
fn parse_fields(text: &str) -> Result<WideRule, String> {
    let malformed =
        || "expected a rule such as R5,C0,M1,S34..58,B34..45,NM or R5,C2,S33-57,B34-45".to_owned();
    let number = |digits: &str| digits.parse::<u32>().map_err(|_| malformed());
    if let [range, births_from, births_to, from, to] = text.split(',').collect_vec()[..]
        && !text.starts_with('R')
    {
        return parse_fields(&format!("R{range},M1,S{from}..{to},B{births_from}..{births_to}"));
    }
    let (text, letters) = text.split_once(",N").unwrap_or((text, "M"));
    let shape = Neighbourhood::ALL.into_iter().find(|(letter, _)| letters == letter.to_string());
    let Some((_, shape)) = shape else {
        let known = Neighbourhood::ALL.map(|(letter, _)| format!("N{letter}")).join(", ");
        return Err(format!("the neighbourhood N{letters:.1} is not supported, only {known}"));
    };

    let (mut range, mut states, mut counts_middle) = (None, 2, false);
    let (mut survivals, mut births, mut key) = (None, None, 'R');
    for field in text.split(',') {
        let value = field.strip_prefix(['R', 'C', 'M', 'S', 'B']);
        key = value.and(field.chars().next()).unwrap_or(key);
        match (key, value) {
            ('R', Some(value)) => range = Some(number(value)?),
            ('C', Some(value)) => states = number(value)?.max(2),
            ('M', Some(value @ ("0" | "1"))) => counts_middle = value == "1",
            ('S' | 'B', _) => {
                let list: &mut Counts =
                    if key == 'S' { &mut survivals } else { &mut births }.get_or_insert_default();
                let item = value.unwrap_or(field);
                let (first, last) =
                    item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
                if !item.is_empty() {
                    list.push(number(first)?..=number(last)?);
                }
            }
            _ => return Err(malformed()),
        }
    }
    let ((range, survivals), births) = range.zip(survivals).zip(births).ok_or_else(malformed)?;
    if survivals.iter().chain(&births).any(RangeInclusive::is_empty) {
        return Err("a range of counts must not end before it starts".to_owned());
    }
    // A `WideRule` always counts the middle cell. If this rule does not, add 1 to its survival
    // counts.
    let with_middle = |count: &u32| count.saturating_add((!counts_middle).into());
    let survivals =
        survivals.iter().map(|it| with_middle(it.start()).max(1)..=with_middle(it.end()));
    let survivals = merge_touching_ranges(survivals.collect());
    Ok(WideRule { range, states, shape, births: merge_touching_ranges(births), survivals })
}

/// Sorts the ranges, and joins those that overlap or touch.
fn merge_touching_ranges(mut counts: Counts) -> Counts {
    counts.retain(|counts| !counts.is_empty());
    counts.sort_by_key(|counts| *counts.start());
    counts.dedup_by(|later, earlier| {
        let touches = later.start().saturating_sub(1) <= *earlier.end();
        if touches {
            *earlier = *earlier.start()..=*earlier.end().max(later.end());
        }
        touches
    });
    counts
}

/// Uses the `R5,C0,M1,…` spelling where possible, because older versions of Golly read no other.
impl fmt::Display for WideRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, states, shape, births, survivals } = self;
        let letter =
            Neighbourhood::ALL.into_iter().find(|it| it.1 == *shape).map_or('M', |it| it.0);
        if let ([survivals], [births]) = (&survivals[..], &births[..]) {
            let states = if *states == 2 { 0 } else { *states };
            let [survivals, births] =
                [survivals, births].map(|it| format!("{}..{}", it.start(), it.end()));
            return write!(f, "R{range},C{states},M1,S{survivals},B{births},N{letter}");
        }
        let list = |counts: &Counts, middle: u32| {
            let item = |counts: &RangeInclusive<u32>| {
                let (first, last) = (counts.start() - middle, counts.end() - middle);
                if first == last { first.to_string() } else { format!("{first}-{last}") }
            };
            counts.iter().map(item).join(",")
        };
        write!(f, "R{range},C{states},S{},B{}", list(survivals, 1), list(births, 0))?;
        if *shape == Neighbourhood::Moore { Ok(()) } else { write!(f, ",N{letter}") }
    }
}
