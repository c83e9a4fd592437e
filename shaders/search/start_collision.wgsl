// Makes a collision of gliders from its number. The twin of `src/search/collisions/source.rs` and
// `glider.rs`. Every lane draws the same gliders, and keeps the cells that lie in its own rows.

// The low and the high word of each collision's number.
@group(0) @binding(1) var<storage> numbers: array<vec2<u32>>;

// These records, in order:
// - the two words of the seed, the number of choices, and how many gliders to add to a target;
// - the x and y of the five cells of each of a south-east glider's four phases;
// - for each choice: the index of its target, the index of its first run, how many runs it has, and
//   how many gliders;
// - for each target: its number of cells, and then the x and y of each cell;
// - for each run: its first `Glider`, and how many gliders the choice's earlier runs have.
@group(0) @binding(3) var<storage> table: array<vec4<i32>>;
const FIRST_GLIDER_CELL = 1;
const FIRST_CHOICE = 21u;

// A direction, a lane and a progress.
alias Glider = vec3<i32>;

fn heading(glider: Glider) -> vec2<i32> {
    return vec2(1 - 2 * (glider.x & 1), 1 - (glider.x & 2));
}

// Cell number `index` of a glider, `back` generations before the start.
fn glider_cell(glider: Glider, back: i32, index: i32) -> vec2<i32> {
    let progress = glider.z - back;
    let cell = table[FIRST_GLIDER_CELL + 5 * (progress & 3) + index].xy;
    return heading(glider) * (cell + vec2(glider.y, 0) + vec2(progress >> 2u));
}

// Whether two gliders touch at the start, or would have touched at any time before.
fn have_touched(one: Glider, other: Glider) -> bool {
    let drift = heading(other) - heading(one);
    var has_touched = false;
    for (var i = 0u; i < 4u * 25u; i++) {
        let back = i32(i / 25u);
        let offset = glider_cell(one, back, i32(i % 5u)) - glider_cell(other, back, i32(i / 5u % 5u));
        let periods = (-offset * drift - 2) >> vec2(2u);
        has_touched |= all(abs(offset + max(max(periods.x, periods.y), 0) * drift) <= vec2(2));
    }
    return has_touched;
}

// Glider number `index` of a choice, found by bisecting its runs.
fn chosen_glider(choice: vec4<i32>, index: i32) -> Glider {
    var first = choice.y;
    var end = choice.y + choice.z;
    while end - first > 1 {
        let middle = (first + end) >> 1u;
        if table[middle].w <= index {
            first = middle;
        } else {
            end = middle;
        }
    }
    return table[first].xyz + vec3(0, 0, index - table[first].w);
}

// Brings a cell to life if it is in one of the lane's rows. The origin is the arena's middle.
fn place_cell(position: vec2<i32>, lane: u32) {
    let cell = vec2<u32>(position + i32(SIDE / 2u));
    if cell.y / 4u == lane {
        memory[COPY + address(cell.x / 32u, cell.y)] |= 1u << (cell.x % 32u);
    }
}

// The glider that a collision with these `keys` gets in its draw number `draw`.
fn drawn_glider(choice: vec4<i32>, keys: vec2<u32>, draw: u32) -> Glider {
    return chosen_glider(choice, i32(cell_key(keys, i32(draw)).y % u32(choice.w)));
}

// A bit for each draw of one attempt. The kernel keeps such a set, and draws its gliders again when it
// needs them, because an array of gliders would not stay in registers.
alias Draws = vec2<u32>;
const_assert DRAWS_PER_ATTEMPT == 64u;

// The set that has just this draw.
fn only(draw: u32) -> Draws {
    return select(vec2(0u), vec2(1u << (draw % 32u)), vec2(draw / 32u) == vec2(0u, 1u));
}

// The lowest draw in a set that is not empty.
fn first_of(draws: Draws) -> u32 {
    return select(firstTrailingBit(draws.x), 32u + firstTrailingBit(draws.y), draws.x == 0u);
}

fn place_soup(soup: u32, lane: u32) {
    let header = bitcast<vec4<u32>>(table[0]);
    let number = numbers[soup];
    let choice = table[FIRST_CHOICE + number.x % header.z];
    let keys = row_keys(cell_key(row_keys(header.xy, bitcast<i32>(number.y)), bitcast<i32>(number.x)), 0);
    var kept = Draws();
    var attempt_start = 0u;
    for (var draw = 0u; countOneBits(kept.x) + countOneBits(kept.y) < header.w; draw++) {
        if draw % DRAWS_PER_ATTEMPT == 0u {
            kept = Draws();
            attempt_start = draw;
        }
        let glider = drawn_glider(choice, keys, draw);
        var is_clear = true;
        for (var rest = kept; is_clear && any(rest != Draws()); rest ^= only(first_of(rest))) {
            is_clear = !have_touched(drawn_glider(choice, keys, attempt_start + first_of(rest)), glider);
        }
        if is_clear {
            kept |= only(draw - attempt_start);
        }
    }
    for (var word = 0u; word < WORDS; word++) {
        set_own_rows(COPY, word, lane, vec4(0u));
    }
    for (var i = 1; i <= table[choice.x].x; i++) {
        place_cell(table[choice.x + i].xy, lane);
    }
    for (var rest = kept; any(rest != Draws()); rest ^= only(first_of(rest))) {
        let glider = drawn_glider(choice, keys, attempt_start + first_of(rest));
        for (var i = 0; i < 5; i++) {
            place_cell(glider_cell(glider, 0, i), lane);
        }
    }
}
