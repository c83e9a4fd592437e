//! Formats numbers for people to read, and parses the ways in which people type them.

use itertools::Itertools;

/// Formats a count with commas: `1234567` becomes `1,234,567`.
pub fn count(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// Formats a rate with three significant digits and a metric prefix, such as `28.4 G`.
/// Beyond the familiar prefixes, it has an exponent instead, as in `1.50e27`.
#[cfg(any(test, feature = "front-end"))]
pub fn rate(per_second: f64) -> String {
    if per_second >= 1e18 {
        return format!("{per_second:.2e}");
    }
    let thousands = (per_second.max(1.0).log10() / 3.0).min(5.0) as usize;
    let scaled = per_second / 1000f64.powi(thousands as i32);
    let decimals = usize::from(scaled < 100.0) + usize::from(scaled < 10.0);
    format!("{scaled:.decimals$}{}", ["", " k", " M", " G", " T", " P"][thousands])
}

/// Reads a whole number: `1000000`, `1,000,000`, `1_000_000`, `1e6`, `10^6` or `1M`.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    let text = text.trim();
    let count = if let Some((base, exponent)) = text.split_once('^').or(text.split_once("**")) {
        let power = |(base, exponent): (u64, u32)| base.checked_pow(exponent);
        parse_grouped_digits(base).zip(exponent.trim().parse().ok()).and_then(power)
    } else if let Some((number, exponent)) = text.split_once(['e', 'E']) {
        exponent.parse().ok().and_then(|exponent| parse_times_power_of_ten(number, exponent))
    } else if let Some(&(_, exponent)) =
        METRIC_PREFIXES.iter().find(|(prefix, _)| text.ends_with(*prefix))
    {
        parse_times_power_of_ten(&text[..text.len() - 1], exponent)
    } else {
        parse_grouped_digits(text)
    };
    count.ok_or("expected a whole number under 2^64, such as 1000, 1,000,000, 1e6 or 2^20")
}

/// The metric prefixes that may follow a count, each with its power of ten.
const METRIC_PREFIXES: [(char, u32); 5] = [('k', 3), ('K', 3), ('M', 6), ('G', 9), ('T', 12)];

/// Parses `number`, which may have a decimal point, and multiplies it by 10^`exponent`. Returns
/// `None` unless the result is a whole number that fits.
fn parse_times_power_of_ten(number: &str, exponent: u32) -> Option<u64> {
    let (units, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
    let fraction = fraction.trim_end_matches('0');
    let scale = 10u64.checked_pow(exponent.checked_sub(fraction.len().try_into().ok()?)?)?;
    format!("{units}{fraction}").parse::<u64>().ok()?.checked_mul(scale)
}

/// Parses digits that may be in groups, as in `1,000,000`. The last group must have three digits,
/// because `1,5` may be meant as a fraction.
fn parse_grouped_digits(text: &str) -> Option<u64> {
    let groups: Vec<&str> = text.trim().split([',', '\'', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped_well = groups.len() == 1 || groups.last()?.len() == 3 && !groups.contains(&"");
    groups.concat().replace('_', "").parse().ok().filter(|_| is_grouped_well)
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    #[test]
    fn counts_are_read_as_people_type_them() {
        let million = ["1000000", "+1000000", " 1,000,000 ", "1 000 000", "1'000'000", "1_000_000"];
        for text in million.into_iter().chain(["1e6", "1.00E+06", "10^6", "10**6", "1M", "1000k"]) {
            assert_eq!(parse_count(text), Ok(1_000_000), "{text}");
        }
        for (text, count) in
            [("0", 0), ("2^63", 1 << 63), ("2.5k", 2500), ("1.8e19", 18 * 10u64.pow(18))]
        {
            assert_eq!(parse_count(text), Ok(count), "{text}");
        }
    }

    #[test]
    fn what_is_not_clearly_a_count_is_refused() {
        for text in
            ["", "-1", "1.000", "1,5", ",100", "1.25e1", "1e-3", "2^64", "2e19", "e6", "k", "ten"]
        {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
