// Cells that fade through further states when they die. `src/tile.rs` says how states are stored.

// An array cannot be empty, so with two states there is one bit that stays 0.
const AGE_BITS = max(PLANES - 1u, 1u);
const OLDEST = STATES - 2u;

// The bits of how many generations ago each cell of a row died, or 0. They are planes 1 and up.
alias Ages = array<Row, AGE_BITS>;

fn fading(ages: Ages) -> Row {
    var any_bit = Row();
    for (var bit = 0u; bit < AGE_BITS; bit++) {
        any_bit = either(any_bit, ages[bit]);
    }
    return any_bit;
}

// One generation. `lives` is what the rule would make of `alive` if no cell were fading. Returns the
// cells that are alive next.
fn age(alive: Row, lives: Row, ages: ptr<function, Ages>) -> Row {
    let next_alive = without(lives, fading(*ages));
    var carry = without(either(alive, fading(*ages)), next_alive);
    // No cell is older than the oldest, so the bits that it has are enough to tell.
    var oldest = carry;
    for (var bit = 0u; bit < AGE_BITS; bit++) {
        oldest = choose(((OLDEST >> bit) & 1u) == 1u, both(oldest, (*ages)[bit]), oldest);
    }
    for (var bit = 0u; bit < AGE_BITS; bit++) {
        let bits = (*ages)[bit];
        (*ages)[bit] = without(differing(bits, carry), oldest);
        carry = both(carry, bits);
    }
    return next_alive;
}
