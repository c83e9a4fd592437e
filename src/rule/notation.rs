//! Spells a truth table in the simplest notation that can express it.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::table::{CENTRE, HEXAGONAL, MOORE, NE, Table, VON_NEUMANN};
use super::{hensel, number, two_state};

/// The spelling that gpulife displays.
pub fn canonical_spelling(table: Table) -> String {
    shortest_spelling(table, |_| true)
}

/// The spelling that Golly can read. Golly has no letters for hexagonal rules, so a rule that needs
/// them is spelled as a MAP.
pub fn golly_spelling(table: Table) -> String {
    shortest_spelling(table, |text| !text.ends_with('H') || !text.contains(['o', 'm', 'p']))
}

/// The neighbourhood that the table's spelling names: `MOORE`, `VON_NEUMANN` or `HEXAGONAL`.
pub fn neighbourhood_of(table: Table) -> usize {
    let spelling = canonical_spelling(table);
    match spelling.chars().last().filter(|_| spelling.starts_with('B')) {
        Some('V') => VON_NEUMANN,
        Some('H') => HEXAGONAL,
        _ => MOORE,
    }
}

/// Spells `table` in each B/S notation, and picks the shortest spelling that parses back to the
/// same table and `is_allowed`. If none does, it falls back on a Wolfram number, and then on a MAP.
fn shortest_spelling(table: Table, is_allowed: fn(&str) -> bool) -> String {
    let spell = |(neighbours, suffix)| {
        let [births, survivals] =
            [0, CENTRE].map(|centre| hensel_counts_and_letters(table, centre, neighbours));
        format!("B{births}/S{survivals}{suffix}")
    };
    // Most rules can be spelled in only one way, which need not be parsed back.
    if table.depends_on(NE) && table.is_isotropic() {
        return table.number().map_or_else(|| spell((MOORE, "")), number::notation_of_number);
    }
    let candidates = [(MOORE, ""), (VON_NEUMANN, "V"), (HEXAGONAL, "H")].map(spell).into_iter();
    let valid =
        candidates.filter(|text| is_allowed(text) && two_state::parse_table(text) == Ok(table));
    let shortest = valid.min_by_key(String::len);
    shortest.or_else(|| wolfram_spelling(table)).unwrap_or_else(|| map_spelling(table))
}

fn any_lives_with_count(table: Table, centre: usize, neighbours: usize, count: u32) -> bool {
    (0..512).any(|cells: usize| {
        cells & !neighbours == centre
            && (cells & neighbours).count_ones() == count
            && table.get(cells)
    })
}

/// One half of a rule in Hensel notation, such as `2-i34q`. It is the births if `centre` is 0, and the
/// survivals if it is `CENTRE`.
fn hensel_counts_and_letters(table: Table, centre: usize, neighbours: usize) -> String {
    let term = |count| {
        let letters = |lives| -> String {
            let shapes = hensel::letters_and_shapes(count, neighbours);
            let matching = shapes.filter(|(_, shape)| table.get(shape | centre) == lives);
            matching.map(|(letter, _)| letter).collect()
        };
        let (with, without) = (letters(true), letters(false));
        let has_letters = !(with.is_empty() && without.is_empty());
        match count {
            _ if has_letters && with.is_empty() => String::new(),
            _ if !has_letters && !any_lives_with_count(table, centre, neighbours, count) => {
                String::new()
            }
            _ if without.is_empty() => count.to_string(),
            _ if with.len() <= without.len() + 1 => format!("{count}{with}"),
            _ => format!("{count}-{without}"),
        }
    };
    (0..=neighbours.count_ones()).map(term).collect()
}

fn wolfram_spelling(table: Table) -> Option<String> {
    let number: u32 = (0..8).map(|above| u32::from(table.get(above << 6)) << above).sum();
    Some(format!("W{number}")).filter(|text| two_state::parse_table(text) == Ok(table))
}

fn map_spelling(table: Table) -> String {
    let bytes = table.0.map(|word| word.reverse_bits().to_be_bytes());
    format!("MAP{}", STANDARD_NO_PAD.encode(bytes.as_flattened()))
}
