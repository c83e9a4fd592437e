// Converts a row between reading order and the interleaved order in which tiles are stored.
//
// A position is a number of eight bits. In reading order its top three bits choose the word, and in
// a stored row its bottom three do. Each step below swaps the roles of two of the eight bits, and is
// its own inverse, so the two conversions are the same steps in opposite orders.

// Eight words. In reading order, `low` has the first 128 positions.
struct Words {
    low: vec4<u32>,
    high: vec4<u32>,
}

// Swaps the runs of `length` bits that `mask` selects in `high` with the runs above them in `low`.
fn swap_bits(words: Words, length: u32, mask: u32) -> Words {
    let kept = vec4(mask);
    return Words(
        (words.low & kept) | ((words.high << vec4(length)) & ~kept),
        ((words.low >> vec4(length)) & kept) | (words.high & ~kept),
    );
}

fn swap_words(words: Words) -> Words {
    let low = words.low;
    let high = words.high;
    return Words(vec4(low.x, high.x, low.z, high.z), vec4(low.y, high.y, low.w, high.w));
}

fn swap_word_pairs(words: Words) -> Words {
    return Words(vec4(words.low.xy, words.high.xy), vec4(words.low.zw, words.high.zw));
}

fn interleaved(plain: Words) -> Row {
    var words = swap_bits(swap_bits(plain, 16u, 0x0000ffffu), 2u, 0x33333333u);
    words = swap_word_pairs(swap_bits(swap_words(words), 4u, 0x0f0f0f0fu));
    words = swap_bits(swap_bits(words, 8u, 0x00ff00ffu), 1u, 0x55555555u);
    return Row(words.low, words.high);
}

fn in_reading_order(row: Row) -> Words {
    var words = swap_bits(swap_bits(Words(row.even, row.odd), 1u, 0x55555555u), 8u, 0x00ff00ffu);
    words = swap_words(swap_bits(swap_word_pairs(words), 4u, 0x0f0f0f0fu));
    return swap_bits(swap_bits(words, 2u, 0x33333333u), 16u, 0x0000ffffu);
}
