// One generation under a table whose decision tree would be too large. A lane goes down one column of
// the window. It takes what it can from a cache of results, and tries the table's lines on the other
// cells. `src/rule/tree/matcher.rs` explains the method and the terms.
//
// Joined with `common/lookup.wgsl`. The host also defines PLACES, READ_CELLS, LINE_COUNT, CACHE_BITS
// and ORDER_COUNT, which is 0 if the neighbours may match a line in any order.

// A number for each of a cell's eight neighbours.
struct Eight {
    low: vec4<u32>,
    high: vec4<u32>,
}

struct Table {
    reachable: Eight,
    orders: array<Eight, 16>,
    // First comes a record of LINE_WORDS for each line. Then, for each state and each line, come the
    // inputs that accept the state. The variables' keys are last.
    words: array<u32>,
}

// The states of three by three cells, with a word for each row and a byte for each cell.
alias Neighbourhood = vec3<u32>;

// A line's record has its result, its number of variables, and each variable's inputs and first key.
const LINE_WORDS = 12u;
// A result from here on is this plus the index of a variable.
const FIRST_VARIABLE = 256u;
const OWN_INPUT = 256u;
const NONE = 0xffffffffu;

@group(0) @binding(4) var<storage> table: Table;

// An entry is the three words of a `Neighbourhood`. Their top bytes have the flag WRITTEN, and in the
// first two words half of the result each. Lanes may see an entry's words arrive in any order. So only
// the lane that first sets CLAIMED may write an entry, and only the host empties it.
@group(0) @binding(6) var<storage, read_write> cache: array<atomic<u32>>;
const WRITTEN = 0x80000000u;
const CLAIMED = 0x40000000u;

// The bits that this generation flips in the window's own rows of `states`.
const OWN_WORDS = 2u * OWN_ROWS * HALF_ROW_WORDS;
var<workgroup> flipped: array<atomic<u32>, OWN_WORDS>;

fn words_at(at: vec4<u32>) -> vec4<u32> {
    return vec4(table.words[at.x], table.words[at.y], table.words[at.z], table.words[at.w]);
}

fn is_nowhere_empty(low: vec4<u32>, high: vec4<u32>) -> bool {
    return all(min(low, high) != vec4(0u));
}

// All ones if `inputs` has this input, and otherwise 0.
fn if_has(inputs: u32, input: u32) -> vec4<u32> {
    return vec4(0u - ((inputs >> input) & 1u));
}

// Adds one of the first five `inputs`, in every possible way, to each of the sets that lacks it.
fn with_low_input(sets: vec4<u32>, inputs: u32) -> vec4<u32> {
    return (((sets & vec4(0x55555555u)) << vec4(1u)) & if_has(inputs, 0u))
        | (((sets & vec4(0x33333333u)) << vec4(2u)) & if_has(inputs, 1u))
        | (((sets & vec4(0x0f0f0f0fu)) << vec4(4u)) & if_has(inputs, 2u))
        | (((sets & vec4(0x00ff00ffu)) << vec4(8u)) & if_has(inputs, 3u))
        | ((sets << vec4(16u)) & if_has(inputs, 4u));
}

// The same for the first seven inputs. Inputs 5 and 6 move a set to another word.
fn with_input(sets: vec4<u32>, inputs: u32) -> vec4<u32> {
    return with_low_input(sets, inputs)
        | (vec4(0u, sets.x, 0u, sets.z) & if_has(inputs, 5u))
        | (vec4(0u, 0u, sets.x, sets.y) & if_has(inputs, 6u));
}

// Whether each neighbour can have an input of its own. `low` and `high` have a bit for each of the 256
// sets of inputs, which is set if the neighbours so far can play exactly those inputs.
fn fits_in_any_order(fit: Eight) -> bool {
    var low = vec4(1u, 0u, 0u, 0u);
    var high = vec4(0u);
    var waiting = fit;
    for (var neighbour = 0u; neighbour < 8u && any_word(low | high) != 0u; neighbour++) {
        let inputs = waiting.low.x;
        high = with_input(high, inputs) | (low & if_has(inputs, 7u));
        low = with_input(low, inputs);
        waiting = Eight(vec4(waiting.low.yzw, waiting.high.x), waiting.high.yzwx);
    }
    return high.w != 0u;
}

fn has_an_order(fit: Eight) -> bool {
    var is_found = false;
    if is_nowhere_empty(fit.low, fit.high) {
        if ORDER_COUNT == 0u {
            is_found = fits_in_any_order(fit);
        }
        for (var i = 0u; i != ORDER_COUNT && !is_found; i++) {
            is_found = is_nowhere_empty(fit.low & table.orders[i].low, fit.high & table.orders[i].high);
        }
    }
    return is_found;
}

// The lowest key above `after` that a variable has for any of `candidates`, or NONE.
fn next_key(first_key: u32, candidates: Eight, after: u32) -> u32 {
    let low = words_at(first_key + candidates.low);
    let high = words_at(first_key + candidates.high);
    let keys = min(select(vec4(NONE), low, low > vec4(after)), select(vec4(NONE), high, high > vec4(after)));
    return min(min(keys.x, keys.y), min(keys.z, keys.w));
}

// `fit`, in which only the neighbours that are in state `value` may play a variable's `inputs`.
fn bound(fit: vec4<u32>, unbound: vec4<u32>, around: vec4<u32>, inputs: u32, value: u32) -> vec4<u32> {
    return (fit & vec4(~inputs)) | (unbound & select(vec4(0u), vec4(inputs), around == vec4(value)));
}

// Searches by backtracking for the first values of a line's variables with which the line matches the
// cell. Returns the line's result with those values, or NONE if there are no such values.
fn result_of(line: u32, own: u32, around: Eight, unbound: Eight) -> u32 {
    let record = line * LINE_WORDS;
    let result = table.words[record];
    let variables = table.words[record + 1u];
    var state = result;
    var fit = unbound;
    var key = 0u;
    // The keys of the variables before this one, from the latest back. A line has at most five variables.
    var earlier_keys = vec4(0u);
    // Going back from the first variable wraps `depth` round, which ends the loop too.
    var depth = 0u;
    while depth < variables {
        let inputs = table.words[record + 2u + 2u * depth];
        let is_own = (inputs & OWN_INPUT) != 0u;
        let candidates = Eight(select(around.low, vec4(own), is_own), select(around.high, vec4(own), is_own));
        key = next_key(table.words[record + 3u + 2u * depth], candidates, key);
        if key == NONE {
            fit = Eight(fit.low | (unbound.low & vec4(inputs)), fit.high | (unbound.high & vec4(inputs)));
            key = earlier_keys.x;
            earlier_keys = earlier_keys.yzwx;
            depth--;
        } else {
            let value = key & 0xffu;
            state = select(state, value, result == FIRST_VARIABLE + depth);
            fit = Eight(
                bound(fit.low, unbound.low, around.low, inputs, value),
                bound(fit.high, unbound.high, around.high, inputs, value),
            );
            if has_an_order(fit) {
                earlier_keys = vec4(key, earlier_keys.xyz);
                key = 0u;
                depth++;
            }
        }
    }
    return select(NONE, state, depth == variables);
}

fn own_state(cells: Neighbourhood) -> u32 {
    return (cells.y >> 8u) & 0xffu;
}

// The states at these `places`, which number the three by three cells in reading order.
fn states_at(cells: Neighbourhood, places: vec4<u32>) -> vec4<u32> {
    let rows = select(select(cells.xxxx, cells.yyyy, places >= vec4(3u)), cells.zzzz, places >= vec4(6u));
    return (rows >> (places % 3u * 8u)) & vec4(0xffu);
}

fn matched_state(cells: Neighbourhood) -> u32 {
    let own = own_state(cells);
    let around = Eight(states_at(cells, PLACES.low), states_at(cells, PLACES.high));
    let reachable = table.reachable;
    var state = NONE;
    for (var line = 0u; line < LINE_COUNT && state == NONE; line++) {
        let accepting = LINE_COUNT * LINE_WORDS + line;
        if (table.words[accepting + own * LINE_COUNT] & OWN_INPUT) != 0u {
            let fit = Eight(
                words_at(accepting + around.low * LINE_COUNT) & reachable.low,
                words_at(accepting + around.high * LINE_COUNT) & reachable.high,
            );
            if has_an_order(fit) {
                state = result_of(line, own, around, fit);
            }
        }
    }
    return select(state, own, state == NONE);
}

fn cache_entry(cells: Neighbourhood) -> u32 {
    let hash = ((cells.x * 0x9e3779b1u + cells.y) * 0x85ebca6bu + cells.z) * 0xc2b2ae35u;
    return 3u * (hash >> (32u - CACHE_BITS));
}

// The next state, or NONE if the cache lacks it. Empty space stays empty.
fn cached_state(cells: Neighbourhood) -> u32 {
    var state = 0u;
    if (cells.x | cells.y | cells.z) != 0u {
        let at = cache_entry(cells);
        let entry = vec3(atomicLoad(&cache[at]), atomicLoad(&cache[at + 1u]), atomicLoad(&cache[at + 2u]));
        let is_found = all((entry & vec3(WRITTEN | 0xffffffu)) == (cells | vec3(WRITTEN)));
        state = select(NONE, ((entry.x >> 24u) & 0x0fu) | ((entry.y >> 20u) & 0xf0u), is_found);
    }
    return state;
}

fn add_to_cache(cells: Neighbourhood, state: u32) {
    let at = cache_entry(cells);
    if atomicOr(&cache[at], CLAIMED) == 0u {
        atomicOr(&cache[at], WRITTEN | ((state & 0x0fu) << 24u) | cells.x);
        atomicStore(&cache[at + 1u], WRITTEN | ((state & 0xf0u) << 20u) | cells.y);
        atomicStore(&cache[at + 2u], WRITTEN | cells.z);
    }
}

fn word_index(row: u32, position: u32) -> u32 {
    return (2u * row + position % 2u) * HALF_ROW_WORDS + position / 8u;
}

fn byte_shift(position: u32) -> u32 {
    return position % 8u / 2u * 8u;
}

fn state_at(row: u32, position: u32) -> u32 {
    return (states[word_index(row, position)] >> byte_shift(position)) & 0xffu;
}

// One word of a `Neighbourhood`.
fn three_states(row: u32, position: u32) -> u32 {
    return state_at(row, position - 1u) | (state_at(row, position) << 8u) | (state_at(row, position + 1u) << 16u);
}

// Records the next state of the cell in the middle of `cells`. `row` counts the window's own rows.
fn set_state(row: u32, position: u32, cells: Neighbourhood, state: u32) {
    if state != own_state(cells) {
        atomicOr(&flipped[word_index(row, position)], (state ^ own_state(cells)) << byte_shift(position));
    }
}

// The cells that the cache lacks are left for a second loop, so that neighbouring lanes match theirs at
// the same time.
fn step_column(position: u32, rows: u32) {
    const_assert HALO_ROWS == 1u && OWN_ROWS <= 32u;
    var missed_rows = 0u;
    var nine = Neighbourhood(0u, three_states(0u, position), three_states(1u, position));
    for (var row = 0u; row < rows; row++) {
        nine = Neighbourhood(nine.yz, three_states(row + 2u, position));
        let state = cached_state(nine & READ_CELLS);
        missed_rows |= u32(state == NONE) << row;
        set_state(row, position, nine, select(state, own_state(nine), state == NONE));
    }
    for (; missed_rows != 0u; missed_rows &= missed_rows - 1u) {
        let row = countTrailingZeros(missed_rows);
        nine = Neighbourhood(three_states(row, position), three_states(row + 1u, position), three_states(row + 2u, position));
        let state = matched_state(nine);
        add_to_cache(nine & READ_CELLS, state);
        set_state(row, position, nine, state);
    }
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = this_pass.first_window + group.x;
    let job = jobs[item / WINDOWS_PER_TILE];
    let top = item % WINDOWS_PER_TILE * OWN_ROWS;
    let rows = min(top + OWN_ROWS, job.height) - min(top, job.height);
    if lane < 2u * (rows + 2u * HALO_ROWS) {
        load_half_row(job, top, lane);
    }
    for (var i = lane; i < OWN_WORDS; i += TILE) {
        atomicStore(&flipped[i], 0u);
    }
    workgroupBarrier();
    if lane < job.width {
        step_column(HALO + lane, rows);
    }
    workgroupBarrier();
    for (var i = lane; i < OWN_WORDS; i += TILE) {
        states[2u * HALO_ROWS * HALF_ROW_WORDS + i] ^= atomicLoad(&flipped[i]);
    }
    workgroupBarrier();
    store_half_row(job, top, lane);
}
