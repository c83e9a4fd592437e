//! Tells formats apart by their content.

use std::io::{self, Read};

use super::gzip::{self, Inflater};
use super::lines::Lines;
use super::preamble::Preamble;
use super::{
    Cells, Header, Pattern, Quadtree, RuleFinder, alphabet, apgcode, archive, life106, macrocell,
    mcell, npy, opening, picture, rle, snapshot,
};
use crate::{Error, Result};

/// A pattern whose cells may still be on their way.
pub struct Source<'a> {
    pub header: Header,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    /// A snapshot comes in many parts, so that a board can take it in with no second copy.
    Parts(Box<dyn Iterator<Item = Result<Cells>> + 'a>),
    Tree(Quadtree),
}

impl<'a> Source<'a> {
    pub fn open(
        input: impl Read + 'a,
        rule_is_overridden: bool,
        finder: &RuleFinder,
    ) -> Result<Self> {
        let (start, input) = peek(input)?;
        if !start.starts_with(&archive::MAGIC) {
            return Self::open_unzipped(input, rule_is_overridden, finder);
        }
        let mut finder = finder.clone();
        let archive = archive::unpack(input, &mut finder)?;
        let mut source = Self::open_unzipped(
            Box::new(io::Cursor::new(archive.pattern)),
            rule_is_overridden,
            &finder,
        )?;
        if archive.has_scripts {
            source.header.warn("the zip archive's script was not run");
        }
        Ok(source)
    }

    fn open_unzipped(
        input: Box<dyn Read + 'a>,
        rule_is_overridden: bool,
        finder: &RuleFinder,
    ) -> Result<Self> {
        let (mut start, mut input) = peek(input)?;
        if start.starts_with(&gzip::MAGIC) {
            (start, input) = peek(Inflater::new(input))?;
        }
        if !start.is_empty() && snapshot::MAGIC.starts_with(&start) {
            return snapshot::read(input);
        }
        if start.starts_with(npy::MAGIC) {
            return npy::read(input);
        }
        if start.starts_with(&archive::MAGIC) {
            return Err(Error::Invalid(
                "this is a zip archive inside another archive; unpack it first".to_owned(),
            ));
        }
        let mut preamble = Preamble::new(rule_is_overridden);
        let mut lines = Lines::new(opening::prepare(input, &mut preamble)?);
        let mut source = read_text(&mut lines, preamble)?;
        // gzip checks its checksum only at the very end.
        while lines.next_piece()? {}
        source.header.find_rule(finder)?;
        Ok(source)
    }

    pub fn into_pattern(self) -> Result<Pattern> {
        let cells = match self.content {
            Content::Parts(parts) => Cells::union(parts)?,
            Content::Tree(tree) => tree.cells()?,
        };
        let rule = self.header.rule.unwrap_or_default();
        rule.check_state(cells.highest_state()).map_err(Error::Invalid)?;
        let live_cells = rule.marks().map(|_| cells.odd_states()).transpose()?;
        Ok(Pattern { header: self.header, cells, live_cells })
    }
}

impl From<Pattern> for Source<'_> {
    fn from(pattern: Pattern) -> Self {
        Self {
            header: pattern.header,
            content: Content::Parts(Box::new([Ok(pattern.cells)].into_iter())),
        }
    }
}

/// The first few bytes, and the whole input.
fn peek<'a>(mut input: impl Read + 'a) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    input.by_ref().take(snapshot::MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(input))))
}

fn read_text(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    // In a plaintext file, blank lines after the comments are empty rows.
    let mut empty_rows = None;
    while lines.next_line()? {
        match lines.first_symbol() {
            None => empty_rows = empty_rows.map(|rows| rows + 1),
            Some(_) if mcell::is_heading(&lines.text()) => {
                return mcell::read(lines, preamble).map(checked);
            }
            Some(symbol @ (b'#' | b'!'))
                if !(preamble.hash_is_alive && alphabet::is_row(&lines.text())) =>
            {
                preamble.read(lines)?;
                empty_rows = (symbol == b'!').then_some(0);
            }
            Some(_) if lines.text().starts_with("[M2]") => return macrocell::read(lines, preamble),
            Some(_) => return read_cells(lines, preamble, empty_rows.unwrap_or(0)).map(checked),
        }
    }
    if preamble.says_life {
        return Ok(checked(Pattern::new(preamble.finish()?, Cells::default())));
    }
    Err(lines.error("there is no pattern here, only blank lines and comments"))
}

fn checked(mut pattern: Pattern) -> Source<'static> {
    if pattern.cells.is_empty() {
        pattern.header.warn(Header::EMPTY_NOTICE);
    }
    pattern.into()
}

/// Reads on from the first line that is not a comment.
fn read_cells(lines: &mut Lines, preamble: Preamble, empty_rows: i64) -> Result<Pattern> {
    let line = lines.text().into_owned();
    if apgcode::is_code(&line) {
        apgcode::read(lines, preamble)
    } else if alphabet::is_row(&line) {
        picture::read(lines, preamble, empty_rows)
    } else if rle::is_header(&line) || !preamble.says_life && rle::is_body(&line) {
        rle::read(lines, preamble)
    } else if preamble.says_life {
        life106::read(lines, preamble)
    } else {
        let stray =
            lines.bytes().iter().position(|symbol| !b" \t.O*0123456789bo$".contains(symbol));
        let expected =
            "a pattern (RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode)";
        Err(lines.unexpected(stray.unwrap_or(lines.indent()), expected))
    }
}
