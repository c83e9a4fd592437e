// Loads and stores a window that has one whole tile and a halo of HALO cells. Each lane loads its own
// rows, and stores those of them that are inside the tile.
//
// A tile is `aligned` if its sides, and the height of the tile above, are multiples of eight, as
// nearly all are. Then a quad of rows comes from one tile, and no cell changes its word on the way
// to a halo. The flag is a constant in every call, so the compiler drops the other case's code.
//
// A lane holds QUAD_ROWS_HELD rows of each of QUADS_HELD quads.

@group(0) @binding(4) var<storage, read_write> new_cells: array<vec4<u32>>;
@group(0) @binding(5) var<storage, read_write> new_sides: array<Sides>;

fn window_of(index: u32) -> Window {
    return Window(jobs[index], -i32(HALO), -i32(HALO));
}

fn is_aligned(job: Job) -> bool {
    return !RAGGED || (SKIPS_BRANCHES && (job.width | job.height | job.north_height) % 8u == 0u);
}

// For each word, the bit that holds the last of its cells in the tile.
fn last_bits(job: Job, aligned: bool) -> Row {
    let whole = vec4(job.width / 8u);
    return choose(aligned, Row(whole, whole), Row(first_bits(EVEN_WORDS, job.width), first_bits(ODD_WORDS, job.width)));
}

// Rotates each byte left.
fn rotated_bytes(bytes: u32, places: u32) -> u32 {
    let moved_up = 0x01010101u * ((0xffu << places) & 0xffu);
    return ((bytes << places) & moved_up) | ((bytes >> (8u - places)) & ~moved_up);
}

fn facing_sides(source: Source) -> Sides {
    return Sides(sides[sides_index(source.slots.x, source.y)].y, sides[sides_index(source.slots.z, source.y)].x);
}

// The west and east halo of the quad that row `y` is in. Bit w of a row's byte belongs in word w.
fn load_halo(job: Job, y: i32, aligned: bool) -> Sides {
    if aligned {
        return facing_sides(source_of(job, y));
    }
    // Next to a tile whose height is not a multiple of four, the halo spans two stored quads.
    let first = source_of(job, y & -i32(QUAD));
    let last = source_of(job, y | i32(QUAD - 1u));
    let halo = (facing_sides(first) >> sides_shift(first.y)) | (facing_sides(last) << (24u - sides_shift(last.y)));
    return Sides(halo.x, rotated_bytes(halo.y, job.width % 8u));
}

// Adds the west and east halo cells to four words of a row. `places` says which bit of `halo` belongs
// in each word, and `last` which bit of each word holds its last cell of the tile.
fn with_halo(words: vec4<u32>, halo: Sides, places: vec4<u32>, last: vec4<u32>) -> vec4<u32> {
    let west = (vec4(halo.x) >> places) & vec4(1u);
    // Shifting up and back down with the sign fills a word with one bit.
    let east = vec4<u32>(vec4<i32>(vec4(halo.y) << (31u - places)) >> vec4(31u));
    return words | west | (east & (vec4(2u) << last));
}

// Row `i` of the quad that starts at `y`.
fn load_row(job: Job, y: i32, i: u32, halo: Sides, aligned: bool) -> Row {
    var source = source_of(job, y + i32(i));
    if aligned {
        source = source_of(job, y);
        source.y = (source.y & ~(QUAD_ROWS_HELD - 1u)) | i;
    }
    let last = last_bits(job, aligned);
    return Row(
        with_halo(cells[even_index(source.slots.y, source.y)], halo, i * 8u + EVEN_WORDS, last.even),
        with_halo(cells[odd_index(source.slots.y, source.y)], halo, i * 8u + ODD_WORDS, last.odd),
    );
}

fn load_quad(job: Job, top: i32, first: u32, aligned: bool, band: ptr<function, Band>) {
    let y = top + i32(first);
    let halo = load_halo(job, y, aligned) >> sides_shift(u32(y));
    for (var i = 0u; i < QUAD_ROWS_HELD; i++) { // unroll
        (*band)[first + i] = load_row(job, y, i, halo, aligned);
    }
}

fn load_quads(job: Job, top: i32, aligned: bool, band: ptr<function, Band>) {
    for (var quad = 0u; quad < QUADS_HELD; quad++) { // unroll
        load_quad(job, top, quad * QUAD, aligned, band);
    }
}

fn load_band(window: Window, top: i32, band: ptr<function, Band>) {
    if is_aligned(window.job) {
        load_quads(window.job, top, true, band);
    } else {
        load_quads(window.job, top, false, band);
    }
}

// Takes one bit from each of a row's eight words, and returns them as byte `i` of the result. `bits`
// says which bit to take from each word.
fn collected(row: Row, bits: Row, i: u32) -> u32 {
    let even = ((row.even >> bits.even) & vec4(1u)) << (i * 8u + EVEN_WORDS);
    let odd = ((row.odd >> bits.odd) & vec4(1u)) << (i * 8u + ODD_WORDS);
    return any_word(even) | any_word(odd);
}

// Stores row `i` of the quad that starts at `y`, and returns its part of the sides.
fn store_row(job: Job, y: u32, i: u32, stepped: Row, aligned: bool) -> Sides {
    let last = last_bits(job, aligned);
    let row = both(stepped, Row((vec4(2u) << last.even) - 2u, (vec4(2u) << last.odd) - 2u));
    let is_inside = select(y + i, y, aligned) < job.height;
    if is_inside {
        new_cells[even_index(job.slots[4], y + i)] = row.even;
        new_cells[odd_index(job.slots[4], y + i)] = row.odd;
    }
    let part = Sides(collected(row, Row(vec4(1u), vec4(1u)), i), collected(row, last, i));
    return select(Sides(), part, is_inside || aligned);
}

// `store_row` gives each row's last cells in the order of their words. This puts the westmost first.
fn in_stored_order(job: Job, part: Sides, aligned: bool) -> Sides {
    if aligned {
        return part;
    }
    return Sides(part.x, rotated_bytes(part.y, 8u - job.width % 8u));
}

// Combines the `Sides` of a quad whose rows are in several lanes. Each lane passes what it has to the
// lane above, until the quad's first lane has the whole.
fn gathered(lane: u32, part: Sides) -> Sides {
    var whole = part;
    for (var rows = ROWS; rows < QUAD; rows += ROWS) {
        whole |= exchange(lane, Row(whole.xyxy, vec4(0u)), Row()).below.even.xy;
    }
    return whole;
}

fn store_quad(job: Job, lane: u32, top: i32, first: u32, aligned: bool, band: ptr<function, Band>) {
    let y = u32(top) + first;
    var part = Sides();
    for (var i = 0u; i < QUAD_ROWS_HELD; i++) { // unroll
        part |= store_row(job, y, i, (*band)[first + i], aligned);
    }
    let quad = gathered(lane, in_stored_order(job, part, aligned) << sides_shift(y));
    if y % QUAD == 0u && y < job.height {
        new_sides[sides_index(job.slots[4], y)] = quad;
    }
}

fn store_quads(job: Job, lane: u32, top: i32, aligned: bool, band: ptr<function, Band>) {
    for (var quad = 0u; quad < QUADS_HELD; quad++) { // unroll
        store_quad(job, lane, top, quad * QUAD, aligned, band);
    }
}

fn store_band(window: Window, lane: u32, top: i32, band: ptr<function, Band>) {
    if is_aligned(window.job) {
        store_quads(window.job, lane, top, true, band);
    } else {
        store_quads(window.job, lane, top, false, band);
    }
}
