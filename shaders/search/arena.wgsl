// The *arena* is the square in which one soup runs. Its cells are in the workgroup's registers, four
// whole rows to a lane. After each pass they are also written to workgroup memory, as *the copy*,
// which any lane can read.

const WORDS = SIDE / 32u;
const LANES = SIDE / 4u;

// For each word of a row, that word of the lane's four rows. Bit 0 is westmost.
alias Band = array<vec4<u32>, WORDS>;

// `memory` has room for the arena's cells twice. The copy starts at COPY. The space at SPARE is for
// exchanging rows between lanes, and for counting objects.
const COPY = 0u;
const SPARE = SIDE * WORDS;
var<workgroup> memory: array<u32, 2u * SIDE * WORDS>;
var<workgroup> highest_so_far: atomic<u32>;

alias TrioBits = u32;

// A lane's four rows, with the rows above and below them, and an empty word at either end of each.
alias Surroundings = array<array<u32, WORDS + 2u>, 6>;

// Neighbouring lanes' rows are in neighbouring banks of memory.
fn address(word: u32, y: u32) -> u32 {
    return (4u * word + y % 4u) * LANES + y / 4u;
}

fn own_rows(start: u32, word: u32, lane: u32) -> vec4<u32> {
    let at = start + address(word, 4u * lane);
    return vec4(memory[at], memory[at + LANES], memory[at + 2u * LANES], memory[at + 3u * LANES]);
}

fn set_own_rows(start: u32, word: u32, lane: u32, rows: vec4<u32>) {
    let at = start + address(word, 4u * lane);
    memory[at] = rows.x;
    memory[at + LANES] = rows.y;
    memory[at + 2u * LANES] = rows.z;
    memory[at + 3u * LANES] = rows.w;
}

fn word_at(start: u32, word: i32, y: i32) -> u32 {
    let is_inside = u32(word) < WORDS && u32(y) < SIDE;
    return select(0u, memory[start + select(0u, address(u32(word), u32(y)), is_inside)], is_inside);
}

// 32 cells of a row from `x` on. Those outside the arena are dead.
fn cells_from(start: u32, x: i32, y: i32) -> u32 {
    let shift = u32(x) % 32u;
    return (word_at(start, x >> 5u, y) >> shift) | ((word_at(start, (x >> 5u) + 1, y) << 1u) << (31u - shift));
}

// The highest of all lanes' values. Every lane must call it.
fn highest(lane: u32, value: u32) -> u32 {
    if value != 0u {
        atomicMax(&highest_so_far, value);
    }
    let result = workgroupUniformLoad(&highest_so_far);
    if lane == 0u {
        atomicStore(&highest_so_far, 0u);
    }
    workgroupBarrier();
    return result;
}

fn trio(rows: ptr<function, Surroundings>, y: u32, word: u32) -> Trio {
    let centre = (*rows)[y][word + 1u];
    let west = (centre << 1u) | ((*rows)[y][word] >> 31u);
    let east = (centre >> 1u) | ((*rows)[y][word + 2u] << 31u);
    return Trio(west, centre, east, centre ^ (west ^ east), (centre | (west & east)) & (west | east));
}

fn next_cells(is_odd: bool, above: Trio, middle: Trio, below: Trio) -> u32 {
    if ALTERNATES && is_odd {
        return after_odd(above, middle, below);
    }
    return after_even(above, middle, below);
}

// This works on single words, as NVIDIA's compiler takes far longer over the same gates on vectors.
fn advance_word(word: u32, is_odd: bool, old: ptr<function, Surroundings>, band: ptr<function, Band>) {
    if word < WORDS {
        // FXC cannot assign to an element of a vector by a variable index.
        var next: array<u32, 4>;
        var above = trio(old, 0u, word);
        var middle = trio(old, 1u, word);
        for (var y = 0u; y < 4u; y++) {
            let below = trio(old, y + 2u, word);
            next[y] = next_cells(is_odd, above, middle, below);
            above = middle;
            middle = below;
        }
        (*band)[word] = vec4(next[0], next[1], next[2], next[3]);
    }
}

// Steps the arena by one generation. Even and odd generations exchange rows through different parts
// of SPARE, so that one barrier is enough. The first and last lanes get each other's rows, which are
// empty.
fn advance(lane: u32, is_odd: bool, band: ptr<function, Band>) {
    let place = select(0u, 2u, is_odd);
    var old: Surroundings;
    for (var word = 0u; word < WORDS; word++) {
        for (var y = 0u; y < 4u; y++) {
            old[y + 1u][word + 1u] = (*band)[word][y];
        }
        memory[SPARE + address(word, 4u * lane + place)] = (*band)[word].x;
        memory[SPARE + address(word, 4u * lane + place + 1u)] = (*band)[word].w;
    }
    workgroupBarrier();
    for (var word = 0u; word < WORDS; word++) {
        old[0][word + 1u] = memory[SPARE + address(word, 4u * ((lane + LANES - 1u) % LANES) + place + 1u)];
        old[5][word + 1u] = memory[SPARE + address(word, 4u * ((lane + 1u) % LANES) + place)];
    }
    // This is unrolled by hand, because NVIDIA's compiler keeps the band on the stack if it is a
    // loop.
    const_assert WORDS <= 11u;
    advance_word(0u, is_odd, &old, band);
    advance_word(1u, is_odd, &old, band);
    advance_word(2u, is_odd, &old, band);
    advance_word(3u, is_odd, &old, band);
    advance_word(4u, is_odd, &old, band);
    advance_word(5u, is_odd, &old, band);
    advance_word(6u, is_odd, &old, band);
    advance_word(7u, is_odd, &old, band);
    advance_word(8u, is_odd, &old, band);
    advance_word(9u, is_odd, &old, band);
    advance_word(10u, is_odd, &old, band);
}

// Brings the copy up to date, and says whether the lane's rows had changed.
fn update_copy(lane: u32, band: ptr<function, Band>) -> bool {
    var changes = vec4(0u);
    for (var word = 0u; word < WORDS; word++) {
        changes |= own_rows(COPY, word, lane) ^ (*band)[word];
        set_own_rows(COPY, word, lane, (*band)[word]);
    }
    return any(changes != vec4(0u));
}

fn reload(lane: u32, band: ptr<function, Band>) {
    for (var word = 0u; word < WORDS; word++) {
        (*band)[word] = own_rows(COPY, word, lane);
    }
}
