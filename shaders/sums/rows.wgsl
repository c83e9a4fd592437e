// Steps a strip by adding stretches of rows, which suits any neighbourhood. A square changes by only
// two stretches from one row to the next, whatever its range.

fn step_square(strip: Strip) {
    let range = settings.range;
    var counts: Counts;
    add_stretches(strip, 0, 0u, settings.whole_stretches, &counts);
    store_lives(strip, 0, &counts);
    for (var y = 1; y < i32(strip.rows); y++) {
        let gained = with_stretch(StretchSum(), strip, y + range, -range, range + 1);
        let change = with_stretch(gained, strip, y - range - 1, range + 1, -range);
        add_running_sums(change.differences, change.first, &counts);
        store_lives(strip, y, &counts);
    }
}

fn step_any_shape(strip: Strip) {
    var counts: Counts;
    for (var y = 0; y < i32(strip.rows); y++) {
        var first = settings.whole_stretches;
        var count = settings.change_stretches;
        if y == 0 || count == 0u {
            counts = Counts();
            first = 0u;
            count = settings.whole_stretches;
        }
        add_stretches(strip, y, first, count, &counts);
        store_lives(strip, y, &counts);
    }
}

fn step_strips(strip: Strip, lane: u32, strip_rows: u32) {
    if !IS_SQUARE {
        step_any_shape(strip);
    } else if strip.rows > 0u {
        step_square(strip);
    }
}
