//! How `bench` writes its figures for people.

use crate::backend::cpu::simd::SimdLevel;
use crate::platform::{machine, numbers, threads};

const LARGE_NUMBERS: [(f64, &str); 3] = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")];

/// Rounds to three significant digits, as in `0.0832`, `16,700` and `28.4 billion`.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    match LARGE_NUMBERS.iter().find(|(size, _)| rounded >= *size) {
        Some((size, word)) if rounded.is_finite() => format!("{} {word}", number(rounded / size)),
        _ if rounded >= 100.0 || rounded == 0.0 => numbers::count(rounded as u64),
        _ => format!("{rounded:.*}", (2.0 - rounded.log10().floor()) as usize),
    }
}

/// Lays out a table whose first column is aligned to the left, and the others to the right.
pub fn columns<const N: usize>(rows: &[[String; N]]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max);
    let line = |row: &[String; N]| {
        let label = format!("{:1$}", row[0], width(0));
        let figures = (1..N).map(|column| format!("  {:>1$}", row[column], width(column)));
        (label + &String::from_iter(figures)).trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

pub fn processor_name() -> String {
    machine::core_brand_names().pop().unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}

pub fn processor(simd: SimdLevel) -> String {
    format!("{}, {} threads, {} instructions", processor_name(), threads::count(), simd.name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_have_three_digits_and_no_prefix_to_look_up() {
        let numbers = [0.0, 0.083_24, 1.0, 99.96, 16_749.0, 999_700.0, 2.843e10, 4e13, 2e15];
        let expected =
            "0|0.0832|1.00|100|16,700|1.00 million|28.4 billion|40.0 trillion|2,000 trillion";
        assert_eq!(numbers.map(super::number).join("|"), expected);
    }
}
