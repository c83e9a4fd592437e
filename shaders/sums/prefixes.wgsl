// Stores each word of a row together with the number of live cells before it. It also clears the
// word, ready for the next run of `draw.wgsl`. Each lane takes a row.

struct RowGroup {
    first_word: u32,
    row_words: u32,
    rows: u32,
}

@group(0) @binding(1) var<storage> groups: array<RowGroup>;
@group(0) @binding(2) var<storage, read_write> bits: array<u32>;
@group(0) @binding(3) var<storage, read_write> prefixes: array<vec2<u32>>;

@compute @workgroup_size(GROUP_ROWS)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let group = groups[summing.first_item + id.x];
    if row >= group.rows {
        return;
    }
    let first = group.first_word + row * group.row_words;
    var total = 0u;
    for (var index = first; index < first + group.row_words; index++) {
        let word = bits[index];
        prefixes[index] = vec2(word, total);
        total += countOneBits(word);
        bits[index] = 0u;
    }
}
