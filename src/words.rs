//! Numbers as people like to read them.

use indicatif::HumanCount;

/// `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    HumanCount(number).to_string()
}

/// Three digits and a metric prefix, such as `28.4 G`.
pub fn rate(per_second: f64) -> String {
    let thousands = (per_second.max(1.0).log10() / 3.0).min(5.0) as usize;
    let scaled = per_second / 1000f64.powi(thousands as i32);
    let decimals = usize::from(scaled < 100.0) + usize::from(scaled < 10.0);
    format!("{scaled:.decimals$}{}", ["", " k", " M", " G", " T", " P"][thousands])
}
