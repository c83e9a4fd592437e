// Advances tiles by several generations, without touching memory between them (temporal blocking). A
// workgroup holds a window of 256 by 256 cells in registers, ROWS rows to a lane. Each generation
// makes one more ring of the window's halo stale, and the cells inside stay exact.
//
// These make it fast, in order of what they gain:
//
// 1. A cell is one bit, and adders made of bitwise gates count the neighbours of 32 cells at once.
// 2. A dispatch runs eight generations in registers. The halo that this needs is 12.1% of the work.
// 3. Each row's sums of three cells take two three-input gates a word, and serve the rows above and
//    below too. A lane works on two of a row's eight words at a time, so only a quarter of the sums
//    take registers at once.
// 4. From those sums, Life takes six three-input gates, or 13 instructions where there are no such
//    gates. `src/rule/circuit` searches for such a circuit for any rule.
// 5. A row's 256 cells are interleaved over its eight words, so a word's neighbours are the words
//    beside it. A row then needs 2 shifts instead of 16.
// 6. Neighbouring lanes load neighbouring 16-byte vectors, and the halo's columns are packed four
//    rows to a word.
// 7. The kernel has code for walls, or for sides that are not multiples of 8, only while an awake
//    tile needs it.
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
