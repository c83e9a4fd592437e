// Finds which cells are born or survive, under a wide rule whose range is at most the halo's depth.
// `src/rule/wide/adders.rs` explains its circuits, `sum_columns` and `lives_by_sums`.
//
// A lane holds one row, and sees the others in the memory of `exchange/workgroup.wgsl`.

const_assert ROWS == 1u;

alias RowsInRange = array<Row, ROWS_IN_RANGE>;

fn find_lives(lane: u32, beyond: Beyond, band: ptr<function, Band>) {
    exchanged[0][lane] = (*band)[0].even;
    exchanged[1][lane] = (*band)[0].odd;
    workgroupBarrier();
    var rows: RowsInRange;
    // Written out, this loop would take a third more registers under NVIDIA's compiler.
    for (var i = 0u; i <= 2u * RANGE; i++) {
        // The outermost lanes get rows from the other end, which makes only the halo wrong.
        let other = (lane + LANES + i - RANGE) % LANES;
        rows[i] = Row(exchanged[0][other], exchanged[1][other]);
    }
    workgroupBarrier();
    (*band)[0] = lives_by_sums(sum_columns(rows));
}
