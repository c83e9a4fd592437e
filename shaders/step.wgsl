// Advances tiles by several generations, without touching memory between them (temporal blocking). A
// workgroup holds a window of 256 by 256 cells in registers, ROWS rows to a lane. Each generation
// makes one more ring of the window's halo stale, and the cells inside stay exact.
//
// Joined with `band.wgsl`, `walls.wgsl`, and one file each of `transfer/`, `exchange/` and `gates/`.

fn run_generations(window: Window, lane: u32, top: i32, walled: bool, band: ptr<function, Band>) {
    let ring = ring_of(window, top);
    for (var generation = 0u; generation < this_pass.generations; generation++) {
        var beyond = exchange(lane, (*band)[0], (*band)[ROWS - 1u]);
        if walled {
            apply_walls(ring, band, &beyond);
        }
        advance(band, beyond, (this_pass.parity + generation) % 2u == 1u);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, invocation: Invocation) {
    let window = window_of(this_pass.first_window + group.x);
    let lane = invocation.lane;
    let top = window.top + i32(lane * ROWS);

    var band: Band;
    load_band(window, top, &band);
    // Walled tiles get a separate loop, so that the other tiles pay nothing for walls.
    if WALLED && (window.job.walls != 0u || !SKIPS_BRANCHES) {
        run_generations(window, lane, top, true, &band);
    } else {
        run_generations(window, lane, top, false, &band);
    }
    store_band(window, lane, top, &band);
}
