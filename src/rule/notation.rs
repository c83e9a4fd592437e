//! Spells a truth table in the simplest notation that can express it.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::table::{CENTRE, HEXAGONAL, MOORE, Table, VON_NEUMANN};
use super::{hensel, parse};

pub fn canonical(table: Table) -> String {
    let candidates = [
        hensel(table),
        spell(|centre| counts(table, centre, VON_NEUMANN), "V"),
        spell(|centre| counts(table, centre, HEXAGONAL), "H"),
    ];
    candidates
        .into_iter()
        .filter(|text| parse::table(text) == Ok(table))
        .min_by_key(String::len)
        .unwrap_or_else(|| map(table))
}

/// It is the table's own spelling only if the table is isotropic.
pub fn hensel(table: Table) -> String {
    spell(|centre| lettered(table, centre), "")
}

fn spell(half: impl Fn(usize) -> String, suffix: &str) -> String {
    format!("B{}/S{}{suffix}", half(0), half(CENTRE))
}

fn counts(table: Table, centre: usize, neighbours: usize) -> String {
    let lives = |count| {
        (0..512).any(|cells: usize| {
            cells & !neighbours == centre
                && (cells & neighbours).count_ones() == count
                && table.get(cells)
        })
    };
    (0..=8).filter(|&count| lives(count)).map(|count| count.to_string()).collect()
}

fn lettered(table: Table, centre: usize) -> String {
    let term = |count| {
        let letters = |lives| -> String {
            let matching =
                hensel::shapes(count).filter(|(_, shape)| table.get(shape | centre) == lives);
            matching.map(|(letter, _)| letter).collect()
        };
        let (with, without) = (letters(true), letters(false));
        match count {
            0 if !table.get(centre) => String::new(),
            8 if !table.get(MOORE | centre) => String::new(),
            _ if without.is_empty() => count.to_string(),
            _ if with.is_empty() => String::new(),
            _ if with.len() <= without.len() + 1 => format!("{count}{with}"),
            _ => format!("{count}-{without}"),
        }
    };
    (0..=8).map(term).collect()
}

fn map(table: Table) -> String {
    let bytes = table.0.map(|word| word.reverse_bits().to_be_bytes());
    format!("MAP{}", STANDARD_NO_PAD.encode(bytes.as_flattened()))
}
