// One rule for all the boards. Joined with that rule's `circuit`.

// A circuit cannot compute a rule with B0. For such a rule it computes the inverse, and this word is
// all ones to invert that again. For any other rule this word is 0.
@group(0) @binding(1) var<storage> inversion: u32;

alias Rule = u32;

fn rule_of(group: u32) -> Rule {
    return inversion;
}

fn next_cells(rule: Rule, above: Trio, middle: Trio, below: Trio) -> u32 {
    return circuit(above, middle, below) ^ rule;
}
