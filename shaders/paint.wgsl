// Edits tiles in place. Each workgroup edits one rectangle of one tile, and each lane four rows of
// it.

struct TileEdit {
    tile: Placed,
    left: u32,
    right: u32,
    top: u32,
    bottom: u32,
    // The index in `given` of the cells for the edit's top row. Only the brushes SET and FLIP have
    // any.
    first_row: u32,
}

struct PaintSettings {
    first_edit: u32,
    brush: u32,
    seed: vec2<u32>,
    threshold: u32,
    // A soup's live cells are in states 1 to `states`, and this plane is being painted.
    states: u32,
    plane: u32,
}

@group(0) @binding(0) var<uniform> painting: PaintSettings;
@group(0) @binding(1) var<storage> edits: array<TileEdit>;
@group(0) @binding(2) var<storage> given: array<Row>;
@group(0) @binding(3) var<storage, read_write> cells: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read_write> sides: array<Sides>;

fn soup_bit(keys: vec2<u32>, x: i32) -> u32 {
    let key = cell_key(keys, x);
    let planes = (((key.x >> 16u) * painting.states) >> 16u) * 2u + 1u;
    // The twin of `soup_bit` in `src/geometry/key.rs`.
    return (((key.y >> 1u) - painting.threshold) >> 31u) & (planes >> painting.plane);
}

fn soup(tile: Placed, y: u32, words: vec4<u32>) -> vec4<u32> {
    let keys = row_keys(painting.seed, tile.y + i32(y));
    var alive = vec4(0u);
    for (var bit = 1u; bit <= BANDS; bit++) {
        alive |= vec4(
            soup_bit(keys, cell_x(tile, words.x, bit)),
            soup_bit(keys, cell_x(tile, words.y, bit)),
            soup_bit(keys, cell_x(tile, words.z, bit)),
            soup_bit(keys, cell_x(tile, words.w, bit)),
        ) << vec4(bit);
    }
    return alive;
}

fn painted(edit: TileEdit, y: u32, old: Row) -> Row {
    let area = span(edit.left, edit.right);
    switch painting.brush {
        case SET: {
            return either(old, given[edit.first_row + y - edit.top]);
        }
        case FLIP: {
            return differing(old, given[edit.first_row + y - edit.top]);
        }
        case SOUP: {
            let fresh = Row(soup(edit.tile, y, EVEN_WORDS), soup(edit.tile, y, ODD_WORDS));
            return either(without(old, area), both(fresh, area));
        }
        case CLEAR, default: {
            return without(old, area);
        }
    }
}

@compute @workgroup_size(QUADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) quad: u32) {
    let edit = edits[painting.first_edit + group.x];
    let slot = edit.tile.slot;
    for (var y = max(quad * QUAD, edit.top); y < min(quad * QUAD + QUAD, edit.bottom); y++) {
        let old = Row(cells[even_index(slot, y)], cells[odd_index(slot, y)]);
        let row = painted(edit, y, old);
        cells[even_index(slot, y)] = row.even;
        cells[odd_index(slot, y)] = row.odd;
        sides[sides_index(slot, y)] ^= sides_of(differing(old, row), y, edit.tile.width);
    }
}
