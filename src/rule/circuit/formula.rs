//! The shortest formula in two-input operations for each three-input gate.
//!
//! WGSL has no three-input gate, and neither have AVX2 and NEON.

use std::sync::LazyLock;

pub const INPUT_TABLES: [u8; 3] = [0xaa, 0xcc, 0xf0];

#[derive(Clone, Copy)]
enum Formula {
    Input(usize),
    /// The operands are the tables of shorter formulas.
    Operation(Operation, u8, u8),
}

#[derive(Clone, Copy)]
enum Operation {
    Xor,
    And,
    Or,
    AndNot,
}

/// The cost and formula for each table. Odd tables, which turn empty space on, have none.
static SHORTEST: LazyLock<[Option<(u32, Formula)>; 256]> = LazyLock::new(|| {
    let mut best = [None; 256];
    for (input, table) in INPUT_TABLES.into_iter().enumerate() {
        best[usize::from(table)] = Some((0, Formula::Input(input)));
    }
    // No gate needs more than four operations.
    for _ in 0..4 {
        let known: Vec<(u8, u32)> =
            (0..=255).filter_map(|t| Some((t, best[usize::from(t)]?.0))).collect();
        for (&(a, cost_a), &(b, cost_b)) in
            known.iter().flat_map(|a| known.iter().map(move |b| (a, b)))
        {
            // Some GPUs spend an extra instruction on the "not".
            let results = [
                (Operation::Xor, a ^ b, 4),
                (Operation::And, a & b, 4),
                (Operation::Or, a | b, 4),
                (Operation::AndNot, a & !b, 5),
            ];
            for (operation, table, own_cost) in results {
                let cost = cost_a + cost_b + own_cost;
                let entry = &mut best[usize::from(table)];
                if entry.is_none_or(|(known_cost, _)| cost < known_cost) {
                    *entry = Some((cost, Formula::Operation(operation, a, b)));
                }
            }
        }
    }
    best
});

fn shortest(table: u8) -> (u32, Formula) {
    SHORTEST[usize::from(table)].expect("gates leave empty space empty")
}

/// About four for each operation.
pub fn cost(table: u8) -> u32 {
    shortest(table).0
}

/// The gate as a parenthesised expression, in a language whose bitwise "not" is `not`.
pub fn expression(table: u8, inputs: &[String; 3], not: char) -> String {
    match shortest(table).1 {
        Formula::Input(input) => inputs[input].clone(),
        Formula::Operation(operation, a, b) => {
            let (a, b) = (expression(a, inputs, not), expression(b, inputs, not));
            match operation {
                Operation::Xor => format!("({a} ^ {b})"),
                Operation::And => format!("({a} & {b})"),
                Operation::Or => format!("({a} | {b})"),
                Operation::AndNot => format!("({a} & {not}{b})"),
            }
        }
    }
}

/// Whether the gate's output ever depends on this input.
pub fn reads(table: u8, input: usize) -> bool {
    let high = INPUT_TABLES[input];
    (table & high) >> (1 << input) != table & !high
}
