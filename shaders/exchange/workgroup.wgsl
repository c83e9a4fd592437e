// Lanes trade their outer rows through workgroup memory. This works on every adapter.

struct Invocation {
    @builtin(local_invocation_index) lane: u32,
}

// The even and odd words of each lane's first row, and then of its last. Four separate arrays keep
// neighbouring lanes in different banks of memory.
var<workgroup> exchanged: array<array<vec4<u32>, LANES>, 4>;

// The first and last lanes get each other's rows, which makes only the halo wrong.
fn exchange(lane: u32, first: Row, last: Row) -> Beyond {
    exchanged[0][lane] = first.even;
    exchanged[1][lane] = first.odd;
    exchanged[2][lane] = last.even;
    exchanged[3][lane] = last.odd;
    workgroupBarrier();
    let up = (lane + LANES - 1u) % LANES;
    let down = (lane + 1u) % LANES;
    let beyond = Beyond(Row(exchanged[2][up], exchanged[3][up]), Row(exchanged[0][down], exchanged[1][down]));
    workgroupBarrier();
    return beyond;
}
