// Steps a wide rule by running sums over *regions*, which are rectangles of nearby tiles. Each
// generation takes three dispatches. `draw.wgsl` copies the regions' live cells into rows of bits in
// reading order, `prefixes.wgsl` computes prefix sums along those rows, and `step.wgsl` turns the
// sums into the next generation. `src/rule/wide/stretches.rs` explains the sums.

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
    // How many of a tile's rows a workgroup steps.
    strip_rows: u32,
    whole_stretches: u32,
    change_stretches: u32,
}

@group(0) @binding(0) var<uniform> summing: Summing;
