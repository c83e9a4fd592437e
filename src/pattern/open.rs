//! Opens a pattern file. It undoes any zip or gzip, and then gives the file to the first entry of
//! `FORMATS` that recognises the content.

use std::io::{self, Read};

use super::format::{FORMATS, Reader};
use super::gzip::{self, Inflater};
use super::lines::Lines;
use super::preamble::Preamble;
use super::{Cells, ReadOptions, Source, archive, preview};
use crate::{Result, invalid};

/// Every binary format can be recognised from this many bytes.
const BYTES_TO_RECOGNISE_FORMAT: u64 = 8;

impl<'a> Source<'a> {
    /// Reads a file in any format. The cells of a binary format are read later, from `content`.
    pub fn open(input: impl Read + 'a, mut options: ReadOptions) -> Result<Self> {
        let (start, input) = peek(input)?;
        if !start.starts_with(&archive::MAGIC) {
            return match options.zip_member {
                Some(_) => Err(invalid!("only a folder or a zip archive has files inside it")),
                None => Self::open_unzipped(input, &options),
            };
        }
        let (pattern, warnings) = archive::unpack(input, &mut options)?;
        let mut source = Self::open_unzipped(Box::new(io::Cursor::new(pattern)), &options)?;
        warnings.into_iter().for_each(|warning| source.header.warn(warning));
        Ok(source)
    }

    fn open_unzipped(input: Box<dyn Read + 'a>, options: &ReadOptions) -> Result<Self> {
        let (start, input) = peek_decompressed(input)?;
        for format in &FORMATS {
            if let Reader::Binary { recognises, read } = format.reader
                && recognises(&start)
            {
                return read(input, options);
            }
        }
        if start.starts_with(&archive::MAGIC) {
            return Err(invalid!("this is a zip archive inside another archive; unpack it first"));
        }
        let mut preamble = Preamble::new(options);
        let mut lines = Lines::new(input);
        lines.preview(|first, is_whole| preview::examine(first, is_whole, &mut preamble))?;
        let mut source = read_text(&mut lines, preamble)?;
        // Read to the end, because only there does gzip verify its checksum.
        while lines.next_line_piece()? {}
        source.header.find_rule(&options.finder)?;
        Ok(source)
    }
}

/// Returns the first few bytes, and a reader of the whole input, including those bytes.
fn peek<'a>(mut input: impl Read + 'a) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    input.by_ref().take(BYTES_TO_RECOGNISE_FORMAT).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(input))))
}

/// Like `peek`, but if the input is gzipped, both results are of the inflated data.
pub(super) fn peek_decompressed<'a>(
    input: impl Read + 'a,
) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let (start, input) = peek(input)?;
    if start.starts_with(&gzip::MAGIC) { peek(Inflater::new(input)) } else { Ok((start, input)) }
}

/// Collects the comments at the top of a text file, until some format recognises a line.
fn read_text(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    while lines.next_line()? {
        let Some(symbol) = lines.first_symbol() else {
            preamble.leading_blank_rows = preamble.leading_blank_rows.map(|rows| rows + 1);
            continue;
        };
        let line = lines.text();
        for format in &FORMATS {
            if let Reader::Text { recognises, read } = format.reader
                && recognises(line, &preamble)
            {
                return read(lines, preamble);
            }
        }
        if !preamble.is_comment(line) {
            let stray =
                lines.untrimmed_text().find(|symbol| !" \t.O*0123456789bo$".contains(symbol));
            let expected =
                "a pattern (RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode)";
            return Err(lines.unexpected(stray.unwrap_or(lines.indent()), expected));
        }
        preamble.read(lines)?;
        preamble.leading_blank_rows = (symbol == b'!').then_some(0);
    }
    if preamble.has_life_heading {
        return Ok(Source::from_parsed_text(preamble.finish()?, Cells::default()));
    }
    Err(lines.error("there is no pattern here, only blank lines and comments"))
}
