// The row sums and Life, for GPUs whose bitwise instructions take two inputs. There, every term
// that can be shared saves an instruction.

// An even cell and the odd cell after it each count the other as a neighbour, so their two sums share
// the sum of that pair.
fn summed(west: Pair, centre: Pair, east: Pair) -> Trio {
    let outer = Pair(west.x, east.y);
    let one = Pair(centre.x ^ centre.y);
    let two = Pair(centre.x & centre.y);
    return Trio(west, centre, east, one ^ outer, two | (one & outer));
}

// B3/S23, as the six gates of `src/rule/circuit/mod.rs` with their common terms shared. It is
// thirteen instructions, because the row above has already worked out `above.ones ^ middle.ones`.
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
