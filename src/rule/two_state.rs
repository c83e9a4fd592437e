//! Reads the notations of two-state rules: B/S, Hensel's letters, MAP and Wolfram's numbers.

use base64::Engine as _;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::hensel;
use super::table::{CENTRE, E, HEXAGONAL, MOORE, N, NE, NW, S, SE, SW, Table, VON_NEUMANN, W};

pub const UNRECOGNISED_MESSAGE: &str = "expected a rule such as B3/S23, or a name such as HighLife";

/// Parses a two-state rule on the three by three neighbourhood. `text` has no blanks.
pub fn parse_table(text: &str) -> Result<Table, String> {
    let lower = text.to_ascii_lowercase();
    if lower.starts_with("map") {
        parse_map_data(&text[3..])
    } else if let Some(Ok(number)) = lower.strip_prefix('w').map(str::parse) {
        parse_wolfram_number(number)
    } else {
        parse_birth_and_survival(&lower)
    }
}

/// The table for one of Wolfram's one-dimensional rules, such as `W110`. As in Golly, each row of
/// the board shows the next generation of the row above, and no cell ever dies.
fn parse_wolfram_number(number: u64) -> Result<Table, String> {
    if number > 254 || number % 2 == 1 {
        return Err("a Wolfram rule's number is even, and at most 254".to_owned());
    }
    Ok(Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1))
}

/// Parses the base64 data of a MAP rule, which lists the result for every neighbourhood.
fn parse_map_data(data: &str) -> Result<Table, String> {
    const BASE64: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let data = data.trim_end_matches('=');
    // The cells that make up an entry's index, from its highest bit down, in Golly's order.
    let order: &[usize] = match data.len() {
        86 => &[NW, N, NE, W, CENTRE, E, SW, S, SE],
        22 => &[S, SE, W, CENTRE, E, NW, N],
        6 => &[N, W, CENTRE, E, S],
        other => return Err(format!("MAP needs 86, 22 or 6 characters, not {other}")),
    };
    let bytes = BASE64.decode(data).map_err(|_| "MAP data must be base64")?;
    Ok(Table::from_fn(|cells| {
        let entry = order.iter().fold(0, |entry, cell| entry << 1 | usize::from(cells & cell != 0));
        bytes[entry / 8] >> (7 - entry % 8) & 1 == 1
    }))
}

fn parse_birth_and_survival(rule: &str) -> Result<Table, String> {
    let (rule, neighbours) = match (rule.strip_suffix('v'), rule.strip_suffix('h')) {
        (Some(rule), _) => (rule, VON_NEUMANN),
        (_, Some(rule)) => (rule, HEXAGONAL),
        _ => (rule, MOORE),
    };
    let (birth, survival) = split_birth_and_survival(rule).ok_or(UNRECOGNISED_MESSAGE)?;
    let (birth, survival) =
        (parse_hensel_terms(birth, neighbours)?, parse_hensel_terms(survival, neighbours)?);
    Ok(Table::from_fn(|cells| {
        let terms = if cells & CENTRE == 0 { &birth } else { &survival };
        terms.iter().any(|term| term.matches(cells, neighbours))
    }))
}

/// Splits a rule into its birth and survival counts. If it has no `b` or `s`, as in `23/3`,
/// survival comes first.
fn split_birth_and_survival(rule: &str) -> Option<(&str, &str)> {
    let second_label = || rule.rfind(['b', 's']).filter(|&at| at > 0).map(|at| rule.split_at(at));
    let (first, second) = match rule.split_once(['/', '_']).or_else(second_label) {
        Some(both) => both,
        None if rule.starts_with(['b', 's']) => (rule, ""),
        None => return None,
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    let is_counts = |half: &str| half.chars().next().is_none_or(|c| c.is_ascii_digit());
    (is_counts(birth) && is_counts(survival)).then_some((birth, survival))
}

/// One term of Hensel notation. `2` is any two neighbours, `2ak` is only the shapes a and k, and
/// `2-ak` is every shape but those.
struct HenselTerm {
    count: u32,
    letters: String,
    negated: bool,
}

impl HenselTerm {
    fn matches(&self, cells: usize, neighbours: usize) -> bool {
        let listed = || {
            hensel::letter_of_shape(cells, neighbours)
                .is_some_and(|letter| self.letters.contains(letter))
        };
        (cells & neighbours).count_ones() == self.count
            && (self.letters.is_empty() || listed() != self.negated)
    }
}

fn parse_hensel_terms(half: &str, neighbours: usize) -> Result<Vec<HenselTerm>, String> {
    let max_count = neighbours.count_ones();
    let mut terms: Vec<HenselTerm> = Vec::new();
    for symbol in half.chars() {
        let is_shape_of =
            |count| hensel::letters_and_shapes(count, neighbours).any(|it| it.0 == symbol);
        match (symbol.to_digit(10), terms.last_mut()) {
            (Some(count), _) if count > max_count => {
                return Err(format!("a cell has at most {max_count} neighbours"));
            }
            (Some(count), _) => {
                terms.push(HenselTerm { count, letters: String::new(), negated: false })
            }
            _ if neighbours == VON_NEUMANN => return Err("V rules take only digits".to_owned()),
            (None, Some(term)) if symbol == '-' && term.letters.is_empty() && !term.negated => {
                term.negated = true
            }
            (None, Some(term)) if is_shape_of(term.count) => term.letters.push(symbol),
            (None, term) => {
                let count = term.map_or(0, |term| term.count);
                return Err(format!("{symbol:?} is not a shape of {count} neighbours"));
            }
        }
    }
    if terms.iter().any(|term| term.negated && term.letters.is_empty()) {
        return Err("'-' must be followed by letters".to_owned());
    }
    Ok(terms)
}
