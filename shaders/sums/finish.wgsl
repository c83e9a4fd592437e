// Stores the next generation of the tiles, given which of their cells are born or survive. Each
// workgroup takes a tile, and each lane a row.
//
// Joined with the rule's circuits, which `states.wgsl` describes.

@group(0) @binding(1) var<storage> targets: array<RegionTile>;
@group(0) @binding(2) var<storage> lives: array<u32>;
@group(0) @binding(3) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read_write> new_cells: array<vec4<u32>>;

fn four_words(first: u32) -> vec4<u32> {
    return vec4(lives[first], lives[first + 1u], lives[first + 2u], lives[first + 3u]);
}

// Moves four words' cells west by `shift`, and fills the gap from the word `after` them.
fn moved_west(words: vec4<u32>, after: u32, shift: u32) -> vec4<u32> {
    // WGSL takes a shift modulo 32, so two shifts are needed to get 0 when `shift` is 0.
    return (words >> vec4(shift)) | ((vec4(words.yzw, after) << vec4(1u)) << vec4(31u - shift));
}

fn lives_in_row(place: RegionTile, y: u32) -> Row {
    let x = u32(place.tile.x) - HALO;
    let first = place.first_word + (u32(place.tile.y) + y) * place.row_words + x / 32u;
    let low = four_words(first);
    let high = four_words(first + 4u);
    let plain = Words(moved_west(low, high.x, x % 32u), moved_west(high, lives[first + 8u], x % 32u));
    return both(interleaved(plain), span(0u, place.tile.width));
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) y: u32) {
    let place = targets[summing.first_item + group.x];
    let slot = place.tile.slot;
    if y >= place.tile.height {
        return;
    }
    var planes: Planes;
    for (var plane = 0u; plane < STORED_PLANES; plane++) {
        planes[plane] = Row(cells[even_index(slot + plane, y)], cells[odd_index(slot + plane, y)]);
    }
    planes = decode(update(Planes(), encode(planes), Planes(), lives_in_row(place, y)));
    for (var plane = 0u; plane < STORED_PLANES; plane++) {
        new_cells[even_index(slot + plane, y)] = planes[plane].even;
        new_cells[odd_index(slot + plane, y)] = planes[plane].odd;
    }
}
