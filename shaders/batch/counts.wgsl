// Counts each board's live cells, and those that the last generation changed. A lane takes some words of one group.

struct Counting {
    first_workgroup: u32,
    groups: u32,
    words: u32,
    // `counts` has room for `generations` generations of each group, and this dispatch fills in
    // generation number `place` of those.
    generations: u32,
    place: u32,
}

@group(0) @binding(0) var<uniform> counting: Counting;
@group(0) @binding(1) var<storage> before: array<u32>;
@group(0) @binding(2) var<storage> after: array<u32>;
// The counts start at 0. Each generation of each group has 64: the 32 boards' populations, and then
// their numbers of changed cells.
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;

// 32 counters of one byte each, one for each bit of a word. So a lane can count at most 255 words.
struct Sums {
    low: vec4<u32>,
    high: vec4<u32>,
}

fn plus(sums: Sums, word: u32) -> Sums {
    let low = (vec4(word) >> vec4(0u, 1u, 2u, 3u)) & vec4(0x01010101u);
    let high = (vec4(word) >> vec4(4u, 5u, 6u, 7u)) & vec4(0x01010101u);
    return Sums(sums.low + low, sums.high + high);
}

fn add_four(first: u32, sums: vec4<u32>) {
    for (var byte = 0u; byte < 4u; byte++) {
        let four = (sums >> vec4(8u * byte)) & vec4(0xffu);
        atomicAdd(&counts[first + 8u * byte], four.x);
        atomicAdd(&counts[first + 8u * byte + 1u], four.y);
        atomicAdd(&counts[first + 8u * byte + 2u], four.z);
        atomicAdd(&counts[first + 8u * byte + 3u], four.w);
    }
}

@compute @workgroup_size(BATCH_LANES)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = (counting.first_workgroup + workgroup.x) * BATCH_LANES + lane;
    let lanes = (counting.words + COUNTED_WORDS - 1u) / COUNTED_WORDS;
    let group = index / lanes;
    if group >= counting.groups {
        return;
    }
    var alive: Sums;
    var changed: Sums;
    for (var word = index % lanes; word < counting.words; word += lanes) {
        let cells = after[group * counting.words + word];
        alive = plus(alive, cells);
        changed = plus(changed, cells ^ before[group * counting.words + word]);
    }
    let first = 64u * (group * counting.generations + counting.place);
    add_four(first, alive.low);
    add_four(first + 4u, alive.high);
    add_four(first + 32u, changed.low);
    add_four(first + 36u, changed.high);
}
