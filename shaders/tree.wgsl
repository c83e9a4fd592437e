// Up to eight generations under a rule that is a decision tree. The twin of `src/backend/cpu/tree.rs`.
//
// Most such rules model machines, in which only a few signals move. So a *group* of eight cells is looked
// up only if it is *due*, because a cell in it or beside it has just changed. The due groups are dealt out
// to the lanes in reading order, so every lane has work wherever the changes are.
//
// Joined with `common/lookup.wgsl`, and with the rule's `walk_tree`, which calls `skip` and `follow` for
// each level.

struct Tree {
    root: u32,
    // Each node has an entry for each branch: where the next node starts, or in the last level a state.
    entries: array<u32>,
}

@group(0) @binding(4) var<storage> tree: Tree;

// A byte for each cell of a group. The even positions are in x, and the odd ones in y.
alias Group = vec2<u32>;
// A group's west neighbours, the group itself, and its east neighbours.
alias ThreeGroups = array<Group, 3>;

// Where a group's cells are in the tree. They go down it side by side, so that their waits for memory
// overlap.
struct Nodes {
    even: vec4<u32>,
    odd: vec4<u32>,
}

// The new states of the group in `column` of `row`.
struct Change {
    // A bit for each group of the row that has a changed cell in it or beside it. It is 0 for no change.
    affected: u32,
    row: u32,
    column: u32,
    group: Group,
}

const LANES = 128u;
const_assert LANES >= 2u * WINDOW_ROWS;

// Each of these has a bit for each group of each row. `affected` collects those of `Change`.
var<workgroup> affected: array<atomic<u32>, WINDOW_ROWS>;
var<workgroup> due: array<u32, WINDOW_ROWS>;
var<workgroup> due_so_far: atomic<u32>;
var<workgroup> due_count: u32;

// Moves each cell on within its node, by `weight` entries for each unit of its byte in `digits`.
fn skip(at: Nodes, digits: Group, weight: u32) -> Nodes {
    return Nodes(at.even + bytes_of(digits.x) * weight, at.odd + bytes_of(digits.y) * weight);
}

fn entries_at(at: vec4<u32>) -> vec4<u32> {
    return vec4(tree.entries[at.x], tree.entries[at.y], tree.entries[at.z], tree.entries[at.w]);
}

fn follow(at: Nodes) -> Nodes {
    return Nodes(entries_at(at.even), entries_at(at.odd));
}

// `at` is the index in `states` of the middle group's even word.
fn three_groups(at: u32) -> ThreeGroups {
    let even = states[at];
    let odd = states[at + HALF_ROW_WORDS];
    let west = (odd << 8u) | (states[at + HALF_ROW_WORDS - 1u] >> 24u);
    let east = (even >> 8u) | (states[at + 1u] << 24u);
    return ThreeGroups(Group(west, even), Group(even, odd), Group(odd, east));
}

// A mask of the bytes whose positions are from `columns.x` up to `columns.y`.
fn bytes_within(positions: vec4<u32>, columns: vec2<u32>) -> u32 {
    return any_word(select(vec4(0u), vec4(0xffu) << BYTE_SHIFTS, positions - columns.x < vec4(columns.y - columns.x)));
}

// Looks up one group. Only its cells in `columns` may change.
fn change_of(root: u32, row: u32, column: u32, columns: vec2<u32>) -> Change {
    let pitch = 2u * HALF_ROW_WORDS;
    let at = row * pitch + column;
    let middle = three_groups(at);
    let ends = walk_tree(Nodes(vec4(root), vec4(root)), three_groups(at - pitch), middle, three_groups(at + pitch));
    let next = Group(any_word(ends.even << BYTE_SHIFTS), any_word(ends.odd << BYTE_SHIFTS));
    let wanted = Group(bytes_within(8u * column + EVEN_WORDS, columns), bytes_within(8u * column + ODD_WORDS, columns));
    let differing = (next ^ middle[1]) & wanted;
    let own = select(0u, 1u << column, (differing.x | differing.y) != 0u);
    let west = select(0u, own >> 1u, (differing.x & 0xffu) != 0u);
    let east = select(0u, own << 1u, (differing.y >> 24u) != 0u);
    return Change(west | own | east, row, column, middle[1] ^ differing);
}

fn apply(change: Change) {
    if change.affected != 0u {
        let at = change.row * 2u * HALF_ROW_WORDS + change.column;
        states[at] = change.group.x;
        states[at + HALF_ROW_WORDS] = change.group.y;
        atomicOr(&affected[change.row], change.affected);
    }
}

// Fills `due` with the groups in `rows` and `columns` that are beside a change, clears `affected`, and
// returns how many groups are due.
fn find_due_groups(lane: u32, rows: vec2<u32>, columns: vec2<u32>) -> u32 {
    if lane >= rows.x && lane < rows.y {
        let near = atomicLoad(&affected[lane - 1u]) | atomicLoad(&affected[lane]) | atomicLoad(&affected[lane + 1u]);
        let groups = near & ((2u << ((columns.y - 1u) / 8u)) - 1u);
        due[lane] = groups;
        atomicAdd(&due_so_far, countOneBits(groups));
    }
    workgroupBarrier();
    if lane < WINDOW_ROWS {
        atomicStore(&affected[lane], 0u);
    }
    if lane == 0u {
        due_count = atomicExchange(&due_so_far, 0u);
    }
    return workgroupUniformLoad(&due_count);
}

// The position of the set bit that has `rank` set bits below it.
fn nth_set_bit(bits: u32, rank: u32) -> u32 {
    var position = 0u;
    for (var width = 16u; width > 0u; width /= 2u) {
        let below = countOneBits(bits & ((1u << (position + width)) - 1u));
        position += select(0u, width, below <= rank);
    }
    return position;
}

// Steps the `count` due groups in place, in rounds of one group for each lane. A round's changes are
// applied after the next round has read its cells. A round is longer than a row, so the rounds after
// that never read those cells.
fn step_due_groups(root: u32, lane: u32, count: u32, first_row: u32, columns: vec2<u32>) {
    var row = first_row;
    var groups = due[row];
    // How many due groups come before the lane's next, from the start of `row`.
    var rank = lane;
    var waiting: Change;
    for (var first = 0u; first < count; first += LANES) {
        var change: Change;
        if first + lane < count {
            while rank >= countOneBits(groups) {
                rank -= countOneBits(groups);
                row++;
                groups = due[row];
            }
            change = change_of(root, row, nth_set_bit(groups, rank), columns);
            rank += LANES;
        }
        workgroupBarrier();
        apply(waiting);
        waiting = change;
    }
    apply(waiting);
    workgroupBarrier();
}

fn step_window(job: Job, top: u32, lane: u32) {
    if lane < WINDOW_ROWS {
        atomicStore(&affected[lane], 0u);
        atomicStore(&due_so_far, 0u);
    }
    workgroupBarrier();
    // Empty space stays empty, and every other group counts as changed at first.
    let first_needed = HALO_ROWS - this_pass.generations;
    if lane / 2u >= first_needed && lane / 2u < WINDOW_ROWS - first_needed {
        let occupied = load_half_row(job, top, lane);
        atomicOr(&affected[lane / 2u], (occupied << 1u) | occupied | (occupied >> 1u));
    }
    workgroupBarrier();

    let root = tree.root;
    let bottom = min(top + OWN_ROWS, job.height);
    let is_wall = (vec4(job.walls) & vec4(WEST_WALL, EAST_WALL, NORTH_WALL, SOUTH_WALL)) != vec4(0u);
    // How far the board goes on to the west, east, north and south. Cells beyond a wall stay empty.
    let room = select(vec4(HALO), vec4(0u, 0u, top, job.height - bottom), is_wall);
    var count = 1u;
    for (var left = this_pass.generations; left > 0u && count > 0u; left--) {
        // Cells further out cannot affect the window's own cells in time.
        let margin = min(room, vec4(left - 1u));
        let columns = vec2(HALO - margin.x, HALO + job.width + margin.y);
        let rows = vec2(HALO_ROWS - margin.z, HALO_ROWS + bottom - top + margin.w);
        count = find_due_groups(lane, rows, columns);
        step_due_groups(root, lane, count, rows.x, columns);
    }
    store_half_row(job, top, lane);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = this_pass.first_window + group.x;
    let job = jobs[item / WINDOWS_PER_TILE];
    let top = item % WINDOWS_PER_TILE * OWN_ROWS;
    if top < job.height {
        step_window(job, top, lane);
    }
}
