// How a tile's cells are laid out. `src/geometry/tile.rs` draws the bit order.

// 256 positions, interleaved over eight words: position p is bit p / 8 of word p % 8.
struct Row {
    even: vec4<u32>, // words 0, 2, 4, 6
    odd: vec4<u32>,  // words 1, 3, 5, 7
}

// A *quad* is four consecutive rows. `Sides` has a byte for each row of a quad: in x its first eight
// cells, and in y its last eight. The tiles to the west and east need nothing else of those rows for
// their halos.
alias Sides = vec2<u32>;

// A tile, and the cells of the board that it covers.
struct Placed {
    slot: u32,
    x: i32,
    y: i32,
    width: u32,
    height: u32,
}

const EVEN_WORDS = vec4(0u, 2u, 4u, 6u);
const ODD_WORDS = vec4(1u, 3u, 5u, 7u);
const BANDS = TILE / 8u;
const QUAD = 4u;
const QUADS = TILE / QUAD;

// The index in a buffer of cells of the even words of row `y`. Rows that are eight apart are adjacent
// in memory, so that when each lane holds eight rows, neighbouring lanes load neighbouring addresses.
fn even_index(slot: u32, y: u32) -> u32 {
    return slot * 2u * TILE + (y % 8u) * BANDS + y / 8u;
}

fn odd_index(slot: u32, y: u32) -> u32 {
    return even_index(slot, y) + TILE;
}

fn sides_index(slot: u32, y: u32) -> u32 {
    return slot * QUADS + y / QUAD;
}

fn sides_shift(y: u32) -> vec2<u32> {
    return vec2(y % QUAD * 8u);
}

fn both(a: Row, b: Row) -> Row {
    return Row(a.even & b.even, a.odd & b.odd);
}

fn either(a: Row, b: Row) -> Row {
    return Row(a.even | b.even, a.odd | b.odd);
}

fn without(a: Row, b: Row) -> Row {
    return Row(a.even & ~b.even, a.odd & ~b.odd);
}

fn differing(a: Row, b: Row) -> Row {
    return Row(a.even ^ b.even, a.odd ^ b.odd);
}

fn choose(condition: bool, a: Row, b: Row) -> Row {
    return Row(select(b.even, a.even, condition), select(b.odd, a.odd, condition));
}

fn population(row: Row) -> u32 {
    return dot(countOneBits(row.even) + countOneBits(row.odd), vec4(1u));
}

fn any_word(words: vec4<u32>) -> u32 {
    return words.x | words.y | words.z | words.w;
}

// In each of these words, the bit that holds the first position at or after `position`.
fn first_bits(words: vec4<u32>, position: u32) -> vec4<u32> {
    return (vec4(position + 7u) - words) / 8u;
}

fn word_masks(words: vec4<u32>, start: u32, end: u32) -> vec4<u32> {
    return (vec4(1u) << first_bits(words, HALO + end)) - (vec4(1u) << first_bits(words, HALO + start));
}

// A mask of the tile's columns from `start` up to `end`.
fn span(start: u32, end: u32) -> Row {
    return Row(word_masks(EVEN_WORDS, start, end), word_masks(ODD_WORDS, start, end));
}

// The eight cells from `position` on, as a byte whose lowest bit is the westmost.
fn byte_at(row: Row, position: u32) -> u32 {
    let even = (row.even >> first_bits(EVEN_WORDS, position)) & vec4(1u);
    let odd = (row.odd >> first_bits(ODD_WORDS, position)) & vec4(1u);
    return any_word((even << ((EVEN_WORDS - position) % 8u)) | (odd << ((ODD_WORDS - position) % 8u)));
}

// The inverse of `byte_at`.
fn row_with_byte(byte: u32, position: u32) -> Row {
    let even = (vec4(byte) >> ((EVEN_WORDS - position) % 8u)) & vec4(1u);
    let odd = (vec4(byte) >> ((ODD_WORDS - position) % 8u)) & vec4(1u);
    return Row(even << first_bits(EVEN_WORDS, position), odd << first_bits(ODD_WORDS, position));
}

// The bytes of row `y` in the `Sides` of its quad. The other rows' bytes are 0.
fn sides_of(row: Row, y: u32, width: u32) -> Sides {
    return Sides(byte_at(row, HALO), byte_at(row, width)) << sides_shift(y);
}

// The board's column for a bit of one of a row's words.
fn cell_x(tile: Placed, word: u32, bit: u32) -> i32 {
    return tile.x + i32(bit * 8u + word) - i32(HALO);
}
