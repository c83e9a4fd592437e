// The code that `tree.wgsl` and `lines.wgsl` share. Both look up each cell's next state, and work on
// a row's words as `tile.wgsl` lays them out.

@group(0) @binding(5) var<storage, read_write> new_words: array<u32>;

// The neighbours at `place` of the cells in one word. The three by three places are numbered in
// reading order.
fn neighbours(window: Window, y: u32, word: u32, place: u32) -> u32 {
    let source = source_of(window.job, i32(y + place / 3u) - 1);
    return load_word(window, source, i32(word + place % 3u) - 1);
}

// The bit that each of these states has in `plane`.
fn bits_in(plane: u32, states: vec4<u32>) -> vec4<u32> {
    return ((max(2u * states, vec4(1u)) - 1u) >> vec4(plane)) & vec4(1u);
}

fn store_word(job: Job, plane: u32, y: u32, word: u32, bits: u32) {
    let slot = job.slots[4] + plane;
    let index = select(even_index(slot, y), odd_index(slot, y), word % 2u == 1u);
    new_words[4u * index + word / 2u] = bits & word_masks(vec4(word), 0u, job.width).x;
}
