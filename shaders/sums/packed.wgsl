// Arithmetic on the counts of 32 cells that are side by side in a row.
//
// A count takes a *field* of FIELD_BITS, which is 16 or 32. With 16, cells i and i + 16 share a word,
// and one addition serves both. The lower field may then borrow from the upper one in the middle of
// a sum, but the borrow is repaid by the end, because no count is negative.

const IS_PAIRED = FIELD_BITS == 16u;
// A word with 1 in each field.
const ONES = select(1u, 0x10001u, IS_PAIRED);
// The top bit of each field, which no count reaches.
const TOP_BITS = ONES << (FIELD_BITS - 1u);
const VECTORS = FIELD_BITS / 4u;
const ELEMENTS = vec4(0u, 1u, 2u, 3u);

// The count of cell i is in element i % 4 of vector i / 4 % VECTORS.
alias Counts = array<vec4<u32>, VECTORS>;

// For each of 32 cells, a sum of up to MAX_TERMS terms that are each -1, 0 or 1. Each term is stored
// plus 1, and cell i has nibble i / 4 of element i % 4.
struct Differences {
    nibbles: vec4<u32>,
    terms: u32,
}

const MAX_TERMS = 7u;

fn in_nibbles(cells: u32) -> vec4<u32> {
    return (vec4(cells) >> ELEMENTS) & vec4(0x11111111u);
}

// Adds 1 for each cell of `added`, and subtracts 1 for each cell of `removed`.
fn with_term(sum: Differences, added: u32, removed: u32) -> Differences {
    return Differences(sum.nibbles + in_nibbles(added) + in_nibbles(~removed), sum.terms + 1u);
}

// The part of `sum` that belongs to one vector of `Counts`.
fn in_fields(sum: Differences, vector: u32) -> vec4<u32> {
    return ((sum.nibbles >> vec4(4u * vector)) & vec4(15u * ONES)) - vec4(sum.terms * ONES);
}

// Adds to each count the sum of all the differences to its west. `first` has that sum for the cells
// in the first word of `counts`.
fn add_running_sums(sum: Differences, first: u32, counts: ptr<function, Counts>) {
    var x = first;
    for (var vector = 0u; vector < VECTORS; vector++) { // unroll
        let steps = in_fields(sum, vector);
        let y = x + steps.x;
        let z = y + steps.y;
        let w = z + steps.z;
        (*counts)[vector] += vec4(x, y, z, w);
        x = w + steps.w;
    }
}

// The cells whose counts are from `first` to `last`. Adding the right number to a field sets its top
// bit exactly if the count has reached a limit.
fn counts_within(first: u32, last: u32, counts: ptr<function, Counts>) -> u32 {
    var cells = vec4(0u);
    for (var vector = 0u; vector < VECTORS; vector++) { // unroll
        let is_enough = (*counts)[vector] + vec4(TOP_BITS - first * ONES);
        let is_too_many = (*counts)[vector] + vec4(TOP_BITS - (last + 1u) * ONES);
        cells += (is_enough & ~is_too_many & vec4(TOP_BITS)) >> (vec4(FIELD_BITS - 1u - 4u * vector) - ELEMENTS);
    }
    return any_word(cells);
}
