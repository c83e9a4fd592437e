//! Reads and writes NumPy's `.npy` files. A board is a two-dimensional array of states, indexed
//! `[y, x]`, and the array's shape is the board's size. The states are the true cells.

use std::io::{self, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

use super::cells::dense::split_into_pieces;
use super::{BoardToSave, Cells, Content, Header, Orientation, Output, Source, true_cells};
use crate::platform::notices;
use crate::{Edge, Error, Rect, Result, Rule, Size, invalid};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The most cells that an array may have. It is enough for a square of 65,536 cells a side.
const MAX_ARRAY_CELLS: u64 = 1 << 32;

/// Reads an array as a board. Under a two-state `rule`, an array of only 0 and 255 is taken for a
/// black and white image, in which 255 is alive.
pub fn read<'a>(mut input: impl Read + 'a, rule: Rule) -> Result<Source<'a>> {
    let array = read_header(&mut input)?;
    let element = ElementType::of(&array.dtype())?;
    let &[height, width] = array.shape() else {
        return Err(invalid!(
            "a board is an array of two dimensions, and this one has shape {:?}",
            array.shape()
        ));
    };
    check_cell_count(width, height)?;
    let mut header = Header { has_boundary: true, has_true_cells: true, ..Header::default() };
    if width == 0 || height == 0 {
        header.warn(Header::EMPTY_NOTICE);
    } else {
        let side = |length: u64| length.try_into().unwrap_or(u32::MAX);
        header.size = Some(Size::new(side(width), side(height))?);
    }

    // An array in Fortran order is stored column by column, so read it transposed and turn it back.
    let orientation =
        Orientation { swaps_axes: array.order() == Order::Fortran, ..Orientation::default() };
    let stored = orientation.of(header.size.map(Size::rect).unwrap_or_default());
    let (mut bytes, mut first_live) = (Vec::new(), None);
    let parts = split_into_pieces(stored).map(move |piece| {
        element.read_states(&mut input, piece, &mut bytes)?;
        first_live = first_live.or_else(|| bytes.iter().copied().find(|&state| state != 0));
        if first_live == Some(u8::MAX) && rule.states() == 2 {
            if let Some(other) = bytes.iter().find(|state| (1..u8::MAX).contains(state)) {
                return Err(invalid!(
                    "the array holds both 255 and {other}, but the rule has only 2 states"
                ));
            }
            bytes.iter_mut().for_each(|state| *state &= 1);
        }
        let is_last = (piece.right(), piece.bottom()) == (stored.right(), stored.bottom());
        if is_last && input.read(&mut [0])? > 0 {
            notices::log_or_collect(
                "the .npy file has more after its first array, which was not read",
            );
        }
        let cells = Cells::from_array(piece, &bytes)?;
        if orientation.swaps_axes { cells.oriented(orientation) } else { Ok(cells) }
    });
    Ok(Source { header, content: Content::Parts(Box::new(parts)) })
}

/// Reads a three-dimensional array that is indexed `[pattern, y, x]`, one pattern at a time.
pub fn read_3d_array(mut input: impl Read) -> Result<impl Iterator<Item = Result<Cells>>> {
    let array = read_header(&mut input)?;
    let element = ElementType::of(&array.dtype())?;
    let (&[count, height @ 1..=4096, width @ 1..=4096], Order::C) = (array.shape(), array.order())
    else {
        let (shape, order) = (array.shape(), array.order());
        return Err(invalid!(
            "soups are an array in C order of shape (soups, y, x), with sides from 1 to 4096, and this one has shape {shape:?} in {order:?} order"
        ));
    };
    let (area, mut bytes) = (Rect::new(0, 0, width, height), Vec::new());
    Ok((0..count).map(move |_| {
        element.read_states(&mut input, area, &mut bytes)?;
        if bytes.iter().all(|state| [0, u8::MAX].contains(state)) {
            bytes.iter_mut().for_each(|state| *state &= 1);
        }
        Cells::from_array(area, &bytes)
    }))
}

/// Writes the states as `uint8`.
pub(super) fn save(out: &mut Output, contents: &BoardToSave) -> Result<()> {
    check_can_save(contents)?;
    if contents.size == Size::OPEN {
        notices::log_or_collect(
            "a .npy file keeps only the live part of the unbounded board, and opens as a torus of that size",
        );
    } else if contents.rule != Rule::default() || contents.edge != Edge::Torus {
        notices::log_or_collect("a .npy file does not keep the rule or the edge");
    }
    let area = saved_area(contents);
    npyz::WriteOptions::new_header_only()
        .dtype(<u8 as npyz::AutoSerialize>::default_dtype())
        .shape(&[area.height, area.width])
        .writer(&mut *out)
        .write_header_only()?;
    let is_inverted =
        true_cells::is_inverted(contents.size, contents.rule, contents.header.generation);
    for piece in split_into_pieces(area) {
        let mut states = vec![0; piece.area() as usize];
        for part in contents.cells.parts(piece) {
            part?.draw_bytes(piece, &mut states);
        }
        if is_inverted {
            states.iter_mut().for_each(|state| *state ^= 1);
        }
        out.write_all(&states)?;
    }
    Ok(())
}

pub(super) fn check_can_save(contents: &BoardToSave) -> Result<()> {
    true_cells::check_edge(contents.size, contents.edge, contents.rule)?;
    let area = saved_area(contents);
    check_cell_count(area.width, area.height)
}

/// The area that is saved: all of a bounded board, or the bounds of the cells on the unbounded board.
fn saved_area(contents: &BoardToSave) -> Rect {
    if contents.size == Size::OPEN { contents.bounds } else { contents.size.rect() }
}

fn check_cell_count(width: u64, height: u64) -> Result<()> {
    if width.saturating_mul(height) <= MAX_ARRAY_CELLS {
        return Ok(());
    }
    Err(invalid!(
        "an array of {width}x{height} has over 2^32 cells, which is the limit for a .npy file"
    ))
}

fn read_header(input: &mut impl Read) -> Result<NpyHeader> {
    let mut start = [0; 10];
    input.read_exact(&mut start).map_err(explain_if_truncated)?;
    // From version 2 of the format on, the header's length takes four bytes and not two.
    let [.., version, _, low, high] = start;
    let mut text =
        vec![0; usize::from(u16::from_le_bytes([low, high])) + 2 * usize::from(version > 1)];
    input.read_exact(&mut text).map_err(explain_if_truncated)?;
    // Refuse an implausible header before `npyz` sees it. Its parser takes exponential time on
    // nested brackets, and multiplies the sides without checking for overflow.
    let count = |symbols: &[u8]| text.iter().filter(|byte| symbols.contains(byte)).count();
    if count(b"([{") > 6 || count(b"0123456789") > 19 {
        return Err(invalid!(
            "the .npy file is not a plain array of two dimensions and at most 2^32 cells"
        ));
    }
    NpyHeader::from_reader(start.chain(&*text))
        .map_err(|error| invalid!("the .npy file's header is damaged: {error}"))
}

fn explain_if_truncated(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => invalid!("the .npy file is cut short"),
        _ => error.into(),
    }
}

/// The type of an array's elements, such as a little-endian integer of four bytes.
#[derive(Clone, Copy)]
struct ElementType {
    kind: TypeChar,
    bytes: usize,
    is_big_endian: bool,
}

impl ElementType {
    fn of(dtype: &DType) -> Result<Self> {
        use TypeChar::{Bool, Float, Int, Uint};
        if let DType::Plain(plain) = dtype
            && let (kind, bytes) = (plain.type_char(), plain.size_field() as usize)
            && matches!((kind, bytes), (Bool, 1) | (Int | Uint, 1 | 2 | 4 | 8) | (Float, 4 | 8))
        {
            return Ok(Self { kind, bytes, is_big_endian: plain.endianness() == Endianness::Big });
        }
        Err(invalid!(
            "the array's dtype is {}, and must be bool, an integer, float32 or float64",
            dtype.descr()
        ))
    }

    /// Reads a number for each cell of `area`, and leaves one byte for each in `bytes`. Fails if a
    /// number is not a state.
    fn read_states(self, input: &mut impl Read, area: Rect, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize(area.area() as usize * self.bytes, 0);
        input.read_exact(bytes).map_err(explain_if_truncated)?;
        if self.bytes == 1 && self.kind != TypeChar::Int {
            return Ok(());
        }
        let count = bytes.len() / self.bytes;
        for index in 0..count {
            let number = self.decode_number(&bytes[index * self.bytes..][..self.bytes]);
            bytes[index] = number as u8;
            if f64::from(bytes[index]) != number {
                return Err(invalid!(
                    "the array holds {number}, and a state is a whole number from 0 to 255"
                ));
            }
        }
        bytes.truncate(count);
        Ok(())
    }

    fn decode_number(self, bytes: &[u8]) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bytes = bytes.iter();
        let bits = if self.is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) };
        let unused = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            (TypeChar::Float, 4) => f32::from_bits(bits as u32).into(),
            (TypeChar::Float, _) => f64::from_bits(bits),
            (TypeChar::Int, _) => ((bits << unused) as i64 >> unused) as f64,
            _ => bits as f64,
        }
    }
}
