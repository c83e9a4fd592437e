// What the kernel tells the host about each soup. `src/backend/gpu/soups/reports.rs` reads it.

// Up to 16 by 16 cells, two rows to a word, with bit 0 westmost.
alias Shape = array<u32, 8>;

// A ship that was lifted off the arena. Its position counts from where the arena lay at the start.
struct Flight {
    x: i32,
    y: i32,
    slot: u32,
    generation: u32,
}

struct Report {
    outcome: u32,
    generation: u32,
    ship_count: u32,
    shape_count: atomic<u32>,
    // 1 plus the index of the soup's cells in `leftovers.cells`, or 0 if they are not there.
    leftover: u32,
    // How far the arena had moved by the end.
    offset_x: i32,
    offset_y: i32,
    counts: array<atomic<u32>, COMMON_OBJECTS>,
    ships: array<Flight, MAX_SHIPS>,
    // The settled clusters that are not in the dictionary.
    shapes: array<Shape, MAX_SHAPES>,
}

// The cells of soups that the host has to finish, in reading order.
struct Leftovers {
    // How many soups asked for room here, whether or not they got it.
    count: atomic<u32>,
    cells: array<array<u32, SIDE * WORDS>>,
}

@group(0) @binding(REPORTS_BINDING) var<storage, read_write> reports: array<Report>;
@group(0) @binding(REPORTS_BINDING + 1u) var<storage, read_write> leftovers: Leftovers;
