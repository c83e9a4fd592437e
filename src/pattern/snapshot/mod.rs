//! Reads and writes the `.gpulife` snapshot, which stores a whole board exactly.
//!
//! A snapshot is a JSON header with a checksum, followed by a body in zstd frames. The body lists
//! the cells either as runs of words (`strips.rs`) or as a quadtree (`nodes.rs`). `docs/formats.md`
//! specifies the format.

mod nodes;
mod strips;

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use serde::{Deserialize, Serialize};

use super::{BoardToSave, Cells, Content, Header, Notes, Output, Source};
use crate::platform::checksum::crc32;
use crate::{Error, Rect, Result, Rule, Size, invalid};

pub const MAGIC: [u8; 8] = *b"\x89GPULIFE";
const TWO_STATE_STRIPS_VERSION: u32 = 1;
const TWO_STATE_TREE_VERSION: u32 = 2;
const MULTI_STATE_STRIPS_VERSION: u32 = 3;
const MULTI_STATE_TREE_VERSION: u32 = 4;
/// For an unbounded board with cells outside its size. The root of its tree has the origin in its middle.
const CENTRED_TREE_VERSION: u32 = 5;
/// The largest page of memory that Linux commonly has.
const MAX_MEMORY_PAGE_BYTES: u64 = 64 << 10;
/// The record that ends the body.
const END_OF_BODY_MARKER: [u8; 4] = 0u32.to_le_bytes();
const MAX_JSON_HEADER_BYTES: u32 = 64 << 20;
/// The zstd level. A random soup hardly compresses at any level, so this is a fast one.
const COMPRESSION_LEVEL: i32 = 1;
/// A board with up to this many cells is always saved as strips, which every release of gpulife can
/// open. A larger one is saved as a quadtree if that is much smaller.
const MAX_CELLS_IN_STRIPS: u128 = 1 << 22;

/// The JSON header. Its fields define the file format, so it uses none of the program's own types.
#[derive(Serialize, Deserialize)]
struct JsonHeader {
    width: u32,
    height: u32,
    edge: String,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
    generation: u64,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    recent_rows: Vec<String>,
}

pub(super) fn save(out: &mut Output, contents: &BoardToSave) -> Result<()> {
    let &BoardToSave { ref header, size, rule, population, bounds, cells, .. } = contents;
    let (tree, tree_version) = if bounds.area() > 0 && !size.rect().contains(bounds) {
        (cells.tree(u64::MAX)?, CENTRED_TREE_VERSION)
    } else {
        let tree = if population > MAX_CELLS_IN_STRIPS { cells.tree(0)? } else { None };
        (tree, if rule.states() == 2 { TWO_STATE_TREE_VERSION } else { MULTI_STATE_TREE_VERSION })
    };
    let version = if tree.is_some() { tree_version } else { strips_version_for(rule) };
    write_header(out, header, version)?;
    write_frame(out, |body| {
        match &tree {
            Some(tree) => nodes::write(body, rule.planes(), tree)?,
            None => strips::write(body, rule.planes(), cells.parts(bounds))?,
        }
        Ok(body.write_all(&END_OF_BODY_MARKER)?)
    })?;
    Ok(())
}

/// Writes the header of a snapshot whose body several shards will write. The caller then appends
/// any number of results of `compressed_frame`, in any order, and calls `write_end`.
pub fn write_start(out: &mut impl Write, header: &Header) -> Result<()> {
    write_header(out, header, strips_version_for(header.rule.unwrap_or_default()))
}

/// Compresses `parts` into one zstd frame, which can go anywhere in a snapshot's body.
pub fn compressed_frame(rule: Rule, parts: impl Iterator<Item = Result<Cells>>) -> Result<Vec<u8>> {
    write_frame(Vec::new(), |body| strips::write(body, rule.planes(), parts))
}

/// Makes a zstd frame that readers skip, just long enough to pad a file of `end` bytes to a whole
/// number of pages. NFS writes back whole pages, so two machines that wrote to the same page could
/// undo each other's writes.
pub fn page_padding_frame(end: u64) -> Vec<u8> {
    const SKIPPABLE_MAGIC: u32 = 0x184d_2a50;
    let length = (end + 8).next_multiple_of(MAX_MEMORY_PAGE_BYTES) - end;
    let mut frame = [SKIPPABLE_MAGIC, length as u32 - 8].map(u32::to_le_bytes).concat();
    frame.resize(length as usize, 0);
    frame
}

/// Ends a snapshot that `write_start` began.
pub fn write_end(out: &mut impl Write) -> Result<()> {
    write_frame(out, |body| Ok(body.write_all(&END_OF_BODY_MARKER)?)).map(drop)
}

/// The format version of a snapshot whose body is strips.
fn strips_version_for(rule: Rule) -> u32 {
    if rule.states() == 2 { TWO_STATE_STRIPS_VERSION } else { MULTI_STATE_STRIPS_VERSION }
}

fn write_header(out: &mut impl Write, header: &Header, version: u32) -> Result<()> {
    let size = header.size.unwrap_or(Size::OPEN);
    let description = JsonHeader {
        width: size.width(),
        height: size.height(),
        edge: header.edge.unwrap_or_default().to_string(),
        rule: header.rule.unwrap_or_default().golly_spelling(),
        rule_file: header.rule.and_then(|rule| rule.file()).map(str::to_owned),
        generation: header.generation,
        name: header.notes.name.clone(),
        author: header.notes.author.clone(),
        comments: header.notes.comments.clone(),
        recent_rows: header.recent_rows.clone(),
    };
    let description = serde_json::to_vec(&description).map_err(io::Error::from)?;
    if description.len() > MAX_JSON_HEADER_BYTES as usize {
        let limit = bytesize::ByteSize(MAX_JSON_HEADER_BYTES.into());
        return Err(invalid!("a snapshot's notes take at most {limit}"));
    }
    let opening =
        [&MAGIC[..], &version.to_le_bytes(), &(description.len() as u32).to_le_bytes()].concat();
    for block in [opening, description] {
        out.write_all(&block)?;
        out.write_all(&crc32(&block).to_le_bytes())?;
    }
    Ok(())
}

fn write_frame<W: Write>(
    out: W,
    write_body: impl FnOnce(&mut BufWriter<zstd::Encoder<W>>) -> Result<()>,
) -> Result<W> {
    let mut encoder = zstd::Encoder::new(out, COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    let mut body = BufWriter::new(encoder);
    write_body(&mut body)?;
    Ok(body.into_inner().map_err(io::Error::from)?.finish()?)
}

pub(super) fn read<'a>(mut input: impl Read + 'a) -> Result<Source<'a>> {
    let opening = read_checked_block(&mut input, 16)?;
    let [_, _, version, length] =
        [0, 1, 2, 3].map(|index| u32::from_le_bytes(opening.as_chunks().0[index]));
    if version > CENTRED_TREE_VERSION {
        return Err(invalid!(
            "the snapshot has format version {version}, from a newer gpulife; this one reads up to version {CENTRED_TREE_VERSION}"
        ));
    }
    if length > MAX_JSON_HEADER_BYTES {
        return Err(damaged("its description is too long"));
    }
    let description: JsonHeader =
        serde_json::from_slice(&read_checked_block(&mut input, length)?).map_err(damaged)?;
    let size = Size::new(description.width, description.height).map_err(damaged)?;
    let rule: Rule = description.rule_file.unwrap_or(description.rule).parse().map_err(damaged)?;
    let JsonHeader { name, author, comments, recent_rows, .. } = description;
    let header = Header {
        notes: Notes { name, author, comments },
        rule: Some(rule),
        size: Some(size),
        edge: Some(description.edge.parse().map_err(damaged)?),
        generation: description.generation,
        recent_rows,
        has_boundary: rule.has_marks(),
        ..Header::default()
    };

    let body = BufReader::new(zstd::Decoder::new(input)?);
    let content = match version {
        TWO_STATE_TREE_VERSION => Content::Tree(nodes::read(body, size.rect(), 1)?),
        MULTI_STATE_TREE_VERSION => Content::Tree(nodes::read(body, size.rect(), rule.planes())?),
        CENTRED_TREE_VERSION => Content::Tree(nodes::read_centred(body, rule.planes())?),
        _ if version.max(TWO_STATE_STRIPS_VERSION) != strips_version_for(rule) => {
            return Err(damaged("its rule does not suit its version"));
        }
        _ => Content::Parts(Box::new(strips::read(body, size.rect(), rule))),
    };
    Ok(Source { header, content })
}

/// Reads the number that starts the body's next record, which is a strip's length or a node's
/// level. Returns `None` at the end of the body.
fn next_record_number(body: &mut impl BufRead) -> Result<Option<u32>> {
    match u32::from_le_bytes(read_bytes(body)?) {
        // Reading to the end is what makes zstd verify its checksum.
        0 if body.fill_buf().map_err(explain_read_error)?.is_empty() => Ok(None),
        0 => Err(damaged("there is data after its end")),
        number => Ok(Some(number)),
    }
}

fn check_on_board(bounds: Option<Rect>, board: Rect) -> Result<()> {
    if bounds.is_some_and(|bounds| !board.contains(bounds)) {
        return Err(damaged("it has cells outside its board"));
    }
    Ok(())
}

/// Reads `length` bytes, and verifies the checksum that follows them.
fn read_checked_block(input: &mut impl Read, length: u32) -> Result<Vec<u8>> {
    let mut block = vec![0; length as usize];
    input.read_exact(&mut block).map_err(explain_read_error)?;
    let is_intact = read_bytes(input)? == crc32(&block).to_le_bytes();
    if is_intact { Ok(block) } else { Err(damaged("its header's checksum is wrong")) }
}

fn read_bytes<const N: usize>(input: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map_err(explain_read_error)?;
    Ok(bytes)
}

fn explain_read_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => invalid!("the snapshot is truncated"),
        _ if error.raw_os_error().is_some() => error.into(),
        _ => damaged(error),
    }
}

fn damaged(reason: impl std::fmt::Display) -> Error {
    invalid!("the snapshot is damaged: {reason}")
}
