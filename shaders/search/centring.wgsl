// Moves the arena to centre it on the soup, when the soup reaches the arena's rim. Most soups spread
// far more in one direction than in the other, so this lets them stay in a much smaller arena.

// The cells must end up at least this far from the rim, or they would be back in it at once.
const SPARE_ROOM = 2u;

// How far the arena has moved right and down since the start. Every lane has the same value.
var<private> arena_offset: vec2<i32>;

// How many empty cells lie to the left of the live ones, above them, to their right and below them.
fn margins(lane: u32) -> vec4<u32> {
    var own = vec4(SIDE);
    for (var i = 0u; i < 4u * WORDS; i++) {
        let x = 32u * (i / 4u);
        let y = 4u * lane + i % 4u;
        let cells = memory[COPY + address(i / 4u, y)];
        if cells != 0u {
            let left = x + countTrailingZeros(cells);
            let right = SIDE - 32u - x + countLeadingZeros(cells);
            own = vec4(min(own.x, left), min(own.y, y), min(own.z, right), min(own.w, SIDE - 1u - y));
        }
    }
    return vec4(lowest(lane, own.x), lowest(lane, own.y), lowest(lane, own.z), lowest(lane, own.w));
}

fn lowest(lane: u32, value: u32) -> u32 {
    return SIDE - highest(lane, SIDE - value);
}

// Centres the copy's cells. Returns false if none is in the rim, or if they are too spread out.
fn centre_cells(lane: u32) -> bool {
    let margin = margins(lane);
    let is_in_rim = any(margin < vec4(PASS));
    let fits = all(margin.xy + margin.zw >= vec2(2u * (PASS + SPARE_ROOM)));
    // After an early return, FXC takes the result to differ between lanes, and refuses later barriers.
    if is_in_rim && fits {
        let distance = (vec2<i32>(margin.xy) - vec2<i32>(margin.zw)) / 2;
        for (var i = 0u; i < 4u * WORDS; i++) {
            let y = 4u * lane + i % 4u;
            memory[SPARE + address(i / 4u, y)] = cells_from(COPY, i32(32u * (i / 4u)) + distance.x, i32(y) + distance.y);
        }
        workgroupBarrier();
        for (var word = 0u; word < WORDS; word++) {
            set_own_rows(COPY, word, lane, own_rows(SPARE, word, lane));
        }
        workgroupBarrier();
        arena_offset += distance;
    }
    return is_in_rim && fits;
}
