//! Generations rules, under which a dying cell fades through extra states before it disappears. One
//! rule can be spelled `345/2/4`, `B2/S345/C4` or, on Catagolue, `g4b2s345`.

use super::Family;
use super::table::Table;
use super::tree::place::CENTRE;

pub const MAX_STATES: u32 = 256;

/// Splits a Generations rule into its two-state rule and its number of states: `345/2/4` gives
/// `345/2` and 4. Returns `None` if `text` has no number of states.
pub fn split_off_state_count(text: &str) -> Option<(String, u32)> {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    let number = |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX));
    if let Some(rest) = text.strip_prefix(['g', 'G', 'c', 'C']) {
        let (states, rule) = rest.split_at(rest.find(|symbol| !is_digit(symbol))?);
        return Some((rule.trim_start_matches(['/', '_']).to_owned(), number(states)?));
    }
    let (rule, last) = text.rsplit_once(['/', '_'])?;
    let is_whole = match text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) {
        // MAP data may have slashes of its own.
        true => [86, 22, 6].contains(&rule[3..].trim_end_matches('=').len()),
        false => rule.contains(['/', '_']) || rule.starts_with(['w', 'W']),
    };
    let last = last.trim_start_matches(['g', 'G', 'c', 'C']);
    let (states, neighbourhood) = last.split_at(last.trim_end_matches(['v', 'V', 'h', 'H']).len());
    let states = number(states).filter(|_| is_whole && states.chars().all(is_digit))?;
    Some((format!("{rule}{neighbourhood}"), states))
}

/// The rule that adds fading states to `table`, so that there are `states` in all. With 2 states it
/// is a plain Life-like rule.
pub fn family_with_states(table: Table, states: u32) -> Result<Family, String> {
    match states {
        2 => Ok(Family::LifeLike(table)),
        3..=MAX_STATES if table.get(0) => Err("a Generations rule cannot have B0".to_owned()),
        3..=MAX_STATES => Ok(Family::Generations { table, states }),
        _ => Err(format!("a Generations rule has from 2 to {MAX_STATES} states")),
    }
}

#[inline]
pub fn next_state(table: Table, states: u32, cells: [u8; 9]) -> u8 {
    let live = cells.iter().fold(0, |live, &state| live << 1 | usize::from(state == 1));
    match cells[CENTRE] {
        0 | 1 if table.get(live) => 1,
        0 => 0,
        state => ((u32::from(state) + 1) % states) as u8,
    }
}

/// Spells a Generations rule as Golly does: survival first, and the neighbourhood's letter last.
pub fn golly_spelling(two_state: &str, states: u32) -> String {
    let Some((birth, rest)) = two_state.strip_prefix('B').and_then(|it| it.split_once("/S")) else {
        return format!("{two_state}/{states}");
    };
    let (survival, neighbourhood) = rest.split_at(rest.trim_end_matches(['V', 'H']).len());
    format!("{survival}/{birth}/{states}{neighbourhood}")
}
