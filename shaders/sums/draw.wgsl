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
    for (var position = 0u; position < 256u; position += 32u) {
        let bytes = vec4(byte_at(alive, position), byte_at(alive, position + 8u), byte_at(alive, position + 16u), byte_at(alive, position + 24u));
        let word = any_word(bytes << vec4(0u, 8u, 16u, 24u));
        let x = source.tile.x + i32(position) - i32(HALO);
        let shift = u32(x) % 32u;
        add_word(source, row, x >> 5u, word << shift);
        // WGSL takes a shift modulo 32, so two shifts are needed to get 0 when `shift` is 0.
        add_word(source, row, (x >> 5u) + 1, (word >> 1u) >> (31u - shift));
    }
}
