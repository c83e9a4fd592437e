// Asynchronous updates and noise. Each choice depends only on the seed, the generation, the board and the
// cell, so it is the same on every engine and however the steps are divided.

// For each group, or once for all the groups, two `ChanceDigits` of `src/backend/batch.rs`.
@group(0) @binding(2) var<storage> chance_digits: array<u32>;

// `purpose` is 0 for keeping cells, and 1 for flipping them.
fn seed_for(group: u32, purpose: i32) -> vec2<u32> {
    let generation = bitcast<vec2<i32>>(stepping.generation);
    let of_generation = cell_key(row_keys(stepping.seed, generation.y), generation.x);
    return cell_key(row_keys(of_generation, bitcast<i32>(group)), purpose);
}

// A word in which each bit is set with its board's chance. The chances have `digit_count` binary digits,
// which start at `first_digit` in `chance_digits`.
//
// Each of the 32 boards compares a random number with its chance, one binary digit at a time from the
// top. A random word is the next digit of them all. Each digit decides half of the comparisons that
// are left, so about six words decide them all.
fn chosen(seed: vec2<u32>, cell: u32, first_digit: u32, digit_count: u32) -> u32 {
    let key = scramble(cell ^ seed.x);
    var result = chance_digits[first_digit];
    var undecided = ~result;
    for (var place = 1u; place < digit_count && undecided != 0u; place++) {
        let random = scramble(key ^ scramble(seed.y + place - 1u));
        let digit = chance_digits[first_digit + place];
        result |= undecided & digit & ~random;
        undecided &= ~(random ^ digit);
    }
    return result;
}
