//! Reads a stream of many small patterns, such as the soups for a search. The stream is RLE files one
//! after another, a three-dimensional `.npy` array, or a list of names.

use std::io::Read;

use super::lines::Lines;
use super::open::peek_decompressed;
use super::rule_line::RuleLine;
use super::{Cells, Pattern, apgcode, npy, rle};
use crate::Result;

/// Each pattern's cells, with the rule and the board that it names.
pub type Sequence = Box<dyn Iterator<Item = Result<(Cells, Option<RuleLine>)>>>;

/// Opens a stream of patterns. Each pattern is read only when it is asked for, so the input may be
/// endless.
pub fn open(input: impl Read + 'static) -> Result<Sequence> {
    let (start, input) = peek_decompressed(input)?;
    if start.starts_with(npy::MAGIC) {
        return Ok(Box::new(npy::read_3d_array(input)?.map(|cells| Ok((cells?, None)))));
    }
    let mut reader = rle::sequence::SequenceReader::new(Lines::new(input));
    Ok(Box::new(std::iter::from_fn(move || reader.next_pattern().transpose())))
}

/// Opens a text in which each line is a built-in pattern's name, starts with an apgcode, or is a
/// comment that starts with `#`. Returns `None` if the first two other lines are not of that kind.
pub fn open_list_of_names(
    input: impl Read + 'static,
) -> Result<Option<impl Iterator<Item = Result<Pattern>>>> {
    let mut lines = Lines::new(peek_decompressed(input)?.1);
    let mut next_entry = move || {
        while lines.next_line()? {
            if lines.first_symbol().is_some_and(|symbol| symbol != b'#') {
                let first_word = lines.text().split_ascii_whitespace().next().unwrap_or_default();
                return Ok(Some(match Pattern::builtin(lines.text()) {
                    Some(pattern) => Ok(pattern),
                    None if apgcode::is_apgcode(first_word) => first_word.parse(),
                    None => Err(lines.error("expected an apgcode, or the name of a pattern")),
                }));
            }
        }
        Result::Ok(None)
    };
    // One name alone may be the title above a pattern.
    let first_two = [next_entry()?, next_entry()?];
    let is_list = matches!(first_two, [Some(Ok(_)), None | Some(Ok(_))]);
    let rest = std::iter::from_fn(move || next_entry().unwrap_or_else(|error| Some(Err(error))));
    Ok(is_list.then(|| first_two.into_iter().flatten().chain(rest)))
}
