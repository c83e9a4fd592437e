// One generation under a table whose decision tree would be too large. A workgroup takes a row, and a
// lane tries the table's lines on one cell. `src/rule/tree/matcher.rs` explains the method and the terms.

// A number for each of a cell's eight neighbours.
struct Eight {
    low: vec4<u32>,
    high: vec4<u32>,
}

struct Table {
    places: Eight,
    reachable: Eight,
    orders: array<Eight, 16>,
    // The number of `orders` in use. If it is 0, the neighbours may match a line in any order.
    order_count: u32,
    planes: u32,
    last_state: u32,
    line_count: u32,
    // First comes a record of LINE_WORDS for each line. Then, for each state and each line, come the
    // inputs that accept the state. The variables' keys are last.
    words: array<u32>,
}

// A line's record has its result, its number of variables, and each variable's inputs and first key.
const LINE_WORDS = 12u;
// A result from here on is this plus the index of a variable.
const FIRST_VARIABLE = 256u;
const OWN_INPUT = 256u;
const NONE = 0xffffffffu;

@group(0) @binding(4) var<storage> table: Table;

// The eight words of the new row, in each of up to nine planes.
var<workgroup> new_row: array<atomic<u32>, 72>;

// The planes can encode states that the rule lacks. Those count as its last, to stay in bounds.
fn state_at(window: Window, y: u32, position: u32, place: u32) -> u32 {
    var state = 0u;
    for (var plane = 0u; plane < table.planes; plane++) {
        let bits = neighbours(in_plane(window, plane), y, position % 8u, place);
        state += ((bits >> (position / 8u)) & 1u) << (max(plane, 1u) - 1u);
    }
    return min(state, table.last_state);
}

fn words_at(at: vec4<u32>) -> vec4<u32> {
    return vec4(table.words[at.x], table.words[at.y], table.words[at.z], table.words[at.w]);
}

fn is_nowhere_empty(low: vec4<u32>, high: vec4<u32>) -> bool {
    return all(min(low, high) != vec4(0u));
}

// By Hall's theorem there is an order if any k neighbours fit at least k inputs between them. The
// loop picks among six neighbours, and the four elements of a vector among the other two.
fn fits_in_any_order(fit: Eight) -> bool {
    for (var some = 0u; some < 64u; some++) {
        let low = fit.low * ((vec4(some) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u));
        let high = fit.high * ((vec4(some) >> vec4(4u, 5u, 6u, 7u)) & vec4(1u));
        let inputs = vec4(any_word(low | high)) | vec4(0u, fit.high.zw, fit.high.z | fit.high.w);
        if any(countOneBits(inputs) < countOneBits(some) + vec4(0u, 1u, 1u, 2u)) {
            return false;
        }
    }
    return true;
}

fn has_an_order(fit: Eight) -> bool {
    if !is_nowhere_empty(fit.low, fit.high) {
        return false;
    }
    for (var i = 0u; i < table.order_count; i++) {
        if is_nowhere_empty(fit.low & table.orders[i].low, fit.high & table.orders[i].high) {
            return true;
        }
    }
    return table.order_count == 0u && fits_in_any_order(fit);
}

// The lowest key above `after` that a variable has for any of `states`, or NONE.
fn next_key(first_key: u32, states: Eight, after: u32) -> u32 {
    let low = words_at(first_key + states.low);
    let high = words_at(first_key + states.high);
    let keys = min(select(vec4(NONE), low, low > vec4(after)), select(vec4(NONE), high, high > vec4(after)));
    return min(min(keys.x, keys.y), min(keys.z, keys.w));
}

// Searches by backtracking for the first values of a line's variables with which the line matches the
// cell. Returns the line's result with those values, or NONE if there are no such values.
fn result_of(line: u32, own: u32, around: Eight, unbound: Eight) -> u32 {
    let record = line * LINE_WORDS;
    var fits: array<Eight, 6>;
    var keys: array<u32, 6>;
    fits[0] = unbound;
    keys[0] = 0u;
    var depth = 0u;
    while depth < table.words[record + 1u] {
        let inputs = table.words[record + 2u + 2u * depth];
        let is_own = (inputs & OWN_INPUT) != 0u;
        let candidates = Eight(select(around.low, vec4(own), is_own), select(around.high, vec4(own), is_own));
        let key = next_key(table.words[record + 3u + 2u * depth], candidates, keys[depth]);
        keys[depth] = key;
        if key == NONE {
            if depth == 0u {
                return NONE;
            }
            depth--;
            continue;
        }
        let value = vec4(key & 0xffu);
        let fit = Eight(
            fits[depth].low & select(vec4(~inputs), vec4(NONE), around.low == value),
            fits[depth].high & select(vec4(~inputs), vec4(NONE), around.high == value),
        );
        if has_an_order(fit) {
            depth++;
            fits[depth] = fit;
            keys[depth] = 0u;
        }
    }
    let result = table.words[record];
    if result >= FIRST_VARIABLE {
        return keys[result - FIRST_VARIABLE] & 0xffu;
    }
    return result;
}

fn next_state(own: u32, around: Eight) -> u32 {
    // Empty space stays empty.
    let count = select(table.line_count, 0u, (own | any_word(around.low | around.high)) == 0u);
    for (var line = 0u; line < count; line++) {
        let accepting = count * LINE_WORDS + line;
        if (table.words[accepting + own * count] & OWN_INPUT) == 0u {
            continue;
        }
        let fit = Eight(
            words_at(accepting + around.low * count) & table.reachable.low,
            words_at(accepting + around.high * count) & table.reachable.high,
        );
        if has_an_order(fit) {
            let result = result_of(line, own, around, fit);
            if result != NONE {
                return result;
            }
        }
    }
    return own;
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = this_pass.first_window + group.x;
    let window = Window(jobs[item / TILE], -i32(HALO), -i32(HALO));
    let y = item % TILE;
    let is_in_tile = y < window.job.height;
    let stores_a_word = is_in_tile && lane < 8u * table.planes;
    if stores_a_word {
        atomicStore(&new_row[lane], 0u);
    }
    workgroupBarrier();

    if is_in_tile && lane < window.job.width {
        let position = HALO + lane;
        var around: Eight;
        for (var i = 0u; i < 4u; i++) {
            around.low[i] = state_at(window, y, position, table.places.low[i]);
            around.high[i] = state_at(window, y, position, table.places.high[i]);
        }
        let state = next_state(state_at(window, y, position, 4u), around);
        for (var plane = 0u; plane < table.planes; plane++) {
            atomicOr(&new_row[8u * plane + position % 8u], bits_in(plane, vec4(state)).x << (position / 8u));
        }
    }
    workgroupBarrier();

    if stores_a_word {
        store_word(window.job, lane / 8u, y, lane % 8u, atomicLoad(&new_row[lane]));
    }
}
