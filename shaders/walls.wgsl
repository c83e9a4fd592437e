// Dead and mirrored edges. Before each generation, the ring of cells just beyond the board is
// set as the edge demands. What lies further out cannot get past that ring.

fn ring_column(job: Job, wall: u32, position: u32) -> Row {
    return row_with_byte(u32((job.walls & wall) != 0u), position);
}

fn walled_row(job: Job, y: i32, above: Row, own: Row, below: Row) -> Row {
    let west = ring_column(job, WEST_WALL, HALO - 1u);
    let east = ring_column(job, EAST_WALL, HALO + job.width);
    let beyond_north = y == -1 && (job.walls & NORTH_WALL) != 0u;
    let beyond_south = y == i32(job.height) && (job.walls & SOUTH_WALL) != 0u;
    if !MIRROR {
        let whole_row = vec4(select(0u, ~0u, beyond_north || beyond_south));
        return without(own, either(either(west, east), Row(whole_row, whole_row)));
    }
    let row = choose(beyond_north, below, choose(beyond_south, above, own));
    let reflections = either(both(west, east_neighbours(row)), both(east, west_neighbours(row)));
    return either(without(row, either(west, east)), reflections);
}

fn apply_walls(job: Job, top: i32, band: ptr<function, Band>, beyond: ptr<function, Beyond>) {
    let first = (*band)[0];
    var above = (*beyond).above;
    for (var i = 0u; i < ROWS; i++) {
        let own = (*band)[i];
        (*band)[i] = walled_row(job, top + i32(i), above, own, row_below(band, *beyond, i));
        above = own;
    }
    // A mirror's ring row that is not next to this lane's rows does not matter to it.
    (*beyond).above = walled_row(job, top - 1, first, (*beyond).above, first);
    (*beyond).below = walled_row(job, top + i32(ROWS), above, (*beyond).below, above);
}
