// A *band* is the ROWS rows of a window that one lane holds. This file steps a band by one
// generation, with the rule's circuits `after_even` and `after_odd`, which are for even and odd
// generations and differ only for B0 rules.

const LANES = (TILE + 2u * HALO) / ROWS;

// The rows just outside a lane's own.
struct Beyond {
    above: Row,
    below: Row,
}

// A lane's rows. They stay in registers only if every index is a constant, so every loop over them
// is marked `unroll`, and `src/backend/gpu/unroll.rs` writes it out.
alias Band = array<Row, ROWS>;

// An even word and the odd one after it. A row is four pairs.
alias Pair = vec2<u32>;
alias TrioBits = Pair;

fn west_neighbours(row: Row) -> Row {
    return Row(vec4(row.odd.w << 1u, row.odd.xyz), row.even);
}

fn east_neighbours(row: Row) -> Row {
    return Row(row.odd, vec4(row.even.yzw, row.even.x >> 1u));
}

fn trio(row: Row, pair: u32) -> Trio {
    let centre = Pair(row.even[pair], row.odd[pair]);
    let west = Pair(west_neighbours(row).even[pair], centre.x);
    let east = Pair(centre.y, east_neighbours(row).odd[pair]);
    return summed(west, centre, east);
}

fn next_cells(above: Trio, middle: Trio, below: Trio, odd_generation: bool) -> Pair {
    if ALTERNATES && odd_generation {
        return after_odd(above, middle, below);
    }
    return after_even(above, middle, below);
}

fn row_below(band: ptr<function, Band>, beyond: Beyond, i: u32) -> Row {
    if i == ROWS - 1u {
        return beyond.below;
    }
    return (*band)[(i + 1u) % ROWS];
}

fn next_column(band: ptr<function, Band>, beyond: Beyond, pair: u32, odd_generation: bool) -> array<Pair, ROWS> {
    var column: array<Pair, ROWS>;
    var above = trio(beyond.above, pair);
    var middle = trio((*band)[0], pair);
    for (var i = 0u; i < ROWS; i++) { // unroll
        let below = trio(row_below(band, beyond, i), pair);
        column[i] = next_cells(above, middle, below, odd_generation);
        above = middle;
        middle = below;
    }
    return column;
}

// Steps the band by one generation. It goes down one pair of words at a time, so that only a quarter
// of the row sums are in registers at once.
fn advance(band: ptr<function, Band>, beyond: Beyond, odd_generation: bool) {
    var a = next_column(band, beyond, 0u, odd_generation);
    var b = next_column(band, beyond, 1u, odd_generation);
    var c = next_column(band, beyond, 2u, odd_generation);
    var d = next_column(band, beyond, 3u, odd_generation);
    for (var i = 0u; i < ROWS; i++) { // unroll
        (*band)[i] = Row(vec4(a[i].x, b[i].x, c[i].x, d[i].x), vec4(a[i].y, b[i].y, c[i].y, d[i].y));
    }
}
