// Moves cells between their planes in storage and a window in workgroup memory that has a byte for
// each cell. `tree.wgsl` and `lines.wgsl` both look up cells in that window.
//
// A workgroup steps OWN_ROWS rows of a tile. Its window has HALO_ROWS more above and below, and all 256
// positions of each row. The host defines those two constants, and PLANES and LAST_STATE.

@group(0) @binding(5) var<storage, read_write> new_cells: array<vec4<u32>>;

const WINDOW_ROWS = OWN_ROWS + 2u * HALO_ROWS;
const WINDOWS_PER_TILE = (TILE + OWN_ROWS - 1u) / OWN_ROWS;

// A *half row* is a row's even positions, or its odd ones. Its word g has four of the positions from
// 8g to 8g + 7. A 33rd word of zeros keeps every neighbour in bounds, and puts the starts of
// consecutive half rows in different banks of memory.
const HALF_ROW_WORDS = 33u;
var<workgroup> states: array<u32, 2u * WINDOW_ROWS * HALF_ROW_WORDS>;

// A half row in registers. Its word 8j + i is element j of vector i.
alias HalfRow = array<vec4<u32>, 8>;

const BYTE_SHIFTS = vec4(0u, 8u, 16u, 24u);
const LOWEST_BITS = vec4(0x01010101u);

fn bytes_of(word: u32) -> vec4<u32> {
    return (vec4(word) >> BYTE_SHIFTS) & vec4(0xffu);
}

// Byte k of word j becomes byte j of word k.
fn transposed_bytes(words: vec4<u32>) -> vec4<u32> {
    let low = bytes_of(words.x) | (bytes_of(words.y) << vec4(8u));
    return low | (bytes_of(words.z) << vec4(16u)) | (bytes_of(words.w) << vec4(24u));
}

// The four words of a stored row that start at `position`, and at 2, 4 and 6 positions further east.
fn stored_words(first_slot: u32, plane: u32, y: u32, position: i32) -> vec4<u32> {
    // The empty slot 0 serves for all planes.
    let slot = select(first_slot + plane, 0u, first_slot == 0u);
    var words = cells[select(even_index(slot, y), odd_index(slot, y), (position & 1) != 0)];
    words = select(words, words.yzwx, (position & 2) != 0);
    words = select(words, words.zwxy, (position & 4) != 0);
    let first = (vec4(position) + vec4(0, 2, 4, 6)) >> vec4(3u);
    return (words >> vec4<u32>(max(first, vec4(0)))) << vec4<u32>(max(-first, vec4(0)));
}

// Fills one half row of the window whose first own row is the tile's row `top`. Returns a bit for each
// of its words that has a cell above state 0.
fn load_half_row(job: Job, top: u32, half_row: u32) -> u32 {
    let source = source_of(job, i32(top + half_row / 2u) - i32(HALO_ROWS));
    let position = i32(half_row % 2u);
    var sums: HalfRow;
    var bits: vec4<u32>;
    // The planes can encode states that the rule lacks. To stay in bounds, those count as its last
    // state, with which each cell is compared from the highest plane down.
    var is_equal = vec4(~0u);
    var is_greater = vec4(0u);
    for (var left = PLANES; left > 0u; left--) {
        let plane = left - 1u;
        // Stored rows are empty outside their tile, so the three tiles' parts do not overlap.
        bits = stored_words(source.slots.x, plane, source.y, position + i32(job.west_width))
            | stored_words(source.slots.y, plane, source.y, position)
            | stored_words(source.slots.z, plane, source.y, position - i32(job.width));
        let last = vec4(0u - (((2u * LAST_STATE - 1u) >> plane) & 1u));
        is_greater |= is_equal & bits & ~last;
        is_equal &= ~(bits ^ last);
        bits = (bits & ~is_greater) | (last & is_greater);

        // Planes 0 and 1 each add 1 to the state, and each further plane adds twice as much.
        let weight = vec4(max(plane, 1u) - 1u);
        let transposed = transposed_bytes(bits);
        for (var i = 0u; i < 8u; i++) {
            sums[i] += ((transposed >> vec4(i)) & LOWEST_BITS) << weight;
        }
    }
    let start = half_row * HALF_ROW_WORDS;
    for (var i = 0u; i < 8u; i++) {
        states[start + i] = sums[i].x;
        states[start + 8u + i] = sums[i].y;
        states[start + 16u + i] = sums[i].z;
        states[start + 24u + i] = sums[i].w;
    }
    states[start + 32u] = 0u;
    return any_word(bits);
}

// Stores one half row of the window's own rows, counted from the first of those, if it is in the tile.
fn store_half_row(job: Job, top: u32, half_row: u32) {
    let y = top + half_row / 2u;
    if half_row >= 2u * OWN_ROWS || y >= job.height {
        return;
    }
    let start = (2u * HALO_ROWS + half_row) * HALF_ROW_WORDS;
    // Each cell's state minus 1, or 0 for state 0. The planes from 1 on hold the bits of this.
    var lessened: HalfRow;
    var occupied = vec4(0u);
    for (var i = 0u; i < 8u; i++) {
        let words = vec4(states[start + i], states[start + 8u + i], states[start + 16u + i], states[start + 24u + i]);
        let seven_bits = 127u * LOWEST_BITS;
        let is_above_0 = ((words | ((words & seven_bits) + seven_bits)) >> vec4(7u)) & LOWEST_BITS;
        occupied |= is_above_0 << vec4(i);
        lessened[i] = words - is_above_0;
    }
    let half = half_row % 2u;
    let in_tile = word_masks(EVEN_WORDS + half, 0u, job.width);
    new_cells[even_index(job.slots[4], y) + half * TILE] = transposed_bytes(occupied) & in_tile;
    for (var plane = 1u; plane < PLANES; plane++) {
        var bits = vec4(0u);
        for (var i = 0u; i < 8u; i++) {
            bits |= ((lessened[i] >> vec4(plane - 1u)) & LOWEST_BITS) << vec4(i);
        }
        new_cells[even_index(job.slots[4] + plane, y) + half * TILE] = transposed_bytes(bits) & in_tile;
    }
}
