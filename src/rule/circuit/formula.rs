//! The shortest formula in two-input operations for each three-input gate.
//!
//! WGSL has no three-input gate, and neither have AVX2 and NEON.

use std::sync::LazyLock;

/// The truth tables of the gates that only copy their first, second and third input. A bitwise
/// formula of these three numbers gives that formula's truth table.
pub const INPUT_TABLES: [u8; 3] = [0xaa, 0xcc, 0xf0];

#[derive(Clone, Copy)]
enum Formula {
    Input(usize),
    /// The operands are the tables of shorter formulas.
    Operation(Operation, u8, u8),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Xor,
    And,
    Or,
    /// The first operand, and not the second.
    AndNot,
    /// Not the first operand, and the second.
    NotAnd,
}

impl Operation {
    pub const ALL: [Self; 5] = [Self::Xor, Self::And, Self::Or, Self::AndNot, Self::NotAnd];

    pub fn apply(self, a: u8, b: u8) -> u8 {
        match self {
            Self::Xor => a ^ b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::AndNot => a & !b,
            Self::NotAnd => !a & b,
        }
    }

    /// Some GPUs spend an extra instruction on a "not".
    pub fn cost(self) -> u32 {
        if matches!(self, Self::AndNot | Self::NotAnd) { 5 } else { 4 }
    }

    /// The operation as a parenthesised expression in WGSL.
    pub fn expression(self, a: &str, b: &str) -> String {
        match self {
            Self::Xor => format!("({a} ^ {b})"),
            Self::And => format!("({a} & {b})"),
            Self::Or => format!("({a} | {b})"),
            Self::AndNot => format!("({a} & ~{b})"),
            Self::NotAnd => format!("(~{a} & {b})"),
        }
    }
}

/// The cost and the formula for each truth table. An odd table would turn empty space on, and has no
/// formula.
static SHORTEST_FORMULAS: LazyLock<[Option<(u32, Formula)>; 256]> = LazyLock::new(|| {
    let mut best = [None; 256];
    for (input, table) in INPUT_TABLES.into_iter().enumerate() {
        best[usize::from(table)] = Some((0, Formula::Input(input)));
    }
    // No gate needs more than four operations.
    for _ in 0..4 {
        let known: Vec<(u8, u32)> =
            (0..=255).filter_map(|t| Some((t, best[usize::from(t)]?.0))).collect();
        for (&(a, cost_a), &(b, cost_b)) in itertools::iproduct!(&known, &known) {
            for operation in Operation::ALL {
                let (table, cost) = (operation.apply(a, b), cost_a + cost_b + operation.cost());
                let entry = &mut best[usize::from(table)];
                if entry.is_none_or(|(known_cost, _)| cost < known_cost) {
                    *entry = Some((cost, Formula::Operation(operation, a, b)));
                }
            }
        }
    }
    best
});

fn shortest_formula(table: u8) -> (u32, Formula) {
    SHORTEST_FORMULAS[usize::from(table)].expect("gates leave empty space empty")
}

/// The cost of the gate's shortest formula, at about four for each operation.
pub fn cost(table: u8) -> u32 {
    shortest_formula(table).0
}

/// The gate as a parenthesised expression in WGSL.
pub fn expression(table: u8, inputs: &[String; 3]) -> String {
    evaluate(table, inputs, &mut |operation, a, b| operation.expression(&a, &b))
}

/// Evaluates the gate's shortest formula on `inputs`, calling `operate` for each operation.
pub fn evaluate<T: Clone>(
    table: u8,
    inputs: &[T; 3],
    operate: &mut impl FnMut(Operation, T, T) -> T,
) -> T {
    match shortest_formula(table).1 {
        Formula::Input(input) => inputs[input].clone(),
        Formula::Operation(operation, a, b) => {
            let (a, b) = (evaluate(a, inputs, operate), evaluate(b, inputs, operate));
            operate(operation, a, b)
        }
    }
}

/// Whether the gate's output ever depends on this input.
pub fn reads_input(table: u8, input: usize) -> bool {
    let high = INPUT_TABLES[input];
    (table & high) >> (1 << input) != table & !high
}

pub fn reads_all_inputs(table: u8) -> bool {
    (0..3).all(|input| reads_input(table, input))
}
