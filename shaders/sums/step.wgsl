// Steps a *strip*, which is some consecutive rows of a tile. First each lane goes down one column,
// keeping a running count of each cell's neighbours. Then each lane stores one row.
//
// Joined with the rule's tests `is_born` and `survives`, and the circuits that `states.wgsl` describes.

// A run of cells in a row, relative to the cell being counted. If `end < start`, it is subtracted.
struct Stretch {
    y: i32,
    start: i32,
    end: i32,
}

@group(0) @binding(1) var<storage> targets: array<RegionTile>;
// The stretches for a whole count, and then those for its change from the row above.
@group(0) @binding(2) var<storage> stretches: array<Stretch>;
@group(0) @binding(3) var<storage> prefixes: array<vec2<u32>>;
@group(0) @binding(4) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(5) var<storage, read_write> new_cells: array<vec4<u32>>;

// For each column of the strip, which of its cells are born or survive, 32 rows to a word.
var<workgroup> columns: array<array<u32, TILE>, 8>;

fn counted_word(place: RegionTile, x: u32, y: u32) -> vec2<u32> {
    return prefixes[place.first_word + y * place.row_words + x / 32u];
}

fn prefix(place: RegionTile, x: i32, y: i32) -> u32 {
    let word = counted_word(place, u32(x), u32(y));
    return word.y + countOneBits(word.x & ((1u << (u32(x) % 32u)) - 1u));
}

fn sum(place: RegionTile, cell: vec2<i32>, first: u32, count: u32) -> u32 {
    var total = 0u;
    for (var index = first; index < first + count; index++) {
        let stretch = stretches[index];
        let y = cell.y + stretch.y;
        total += prefix(place, cell.x + stretch.end, y) - prefix(place, cell.x + stretch.start, y);
    }
    return total;
}

fn run_down(place: RegionTile, x: u32, top: u32, rows: u32) {
    var count = 0u;
    var column = 0u;
    for (var row = 0u; row < rows; row++) {
        let cell = vec2(place.tile.x + i32(x), place.tile.y + i32(top + row));
        let is_running = row > 0u && summing.change_stretches > 0u;
        let first_stretch = select(0u, summing.whole_stretches, is_running);
        let stretch_count = select(summing.whole_stretches, summing.change_stretches, is_running);
        count = select(0u, count, is_running) + sum(place, cell, first_stretch, stretch_count);

        let is_alive = ((counted_word(place, u32(cell.x), u32(cell.y)).x >> (u32(cell.x) % 32u)) & 1u) == 1u;
        column |= u32(select(is_born(count), survives(count), is_alive)) << (row % 32u);
        if row % 32u == 31u || row == rows - 1u {
            columns[row / 32u][x] = column;
            column = 0u;
        }
    }
}

// Reads a row of the strip from `columns`, and returns the four of its interleaved words whose
// numbers are in `words`.
fn interleaved(row: u32, words: vec4<u32>) -> vec4<u32> {
    let line = &columns[row / 32u];
    var all = vec4(0u);
    for (var band = 0u; band < BANDS; band++) {
        let x = band * 8u + words;
        let four = vec4((*line)[x.x], (*line)[x.y], (*line)[x.z], (*line)[x.w]);
        all |= ((four >> vec4(row % 32u)) & vec4(1u)) << vec4(band + 1u);
    }
    return all;
}

fn stored_row(slot: u32, y: u32) -> Row {
    return Row(cells[even_index(slot, y)], cells[odd_index(slot, y)]);
}

fn store_row(slot: u32, y: u32, row: Row) {
    new_cells[even_index(slot, y)] = row.even;
    new_cells[odd_index(slot, y)] = row.odd;
}

fn finish_row(tile: Placed, y: u32, lives: Row) {
    var planes: Planes;
    for (var plane = 0u; plane < STORED_PLANES; plane++) {
        planes[plane] = stored_row(tile.slot + plane, y);
    }
    planes = decode(update(Planes(), encode(planes), Planes(), both(lives, span(0u, tile.width))));
    for (var plane = 0u; plane < STORED_PLANES; plane++) {
        store_row(tile.slot + plane, y, planes[plane]);
    }
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = summing.first_item + group.x;
    let strips = (TILE + summing.strip_rows - 1u) / summing.strip_rows;
    let place = targets[item / strips];
    let top = item % strips * summing.strip_rows;
    let rows = min(top + summing.strip_rows, max(place.tile.height, top)) - top;

    if lane < place.tile.width {
        run_down(place, lane, top, rows);
    }
    workgroupBarrier();
    if lane < rows {
        finish_row(place.tile, top + lane, Row(interleaved(lane, EVEN_WORDS), interleaved(lane, ODD_WORDS)));
    }
}
