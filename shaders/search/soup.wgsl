// The kernel of a soup search. A workgroup runs one soup until it settles, takes out its escaping
// ships, and counts the objects that are left. It reports only results that it has proved. The host
// finishes any other soup.
//
// Joined with the other files of this folder, and the rule's circuits `after_even` and `after_odd`.
// `place_soup` comes from either `start_soup.wgsl` or `start_collision.wgsl`.

struct SoupSettings {
    first_soup: u32,
    // This always equals PASS. It is a uniform so that the compiler cannot unroll `run_pass`.
    pass_length: u32,
    max_generations: u32,
    // Whether a soup that outgrows the arena goes to the host, rather than to a larger arena.
    keeps_outgrown: u32,
    max_leftovers: u32,
    // Each soup comes in a square of this side, which is a multiple of 32.
    soup_side: u32,
}

@group(0) @binding(0) var<uniform> settings: SoupSettings;

// The highest status code (see `ships.wgsl`) that any lane finds, in the rim or in the airspace of a
// lifted ship.
fn ships_status(soup: u32, lane: u32, generation: u32, band: ptr<function, Band>) -> u32 {
    var own_status = rim_status(lane, band);
    if lane < reports[soup].ship_count {
        own_status = max(own_status, airspace_status(reports[soup].ships[lane], generation));
    }
    return highest(lane, own_status);
}

// Lifts ships and moves the arena for as long as that helps, and returns the last `ships_status`. The
// host checks that lifted ships do not meet each other.
fn make_room(soup: u32, lane: u32, generation: u32, band: ptr<function, Band>) -> u32 {
    var status: u32;
    loop {
        status = ships_status(soup, lane, generation, band);
        if status < IN_THE_WAY {
            break;
        }
        let has_lifted = highest(lane, u32(lane == 0u && lift(soup, status - IN_THE_WAY, generation))) != 0u;
        if !has_lifted && !centre_cells(lane) {
            break;
        }
        storageBarrier();
        reload(lane, band);
    }
    return status;
}

// Runs one pass. If `is_last`, it also adds each generation's cells to the copy, which turns the copy
// into the envelope that `ash.wgsl` needs.
//
// Only this loop calls `advance`, and the compiler cannot tell its length. So the kernel holds one copy
// of the rule's circuit for each word. With a copy for each generation, compiling took minutes.
fn run_pass(lane: u32, is_last: bool, band: ptr<function, Band>) {
    for (var age = 0u; age < settings.pass_length; age++) {
        advance(lane, age % 2u == 1u, band);
        if is_last {
            for (var word = 0u; word < WORDS; word++) {
                set_own_rows(ENVELOPE, word, lane, own_rows(ENVELOPE, word, lane) | (*band)[word]);
            }
        }
    }
}

// Returns the outcome and the generation that it reached. A soup that has settled runs one more pass,
// which brings its cells back as they were.
fn run(soup: u32, lane: u32, band: ptr<function, Band>) -> vec2<u32> {
    var are_ships_near = false;
    var has_settled = false;
    var outcome = GIVEN_UP;
    var generation = 0u;
    while has_settled || generation < settings.max_generations {
        run_pass(lane, has_settled, band);
        if has_settled {
            outcome = SETTLED;
            break;
        }
        generation += PASS;
        let has_changed = update_copy(lane, band);
        let status = highest(lane, max(u32(has_changed) * CHANGED, u32(has_cells_in_rim(lane, band)) * IN_THE_WAY));
        if status == IN_THE_WAY || are_ships_near {
            let status_left = make_room(soup, lane, generation, band);
            if status_left >= IN_THE_WAY {
                outcome = OUTGROWN;
                break;
            }
            are_ships_near = status_left == SHIP_IS_NEAR;
        }
        has_settled = status == 0u && !are_ships_near;
    }
    return vec2(outcome, generation);
}

fn count_ash(soup: u32, lane: u32, band: ptr<function, Band>) -> bool {
    workgroupBarrier();
    for (var word = 0u; word < WORDS; word++) {
        set_own_rows(ASH, word, lane, (*band)[word]);
    }
    workgroupBarrier();
    return count_clusters(soup, lane);
}

// Whether loops still run to their end. Mesa's software adapters silently cut every loop short once a
// lane has made 65,535 iterations in all, and the soup's result would then be wrong.
fn do_loops_still_run() -> bool {
    var bits = 0u;
    for (var i = 0u; i < settings.pass_length; i++) {
        bits = bits * 2u + 1u;
    }
    return bits == (1u << PASS) - 1u;
}

// Copies the cells to `leftovers` if there is room, and returns the report's `leftover`.
fn leave_for_host(lane: u32, band: ptr<function, Band>) -> u32 {
    var number = 0u;
    if lane == 0u {
        number = atomicAdd(&leftovers.count, 1u) + 1u;
    }
    number = highest(lane, number);
    let has_room = number <= settings.max_leftovers;
    if has_room {
        for (var word = 0u; word < WORDS; word++) {
            for (var row = 0u; row < 4u; row++) {
                leftovers.cells[number - 1u][(4u * lane + row) * WORDS + word] = (*band)[word][row];
            }
        }
    }
    return select(0u, number, highest(lane, u32(!has_room || !do_loops_still_run())) == 0u);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let soup = settings.first_soup + group.x;
    if lane == 0u {
        atomicStore(&highest_so_far, 0u);
    }
    var band: Band;
    place_soup(soup, lane);
    reload(lane, &band);

    let end = run(soup, lane, &band);
    var outcome = end.x;
    if outcome == SETTLED {
        let has_counted = count_ash(soup, lane, &band) && do_loops_still_run();
        outcome = select(GIVEN_UP, SETTLED, highest(lane, u32(!has_counted)) == 0u);
    }
    var leftover = 0u;
    if outcome == GIVEN_UP || (outcome == OUTGROWN && settings.keeps_outgrown != 0u) {
        leftover = leave_for_host(lane, &band);
    }
    if lane == 0u {
        reports[soup].leftover = leftover;
        reports[soup].offset_x = arena_offset.x;
        reports[soup].offset_y = arena_offset.y;
        reports[soup].outcome = outcome;
        reports[soup].generation = end.y;
    }
}
