// Steps a strip under a diamond neighbourhood, at a cost that does not depend on its range.
//
// From one row to the next, a diamond gains its two lower edges and loses the two edges above it.
// Each gained edge is parallel to a lost one, which makes two *edge pairs*. The value of a pair is
// its gain minus its loss. That is almost the value that it had one step back along its diagonal:
// only the cells at the ends of its edges differ.
//
// So the values move one cell east or west in each row, and a lane passes its outermost ones to its
// neighbours. Wrong values enter at the sides of a band, but do not get through its margin.

struct EdgePair {
    // The top cells of the gained edge and of the lost edge, relative to the cell being counted.
    gained: vec2<i32>,
    lost: vec2<i32>,
    // The step from one cell of an edge to the next.
    step: vec2<i32>,
    length: i32,
}

// The values are stored plus this, so that no field is negative when it is moved.
const BIAS = 0x4000u * ONES;

// Each lane's last eastward word and first westward word. Even and odd rows use separate arrays, so
// one barrier a row is enough.
var<workgroup> passed: array<array<vec2<u32>, COUNT_LANES>, 2>;

fn cells_at(strip: Strip, y: i32, offset: vec2<i32>) -> u32 {
    let index = word_at(strip, offset.x, y + offset.y);
    return cells_from(offset.x, prefixes[index].x, prefixes[index + 1u].x);
}

fn add_differences(sum: Differences, values: ptr<function, Counts>) {
    for (var vector = 0u; vector < VECTORS; vector++) { // unroll
        (*values)[vector] += in_fields(sum, vector);
    }
}

// The pair's values in the strip's first row.
fn first_values(strip: Strip, pair: EdgePair) -> Counts {
    var values: Counts;
    for (var vector = 0u; vector < VECTORS; vector++) { // unroll
        values[vector] = vec4(BIAS);
    }
    let length = select(0, pair.length, strip.rows > 0u);
    for (var done = 0; done < length; done += i32(MAX_TERMS)) {
        var sum = Differences();
        for (var i = done; i < min(done + i32(MAX_TERMS), length); i++) {
            sum = with_term(sum, cells_at(strip, 0, pair.gained + i * pair.step), cells_at(strip, 0, pair.lost + i * pair.step));
        }
        add_differences(sum, &values);
    }
    return values;
}

// How the pair's values in row `y` differ from those one step back along the diagonal.
fn change_at_ends(strip: Strip, y: i32, pair: EdgePair) -> Differences {
    let last = (pair.length - 1) * pair.step;
    let sum = with_term(Differences(), cells_at(strip, y, pair.gained + last), cells_at(strip, y, pair.lost + last));
    return with_term(sum, cells_at(strip, y, pair.lost - pair.step), cells_at(strip, y, pair.gained - pair.step));
}

// Moves the values one cell east. `from_west` is the last word of the lane to the west.
fn move_east(from_west: u32, values: ptr<function, Counts>) {
    var entering = select(from_west, (from_west >> 16u) | ((*values)[VECTORS - 1u].w << 16u), IS_PAIRED);
    for (var vector = 0u; vector < VECTORS; vector++) { // unroll
        let old = (*values)[vector];
        (*values)[vector] = vec4(entering, old.xyz);
        entering = old.w;
    }
}

// Moves the values one cell west. `from_east` is the first word of the lane to the east.
fn move_west(from_east: u32, values: ptr<function, Counts>) {
    var entering = select(from_east, (from_east << 16u) | ((*values)[0].x >> 16u), IS_PAIRED);
    for (var i = 0u; i < VECTORS; i++) { // unroll
        let old = (*values)[VECTORS - 1u - i];
        (*values)[VECTORS - 1u - i] = vec4(old.yzw, entering);
        entering = old.x;
    }
}

fn step_strips(strip: Strip, lane: u32, strip_rows: u32) {
    let range = settings.range;
    // The edges that run down to the east have the diamond's lowest cell, and so are one longer.
    let eastward_pair = EdgePair(vec2(-range, 0), vec2(0, -range - 1), vec2(1, 1), range + 1);
    let westward_pair = EdgePair(vec2(range, 0), vec2(-1, -range), vec2(-1, 1), range);
    var eastward = first_values(strip, eastward_pair);
    var westward = first_values(strip, westward_pair);
    var counts: Counts;
    add_stretches(strip, 0, 0u, select(0u, settings.whole_stretches, strip.is_stored && strip.rows > 0u), &counts);

    // Every lane must reach every barrier, even after its own strip has ended.
    for (var row = 0u; row < strip_rows; row++) {
        if strip.is_stored && row < strip.rows {
            store_lives(strip, i32(row), &counts);
        }
        passed[row % 2u][lane] = vec2(eastward[VECTORS - 1u].w, westward[0].x);
        workgroupBarrier();
        move_east(passed[row % 2u][(lane + COUNT_LANES - 1u) % COUNT_LANES].x, &eastward);
        move_west(passed[row % 2u][(lane + 1u) % COUNT_LANES].y, &westward);

        var eastward_change = Differences();
        var westward_change = Differences();
        if row + 1u < strip.rows {
            eastward_change = change_at_ends(strip, i32(row + 1u), eastward_pair);
            westward_change = change_at_ends(strip, i32(row + 1u), westward_pair);
        }
        add_differences(eastward_change, &eastward);
        add_differences(westward_change, &westward);
        for (var vector = 0u; vector < VECTORS; vector++) { // unroll
            counts[vector] += eastward[vector] + westward[vector] - vec4(2u * BIAS);
        }
    }
}
