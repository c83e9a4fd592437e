// Many generations of a batch whose boards are so small that a workgroup can hold whole groups in
// registers. Each lane holds a *block* of COLUMNS by ROWS cells, and trades its edges with the lanes
// round it before each generation.
//
// If the blocks do not divide a side evenly, the last ones along that side are *short* by one cell. The
// first cell of the next block then takes that place.
//
// Joined with `stepping.wgsl`, and either `terms.wgsl` or `circuit.wgsl`. The host defines WIDTH,
// HEIGHT and IS_TORUS for the boards, and COLUMNS, ROWS and GROUPS_PER_WORKGROUP.

const SIZE = vec2(WIDTH, HEIGHT);
const BLOCK = vec2(COLUMNS, ROWS);
const CELLS = COLUMNS * ROWS;
// How many blocks there are across and down a board, and how many of those are not short.
const BLOCKS = (SIZE + BLOCK - 1u) / BLOCK;
const FULL_BLOCKS = SIZE - BLOCKS * (BLOCK - 1u);
const LANES = GROUPS_PER_WORKGROUP * BLOCKS.x * BLOCKS.y;

// The block's cells in reading order, with a halo of one cell. The first cell is at PITCH + 1.
const PITCH = COLUMNS + 2u;
alias Block = array<u32, PITCH * (ROWS + 2u)>;
var<private> block: Block;
var<private> old_block: Block;

// One edge of each lane's block, in *pieces* of four cells. All four edges at once would not fit.
var<workgroup> edges: array<array<vec4<u32>, LANES>, (max(PITCH, ROWS) + 3u) / 4u>;

// Where a lane's block is stored.
struct Place {
    first_word: u32,
    size: vec2<u32>,
}

// A column or a row of `block`.
struct Edge {
    start: u32,
    length: u32,
    stride: u32,
}

// How a lane trades edges with the two lanes beside it along one axis.
struct Axis {
    is_short: bool,
    lane_before: u32,
    lane_after: u32,
    // Each of these is 0 where the board has a dead edge, and all ones elsewhere.
    mask_before: u32,
    mask_after: u32,
}

// The `Axis` of block number `index` out of `count`. The lanes of those blocks are `stride` apart.
fn axis_of(lane: u32, stride: u32, index: u32, count: u32, is_short: bool) -> Axis {
    let is_first = index == 0u;
    let is_last = index == count - 1u;
    return Axis(
        is_short,
        select(lane - stride, lane + (count - 1u) * stride, is_first),
        select(lane + stride, lane - (count - 1u) * stride, is_last),
        select(~0u, 0u, is_first && !IS_TORUS),
        select(~0u, 0u, is_last && !IS_TORUS),
    );
}

// The indices in `block` of piece number `i` of `edge`. The last piece may repeat the last cell.
fn piece_indices(edge: Edge, i: u32) -> vec4<u32> {
    return edge.start + min(4u * i + vec4(0u, 1u, 2u, 3u), vec4(edge.length - 1u)) * edge.stride;
}

fn piece_at(at: vec4<u32>) -> vec4<u32> {
    return vec4(block[at.x], block[at.y], block[at.z], block[at.w]);
}

fn set_piece(at: vec4<u32>, piece: vec4<u32>) {
    block[at.x] = piece.x;
    block[at.y] = piece.y;
    block[at.z] = piece.z;
    block[at.w] = piece.w;
}

// Fills the `halo` on one side of the block, and the halo on the opposite side. Between them are `depth`
// columns, or rows, which are `stride` apart in `block`.
fn trade_edges(lane: u32, axis: Axis, halo: Edge, depth: u32, stride: u32) {
    let pieces = (halo.length + 3u) / 4u;
    for (var i = 0u; i < pieces; i++) {
        let last = piece_indices(halo, i) + depth * stride;
        edges[i][lane] = select(piece_at(last), piece_at(last - stride), axis.is_short);
    }
    workgroupBarrier();
    for (var i = 0u; i < pieces; i++) {
        set_piece(piece_indices(halo, i), edges[i][axis.lane_before] & vec4(axis.mask_before));
    }
    workgroupBarrier();
    for (var i = 0u; i < pieces; i++) {
        edges[i][lane] = piece_at(piece_indices(halo, i) + stride);
    }
    workgroupBarrier();
    for (var i = 0u; i < pieces; i++) {
        let last = piece_indices(halo, i) + depth * stride;
        let beyond = edges[i][axis.lane_after] & vec4(axis.mask_after);
        set_piece(last + stride, beyond);
        set_piece(last, select(piece_at(last), beyond, axis.is_short));
    }
    workgroupBarrier();
}

fn load_cell(place: Place, x: u32, y: u32) {
    // Only the last column and the last row can lie outside a short block.
    let column = x - u32(x == COLUMNS - 1u && x >= place.size.x);
    let row = y - u32(y == ROWS - 1u && y >= place.size.y);
    block[(y + 1u) * PITCH + x + 1u] = present[place.first_word + row * WIDTH + column];
}

fn store_cell(place: Place, x: u32, y: u32) {
    if (x < COLUMNS - 1u || x < place.size.x) && (y < ROWS - 1u || y < place.size.y) {
        next[place.first_word + y * WIDTH + x] = block[(y + 1u) * PITCH + x + 1u];
    }
}

fn trio_at(at: u32) -> Trio {
    return trio_of(old_block[at - 1u], old_block[at], old_block[at + 1u]);
}

// The compiler notices that three cells need each `Trio`, and computes it once.
fn step_cell(rule: Rule, x: u32, y: u32) {
    let at = (y + 1u) * PITCH + x + 1u;
    block[at] = next_cells(rule, trio_at(at - PITCH), trio_at(at), trio_at(at + PITCH));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let wanted_group = (stepping.first_workgroup + workgroup.x) * GROUPS_PER_WORKGROUP + lane / (BLOCKS.x * BLOCKS.y);
    // Lanes beyond the last group must reach the barriers too, so they step a copy of it.
    let group = min(wanted_group, stepping.groups - 1u);
    let index = vec2(lane, lane / BLOCKS.x) % BLOCKS;
    let is_short = vec2(FULL_BLOCKS.x < BLOCKS.x && index.x >= FULL_BLOCKS.x, FULL_BLOCKS.y < BLOCKS.y && index.y >= FULL_BLOCKS.y);
    let corner = index * (BLOCK - 1u) + min(index, FULL_BLOCKS);
    let place = Place((group * HEIGHT + corner.y) * WIDTH + corner.x, BLOCK - vec2<u32>(is_short));
    let across = axis_of(lane, 1u, index.x, BLOCKS.x, is_short.x);
    let down = axis_of(lane, BLOCKS.x, index.y, BLOCKS.y, is_short.y);
    let rule = rule_of(group);

    for (var i = 0u; i < CELLS; i++) { // unroll
        load_cell(place, i / ROWS, i % ROWS);
    }
    let generations = stepping.generations;
    for (var generation = 0u; generation < generations; generation++) {
        trade_edges(lane, across, Edge(PITCH, ROWS, PITCH), COLUMNS, 1u);
        // These rows include the halo's columns, so this fills its corners too.
        trade_edges(lane, down, Edge(0u, PITCH, 1u), ROWS, PITCH);
        old_block = block;
        // Going down each column in turn keeps only three rows' sums in registers.
        for (var i = 0u; i < CELLS; i++) { // unroll
            step_cell(rule, i / ROWS, i % ROWS);
        }
    }
    if group == wanted_group {
        for (var i = 0u; i < CELLS; i++) { // unroll
            store_cell(place, i / ROWS, i % ROWS);
        }
    }
}
