// One generation under a rule that is a decision tree. The tree is in a buffer, so one compiled
// kernel serves every such rule. A lane takes one word of one row, and takes its 32 cells down the
// tree side by side, so that their waits for memory overlap.

struct Tree {
    root: u32,
    planes: u32,
    last_state: u32,
    // Which of the three by three cells are asked about, numbered in reading order.
    input_count: u32,
    inputs: array<u32, 9>,
    // Each node has an entry for each state: where the next node starts, or at the last input a state.
    entries: array<u32>,
}

@group(0) @binding(4) var<storage> tree: Tree;

// The tree nodes of 32 cells. Element k of `low[j]` is cell 8j + k, and of `high[j]` 8j + 4 + k.
struct Nodes {
    low: array<vec4<u32>, 4>,
    high: array<vec4<u32>, 4>,
}

const LOW_BITS = vec4(0u, 1u, 2u, 3u);
const HIGH_BITS = vec4(4u, 5u, 6u, 7u);

// The planes can encode states that the rule lacks. Those count as its last, to stay in bounds.
fn followed(nodes: vec4<u32>, states: vec4<u32>) -> vec4<u32> {
    let at = nodes + min(states & vec4(0xffu), vec4(tree.last_state));
    return vec4(tree.entries[at.x], tree.entries[at.y], tree.entries[at.z], tree.entries[at.w]);
}

fn follow(window: Window, y: u32, word: u32, place: u32, nodes: ptr<function, Nodes>) {
    // The states, a byte each.
    var low = vec4(0u);
    var high = vec4(0u);
    for (var plane = 0u; plane < tree.planes; plane++) {
        let bits = vec4(neighbours(in_plane(window, plane), y, word, place));
        let weight = vec4(max(plane, 1u) - 1u);
        low += ((bits >> LOW_BITS) & vec4(0x01010101u)) << weight;
        high += ((bits >> HIGH_BITS) & vec4(0x01010101u)) << weight;
    }
    for (var byte = 0u; byte < 4u; byte++) {
        (*nodes).low[byte] = followed((*nodes).low[byte], low >> vec4(8u * byte));
        (*nodes).high[byte] = followed((*nodes).high[byte], high >> vec4(8u * byte));
    }
}

fn word_of(plane: u32, states: ptr<function, Nodes>) -> u32 {
    var bits = vec4(0u);
    for (var byte = 0u; byte < 4u; byte++) {
        bits |= bits_in(plane, (*states).low[byte]) << (8u * byte + LOW_BITS);
        bits |= bits_in(plane, (*states).high[byte]) << (8u * byte + HIGH_BITS);
    }
    return any_word(bits);
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = this_pass.first_window + group.x;
    let window = Window(jobs[item / 8u], -i32(HALO), -i32(HALO));
    let word = item % 8u;
    // Neighbouring lanes take rows that are neighbours in memory.
    let y = lane % BANDS * 8u + lane / BANDS;
    if y >= window.job.height {
        return;
    }

    var occupied = 0u;
    for (var input = 0u; input < tree.input_count; input++) {
        occupied |= neighbours(window, y, word, tree.inputs[input]);
    }
    // Empty space stays empty, and needs no lookups.
    let lookups = select(tree.input_count, 0u, occupied == 0u);
    let start = vec4(select(tree.root, 0u, occupied == 0u));
    var nodes = Nodes(array(start, start, start, start), array(start, start, start, start));
    for (var input = 0u; input < lookups; input++) {
        follow(window, y, word, tree.inputs[input], &nodes);
    }

    for (var plane = 0u; plane < tree.planes; plane++) {
        store_word(window.job, plane, y, word, word_of(plane, &nodes));
    }
}
