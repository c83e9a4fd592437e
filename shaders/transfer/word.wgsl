// Loads one word of a window, from any position in a tile or beside it.

// A shift right, or left if `bits` is negative, by any distance.
fn shifted(word: u32, bits: i32) -> u32 {
    return select(0u, select(word << u32(-bits), word >> u32(bits), bits >= 0), bits > -32 && bits < 32);
}

// A stored row's cells at `position` and at every eighth position after it.
fn word_from(slot: u32, y: u32, position: i32) -> u32 {
    let word = u32(position) % 8u;
    let words = cells[select(even_index(slot, y), odd_index(slot, y), word % 2u == 1u)];
    let pair = select(words.xy, words.zw, word >= 4u);
    return shifted(select(pair.x, pair.y, word % 4u >= 2u), position >> 3u);
}

// Stored rows are dead outside their tile, so the three tiles' parts do not overlap.
fn load_word(window: Window, source: Source, word: i32) -> u32 {
    let position = window.left + i32(HALO) + word;
    return word_from(source.slots.x, source.y, position + i32(window.job.west_width))
        | word_from(source.slots.y, source.y, position)
        | word_from(source.slots.z, source.y, position - i32(window.job.width));
}
