// Turns the texture of `density.wgsl` into the window's pixels: colours, grid lines and border.
// Positions are in pixels, and the host keeps them small so that floats hold them exactly.

struct Screen {
    alive: vec4<f32>,
    dead: vec4<f32>,
    grid: vec4<f32>,
    border: vec4<f32>,
    outside: vec4<f32>,
    board_start: vec2<f32>,
    board_end: vec2<f32>,
    texture_start: vec2<f32>,
    // A corner of some cell.
    grid_start: vec2<f32>,
    pixels_per_texel: f32,
    pixels_per_cell: f32,
    faintest: f32,
    full_density: f32,
    // Under a rule with more than two.
    states: array<vec4<f32>, 256>,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(0) @binding(1) var densities: texture_2d<f32>;

const SMALLEST_GRID = 5.0;
const BORDER_WIDTH = 2.0;

// One triangle that covers the viewport.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn density_at(texel: vec2<i32>) -> f32 {
    let last = vec2<i32>(textureDimensions(densities)) - 1;
    let nearest = clamp(texel, vec2(0), last);
    return select(0.0, textureLoad(densities, nearest, 0).r, all(nearest == texel));
}

// The twin of `shade` in `src/render/palette.rs`, for a density above 0.
fn shade(density: f32) -> f32 {
    let share = min(density / screen.full_density, 1.0);
    return max(share * sqrt(share), screen.faintest);
}

// Blends four blocks. Blocks are fixed to the board, so panning does not make them shimmer.
fn blended_shade(position: vec2<f32>) -> f32 {
    let first = vec2<i32>(floor(position - 0.5));
    let along = fract(position - 0.5);
    let weights = vec4(1.0 - along.x, along.x, 1.0 - along.x, along.x) * vec4(vec2(1.0 - along.y), vec2(along.y));
    let four = vec4(
        density_at(first),
        density_at(first + vec2(1, 0)),
        density_at(first + vec2(0, 1)),
        density_at(first + vec2(1, 1)),
    );
    // A lone block is widened rather than blended away.
    let presence = min(3.0 * dot(weights, sign(four)), 1.0);
    return presence * shade(dot(weights, four));
}

fn texel_at(pixel: vec2<f32>) -> vec2<f32> {
    return (pixel - screen.texture_start) / screen.pixels_per_texel;
}

fn cell_at(pixel: vec2<f32>) -> f32 {
    return density_at(vec2<i32>(floor(texel_at(pixel))));
}

fn colour_at(pixel: vec2<f32>, cell: vec4<f32>) -> vec4<f32> {
    let beyond = max(screen.board_start - pixel, pixel - screen.board_end);
    let distance = max(beyond.x, beyond.y);
    let surround = select(screen.outside, screen.border, distance < BORDER_WIDTH);

    let within_cell = (pixel - screen.grid_start) % screen.pixels_per_cell;
    let is_grid = (screen.pixels_per_cell >= SMALLEST_GRID) & any(within_cell < vec2(1.0));
    let board = select(cell, screen.grid, is_grid);
    return select(board, surround, distance > 0.0);
}

// These are separate entry points because Mesa 22's lavapipe rebuilds a shader that branches on a
// uniform at every draw, and leaks a megabyte each time.
@fragment
fn close_up(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return colour_at(position.xy, mix(screen.dead, screen.alive, cell_at(position.xy)));
}

@fragment
fn states(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return colour_at(position.xy, screen.states[u32(cell_at(position.xy))]);
}

@fragment
fn far_out(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return colour_at(position.xy, mix(screen.dead, screen.alive, blended_shade(texel_at(position.xy))));
}
