// Colours the density map from `density.wgsl` into the window's pixels, and adds the grid lines and
// the board's border. Positions are in pixels, and the host keeps them small so that floats hold
// them exactly. Columns of hexagons are slanted on the screen, so a pixel's position is first
// *straightened*: sheared onto the board's own axes.

struct Screen {
    alive: vec4<f32>,
    dead: vec4<f32>,
    grid: vec4<f32>,
    border: vec4<f32>,
    outside: vec4<f32>,
    bold_grid: vec4<f32>,
    young: vec4<f32>,
    trail: vec4<f32>,
    // The board's top-left and bottom-right corners, and then the density map's top-left corner.
    board_start: vec2<f32>,
    board_end: vec2<f32>,
    texture_start: vec2<f32>,
    // A position at which two bold grid lines cross.
    grid_start: vec2<f32>,
    // The length of the border's dashes, and the distance from the start of one dash to the next.
    dash: vec2<f32>,
    // 1 if the border has two lines, and otherwise 0.
    second_border: f32,
    // Zoomed out, a block with no heat is dimmed to this fraction of its shade.
    idle_brightness: f32,
    pixels_per_texel: f32,
    pixels_per_cell: f32,
    // In a mostly empty view: the faintest shade of a live block, and the density that gets the
    // full colour.
    min_shade: f32,
    full_density: f32,
    // The rectangle of the density map that is in view, in texels.
    view_start: vec2<f32>,
    view_size: vec2<f32>,
    // The change in the straightened position for each pixel down the screen. It is (0, 1) for
    // squares.
    down: vec2<f32>,
    // Cells of fewer pixels than this have no lines between them.
    min_pixels_for_grid: f32,
    // The colour of each state, under a rule with more than two.
    states: array<vec4<f32>, 256>,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(0) @binding(1) var densities: texture_2d<f32>;
// The icon of each state, from `src/render/icon_atlas.rs`. Only the entry point `icons` uses it.
@group(0) @binding(2) var icon_atlas: texture_2d<f32>;

const ICONS_PER_ROW = 16u;
const BOLD_LINE_SPACING = 10.0;
const BORDER_WIDTH = 2.0;

// How many blocks the vertex shader samples to choose the contrast.
const SAMPLES = 1024;
const MIN_SHADE_WHEN_CROWDED = 0.12;
const DEVIATIONS = 1.3;

// A pixel's position, and the view's contrast. `src/render/contrast.rs` explains the contrast, and
// computes it in the same way for files.
struct Pixel {
    @builtin(position) position: vec4<f32>,
    // The densities that get no colour and the full colour.
    @location(0) @interpolate(flat) densities: vec2<f32>,
    @location(1) @interpolate(flat) min_shade: f32,
    @location(2) @interpolate(flat) heat_damping: f32,
}

// Makes one triangle that covers the viewport. Each of its corners samples the view to choose the
// contrast, which is far cheaper than doing that for every pixel.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Pixel {
    var sums = vec4(0.0);
    for (var sample = 0; sample < SAMPLES; sample++) {
        // This low-discrepancy sequence (R2) covers a square evenly, and does not line up with any
        // regular pattern of cells.
        let place = fract(f32(sample) * vec2(0.754877666, 0.569840291));
        let block = block_at(vec2<i32>(screen.view_start + place * screen.view_size));
        sums += sign(block.x) * vec4(1.0, block.x, block.x * block.x, block.y);
    }
    let means = sums / max(sums.x, 1.0);
    let spread = DEVIATIONS * sqrt(max(means.z - means.y * means.y, 0.0));
    let coverage = sums.x / SAMPLES;
    let crowding = ramp(0.05, 0.3, coverage);
    let high = min(means.y + spread, 1.0);
    return Pixel(
        vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0),
        mix(vec2(0.0, screen.full_density), vec2(clamp(means.y - spread, 0.0, 0.995 * high), high), crowding),
        mix(screen.min_shade, MIN_SHADE_WHEN_CROWDED, coverage * coverage * coverage * coverage),
        crowding * ramp(0.35, 0.8, means.w),
    );
}

fn ramp(start: f32, end: f32, value: f32) -> f32 {
    return saturate((value - start) / (end - start));
}

// A block's density, and its heat if `heat.wgsl` has added that. Both are 0 outside the map.
fn block_at(texel: vec2<i32>) -> vec2<f32> {
    let last = vec2<i32>(textureDimensions(densities)) - 1;
    let nearest = clamp(texel, vec2(0), last);
    return select(vec2(0.0), textureLoad(densities, nearest, 0).rb, all(nearest == texel));
}

// The shade for a density that is above 0.
fn shade(density: f32, pixel: Pixel) -> f32 {
    let share = ramp(pixel.densities.x, pixel.densities.y, density);
    return max(share * sqrt(share), pixel.min_shade);
}

// The shade and heat at a pixel, interpolated between the four nearest blocks. Blocks are fixed to
// the board, so panning does not make them shimmer.
fn blended(pixel: Pixel) -> vec2<f32> {
    let position = texel_at(straightened(pixel));
    let first = vec2<i32>(floor(position - 0.5));
    let along = fract(position - 0.5);
    let weights = vec4(1.0 - along.x, along.x, 1.0 - along.x, along.x) * vec4(vec2(1.0 - along.y), vec2(along.y));
    let four = transpose(mat4x2(
        block_at(first),
        block_at(first + vec2(1, 0)),
        block_at(first + vec2(0, 1)),
        block_at(first + vec2(1, 1)),
    ));
    // Boost the weight of live blocks, so that interpolation widens a lone block and does not fade
    // it out.
    let presence = min(3.0 * dot(weights, sign(four[0])), 1.0);
    let density = dot(weights, four[0]);
    // A block is under two pixels wide, unless the view has zoomed in since the map was drawn.
    // Until the next map comes, show the true density, since a bright block would look like a
    // patch of live cells.
    let magnified = ramp(2.0, 6.0, screen.pixels_per_texel);
    let lit = mix(presence * shade(density, pixel), density, magnified);
    return vec2(lit, dot(weights, four[1]) * mix(1.0, density * density, magnified));
}

fn straightened(pixel: Pixel) -> vec2<f32> {
    return vec2(pixel.position.x, 0.0) + pixel.position.y * screen.down;
}

fn texel_at(pixel: vec2<f32>) -> vec2<f32> {
    return (pixel - screen.texture_start) / screen.pixels_per_texel;
}

fn cell_at(pixel: vec2<f32>) -> vec2<f32> {
    return block_at(vec2<i32>(floor(texel_at(pixel))));
}

// The colour of a pixel outside the board: the border or the background. `beyond` is how far
// outside the pixel is, on each axis.
fn surround(pixel: vec2<f32>, beyond: vec2<f32>) -> vec4<f32> {
    let from_corner = abs(pixel - screen.board_start);
    let along = select(from_corner.x, from_corner.y, beyond.x > beyond.y);
    let line = floor(max(beyond.x, beyond.y) / BORDER_WIDTH);
    let is_line = (line == 0.0) | (line == 2.0 * screen.second_border);
    return select(screen.outside, screen.border, is_line & (along % screen.dash.y < screen.dash.x));
}

fn is_on_line(pixel: vec2<f32>, spacing: f32) -> bool {
    return (screen.pixels_per_cell >= screen.min_pixels_for_grid) & any((pixel - screen.grid_start) % spacing < vec2(1.0));
}

fn colour_at(pixel: vec2<f32>, cell: vec4<f32>) -> vec4<f32> {
    let line = select(screen.grid, screen.bold_grid, is_on_line(pixel, BOLD_LINE_SPACING * screen.pixels_per_cell));
    let board = select(cell, line, is_on_line(pixel, screen.pixels_per_cell));
    let beyond = max(screen.board_start - pixel, pixel - screen.board_end);
    return select(board, surround(pixel, beyond), any(beyond > vec2(0.0)));
}

// Each zoom and palette has an entry point of its own, because Mesa 22's lavapipe rebuilds a shader
// that branches on a uniform at every draw, and leaks a megabyte each time. The colours match
// `Palette::colour` in `src/render/palette.rs`.
@fragment
fn close_up(pixel: Pixel) -> @location(0) vec4<f32> {
    return colour_at(straightened(pixel), mix(screen.dead, screen.alive, cell_at(straightened(pixel)).x));
}

@fragment
fn close_up_with_heat(pixel: Pixel) -> @location(0) vec4<f32> {
    let cell = cell_at(straightened(pixel));
    let lit = mix(screen.alive, screen.young, cell.y);
    return colour_at(straightened(pixel), mix(mix(screen.dead, screen.trail, cell.y), lit, cell.x));
}

@fragment
fn states(pixel: Pixel) -> @location(0) vec4<f32> {
    return colour_at(straightened(pixel), screen.states[u32(cell_at(straightened(pixel)).x)]);
}

@fragment
fn icons(pixel: Pixel) -> @location(0) vec4<f32> {
    let place = straightened(pixel);
    let state = u32(cell_at(place).x);
    let side = textureDimensions(icon_atlas).x / ICONS_PER_ROW;
    let in_icon = min(vec2<u32>(fract(texel_at(place)) * f32(side)), vec2(side - 1u));
    let texel = vec2(state % ICONS_PER_ROW, state / ICONS_PER_ROW) * side + in_icon;
    return colour_at(place, textureLoad(icon_atlas, texel, 0));
}

@fragment
fn far_out(pixel: Pixel) -> @location(0) vec4<f32> {
    return colour_at(straightened(pixel), mix(screen.dead, screen.alive, blended(pixel).x));
}

@fragment
fn far_out_with_heat(pixel: Pixel) -> @location(0) vec4<f32> {
    let block = blended(pixel);
    let heat = block.y * mix(1.0, block.x * sqrt(block.x), pixel.heat_damping);
    let lit = mix(screen.alive, screen.young, heat);
    let glow = mix(screen.dead, screen.trail, min(4.0 * heat, 1.0));
    return colour_at(straightened(pixel), mix(glow, lit, max(screen.idle_brightness * block.x, sqrt(heat))));
}

// Mixes the colours of the four nearest blocks' commonest states, weighted by each block's nearness
// and density.
@fragment
fn far_out_with_states(pixel: Pixel) -> @location(0) vec4<f32> {
    let position = texel_at(straightened(pixel)) - 0.5;
    let last = vec2<i32>(textureDimensions(densities)) - 1;
    var total = vec4(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let texel = floor(position) + vec2(f32(corner % 2), f32(corner / 2));
        let block = textureLoad(densities, clamp(vec2<i32>(texel), vec2(0), last), 0);
        let weights = 1.0 - abs(position - texel);
        total += weights.x * weights.y * block.r * screen.states[min(u32(block.a), 255u)];
    }
    // Every state's colour has an alpha of 1, so `total.a` is the sum of the weights.
    let lit = total / max(total.a, 1e-20);
    return colour_at(straightened(pixel), mix(screen.dead, lit, sqrt(blended(pixel).x)));
}

// Draws hexagonal cells, under any palette. It finds the pixel's cell as `cell_at` in
// `src/render/hexagons.rs` does.
@fragment
fn hexagons(pixel: Pixel) -> @location(0) vec4<f32> {
    let point = texel_at(straightened(pixel)) - 0.5;
    var nearest = vec2(0.0);
    // The squared distances to the nearest centre of a cell, and to the second nearest.
    var closest = vec2(9.0);
    for (var corner = 0; corner < 4; corner++) {
        let middle = floor(point) + vec2(f32(corner % 2), f32(corner / 2));
        let away = point - middle;
        let squared = dot(away, away) - away.x * away.y;
        nearest = select(nearest, middle, squared < closest.x);
        closest = vec2(min(closest.x, squared), min(closest.y, max(closest.x, squared)));
    }
    let cell = block_at(vec2<i32>(nearest));
    let colour = mix(screen.states[u32(cell.x)], mix(screen.trail, screen.young, sign(cell.x)), cell.y);
    let pixels_from_edge = (closest.y - closest.x) / 2.0 * screen.pixels_per_cell;
    let line = f32(screen.pixels_per_cell >= screen.min_pixels_for_grid) * saturate(1.0 - pixels_from_edge);
    let middle = screen.texture_start + (nearest + 0.5) * screen.pixels_per_texel;
    let is_outside = any(max(screen.board_start - middle, middle - screen.board_end) > vec2(0.0));
    return select(mix(colour, screen.grid, line), screen.outside, is_outside);
}
