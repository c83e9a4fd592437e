// Finds roughly where each tile has live cells, and where its two buffers differ. From that the
// host decides which tiles to wake, allocate and free. A lane looks at eight rows.

// A bit for each eight columns, and for each eight rows.
struct Extent {
    columns: u32,
    rows: u32,
}

struct Activity {
    live: Extent,
    changed: Extent,
}

@group(0) @binding(0) var<uniform> first_tile: u32;
@group(0) @binding(1) var<storage> slots: array<u32>;
@group(0) @binding(2) var<storage> cells: array<vec4<u32>>;
@group(0) @binding(3) var<storage> old_cells: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read_write> activities: array<Activity>;

// Each band's live columns and changed columns.
var<workgroup> bands: array<vec2<u32>, BANDS>;

@compute @workgroup_size(BANDS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) band: u32) {
    let slot = slots[first_tile + group.x];
    var live = vec4(0u);
    var changed = vec4(0u);
    for (var y = band * 8u; y < band * 8u + 8u; y++) {
        let even = cells[even_index(slot, y)];
        let odd = cells[odd_index(slot, y)];
        live |= even | odd;
        changed |= (even ^ old_cells[even_index(slot, y)]) | (odd ^ old_cells[odd_index(slot, y)]);
    }
    // Bit n of every word belongs to the same group of eight columns. Bit 0 is the halo, so it is
    // shifted out.
    bands[band] = vec2(any_word(live), any_word(changed)) >> vec2(1u);
    workgroupBarrier();

    if band == 0u {
        var columns = vec2(0u);
        var rows = vec2(0u);
        for (var i = 0u; i < BANDS; i++) {
            columns |= bands[i];
            rows |= min(bands[i], vec2(1u)) << vec2(i);
        }
        activities[first_tile + group.x] = Activity(Extent(columns.x, rows.x), Extent(columns.y, rows.y));
    }
}
