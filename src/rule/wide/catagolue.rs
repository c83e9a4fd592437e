//! Reads the spellings that the Catagolue database uses for wide rules, which have no punctuation.

/// Converts a rule such as `r5b34t45s34t58` or `r2b000008s03ff00` to Golly's notation. Either form
/// may start with `g` and a number of states. `text` is in lower case. Returns `None` if it is in
/// neither form.
pub fn to_golly_notation(text: &str) -> Option<String> {
    let (states, rest) = text.split_once('r')?;
    let states =
        if states.is_empty() { 2 } else { states.strip_prefix('g')?.parse::<u32>().ok()? };
    let (range, rest) = rest.split_once('b')?;
    let (range, (births, survivals)) = (range.parse::<u16>().ok()?, rest.split_once('s')?);

    // In the first form, `34t45` is the range of counts from 34 to 45, and the middle cell is
    // counted.
    let span = |text: &str| {
        let (lowest, highest) = text.split_once('t')?;
        Some(format!("{}..{}", lowest.parse::<u32>().ok()?, highest.parse::<u32>().ok()?))
    };
    if let Some((births, survivals)) = span(births).zip(span(survivals)) {
        return Some(format!("R{range},C{states},M1,S{survivals},B{births}"));
    }

    // In the second form, births and survivals are hexadecimal masks, whose lowest bit stands for
    // one neighbour. A final `z` means survival with no neighbours.
    let list = |digits: &str| {
        let digits: Vec<u32> =
            digits.chars().rev().map(|it| it.to_digit(16)).collect::<Option<_>>()?;
        let counts = (0..4 * digits.len()).filter(|bit| digits[bit / 4] >> (bit % 4) & 1 == 1);
        let is_whole = digits.len() == usize::from(range) * (usize::from(range) + 1);
        is_whole.then(|| String::from_iter(counts.map(|bit| format!("{},", bit + 1))))
    };
    let (survivals, alone) = survivals.strip_suffix('z').map_or((survivals, ""), |it| (it, "0"));
    Some(format!("R{range},C{states},S{}{alone},B{}", list(survivals)?, list(births)?))
}
