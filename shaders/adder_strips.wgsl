// Advances tiles by one generation under a wide rule that has a circuit of adders, on a software
// adapter. There, every load is slow, and so is compiling a copy of the circuit for each row. So each
// lane goes down a strip of ROWS rows in a loop, loads each row once, and keeps those that are within
// range. On a GPU that would take too many registers, so it uses `states.wgsl` instead.
//
// Joined with `transfer/tile.wgsl`, and the circuits that `states.wgsl` and `lives/adders.wgsl` describe.

const_assert ROWS % QUAD == 0u;

alias RowsInRange = array<Row, ROWS_IN_RANGE>;
// For each plane, the west and east halo of the quad that is being loaded.
alias Halos = array<Sides, STORED_PLANES>;

// Loads the live cells of row `y` as the last of `rows`, and drops the first.
fn move_down(window: Window, y: i32, is_first: bool, halos: ptr<function, Halos>, rows: ptr<function, RowsInRange>) {
    let i = u32(y) % QUAD;
    var planes: Planes;
    for (var plane = 0u; plane < STORED_PLANES; plane++) { // unroll
        let job = in_plane(window, plane).job;
        if is_first || i == 0u {
            (*halos)[plane] = load_halo(job, y - i32(i), !RAGGED);
        }
        planes[plane] = load_row(job, y - i32(i), i, (*halos)[plane], !RAGGED);
    }
    let alive = encode(planes)[0];
    for (var row = 0u; row < ROWS_IN_RANGE; row++) { // unroll
        (*rows)[row] = choose(row == 2u * RANGE, alive, (*rows)[(row + 1u) % ROWS_IN_RANGE]);
    }
}

// The stored planes of the next generation of row `y`, which is the middle one of `rows`.
fn next_row(slot: u32, y: u32, rows: RowsInRange) -> Planes {
    // The working planes after the first are the same as the stored ones.
    var planes: Planes;
    for (var plane = 0u; plane < STORED_PLANES; plane++) { // unroll
        if plane == 0u {
            planes[plane] = rows[RANGE];
        } else {
            planes[plane] = Row(cells[even_index(slot + plane, y)], cells[odd_index(slot + plane, y)]);
        }
    }
    return decode(update(Planes(), planes, Planes(), lives_by_sums(sum_columns(rows))));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let window = window_of(this_pass.first_window + group.x);
    let top = lane * ROWS;

    var halos: Halos;
    var rows: RowsInRange;
    let first = i32(top) - i32(RANGE);
    for (var y = first; y < i32(top + RANGE); y++) {
        move_down(window, y, y == first, &halos, &rows);
    }

    var quads: array<Sides, STORED_PLANES>;
    for (var y = top; y < min(top + ROWS, window.job.height); y++) {
        move_down(window, i32(y + RANGE), false, &halos, &rows);
        var planes = next_row(window.job.slots[4], y, rows);
        let i = y % QUAD;
        for (var plane = 0u; plane < STORED_PLANES; plane++) { // unroll
            let job = in_plane(window, plane).job;
            quads[plane] |= store_row(job, y - i, i, planes[plane], !RAGGED);
            if i == QUAD - 1u || y == job.height - 1u {
                new_sides[sides_index(job.slots[4], y)] = in_stored_order(job, quads[plane], !RAGGED);
                quads[plane] = Sides();
            }
        }
    }
}
