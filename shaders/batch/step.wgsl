// One generation of many small boards. The twin of `src/backend/cpu/batch`.
//
// A group of 32 boards has one word for each cell, and bit b of each word belongs to board b. A lane goes
// down a strip of one column, so that each row's sums serve three rows of output from registers.
//
// Joined with `common/key.wgsl`, `chance.wgsl`, and either `terms.wgsl` or `circuit.wgsl`.

struct Stepping {
    seed: vec2<u32>,
    // A 64-bit number, with its low word first.
    generation: vec2<u32>,
    first_workgroup: u32,
    // The number in the whole batch of the buffers' first group, and how many groups they hold.
    first_group: u32,
    groups: u32,
    width: u32,
    height: u32,
    // All ones on a torus, and 0 with dead edges.
    beyond_edges: u32,
    // The chances, out of 2^31, that a cell keeps its state, and that it is then flipped.
    keeps: u32,
    flips: u32,
}

alias TrioBits = u32;

@group(0) @binding(0) var<uniform> stepping: Stepping;
@group(0) @binding(2) var<storage> present: array<u32>;
@group(0) @binding(3) var<storage, read_write> next: array<u32>;

fn majority(a: u32, b: u32, c: u32) -> u32 {
    return (a & b) | ((a ^ b) & c);
}

// The `Trio` at a cell of the group whose first word is at `start`. `y` may be one row outside the
// board: either the height, or -1 as an unsigned number.
fn trio_at(start: u32, x: u32, y: u32) -> Trio {
    let last_x = stepping.width - 1u;
    let is_beyond = y >= stepping.height;
    let wrapped = select(stepping.height - 1u, 0u, y == stepping.height);
    let row = start + select(y, wrapped, is_beyond) * stepping.width;
    let in_row = select(~0u, stepping.beyond_edges, is_beyond);
    let west = present[row + select(x - 1u, last_x, x == 0u)] & select(in_row, stepping.beyond_edges, x == 0u);
    let centre = present[row + x] & in_row;
    let east = present[row + select(x + 1u, 0u, x == last_x)] & select(in_row, stepping.beyond_edges, x == last_x);
    return Trio(west, centre, east, west ^ centre ^ east, majority(west, centre, east));
}

@compute @workgroup_size(BATCH_LANES)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let column = (stepping.first_workgroup + workgroup.x) * BATCH_LANES + lane;
    let strips = (stepping.height + STRIP_ROWS - 1u) / STRIP_ROWS;
    let x = column % stepping.width;
    let top = column / stepping.width % strips * STRIP_ROWS;
    let group = column / stepping.width / strips;
    if group >= stepping.groups {
        return;
    }
    let start = group * stepping.width * stepping.height;
    let rule = rule_of(group);
    let for_keeping = seed_for(stepping.first_group + group, 0);
    let for_flipping = seed_for(stepping.first_group + group, 1);

    var above = trio_at(start, x, top - 1u);
    var middle = trio_at(start, x, top);
    for (var y = top; y < min(top + STRIP_ROWS, stepping.height); y++) {
        let below = trio_at(start, x, y + 1u);
        let cell = y * stepping.width + x;
        var cells = next_cells(rule, above, middle, below);
        if IS_RANDOM {
            cells ^= (cells ^ middle.centre) & chosen(for_keeping, cell, stepping.keeps);
            cells ^= chosen(for_flipping, cell, stepping.flips);
        }
        next[start + cell] = cells;
        above = middle;
        middle = below;
    }
}
