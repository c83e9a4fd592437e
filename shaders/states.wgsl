// Advances tiles under a rule with several planes. It is `step.wgsl` with all the planes of a lane's
// rows in registers.
//
// Joined with the same files as `step.wgsl`, one file of `lives/`, and the rule's circuits
// `encode`, `update` and `decode`, which `src/rule/states/mod.rs` explains. The circuits work on
// `Planes`, which are the same row of each plane.
//
// The loops over rows and planes are unrolled by hand, for the reason that `band.wgsl` gives.

const_assert ROWS <= 4u && STORED_PLANES <= 9u && SHARED_PLANES < 32u;

alias Rows = array<Planes, ROWS>;

// The rows just outside a lane's own. Only the planes in SHARED_PLANES are filled.
struct Outside {
    above: Planes,
    below: Planes,
}

fn band_of(rows: ptr<function, Rows>, plane: u32) -> Band {
    var band: Band;
    for (var i = 0u; i < ROWS; i++) {
        band[i] = (*rows)[i][plane];
    }
    return band;
}

fn set_band(rows: ptr<function, Rows>, plane: u32, band: ptr<function, Band>) {
    for (var i = 0u; i < ROWS; i++) {
        (*rows)[i][plane] = (*band)[i];
    }
}

fn load_plane(window: Window, top: i32, plane: u32, rows: ptr<function, Rows>) {
    if plane < STORED_PLANES {
        var band: Band;
        load_band(in_plane(window, plane), top, &band);
        set_band(rows, plane, &band);
    }
}

fn store_plane(window: Window, lane: u32, top: i32, plane: u32, rows: ptr<function, Rows>) {
    if plane < STORED_PLANES {
        var band = band_of(rows, plane);
        store_band(in_plane(window, plane), lane, top, &band);
    }
}

fn encode_row(i: u32, rows: ptr<function, Rows>) {
    if i < ROWS {
        (*rows)[i] = encode((*rows)[i]);
    }
}

fn decode_row(i: u32, rows: ptr<function, Rows>) {
    if i < ROWS {
        (*rows)[i] = decode((*rows)[i]);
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

// Steps row `i` by a generation, if the lane has such a row. Returns the row as it was before, which
// is the next row's `above`.
fn update_row(i: u32, above: Planes, outside: Outside, lives: ptr<function, Band>, rows: ptr<function, Rows>) -> Planes {
    if i >= ROWS {
        return above;
    }
    let middle = (*rows)[i];
    var below = outside.below;
    if i + 1u < ROWS {
        below = (*rows)[i + 1u];
    }
    (*rows)[i] = update(above, middle, below, (*lives)[i]);
    return middle;
}

fn run_generation(ring: Ring, lane: u32, rows: ptr<function, Rows>) {
    var outside: Outside;
    share_plane(ring, lane, 0u, rows, &outside);
    share_plane(ring, lane, 1u, rows, &outside);
    share_plane(ring, lane, 2u, rows, &outside);
    share_plane(ring, lane, 3u, rows, &outside);
    share_plane(ring, lane, 4u, rows, &outside);

    var lives = band_of(rows, 0u);
    find_lives(lane, Beyond(outside.above[0], outside.below[0]), &lives);

    var above = update_row(0u, outside.above, outside, &lives, rows);
    above = update_row(1u, above, outside, &lives, rows);
    above = update_row(2u, above, outside, &lives, rows);
    update_row(3u, above, outside, &lives, rows);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, invocation: Invocation) {
    let window = window_of(this_pass.first_window + group.x);
    let lane = invocation.lane;
    let top = window.top + i32(lane * ROWS);

    var rows: Rows;
    load_plane(window, top, 0u, &rows);
    load_plane(window, top, 1u, &rows);
    load_plane(window, top, 2u, &rows);
    load_plane(window, top, 3u, &rows);
    load_plane(window, top, 4u, &rows);
    load_plane(window, top, 5u, &rows);
    load_plane(window, top, 6u, &rows);
    load_plane(window, top, 7u, &rows);
    load_plane(window, top, 8u, &rows);
    encode_row(0u, &rows);
    encode_row(1u, &rows);
    encode_row(2u, &rows);
    encode_row(3u, &rows);

    let ring = ring_of(window, top);
    for (var generation = 0u; generation < this_pass.generations; generation++) {
        run_generation(ring, lane, &rows);
    }

    decode_row(0u, &rows);
    decode_row(1u, &rows);
    decode_row(2u, &rows);
    decode_row(3u, &rows);
    store_plane(window, lane, top, 0u, &rows);
    store_plane(window, lane, top, 1u, &rows);
    store_plane(window, lane, top, 2u, &rows);
    store_plane(window, lane, top, 3u, &rows);
    store_plane(window, lane, top, 4u, &rows);
    store_plane(window, lane, top, 5u, &rows);
    store_plane(window, lane, top, 6u, &rows);
    store_plane(window, lane, top, 7u, &rows);
    store_plane(window, lane, top, 8u, &rows);
}
