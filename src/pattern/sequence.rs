//! Reads a stream of many small patterns, such as the soups for a search. The stream is either RLE
//! files one after another, or a three-dimensional `.npy` array.

use std::io::Read;

use super::lines::Lines;
use super::open::peek_decompressed;
use super::rule_line::RuleLine;
use super::{Cells, npy, rle};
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
