// What `strips.wgsl` and `blocks.wgsl` share. Both step many small boards, as `src/backend/cpu/batch` does.
//
// A group of 32 boards has one word for each cell, and bit b of each word belongs to board b.

struct Stepping {
    seed: vec2<u32>,
    // A 64-bit number, with its low word first.
    generation: vec2<u32>,
    first_workgroup: u32,
    // The number in the whole batch of the buffers' first group, and how many groups they hold.
    first_group: u32,
    groups: u32,
    width: u32,
    height: u32,
    // All ones on a torus, and 0 with dead edges.
    beyond_edges: u32,
    // How many binary digits there are in the chance that a cell keeps its state, and in the chance that it
    // is then flipped.
    keep_digits: u32,
    flip_digits: u32,
    // How many generations the dispatch runs.
    generations: u32,
    // The words from one group's chances to the next group's. It is 0 if all have the same chances.
    chance_stride: u32,
}

alias TrioBits = u32;

@group(0) @binding(0) var<uniform> stepping: Stepping;
@group(0) @binding(3) var<storage> present: array<u32>;
@group(0) @binding(4) var<storage, read_write> next: array<u32>;

// The files in `gates/` explain the two spellings.
fn majority(a: u32, b: u32, c: u32) -> u32 {
    return select((a & b) | ((a ^ b) & c), (c | (a & b)) & (a | b), HAS_THREE_INPUT_GATES);
}

fn trio_of(west: u32, centre: u32, east: u32) -> Trio {
    return Trio(west, centre, east, west ^ centre ^ east, majority(west, centre, east));
}
