// Dead and mirrored edges. Before each generation, the ring of cells just beyond the board is set
// as the edge demands. Cells further out then cannot affect the board.

struct Ring {
    // Masks of the ring's columns. They are empty where the window has no wall.
    west: Row,
    east: Row,
    // The ring's rows, counted from the lane's first.
    north: i32,
    south: i32,
}

const NO_ROW = -1000;

fn ring_column(window: Window, wall: u32, x: i32) -> Row {
    let position = u32(x - window.left);
    let bit = vec4(u32((window.job.walls & wall) != 0u && position < 256u) << (position / 8u % 32u));
    let word = vec4(position % 8u);
    return Row(select(vec4(0u), bit, word == EVEN_WORDS), select(vec4(0u), bit, word == ODD_WORDS));
}

fn ring_of(window: Window, top: i32) -> Ring {
    let job = window.job;
    return Ring(
        ring_column(window, WEST_WALL, -1),
        ring_column(window, EAST_WALL, i32(job.width)),
        select(NO_ROW, -1 - top, (job.walls & NORTH_WALL) != 0u),
        select(NO_ROW, i32(job.height) - top, (job.walls & SOUTH_WALL) != 0u),
    );
}

fn walled_row(ring: Ring, i: i32, above: Row, own: Row, below: Row) -> Row {
    let columns = either(ring.west, ring.east);
    if !MIRROR {
        let whole_row = vec4(select(0u, ~0u, i == ring.north || i == ring.south));
        return without(own, either(columns, Row(whole_row, whole_row)));
    }
    let row = choose(i == ring.north, below, choose(i == ring.south, above, own));
    let reflections = either(both(ring.west, east_neighbours(row)), both(ring.east, west_neighbours(row)));
    return either(without(row, columns), reflections);
}

fn apply_walls(ring: Ring, band: ptr<function, Band>, beyond: ptr<function, Beyond>) {
    let first = (*band)[0];
    // The row above, as it was before the walls were applied to it.
    var last = (*beyond).above;
    for (var i = 0u; i < ROWS; i++) { // unroll
        let own = (*band)[i];
        (*band)[i] = walled_row(ring, i32(i), last, own, row_below(band, *beyond, i));
        last = own;
    }
    // A mirrored ring row may come out wrong here, but only if none of this lane's rows reads it.
    (*beyond).above = walled_row(ring, -1, (*beyond).above, (*beyond).above, first);
    (*beyond).below = walled_row(ring, i32(ROWS), last, (*beyond).below, (*beyond).below);
}
