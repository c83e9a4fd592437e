// Advances tiles by several generations of a Generations rule. The cells in state 1 step as in
// `step.wgsl`, and the others' ages are counted beside them, in registers too.
//
// The rows and planes are written out one by one, for the reason that `transfer/tile.wgsl` gives.

const_assert ROWS <= 4u;

alias BandAges = array<Ages, ROWS>;

fn load_ages(window: Window, top: i32, bit: u32, ages: ptr<function, BandAges>) {
    if bit < AGE_BITS {
        var band: Band;
        load_band(in_plane(window, bit + 1u), top, &band);
        for (var i = 0u; i < ROWS; i++) {
            (*ages)[i][bit] = band[i];
        }
    }
}

fn store_ages(window: Window, lane: u32, top: i32, bit: u32, ages: ptr<function, BandAges>) {
    if bit < AGE_BITS {
        var band: Band;
        for (var i = 0u; i < ROWS; i++) {
            band[i] = (*ages)[i][bit];
        }
        store_band(in_plane(window, bit + 1u), lane, top, &band);
    }
}

fn age_row(i: u32, lives: ptr<function, Band>, alive: ptr<function, Band>, ages: ptr<function, BandAges>) {
    if i < ROWS {
        var row_ages = (*ages)[i];
        (*alive)[i] = age((*alive)[i], (*lives)[i], &row_ages);
        (*ages)[i] = row_ages;
    }
}

fn run_generations(window: Window, lane: u32, top: i32, alive: ptr<function, Band>, ages: ptr<function, BandAges>) {
    let ring = ring_of(window, top);
    for (var generation = 0u; generation < this_pass.generations; generation++) {
        var beyond = exchange(lane, (*alive)[0], (*alive)[ROWS - 1u]);
        if WALLED {
            apply_walls(ring, alive, &beyond);
        }
        var lives = *alive;
        advance(&lives, beyond, false);
        age_row(0u, &lives, alive, ages);
        age_row(1u, &lives, alive, ages);
        age_row(2u, &lives, alive, ages);
        age_row(3u, &lives, alive, ages);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, invocation: Invocation) {
    let window = window_of(this_pass.first_window + group.x);
    let lane = invocation.lane;
    let top = window.top + i32(lane * ROWS);

    var band: Band;
    var ages: BandAges;
    load_band(window, top, &band);
    load_ages(window, top, 0u, &ages);
    load_ages(window, top, 1u, &ages);
    load_ages(window, top, 2u, &ages);
    load_ages(window, top, 3u, &ages);
    load_ages(window, top, 4u, &ages);
    load_ages(window, top, 5u, &ages);
    load_ages(window, top, 6u, &ages);
    load_ages(window, top, 7u, &ages);
    for (var i = 0u; i < ROWS; i++) {
        band[i] = without(band[i], fading(ages[i]));
    }

    run_generations(window, lane, top, &band, &ages);

    for (var i = 0u; i < ROWS; i++) {
        band[i] = either(band[i], fading(ages[i]));
    }
    store_band(window, lane, top, &band);
    store_ages(window, lane, top, 0u, &ages);
    store_ages(window, lane, top, 1u, &ages);
    store_ages(window, lane, top, 2u, &ages);
    store_ages(window, lane, top, 3u, &ages);
    store_ages(window, lane, top, 4u, &ages);
    store_ages(window, lane, top, 5u, &ages);
    store_ages(window, lane, top, 6u, &ages);
    store_ages(window, lane, top, 7u, &ages);
}
