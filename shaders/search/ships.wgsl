// *Lifts* escaping ships: erases them from the arena's rim, and records them in the report. It then
// keeps checking that nothing comes near the places where they would have flown.
//
// The rim is PASS cells deep. While it is empty at the start of each pass, no cell can leave the arena.

// The codes of a lane's `status` after a pass. 0 means that there is nothing to report. A cell that
// is in the rim, or too near a lifted ship, is reported as IN_THE_WAY plus the cell's number in
// reading order.
const CHANGED = 1u;
const SHIP_IS_NEAR = 1u;
const IN_THE_WAY = 2u;

fn has_cells_in_rim(lane: u32, band: ptr<function, Band>) -> bool {
    var anywhere = vec4(0u);
    for (var word = 0u; word < WORDS; word++) {
        anywhere |= (*band)[word];
    }
    let at_sides = ((*band)[0] << vec4(32u - PASS)) | ((*band)[WORDS - 1u] >> vec4(32u - PASS));
    let is_rim_row = vec4(4u * lane) + vec4(0u, 1u, 2u, 3u) - PASS >= vec4(SIDE - 2u * PASS);
    return any(select(at_sides, anywhere, is_rim_row) != vec4(0u));
}

// Returns IN_THE_WAY plus the number of one of the lane's live cells in the rim, or 0 if there is
// none. The copy must be up to date.
fn rim_status(lane: u32, band: ptr<function, Band>) -> u32 {
    if !has_cells_in_rim(lane, band) {
        return 0u;
    }
    for (var i = 0u; i < 4u * WORDS; i++) {
        let word = i / 4u;
        let y = 4u * lane + i % 4u;
        let sides = select(0u, ~0u >> (32u - PASS), word == 0u) | select(0u, ~(~0u >> PASS), word == WORDS - 1u);
        let cells = memory[COPY + address(word, y)] & select(sides, ~0u, y - PASS >= SIDE - 2u * PASS);
        if cells != 0u {
            return IN_THE_WAY + y * SIDE + 32u * word + firstTrailingBit(cells);
        }
    }
    return 0u;
}

// If `cell` is part of a known ship, reports that and erases it from the copy. One lane does this alone.
//
// Ships often leave side by side, so this tries ever smaller squares round the cell. If it mistakes
// part of another object for a ship, `airspace_status` then finds the rest of that object too near
// the ship.
fn lift(soup: u32, cell: u32, generation: u32) -> bool {
    for (var reach = i32(SHIP_SIDE) - 1; reach >= 2; reach = (reach + 1) / 2) {
        if lift_within(reach, soup, cell, generation) {
            return true;
        }
    }
    return false;
}

// Lifts the cells within `reach` of `cell` if they make one known ship, and says whether it did.
fn lift_within(reach: i32, soup: u32, cell: u32, generation: u32) -> bool {
    let corner = vec2(i32(cell % SIDE), i32(cell / SIDE)) - reach;
    let across = ~0u >> u32(31 - 2 * reach);
    var columns = 0u;
    var rows = 0u;
    for (var y = 0; y <= 2 * reach; y++) {
        let cells = cells_from(COPY, corner.x, corner.y + y) & across;
        columns |= cells;
        rows |= u32(cells != 0u) << u32(y);
    }
    let inset = firstTrailingBit(vec2(columns, rows));
    let origin = corner + vec2<i32>(inset);
    var shape = Shape();
    for (var y = 0u; y < 16u; y++) {
        let cells = cells_from(COPY, origin.x, origin.y + i32(y)) & (across >> inset.x);
        shape[y / 2u] |= select(0u, cells, ((rows >> (inset.y + y)) & 1u) == 1u) << (16u * (y % 2u));
    }
    let slot = slot_of(&shape);
    let count = reports[soup].ship_count;
    if dictionary[slot].role != SHIP || count == MAX_SHIPS {
        return false;
    }
    reports[soup].ships[count] = Flight(origin.x + arena_offset.x, origin.y + arena_offset.y, slot, generation);
    reports[soup].ship_count = count + 1u;
    erase(vec2<u32>(origin), slot);
    return true;
}

fn erase(origin: vec2<u32>, slot: u32) {
    let shift = origin.x % 32u;
    for (var y = 0u; y < SHIP_SIDE && origin.y + y < SIDE; y++) {
        let cells = (dictionary[slot].shape[y / 2u] >> (16u * (y % 2u))) & 0xffffu;
        memory[COPY + address(origin.x / 32u, origin.y + y)] ^= cells << shift;
        memory[COPY + address(min(origin.x / 32u + 1u, WORDS - 1u), origin.y + y)] ^= (cells >> 1u) >> (31u - shift);
    }
}

// Checks the *airspace* of a lifted ship: the area that must be empty round where the ship would be
// by now. Returns IN_THE_WAY plus the number of a live cell there, or SHIP_IS_NEAR if there is none.
// Returns 0 once the airspace has left the arena for good, unless the arena moves.
fn airspace_status(flight: Flight, generation: u32) -> u32 {
    let displacement = dictionary[flight.slot].displacement;
    let moved = displacement * i32(generation - flight.generation) / dictionary[flight.slot].period;
    let airspace = dictionary[flight.slot].airspace + (vec2(flight.x, flight.y) + moved - arena_offset).xyxy;
    let near = clamp(airspace, vec4(i32(PASS)), vec4(i32(SIDE - PASS)));
    let has_left_backwards = (near.zw == vec2(i32(PASS))) & (displacement <= vec2(0));
    let has_left_forwards = (near.xy == vec2(i32(SIDE - PASS))) & (displacement >= vec2(0));
    if any(has_left_backwards | has_left_forwards) {
        return 0u;
    }
    var status = SHIP_IS_NEAR;
    for (var x = near.x; x < near.z; x += 32) {
        for (var y = near.y; y < near.w; y++) {
            let cells = cells_from(COPY, x, y) & (~0u >> u32(max(32 - (near.z - x), 0)));
            if cells != 0u {
                status = IN_THE_WAY + u32(y) * SIDE + u32(x) + firstTrailingBit(cells);
            }
        }
    }
    return status;
}
