// Counts neighbours, and marks the cells that are born or survive. Each lane goes down a *strip* of
// a region, one word wide, and keeps the counts of its 32 cells in registers. It adds up the whole
// neighbourhood only in the strip's first row, and after that adds the change from the row above.
// A strip is twice as long as the range, up to 480 rows, so that its first row is a small part of
// the work. Two counts share a register if they fit 15 bits.
//
// Joined with `packed.wgsl`, and with `rows.wgsl` or `diagonals.wgsl` for `step_strips`.

// A workgroup's strips. They lie side by side in bands of `strip_rows` rows, with `columns` strips
// to a band. The first and last `margin` strips of a band only supply sums to those between them.
struct Strips {
    // The first word of the first strip.
    first_word: u32,
    row_words: u32,
    columns: u32,
    margin: u32,
    strip_rows: u32,
    // The rows in all the bands together.
    rows: u32,
}

// A lane's strip. A lane that is left over has no rows.
struct Strip {
    first_word: u32,
    row_words: u32,
    rows: u32,
    is_stored: bool,
}

struct CountSettings {
    // The counts at which cells live, unless USES_TABLE. Each interval has its first count in x and
    // its last in y, and z is 1 if it is for births.
    intervals: array<vec4<u32>, MAX_INTERVALS>,
    interval_count: u32,
    first_item: u32,
    range: i32,
    whole_stretches: u32,
    change_stretches: u32,
}

@group(0) @binding(0) var<uniform> settings: CountSettings;
@group(0) @binding(1) var<storage> workgroups: array<Strips>;
// The stretches for a whole count, and then those for its change from the row above. Each has its
// y, start and end as signed numbers of ten bits.
@group(0) @binding(2) var<storage> stretches: array<u32>;
// If USES_TABLE, an entry for each count. Bit 0 says whether a cell is born, and bit 1 whether it survives.
@group(0) @binding(3) var<storage> table: array<u32>;
@group(0) @binding(4) var<storage> prefixes: array<vec2<u32>>;
@group(0) @binding(5) var<storage, read_write> lives: array<u32>;

// The index of the word that holds the cell `x` east of the strip's first column, in its row `y`.
fn word_at(strip: Strip, x: i32, y: i32) -> u32 {
    return strip.first_word + u32(y) * strip.row_words + u32(x >> 5u);
}

// The 32 cells from column `x` on, given the word that holds that column and the word after it.
fn cells_from(x: i32, word: u32, next: u32) -> u32 {
    let shift = u32(x) % 32u;
    // WGSL takes a shift modulo 32, so two shifts are needed to get 0 when `shift` is 0.
    return (word >> shift) | ((next << 1u) << (31u - shift));
}

// One end of a stretch, for a row of the strip.
struct StretchEnd {
    cells: u32,
    // The prefixes for the first word of `Counts`.
    first: u32,
}

fn stretch_end(strip: Strip, x: i32, y: i32) -> StretchEnd {
    let index = word_at(strip, x, y);
    let word = prefixes[index];
    let cells = cells_from(x, word.x, prefixes[index + 1u].x);
    let prefix = word.y + countOneBits(word.x & ((1u << (u32(x) % 32u)) - 1u));
    return StretchEnd(cells, prefix * ONES + select(0u, countOneBits(cells << 16u) << 16u, IS_PAIRED));
}

// A sum of stretches, in the form that `add_running_sums` takes. From one cell to the next, a stretch
// gains the cell at its end and loses the cell at its start.
struct StretchSum {
    differences: Differences,
    first: u32,
}

fn with_stretch(sum: StretchSum, strip: Strip, y: i32, start_x: i32, end_x: i32) -> StretchSum {
    let start = stretch_end(strip, start_x, y);
    let end = stretch_end(strip, end_x, y);
    return StretchSum(with_term(sum.differences, end.cells, start.cells), sum.first + end.first - start.first);
}

// Adds `count` of `stretches`, from number `first` on, to the counts of row `y`.
fn add_stretches(strip: Strip, y: i32, first: u32, count: u32, counts: ptr<function, Counts>) {
    for (var done = 0u; done < count; done += MAX_TERMS) {
        var sum = StretchSum();
        for (var i = done; i < min(done + MAX_TERMS, count); i++) {
            let stretch = vec3<i32>(vec3(stretches[first + i]) << vec3(22u, 12u, 2u)) >> vec3(22u);
            sum = with_stretch(sum, strip, y + stretch.x, stretch.y, stretch.z);
        }
        add_running_sums(sum.differences, sum.first, counts);
    }
}

fn lives_by_intervals(alive: u32, counts: ptr<function, Counts>) -> u32 {
    var cells = 0u;
    for (var i = 0u; i < settings.interval_count; i++) {
        let interval = settings.intervals[i];
        cells |= counts_within(interval.x, interval.y, counts) & select(alive, ~alive, interval.z == 1u);
    }
    return cells;
}

// Looks up four cells, whose numbers are in `places`. Counts beyond the region's side mean nothing,
// and may be too large for the table.
fn looked_up(alive: u32, counts: vec4<u32>, places: vec4<u32>) -> vec4<u32> {
    let side = 2u * u32(settings.range) + 1u;
    let at = min(counts, vec4(side * side));
    let entries = vec4(table[at.x], table[at.y], table[at.z], table[at.w]);
    return ((entries >> ((vec4(alive) >> places) & vec4(1u))) & vec4(1u)) << places;
}

fn lives_by_table(alive: u32, counts: ptr<function, Counts>) -> u32 {
    var cells = vec4(0u);
    for (var vector = 0u; vector < VECTORS; vector++) { // unroll
        let fields = (*counts)[vector];
        let places = 4u * vector + ELEMENTS;
        if IS_PAIRED {
            cells |= looked_up(alive, fields & vec4(0xffffu), places) | looked_up(alive, fields >> vec4(16u), places + 16u);
        } else {
            cells |= looked_up(alive, fields, places);
        }
    }
    return any_word(cells);
}

fn store_lives(strip: Strip, y: i32, counts: ptr<function, Counts>) {
    let index = word_at(strip, 0, y);
    if USES_TABLE {
        lives[index] = lives_by_table(prefixes[index].x, counts);
    } else {
        lives[index] = lives_by_intervals(prefixes[index].x, counts);
    }
}

@compute @workgroup_size(COUNT_LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let strips = workgroups[settings.first_item + group.x];
    let column = lane % strips.columns;
    let top = min(lane / strips.columns * strips.strip_rows, strips.rows);
    let strip = Strip(
        strips.first_word + top * strips.row_words + column,
        strips.row_words,
        min(strips.strip_rows, strips.rows - top),
        column >= strips.margin && column < strips.columns - strips.margin,
    );
    step_strips(strip, lane, strips.strip_rows);
}
