// Steps a wide rule by running sums over *regions*, which are rectangles of nearby tiles. Each
// generation takes four dispatches:
//
// 1. `draw.wgsl` copies the regions' live cells into rows of bits in reading order.
// 2. `prefixes.wgsl` computes prefix sums along those rows.
// 3. `count.wgsl` counts each cell's neighbours, and marks the cells that are born or survive.
// 4. `finish.wgsl` makes the tiles' next generation from those marks.
//
// `src/rule/wide/stretches.rs` explains the sums.

// A tile, placed in its region. The region's rows lie end to end from `first_word` on.
struct RegionTile {
    tile: Placed,
    first_word: u32,
    row_words: u32,
    rows: u32,
}

struct Summing {
    first_item: u32,
    planes: u32,
}

@group(0) @binding(0) var<uniform> summing: Summing;
