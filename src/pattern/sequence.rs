//! Many small patterns in one stream: RLE files one after another, or a three-dimensional `.npy`.

use std::io::Read;

use super::lines::Lines;
use super::open::decompressed;
use super::{Cells, npy, rle};
use crate::{Result, Rule};

/// Each pattern's cells, with the rule that it names.
pub type Sequence = Box<dyn Iterator<Item = Result<(Cells, Option<Rule>)>>>;

/// It reads only as far as it is asked to, so the input may be endless.
pub fn open(input: impl Read + 'static) -> Result<Sequence> {
    let (start, input) = decompressed(input)?;
    if start.starts_with(npy::MAGIC) {
        return Ok(Box::new(npy::read_stack(input)?.map(|cells| Ok((cells?, None)))));
    }
    let mut reader = rle::SequenceReader::new(Lines::new(input));
    Ok(Box::new(std::iter::from_fn(move || reader.next_pattern().transpose())))
}
