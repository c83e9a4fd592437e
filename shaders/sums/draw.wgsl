// Copies the tiles' cells that are in state 1 into their regions' rows. Each workgroup takes a tile,
// and each lane a row.

@group(0) @binding(1) var<storage> sources: array<RegionTile>;
@group(0) @binding(2) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> bits: array<atomic<u32>>;

fn stored_row(slot: u32, y: u32) -> Row {
    return Row(cells[even_index(slot, y)], cells[odd_index(slot, y)]);
}

fn add_word(source: RegionTile, row: u32, column: i32, word: u32) {
    if word != 0u && u32(column) < source.row_words {
        atomicOr(&bits[source.first_word + row * source.row_words + u32(column)], word);
    }
}

fn add_words(source: RegionTile, row: u32, column: i32, words: vec4<u32>) {
    add_word(source, row, column, words.x);
    add_word(source, row, column + 1, words.y);
    add_word(source, row, column + 2, words.z);
    add_word(source, row, column + 3, words.w);
}

// Moves four words' cells east by `shift`, and fills the gap from the word `before` them.
fn moved_east(words: vec4<u32>, before: u32, shift: u32) -> vec4<u32> {
    // WGSL takes a shift modulo 32, so two shifts are needed to get 0 when `shift` is 0.
    return (words << vec4(shift)) | ((vec4(before, words.xyz) >> vec4(1u)) >> vec4(31u - shift));
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) y: u32) {
    let source = sources[summing.first_item + group.x];
    let row = u32(source.tile.y + i32(y));
    if y >= source.tile.height || row >= source.rows {
        return;
    }
    var alive = stored_row(source.tile.slot, y);
    for (var plane = 1u; plane < summing.planes; plane++) {
        alive = without(alive, stored_row(source.tile.slot + plane, y));
    }
    let plain = in_reading_order(alive);
    let x = source.tile.x - i32(HALO);
    let column = x >> 5u;
    let shift = u32(x) % 32u;
    add_words(source, row, column, moved_east(plain.low, 0u, shift));
    add_words(source, row, column + 4, moved_east(plain.high, plain.low.w, shift));
    add_word(source, row, column + 8, moved_east(vec4(0u), plain.high.w, shift).x);
}
