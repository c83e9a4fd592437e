// Copies tiles from one bank into the ghost slots of another, where their neighbours can see them.
// It also gathers and scatters the tiles that the shards of a split board send each other.

struct Crossing {
    source: u32,
    ghost: u32,
}

@group(0) @binding(0) var<uniform> first_crossing: u32;
@group(0) @binding(1) var<storage> crossings: array<Crossing>;
@group(0) @binding(2) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(3) var<storage> sides: array<Sides>;
@group(0) @binding(4) var<storage, read_write> ghost_cells: array<vec4<u32>>;
@group(0) @binding(5) var<storage, read_write> ghost_sides: array<Sides>;

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) y: u32) {
    let crossing = crossings[first_crossing + group.x];
    ghost_cells[even_index(crossing.ghost, y)] = cells[even_index(crossing.source, y)];
    ghost_cells[odd_index(crossing.ghost, y)] = cells[odd_index(crossing.source, y)];
    if y % QUAD == 0u {
        ghost_sides[sides_index(crossing.ghost, y)] = sides[sides_index(crossing.source, y)];
    }
}
