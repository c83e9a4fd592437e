// Asynchronous updates and noise. Each choice depends only on the seed, the generation, the board and the
// cell, so it is the same on every engine and however the steps are divided.

// `purpose` is 0 for keeping cells, and 1 for flipping them.
fn seed_for(group: u32, purpose: i32) -> vec2<u32> {
    let generation = bitcast<vec2<i32>>(stepping.generation);
    let of_generation = cell_key(row_keys(stepping.seed, generation.y), generation.x);
    return cell_key(row_keys(of_generation, bitcast<i32>(group)), purpose);
}

// A word in which each bit is set with a chance of `threshold` in 2^31.
//
// Each of the 32 boards compares a random number with the threshold, one binary digit at a time from the
// top. A random word is the next digit of them all. Each digit decides half of the comparisons that
// are left, so about six words decide them all.
fn chosen(seed: vec2<u32>, cell: u32, threshold: u32) -> u32 {
    let key = scramble(cell ^ seed.x);
    var result = select(0u, ~0u, (threshold >> 31u) == 1u);
    var undecided = ~0u;
    var draw = seed.y;
    for (var digits = threshold << 1u; digits != 0u && undecided != 0u; digits <<= 1u) {
        let random = scramble(key ^ scramble(draw));
        let digit = select(0u, ~0u, (digits >> 31u) == 1u);
        result |= undecided & digit & ~random;
        undecided &= ~(random ^ digit);
        draw++;
    }
    return result;
}
