// A B/S rule for each of a group's boards. `RulePolynomial` in `src/backend/batch.rs` explains the polynomial.

// Each vector has the terms for one value of the total's upper three bits.
alias Rule = array<vec4<u32>, 5>;

@group(0) @binding(1) var<storage> rules: array<Rule>;

fn rule_of(group: u32) -> Rule {
    return rules[group];
}

fn four_terms(terms: vec4<u32>, cell: u32, ones: u32) -> u32 {
    return terms.x ^ (terms.y & cell) ^ ((terms.z ^ (terms.w & cell)) & ones);
}

fn next_cells(rule: Rule, above: Trio, middle: Trio, below: Trio) -> u32 {
    let ones = above.ones ^ middle.ones ^ below.ones;
    let carry = majority(above.ones, middle.ones, below.ones);
    let odd_twos = above.twos ^ middle.twos ^ below.twos;
    let two_twos = majority(above.twos, middle.twos, below.twos);
    let twos = carry ^ odd_twos;
    let fours = two_twos ^ (carry & odd_twos);
    let eights = two_twos & carry & odd_twos;

    let cell = middle.centre;
    // Two of the terms are always 0: `rule[0].y` and `rule[4].z`.
    let from_0 = rule[0].x ^ ((rule[0].z ^ (rule[0].w & cell)) & ones);
    let from_8 = rule[4].x ^ ((rule[4].y ^ (rule[4].w & ones)) & cell);
    let under_4 = from_0 ^ (four_terms(rule[1], cell, ones) & twos);
    let from_4 = four_terms(rule[2], cell, ones) ^ (four_terms(rule[3], cell, ones) & twos);
    return under_4 ^ (from_4 & fours) ^ (from_8 & eights);
}
