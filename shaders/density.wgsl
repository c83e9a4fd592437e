// Draws the current buffer of cells into a density map: a texture in which each texel stands for a
// square block of cells, and holds the fraction of them that are alive. Each tile is drawn as one
// quad, and blending adds up the tiles that share a block. When a block is one cell, each bit plane
// of the tile is drawn, and the planes add up to the cell's state.

struct Texels {
    // The top-left cell of the top-left block.
    origin: vec2<i32>,
    // The texture's width and height.
    count: vec2<u32>,
    // A block is 2^level cells a side.
    level: u32,
    planes: u32,
}

@group(0) @binding(0) var<uniform> texels: Texels;
@group(0) @binding(1) var<storage> cells: array<vec4<u32>>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) slot: u32,
    // The tile's top-left, in cells from `texels.origin`.
    @location(1) @interpolate(flat) start: vec2<i32>,
    @location(2) @interpolate(flat) size: vec2<i32>,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) slot: u32,
    @location(1) top_left: vec2<i32>,
    @location(2) size: vec2<i32>,
) -> Corner {
    let start = top_left - texels.origin;
    let first = start >> vec2(texels.level);
    let last = (start + size - 1) >> vec2(texels.level);
    let texel = select(first, last + 1, vec2(corner % 2u == 1u, corner >= 2u));
    let unit = vec2<f32>(texel) / vec2<f32>(texels.count);
    return Corner(vec4(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0), slot, start, size);
}

// How many cells of the fragment's block are set in the tile's plane at `slot`.
fn cells_in_block(tile: Corner, slot: u32) -> u32 {
    let side = 1 << texels.level;
    let block = vec2<i32>(tile.position.xy) * side - tile.start;
    let start = vec2<u32>(clamp(block, vec2(0), tile.size));
    let end = vec2<u32>(clamp(block + side, vec2(0), tile.size));
    let columns = span(start.x, end.x);
    var count = 0u;
    for (var y = start.y; y < end.y; y++) {
        count += population(both(Row(cells[even_index(slot, y)], cells[odd_index(slot, y)]), columns));
    }
    return count;
}

fn density_of(alive: u32) -> f32 {
    let side = f32(1 << texels.level);
    return select(0.0, max(f32(alive) / side / side, MIN_DENSITY), alive > 0u);
}

@fragment
fn block_density(tile: Corner) -> @location(0) vec4<f32> {
    let plane = (tile.slot - 1u) % texels.planes;
    return vec4(density_of(cells_in_block(tile, tile.slot) << (max(plane, 1u) - 1u)));
}

// For a rule with more states: writes the density in red, and the block's commonest state in alpha.
// If tiles share a block, blending keeps the highest state. `Blocks::majority_states` in
// `src/geometry/mod.rs` finds the state in the same way.
@fragment
fn block_density_and_state(tile: Corner) -> @location(0) vec4<f32> {
    let alive = cells_in_block(tile, tile.slot);
    var state = min(alive, 1u);
    for (var plane = 1u; plane < texels.planes; plane++) {
        state += u32(cells_in_block(tile, tile.slot + plane) > alive / 2u) << (plane - 1u);
    }
    return vec4(density_of(alive), 0.0, 0.0, f32(state));
}
