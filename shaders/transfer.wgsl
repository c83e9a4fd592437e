// Fills a lane's rows from the tile and its neighbours, and writes back those inside the tile.
// Rows are counted from the tile's first, so the halo's north rows are negative.

// Where a row comes from: the tiles to the west, in the middle and to the east, and its row there.
struct Source {
    slots: vec3<u32>,
    y: u32,
}

fn source_of(job: Job, y: i32) -> Source {
    var source = Source(vec3(job.slots[3], job.slots[4], job.slots[5]), u32(y));
    if y < 0 {
        source = Source(vec3(job.slots[0], job.slots[1], job.slots[2]), u32(y) + job.north_height);
    } else if y >= i32(job.height) {
        source = Source(vec3(job.slots[6], job.slots[7], job.slots[8]), u32(y) - job.height);
    }
    // Rows past the halo of a short tile never matter, but must be read from somewhere.
    return Source(source.slots, min(source.y, TILE - 1u));
}

fn facing_sides(source: Source) -> Sides {
    return Sides(sides[sides_index(source.slots.x, source.y)].y, sides[sides_index(source.slots.z, source.y)].x);
}

// The west and east halo of the quad that starts at `y`. Next to a tile whose height is not a
// multiple of four, it spans two stored quads.
fn load_halo(job: Job, y: i32) -> Sides {
    let first = source_of(job, y);
    let last = source_of(job, y + i32(QUAD - 1u));
    return (facing_sides(first) >> sides_shift(first.y)) | (facing_sides(last) << (24u - sides_shift(last.y)));
}

fn load_row(job: Job, y: i32, quad_halo: Sides) -> Row {
    let source = source_of(job, y);
    let own = Row(cells[even_index(source.slots.y, source.y)], cells[odd_index(source.slots.y, source.y)]);
    let halo = quad_halo >> sides_shift(u32(y));
    return either(own, either(row_with_byte(halo.x, 0u), row_with_byte(halo.y, HALO + job.width)));
}

fn load_band(job: Job, top: i32, band: ptr<function, Band>) {
    var quad_halo: Sides;
    for (var i = 0u; i < ROWS; i++) {
        let y = top + i32(i);
        if i % QUAD == 0u {
            quad_halo = load_halo(job, y & -i32(QUAD));
        }
        (*band)[i] = load_row(job, y, quad_halo);
    }
}

// Where lanes hold less than a quad, each hands its sides up until the quad's first has them all.
fn gathered(lane: u32, part: Sides) -> Sides {
    var whole = part;
    for (var rows = ROWS; rows < QUAD; rows += ROWS) {
        whole |= exchange(lane, Row(whole.xyxy, vec4(0u)), Row()).below.even.xy;
    }
    return whole;
}

fn store_sides(job: Job, y: u32, quad: Sides) {
    if y % QUAD == 0u && y < job.height {
        new_sides[sides_index(job.slots[4], y)] = quad;
    }
}

fn store_band(job: Job, lane: u32, top: i32, band: ptr<function, Band>) {
    const HELD = min(ROWS, QUAD);
    var quad = Sides();
    for (var i = 0u; i < ROWS; i++) {
        let y = u32(top) + i;
        let row = both((*band)[i], span(0u, job.width));
        if y < job.height {
            new_cells[even_index(job.slots[4], y)] = row.even;
            new_cells[odd_index(job.slots[4], y)] = row.odd;
        }
        quad |= select(Sides(), sides_of(row, y, job.width), y < job.height);
        if i % HELD == HELD - 1u {
            store_sides(job, y - (HELD - 1u), gathered(lane, quad));
            quad = Sides();
        }
    }
}
