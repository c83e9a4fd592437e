// Gives each position on the board a pseudo-random key of 64 bits. Both the board's hash and random
// soups are made from these keys. The twin of `src/geometry/key.rs`.

fn scramble(input: u32) -> u32 {
    var bits = (input ^ (input >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn row_keys(seed: vec2<u32>, y: i32) -> vec2<u32> {
    let first = scramble(bitcast<u32>(y) ^ seed.x);
    return vec2(first, scramble(first ^ seed.y));
}

fn cell_key(keys: vec2<u32>, x: i32) -> vec2<u32> {
    let low = scramble(bitcast<u32>(x) ^ keys.x);
    return vec2(low, scramble(low ^ keys.y));
}
