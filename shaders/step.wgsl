// Advances tiles by up to HALO generations. A workgroup holds one tile and its halo in
// registers, ROWS rows to a lane. Each generation spoils one more ring of the halo, and the tile
// inside stays exact.
//
// Joined with `walls.wgsl`, one of `exchange/`, and the rule's circuits `after_even` and
// `after_odd`. The two differ only for B0 rules.

struct Job {
    // Slots of the three by three tiles round this one, row by row. Slot 0 is always empty.
    slots: array<u32, 9>,
    width: u32,
    height: u32,
    north_height: u32,
    // The sides at which the board ends.
    walls: u32,
}

struct Pass {
    first_job: u32,
    generations: u32,
    // Of the first generation.
    parity: u32,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage> jobs: array<Job>;
@group(0) @binding(2) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(3) var<storage> sides: array<u32>;
@group(0) @binding(4) var<storage, read_write> new_cells: array<vec4<u32>>;
@group(0) @binding(5) var<storage, read_write> new_sides: array<u32>;

const LANES = (TILE + 2u * HALO) / ROWS;

// The rows just outside a lane's own.
struct Beyond {
    above: Row,
    below: Row,
}

// A lane's rows. Every loop over them runs the array's whole length, which is what makes Mesa
// unroll it and keep the rows in registers.
alias Band = array<Row, ROWS>;

// Cells with their neighbours in the row, and the two bits of each such trio's sum.
struct Trio {
    west: vec4<u32>,
    centre: vec4<u32>,
    east: vec4<u32>,
    ones: vec4<u32>,
    twos: vec4<u32>,
}

struct SummedRow {
    even: Trio,
    odd: Trio,
}

fn west_neighbours(row: Row) -> Row {
    return Row(vec4(row.odd.w << 1u, row.odd.xyz), row.even);
}

fn east_neighbours(row: Row) -> Row {
    return Row(row.odd, vec4(row.even.yzw, row.even.x >> 1u));
}

// An even cell and the odd one after it are in both their trios, so they are added once.
fn summed(row: Row) -> SummedRow {
    let west = west_neighbours(row).even;
    let east = east_neighbours(row).odd;
    let one = row.even ^ row.odd;
    let two = row.even & row.odd;
    return SummedRow(
        Trio(west, row.even, row.odd, one ^ west, two | (one & west)),
        Trio(row.even, row.odd, east, one ^ east, two | (one & east)),
    );
}

fn next_cells(above: Trio, middle: Trio, below: Trio, odd_generation: bool) -> vec4<u32> {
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

fn advance(band: ptr<function, Band>, beyond: Beyond, odd_generation: bool) {
    var above = summed(beyond.above);
    var middle = summed((*band)[0]);
    for (var i = 0u; i < ROWS; i++) {
        let below = summed(row_below(band, beyond, i));
        (*band)[i] = Row(
            next_cells(above.even, middle.even, below.even, odd_generation),
            next_cells(above.odd, middle.odd, below.odd, odd_generation),
        );
        above = middle;
        middle = below;
    }
}

// Row `y` of the tile, which may lie in the halo, with the halo cells on either side of it.
fn load_row(job: Job, y: i32) -> Row {
    var slots = vec3(job.slots[3], job.slots[4], job.slots[5]);
    var source_y = u32(y);
    if y < 0 {
        slots = vec3(job.slots[0], job.slots[1], job.slots[2]);
        source_y += job.north_height;
    } else if y >= i32(job.height) {
        slots = vec3(job.slots[6], job.slots[7], job.slots[8]);
        source_y -= job.height;
    }
    // Rows past the halo of a short tile never matter, but must be read from somewhere.
    source_y = min(source_y, TILE - 1u);
    let own = Row(cells[even_index(slots.y, source_y)], cells[odd_index(slots.y, source_y)]);
    let west = row_with_byte(sides[sides_index(slots.x, source_y)] >> 8u, 0u);
    let east = row_with_byte(sides[sides_index(slots.z, source_y)], HALO + job.width);
    return either(own, either(west, east));
}

fn store_row(job: Job, y: i32, with_halo: Row) {
    let row = both(with_halo, span(0u, job.width));
    let row_sides = sides_of(row, job.width);
    if u32(y) < job.height {
        new_cells[even_index(job.slots[4], u32(y))] = row.even;
        new_cells[odd_index(job.slots[4], u32(y))] = row.odd;
        new_sides[sides_index(job.slots[4], u32(y))] = row_sides;
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, invocation: Invocation) {
    let job = jobs[this_pass.first_job + group.x];
    let lane = invocation.lane;
    let top = i32(lane * ROWS) - i32(HALO);

    var band: Band;
    for (var i = 0u; i < ROWS; i++) {
        band[i] = load_row(job, top + i32(i));
    }
    for (var generation = 0u; generation < this_pass.generations; generation++) {
        var beyond = exchange(lane, band[0], band[ROWS - 1u]);
        if WALLED && (job.walls != 0u || !SKIPS_BRANCHES) {
            apply_walls(job, top, &band, &beyond);
        }
        advance(&band, beyond, (this_pass.parity + generation) % 2u == 1u);
    }
    for (var i = 0u; i < ROWS; i++) {
        store_row(job, top + i32(i), band[i]);
    }
}
