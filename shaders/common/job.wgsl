// The inputs of every kernel that steps a tile. A job names the tile and its eight neighbours.

struct Job {
    // Slots of the three by three tiles round this one, row by row. Slot 0 is always empty.
    slots: array<u32, 9>,
    width: u32,
    height: u32,
    west_width: u32,
    north_height: u32,
    // The sides of the tile at which the board ends, as a sum of WEST_WALL and the like.
    walls: u32,
}

// The 256 by 256 cells that a workgroup steps: a tile, or a quarter of one, with a halo. `left` and
// `top` are the window's corner, counted from the tile's first cell.
struct Window {
    job: Job,
    left: i32,
    top: i32,
}

struct Pass {
    first_window: u32,
    generations: u32,
    // Whether the first generation is even (0) or odd (1).
    parity: u32,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage> jobs: array<Job>;
@group(0) @binding(2) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(3) var<storage> sides: array<Sides>;

// The same window in another plane. A tile's planes are in consecutive slots, except that the empty
// slot 0 serves for all of them.
fn in_plane(window: Window, plane: u32) -> Window {
    // FXC cannot assign to an array inside a struct by a variable index.
    var slots = window.job.slots;
    for (var i = 0u; i < 9u; i++) {
        slots[i] += select(plane, 0u, slots[i] == 0u);
    }
    var moved = window;
    moved.job.slots = slots;
    return moved;
}
