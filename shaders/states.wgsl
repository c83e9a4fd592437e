// Advances tiles under a rule with several planes. It is `step.wgsl` with all the planes of a lane's
// rows in registers.
//
// Joined with the same files as `step.wgsl`, one file of `lives/`, and the rule's circuits
// `encode`, `update` and `decode`, which `src/rule/states/mod.rs` explains. The circuits work on
// `Planes`, which are the same row of each plane.

alias Rows = array<Planes, ROWS>;

// The rows just outside a lane's own. Only the planes in SHARED_PLANES are filled.
struct Outside {
    above: Planes,
    below: Planes,
}

fn band_of(rows: ptr<function, Rows>, plane: u32) -> Band {
    var band: Band;
    for (var i = 0u; i < ROWS; i++) { // unroll
        band[i] = (*rows)[i][plane];
    }
    return band;
}

fn set_band(rows: ptr<function, Rows>, plane: u32, band: ptr<function, Band>) {
    for (var i = 0u; i < ROWS; i++) { // unroll
        (*rows)[i][plane] = (*band)[i];
    }
}

fn share_plane(ring: Ring, lane: u32, plane: u32, rows: ptr<function, Rows>, outside: ptr<function, Outside>) {
    if ((SHARED_PLANES >> plane) & 1u) == 1u {
        var band = band_of(rows, plane);
        var beyond = exchange(lane, band[0], band[ROWS - 1u]);
        if WALLED {
            apply_walls(ring, &band, &beyond);
            set_band(rows, plane, &band);
        }
        (*outside).above[plane] = beyond.above;
        (*outside).below[plane] = beyond.below;
    }
}

fn run_generation(ring: Ring, lane: u32, rows: ptr<function, Rows>) {
    var outside: Outside;
    for (var plane = 0u; plane < PLANES; plane++) { // unroll
        share_plane(ring, lane, plane, rows, &outside);
    }

    var lives = band_of(rows, 0u);
    find_lives(lane, Beyond(outside.above[0], outside.below[0]), &lives);

    // The row above, as it was before this generation.
    var above = outside.above;
    for (var i = 0u; i < ROWS; i++) { // unroll
        let middle = (*rows)[i];
        var below = outside.below;
        if i + 1u < ROWS {
            below = (*rows)[(i + 1u) % ROWS];
        }
        (*rows)[i] = update(above, middle, below, lives[i]);
        above = middle;
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, invocation: Invocation) {
    let window = window_of(this_pass.first_window + group.x);
    let lane = invocation.lane;
    let top = window.top + i32(lane * ROWS);

    var rows: Rows;
    for (var plane = 0u; plane < STORED_PLANES; plane++) { // unroll
        var band: Band;
        load_band(in_plane(window, plane), top, &band);
        set_band(&rows, plane, &band);
    }
    for (var i = 0u; i < ROWS; i++) { // unroll
        rows[i] = encode(rows[i]);
    }

    let ring = ring_of(window, top);
    for (var generation = 0u; generation < this_pass.generations; generation++) {
        run_generation(ring, lane, &rows);
    }

    for (var i = 0u; i < ROWS; i++) { // unroll
        rows[i] = decode(rows[i]);
    }
    for (var plane = 0u; plane < STORED_PLANES; plane++) { // unroll
        var band = band_of(&rows, plane);
        store_band(in_plane(window, plane), lane, top, &band);
    }
}
