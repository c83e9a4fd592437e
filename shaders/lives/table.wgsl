// Finds which cells are born or survive, under a rule of range 1 with more than two states. That is
// one generation of its two-state rule, as in `step.wgsl`.

fn find_lives(lane: u32, beyond: Beyond, band: ptr<function, Band>) {
    advance(band, beyond, false);
}
