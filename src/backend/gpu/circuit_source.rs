//! Writes a rule's circuits as WGSL functions.

use crate::rule::circuit::netlist::{Input, Netlist};
use crate::rule::circuit::spelling::FusableGateWriter;
use crate::rule::circuit::{Circuit, INPUTS, Instructions, MAJORITY, PARITY, formula, wire_name};
use crate::rule::states::StateCircuit;
use crate::rule::wide::adders::Adders;

/// The body of a function from three `Trio`s to the next cells.
pub fn two_state(circuit: &Circuit, instructions: Instructions) -> String {
    let mut fusing =
        (instructions == Instructions::ThreeInput).then(|| FusableGateWriter::new(circuit));
    let mut body = String::new();
    for (&gate, wire) in circuit.gates.iter().zip(INPUTS..) {
        let inputs = gate.inputs.map(wire_name);
        let value = match &mut fusing {
            Some(writer) => writer.expression(gate, &inputs),
            None => formula::expression(gate.table, &inputs),
        };
        body += &format!("    let {} = {value};\n", wire_name(wire));
    }
    format!("{body}    return {};\n", wire_name(circuit.output))
}

/// The names and values of two constants that `states` declares: the number of stored planes, and the
/// number that a kernel holds.
pub fn plane_counts(circuit: &StateCircuit) -> [(&'static str, u32); 2] {
    let stored = circuit.decode.outputs.len() as u32;
    [("STORED_PLANES", stored), ("PLANES", stored.max(circuit.planes as u32))]
}

/// The functions and constants that `states.wgsl` and `sums/finish.wgsl` need.
pub fn states(circuit: &StateCircuit, instructions: Instructions) -> String {
    let [(_, stored), (_, planes)] = plane_counts(circuit);
    let body = |netlist: &Netlist, lives: Option<usize>| {
        let row_of = |input: Input| match input.plane {
            plane if Some(plane) == lives => "lives".to_owned(),
            plane => format!("{}[{plane}]", ["above", "middle", "below"][(input.row + 1) as usize]),
        };
        let (gates, mut rows) = statements(netlist, instructions, row_of);
        rows.resize(planes as usize, "Row()".to_owned());
        format!("{gates}    return Planes({});", rows.join(", "))
    };
    let (encode, decode) = (body(&circuit.encode, None), body(&circuit.decode, None));
    let (update, shared) = (body(&circuit.update, Some(circuit.planes)), circuit.shared_planes());
    format!(
        "const STORED_PLANES = {stored}u;
const PLANES = {planes}u;
const SHARED_PLANES = {shared}u;
alias Planes = array<Row, PLANES>;
fn encode(middle: Planes) -> Planes {{\n{encode}\n}}
fn update(above: Planes, middle: Planes, below: Planes, lives: Row) -> Planes {{\n{update}\n}}
fn decode(middle: Planes) -> Planes {{\n{decode}\n}}\n"
    )
}

/// The functions and constants that `lives/adders.wgsl` needs.
pub fn adders(Adders { columns, lives }: &Adders, instructions: Instructions) -> String {
    let range = columns.inputs.iter().map(|input| input.row).max().unwrap_or(0);
    let (column_gates, sums) =
        statements(columns, instructions, |input| format!("rows[{}]", range + input.row));
    let (gates, lives) = statements(lives, instructions, |input| format!("sums[{}]", input.plane));
    let (planes, sums, lives) = (sums.len(), sums.join(", "), &lives[0]);
    format!(
        "const RANGE = {range}u;
const ROWS_IN_RANGE = 2u * RANGE + 1u;
alias Sums = array<Row, {planes}>;
fn sum_columns(rows: RowsInRange) -> Sums {{\n{column_gates}    return Sums({sums});\n}}
fn lives_by_sums(sums: Sums) -> Row {{\n{gates}    return {lives};\n}}\n"
    )
}

/// Returns a `let` statement for each wire of each word of a row, and a `Row` expression for each
/// output. `row_of` gives the name of the `Row` that holds an input.
///
/// One word is finished before the next is begun, so that few values wait in registers. Compilers
/// also take far longer over the same gates on vectors.
fn statements(
    netlist: &Netlist,
    instructions: Instructions,
    row_of: impl Fn(Input) -> String,
) -> (String, Vec<String>) {
    let name = |word: isize, wire: usize| format!("word{word}_wire{wire}");
    let mut lines = String::new();
    for word in 0..8 {
        let inputs = netlist.inputs.iter().map(|&it| word_of(&row_of(it), word + it.column()));
        let gates = netlist.gates.iter().map(|gate| {
            expression(gate.table, &gate.inputs.map(|wire| name(word, wire)), instructions)
        });
        for (wire, value) in inputs.chain(gates).enumerate() {
            lines += &format!("    let {} = {value};\n", name(word, wire));
        }
    }
    let row = |&wire: &usize| {
        let [even, odd] =
            [0, 1].map(|first| [0, 2, 4, 6].map(|at| name(first + at, wire)).join(", "));
        format!("Row(vec4({even}), vec4({odd}))")
    };
    (lines, netlist.outputs.iter().map(row).collect())
}

/// A word beyond either end of the row is one from the other end, shifted.
fn word_of(row: &str, word: isize) -> String {
    let (within, shift) = (word.rem_euclid(8) as usize, word.div_euclid(8));
    let (half, element) = (["even", "odd"][within % 2], ["x", "y", "z", "w"][within / 2]);
    format!("{row}.{half}.{element}{}", [" << 1u", "", " >> 1u"][(shift + 1) as usize])
}

/// A full adder is spelled as the row sums in `shaders/gates/` are, and for the same reasons.
fn expression(table: u8, inputs @ [a, b, c]: &[String; 3], instructions: Instructions) -> String {
    match (table, instructions) {
        (PARITY, _) => format!("({a} ^ {b}) ^ {c}"),
        (MAJORITY, Instructions::TwoInput) => format!("({a} & {b}) | (({a} ^ {b}) & {c})"),
        (MAJORITY, Instructions::ThreeInput) => format!("({c} | ({a} & {b})) & ({a} | {b})"),
        _ => formula::expression(table, inputs),
    }
}
