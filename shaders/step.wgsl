// Advances tiles by several generations. A workgroup holds a window of 256 by 256 cells in
// registers, ROWS rows to a lane. Each generation spoils one more ring of the window's halo, and
// the cells inside stay exact.
//
// Joined with `walls.wgsl`, one file each of `transfer/`, `exchange/` and `gates/`, and the rule's
// circuits `after_even` and `after_odd`. The two differ only for B0 rules.

struct Job {
    // Slots of the three by three tiles round this one, row by row. Slot 0 is always empty.
    slots: array<u32, 9>,
    width: u32,
    height: u32,
    west_width: u32,
    north_height: u32,
    // The sides at which the board ends.
    walls: u32,
}

// What a workgroup holds. Its first column and row are counted from the tile's.
struct Window {
    job: Job,
    left: i32,
    top: i32,
}

struct Pass {
    first_window: u32,
    generations: u32,
    // Of the first generation.
    parity: u32,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage> jobs: array<Job>;
@group(0) @binding(2) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(3) var<storage> sides: array<Sides>;

const LANES = (TILE + 2u * HALO) / ROWS;

// The rows just outside a lane's own.
struct Beyond {
    above: Row,
    below: Row,
}

// A lane's rows. Every loop over them runs the array's whole length, which is what makes Mesa
// unroll it and keep the rows in registers.
alias Band = array<Row, ROWS>;

// An even word and the odd one after it. A row is four pairs.
alias Pair = vec2<u32>;

// Cells with their neighbours in the row, and the two bits of each such trio's sum.
struct Trio {
    west: Pair,
    centre: Pair,
    east: Pair,
    ones: Pair,
    twos: Pair,
}

fn west_neighbours(row: Row) -> Row {
    return Row(vec4(row.odd.w << 1u, row.odd.xyz), row.even);
}

fn east_neighbours(row: Row) -> Row {
    return Row(row.odd, vec4(row.even.yzw, row.even.x >> 1u));
}

fn trio(row: Row, pair: u32) -> Trio {
    let centre = Pair(row.even[pair], row.odd[pair]);
    let west = Pair(west_neighbours(row).even[pair], centre.x);
    let east = Pair(centre.y, east_neighbours(row).odd[pair]);
    return summed(west, centre, east);
}

fn next_cells(above: Trio, middle: Trio, below: Trio, odd_generation: bool) -> Pair {
    if ALTERNATES && odd_generation {
        return after_odd(above, middle, below);
    }
    return after_even(above, middle, below);
}

fn row_below(band: ptr<function, Band>, beyond: Beyond, i: u32) -> Row {
    if i == ROWS - 1u {
        return beyond.below;
    }
    return (*band)[(i + 1u) % ROWS];
}

fn next_column(band: ptr<function, Band>, beyond: Beyond, pair: u32, odd_generation: bool) -> array<Pair, ROWS> {
    var column: array<Pair, ROWS>;
    var above = trio(beyond.above, pair);
    var middle = trio((*band)[0], pair);
    for (var i = 0u; i < ROWS; i++) {
        let below = trio(row_below(band, beyond, i), pair);
        column[i] = next_cells(above, middle, below, odd_generation);
        above = middle;
        middle = below;
    }
    return column;
}

// Going down one pair at a time holds a quarter of the sums that whole rows would.
fn advance(band: ptr<function, Band>, beyond: Beyond, odd_generation: bool) {
    var a = next_column(band, beyond, 0u, odd_generation);
    var b = next_column(band, beyond, 1u, odd_generation);
    var c = next_column(band, beyond, 2u, odd_generation);
    var d = next_column(band, beyond, 3u, odd_generation);
    for (var i = 0u; i < ROWS; i++) {
        (*band)[i] = Row(vec4(a[i].x, b[i].x, c[i].x, d[i].x), vec4(a[i].y, b[i].y, c[i].y, d[i].y));
    }
}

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
    // A loop of its own keeps the walls' cost from the tiles that touch none.
    if WALLED && (window.job.walls != 0u || !SKIPS_BRANCHES) {
        run_generations(window, lane, top, true, &band);
    } else {
        run_generations(window, lane, top, false, &band);
    }
    store_band(window, lane, top, &band);
}
