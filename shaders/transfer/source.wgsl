// Finds a row of the window in storage. Rows are counted from the tile's first, so those of the
// north halo are negative.

// Where a row of the window is stored: the slots of the tiles that hold its west, middle and east
// parts, and the row's number in those tiles.
struct Source {
    slots: vec3<u32>,
    y: u32,
}

fn source_of(job: Job, y: i32) -> Source {
    var source = Source(vec3(job.slots[3], job.slots[4], job.slots[5]), u32(y));
    if y < 0 {
        source = Source(vec3(job.slots[0], job.slots[1], job.slots[2]), u32(y) + job.north_height);
    } else if y >= i32(job.height) {
        source = Source(vec3(job.slots[6], job.slots[7], job.slots[8]), u32(y) - job.height);
    }
    // Rows past the halo of a short tile never matter, but must be read from somewhere.
    return Source(source.slots, min(source.y, TILE - 1u));
}
