// Adds heat to the texture of `density.wgsl`, by comparing it with the last picture. A block's heat
// is 1 when it has just changed, and fades to 0. `src/render/heat.rs` does this for films.
//
// Red is the density. Green is the density one picture ago, if that was an odd number of generations
// ago. Blue is the heat.

struct Comparison {
    // Where this picture starts in the last one, and how many of its texels make one here.
    start: vec2<f32>,
    scale: f32,
    // The side of a block, in cells.
    side: f32,
    cooling: f32,
    change_scale: f32,
    // Whether generations have passed since the last picture, and whether an odd number: 0 or 1.
    has_advanced: u32,
    is_odd_distance: u32,
}

@group(0) @binding(0) var<uniform> comparison: Comparison;
@group(0) @binding(1) var densities: texture_2d<f32>;
@group(0) @binding(2) var last: texture_2d<f32>;

const UNKNOWN = -1.0;
// The least normal 16-bit float, and how far two roundings to such floats may differ.
const MIN_DENSITY = 1.0 / 16384.0;
const ROUNDING = 1.0 / 512.0;
// Zoomed out, a block passes this share of its heat to its neighbours, so that a lone one shows.
const GLOW = 0.55;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn density_at(position: vec2<f32>) -> f32 {
    let density = textureLoad(densities, vec2<i32>(position), 0).r;
    return select(0.0, max(density, MIN_DENSITY), density > 0.0);
}

// After a zoom, only the heat carries over.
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

// This compares with the density an even number of generations ago, so that blinkers stay cold.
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
