// Adds tiles to the board's population, bounds and hash. A lane looks at eight rows.

struct TallySettings {
    first_tile: u32,
    with_hash: u32,
    // Whether to count only the cells in odd states, which are those that are not set in the next
    // plane. A History or Super rule's other cells are not alive.
    only_odd: u32,
}

struct Totals {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    hash_low: atomic<u32>,
    hash_high: atomic<u32>,
    left: atomic<i32>,
    top: atomic<i32>,
    right: atomic<i32>,
    bottom: atomic<i32>,
}

// The tally of some rows of one tile.
struct Part {
    // The first and last live column and row.
    least: vec2<u32>,
    most: vec2<u32>,
    hash: vec2<u32>,
    population: u32,
}

@group(0) @binding(0) var<uniform> tallying: TallySettings;
@group(0) @binding(1) var<storage> tiles: array<Placed>;
@group(0) @binding(2) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> totals: Totals;

var<workgroup> parts: array<Part, BANDS>;

// XORs the keys of the live cells of four words, taking one cell from each word at a time.
fn hash_of(tile: Placed, keys: vec2<u32>, words: vec4<u32>, live: vec4<u32>) -> vec2<u32> {
    var hash = vec2(0u);
    for (var rest = live; any_word(rest) != 0u; rest &= rest - 1u) {
        let bits = firstTrailingBit(rest);
        for (var i = 0u; i < 4u; i++) {
            hash ^= select(vec2(0u), cell_key(keys, cell_x(tile, words[i], bits[i])), rest[i] != 0u);
        }
    }
    return hash;
}

fn first_and_last_column(row: Row) -> vec2<u32> {
    let groups = any_word(row.even | row.odd);
    let first = firstTrailingBit(groups) * 8u;
    let last = firstLeadingBit(groups) * 8u;
    return vec2(first + firstTrailingBit(byte_at(row, first)), last + firstLeadingBit(byte_at(row, last))) - HALO;
}

fn band_part(tile: Placed, band: u32) -> Part {
    var part = Part(vec2(TILE), vec2(0u), vec2(0u), 0u);
    var any_row = Row();
    for (var y = band * 8u; y < band * 8u + 8u; y++) {
        var row = Row(cells[even_index(tile.slot, y)], cells[odd_index(tile.slot, y)]);
        if tallying.only_odd != 0u {
            row = without(row, Row(cells[even_index(tile.slot + 1u, y)], cells[odd_index(tile.slot + 1u, y)]));
        }
        let count = population(row);
        part.population += count;
        any_row = either(any_row, row);
        if count != 0u {
            part.least.y = min(part.least.y, y);
            part.most.y = y;
            if tallying.with_hash != 0u {
                let keys = row_keys(HASH_SEED, tile.y + i32(y));
                part.hash ^= hash_of(tile, keys, EVEN_WORDS, row.even) ^ hash_of(tile, keys, ODD_WORDS, row.odd);
            }
        }
    }
    if part.population != 0u {
        let columns = first_and_last_column(any_row);
        part.least.x = columns.x;
        part.most.x = columns.y;
    }
    return part;
}

fn merged(a: Part, b: Part) -> Part {
    return Part(min(a.least, b.least), max(a.most, b.most), a.hash ^ b.hash, a.population + b.population);
}

fn add_to_totals(tile: Placed, part: Part) {
    let before = atomicAdd(&totals.population_low, part.population);
    if before + part.population < before {
        atomicAdd(&totals.population_high, 1u);
    }
    atomicXor(&totals.hash_low, part.hash.x);
    atomicXor(&totals.hash_high, part.hash.y);
    atomicMin(&totals.left, tile.x + i32(part.least.x));
    atomicMin(&totals.top, tile.y + i32(part.least.y));
    atomicMax(&totals.right, tile.x + i32(part.most.x) + 1);
    atomicMax(&totals.bottom, tile.y + i32(part.most.y) + 1);
}

@compute @workgroup_size(BANDS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) band: u32) {
    let tile = tiles[tallying.first_tile + group.x];
    parts[band] = band_part(tile, band);
    workgroupBarrier();

    if band == 0u {
        var whole = parts[0];
        // With a constant bound, Mesa unrolls this, and a first launch takes much longer.
        for (var i = 1u; i * 8u < tile.height; i++) {
            whole = merged(whole, parts[i]);
        }
        if whole.population != 0u {
            add_to_totals(tile, whole);
        }
    }
}
