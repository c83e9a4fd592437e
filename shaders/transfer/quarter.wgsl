// Loads and stores a window that has a quarter of a tile and a halo of DEEP_HALO cells. That takes
// four times the work of `tile.wgsl` for each cell, but an eighth of the dispatches. It suits a small
// board, which leaves most of a GPU idle and spends its time waiting between dispatches.

// The quarters on the left and on the right share every word, so each changes only its own bits.
@group(0) @binding(4) var<storage, read_write> new_cells: array<array<atomic<u32>, 4>>;
@group(0) @binding(5) var<storage, read_write> new_sides: array<array<atomic<u32>, 2>>;

const QUARTER = TILE / 2u;

fn window_of(index: u32) -> Window {
    let corner = vec2<i32>(vec2(index % 2u, index / 2u % 2u) * QUARTER) - i32(DEEP_HALO);
    return Window(jobs[index / 4u], corner.x, corner.y);
}

fn load_words(window: Window, source: Source, first: i32) -> vec4<u32> {
    return vec4(
        load_word(window, source, first),
        load_word(window, source, first + 2),
        load_word(window, source, first + 4),
        load_word(window, source, first + 6),
    );
}

fn load_row(window: Window, y: i32) -> Row {
    let source = source_of(window.job, y);
    return Row(load_words(window, source, 0), load_words(window, source, 1));
}

// A lane holds one or two rows.
fn load_band(window: Window, top: i32, band: ptr<function, Band>) {
    (*band)[0] = load_row(window, top);
    if ROWS > 1u {
        (*band)[ROWS - 1u] = load_row(window, top + 1);
    }
}

fn store_words(index: u32, stepped: vec4<u32>, mask: vec4<u32>) {
    for (var i = 0u; i < 4u; i++) {
        atomicAnd(&new_cells[index][i], ~mask[i]);
        atomicOr(&new_cells[index][i], stepped[i] & mask[i]);
    }
}

fn store_sides(index: u32, stepped: Sides, mask: Sides) {
    for (var i = 0u; i < 2u; i++) {
        atomicAnd(&new_sides[index][i], ~mask[i]);
        atomicOr(&new_sides[index][i], stepped[i] & mask[i]);
    }
}

// The window's words, moved to where the tile stores them.
fn in_place(window: Window, words: vec4<u32>) -> vec4<u32> {
    let bits = -(window.left + i32(HALO)) >> 3u;
    return vec4(shifted(words.x, bits), shifted(words.y, bits), shifted(words.z, bits), shifted(words.w, bits));
}

fn store_row(window: Window, y: u32, stepped: Row) {
    let job = window.job;
    let start = vec2<u32>(vec2(window.left, window.top) + i32(DEEP_HALO));
    if start.x < job.width && y >= start.y && y < min(start.y + QUARTER, job.height) {
        let mask = span(start.x, min(start.x + QUARTER, job.width));
        let row = Row(in_place(window, stepped.even), in_place(window, stepped.odd));
        store_words(even_index(job.slots[4], y), row.even, mask.even);
        store_words(odd_index(job.slots[4], y), row.odd, mask.odd);
        store_sides(sides_index(job.slots[4], y), sides_of(row, y, job.width), sides_of(mask, y, job.width));
    }
}

fn store_band(window: Window, lane: u32, top: i32, band: ptr<function, Band>) {
    store_row(window, u32(top), (*band)[0]);
    if ROWS > 1u {
        store_row(window, u32(top + 1), (*band)[ROWS - 1u]);
    }
}
