// One generation of a batch, whose boards may have any size and may be updated at random. A lane goes
// down a strip of one column, so that each row's sums serve three rows of output from registers.
//
// Joined with `stepping.wgsl`, `common/key.wgsl`, `chance.wgsl`, and either `terms.wgsl` or `circuit.wgsl`.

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
    return trio_of(west, centre, east);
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
    let first_digit = group * stepping.chance_stride;

    var above = trio_at(start, x, top - 1u);
    var middle = trio_at(start, x, top);
    for (var y = top; y < min(top + STRIP_ROWS, stepping.height); y++) {
        let below = trio_at(start, x, y + 1u);
        let cell = y * stepping.width + x;
        var cells = next_cells(rule, above, middle, below);
        if IS_RANDOM {
            cells ^= (cells ^ middle.centre) & chosen(for_keeping, cell, first_digit, stepping.keep_digits);
            cells ^= chosen(for_flipping, cell, first_digit + 32u, stepping.flip_digits);
        }
        next[start + cell] = cells;
        above = middle;
        middle = below;
    }
}
