// B3/S23, as the six gates of `src/rule/circuit/mod.rs` with their common terms shared. A compiler
// with three-input gates can fuse it back to six instructions. Without them it is thirteen, because
// the row above has already worked out `above.ones ^ middle.ones`.
fn life(above: Trio, middle: Trio, below: Trio) -> Pair {
    let upper = above.ones ^ middle.ones;
    let lower = middle.ones ^ below.ones;
    let odd_total = upper ^ below.ones;
    let ones_differ = upper | lower;

    let one_outer_two = above.twos ^ below.twos;
    let carry = ones_differ | (middle.twos & (below.ones & one_outer_two));
    let wrong_total = (carry ^ middle.twos ^ one_outer_two) | (above.twos & below.twos);
    return (odd_total | middle.centre) & ~wrong_total;
}
