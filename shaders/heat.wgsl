// Adds heat to the density map from `density.wgsl`, by comparing it with the last map. A block's
// heat is 1 when the block has just changed, and fades to 0. `src/render/heat.rs` does this for
// films.
//
// In the output, red is the density, and blue is the heat. Green is the density an odd number of
// generations ago, or UNKNOWN. That lets the next pass compare with an even number of generations
// ago.

struct Comparison {
    // The position of this map's top-left corner in the last map, in the last map's texels.
    start: vec2<f32>,
    // How many texels of the last map span one texel of this map.
    scale: f32,
    // The side of a block, in cells.
    side: f32,
    // The factor by which the last map's heat fades.
    cooling: f32,
    // `POPULATION_CHANGE_SCALE` in `src/render/heat.rs`.
    change_scale: f32,
    // 1 if the board has advanced since the last map, and otherwise 0.
    has_advanced: u32,
    // 1 if it has advanced by an odd number of generations, and otherwise 0.
    is_odd_distance: u32,
}

@group(0) @binding(0) var<uniform> comparison: Comparison;
@group(0) @binding(1) var densities: texture_2d<f32>;
@group(0) @binding(2) var last: texture_2d<f32>;

const UNKNOWN = -1.0;
// Densities are stored as 16-bit floats, so a relative difference this small may be only rounding.
const ROUNDING = 1.0 / 512.0;
// Zoomed out, a block passes this fraction of its heat to its neighbours, so that a lone hot block
// shows.
const GLOW = 0.55;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn density_at(position: vec2<f32>) -> f32 {
    let density = textureLoad(densities, vec2<i32>(position), 0).r;
    return select(0.0, max(density, MIN_DENSITY), density > 0.0);
}

// The last map's texel at this position. If the zoom level has changed, its densities are not
// comparable and count as UNKNOWN, so only the heat carries over.
fn last_at(position: vec2<f32>) -> vec3<f32> {
    let texel = vec2<i32>(floor(comparison.start + position * comparison.scale));
    let nearest = clamp(texel, vec2(0), vec2<i32>(textureDimensions(last)) - 1);
    let found = select(vec3(UNKNOWN, UNKNOWN, 0.0), textureLoad(last, nearest, 0).rgb, all(nearest == texel));
    return vec3(select(vec2(UNKNOWN), found.rg, comparison.scale == 1.0), found.b);
}

@fragment
fn close_up(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let cell = density_at(position.xy);
    let before = last_at(position.xy);
    let has_changed = (before.r != UNKNOWN) & (before.r != cell);
    // A cell that the user erased leaves no trail.
    let fresh = max(f32(comparison.has_advanced), cell);
    return vec4(cell, UNKNOWN, select(before.b * comparison.cooling, fresh, has_changed), 1.0);
}

// Zoomed out, compare with the density an even number of generations ago, so that blinkers stay
// cold.
@fragment
fn far_out(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let at = position.xy;
    let density = density_at(at);
    let before = last_at(at);
    let is_odd = comparison.is_odd_distance == 1u;
    let compared = select(before.r, before.g, is_odd);
    let odd_density = select(select(before.g, UNKNOWN, comparison.has_advanced == 1u), before.r, is_odd);

    let difference = max(abs(density - compared) - ROUNDING * density, 0.0);
    let activity = select(1.0 - exp(-difference * comparison.side / comparison.change_scale), 0.0, compared == UNKNOWN);
    let beside = max(
        max(last_at(at - vec2(1.0, 0.0)).b, last_at(at + vec2(1.0, 0.0)).b),
        max(last_at(at - vec2(0.0, 1.0)).b, last_at(at + vec2(0.0, 1.0)).b),
    );
    let glow = GLOW * beside * beside * f32(comparison.has_advanced);
    return vec4(density, odd_density, max(max(before.b * comparison.cooling, glow), activity), 1.0);
}
