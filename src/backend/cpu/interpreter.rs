//! Runs any netlist over planes, where machine code cannot be made at run time: in a browser, or on a
//! system that forbids it.
//!
//! Each gate runs over a whole column of the plane at a time, so that choosing the gate costs little.
//! A wire is a column of `CacheLine`s in a workspace. Inputs that differ only in their row are stored once,
//! with more lines at either end, so that each of them is the same column shifted by some lines.
//!
//! The loops are plain Rust, which the compiler turns into the vector instructions that every
//! processor of the target has.

use std::array;
use std::cell::Cell;
use std::ops::Range;

use super::gate::{CacheLine, truth_table};
use super::plane::{LANES, Plane, start_of_band_row};
use crate::rule::circuit::Gate;
use crate::rule::circuit::netlist::{Netlist, Part};

/// Applies a gate to three columns of the workspace, which are given by their first lines, and stores
/// the result in a range of lines.
type GateLoop = fn(&mut [CacheLine], [usize; 3], Range<usize>);

macro_rules! gate_loops {
    (|$a:ident, $b:ident, $c:ident| $($formula:expr,)*) => {
        [$((
            truth_table!($a, $b, $c => $formula),
            |lines, inputs, output| apply_gate(lines, inputs, output, |$a, $b, $c| $formula),
        )),*]
    };
}

/// Truth tables and their loops. Each of the 128 gates is one of these, with its inputs in some order.
#[allow(unused_variables, clippy::eq_op, reason = "some gates ignore inputs")]
static GATE_LOOPS: [(u8, GateLoop); 40] = gate_loops! { |a, b, c|
    a ^ a, a,
    a ^ b, a & b, a | b, a & !b,
    a ^ b ^ c, (a & b) ^ c, (a | b) ^ c, (a & !b) ^ c,
    (a ^ b) & c, a & b & c, (a | b) & c, a & !b & c,
    (a ^ b) | c, (a & b) | c, a | b | c, (a & !b) | c,
    (a ^ b) & !c, (a | b) & !c,
    !(a ^ b) & c, !(a & b) & c, !(a | b) & c, !(a & !b) & c,
    (a ^ b) & (a ^ c), (a ^ b) & (a | c), !(a ^ b) & (a | c), (a & b) ^ (a | c),
    (a ^ b) | (a ^ c), (a ^ b) | (a & c), (a & !b) | (a ^ c), (a & !c) | (b ^ c),
    a ^ ((a & b) | c), a ^ ((a ^ b) & c), a ^ ((a ^ b) & (a ^ c)),
    a ^ ((b ^ c) & (a ^ b)), a ^ ((b ^ c) & (a | b)), a ^ ((b ^ c) | (a & b)),
    ((a | b) ^ c) | (a & b), (a ^ (b & c)) & (b | c),
};

#[inline(always)]
fn apply_gate(
    lines: &mut [CacheLine],
    [a, b, c]: [usize; 3],
    output: Range<usize>,
    formula: impl Fn(u32, u32, u32) -> u32,
) {
    // The output may be one of the inputs.
    let (lines, rows) = (Cell::from_mut(lines).as_slice_of_cells(), output.len());
    let (a, b, c) = (&lines[a..][..rows], &lines[b..][..rows], &lines[c..][..rows]);
    for (row, output) in lines[output].iter().enumerate() {
        let (CacheLine(mut words), CacheLine(b), CacheLine(c)) =
            (a[row].get(), b[row].get(), c[row].get());
        for lane in 0..LANES {
            words[lane] = formula(words[lane], b[lane], c[lane]);
        }
        output.set(CacheLine(words));
    }
}

/// The loop that computes `gate`, and the gate's inputs in the order in which the loop takes them.
fn loop_for(gate: Gate) -> (GateLoop, [usize; 3]) {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let in_order = |order| {
        let Gate { table, inputs } = gate.reordered(order);
        Some((GATE_LOOPS.iter().find(|it| it.0 == table)?.1, inputs))
    };
    orders.into_iter().find_map(in_order).expect("every gate has a loop")
}

/// Copies rows of one `Part` (cells or row sums) of a plane to the workspace, from line `first_line` on.
struct InputLoad {
    plane: usize,
    part: Part,
    rows: Range<isize>,
    first_line: usize,
}

/// A gate whose wires are each given as the index of their first line in the workspace.
struct ColumnGate {
    gate_loop: GateLoop,
    inputs: [usize; 3],
    output: usize,
}

/// A netlist whose gates share as few columns as they can, to stay in the first-level cache.
pub struct Program<const ROWS: usize> {
    loads: Vec<InputLoad>,
    gates: Vec<ColumnGate>,
    outputs: Vec<usize>,
    workspace_lines: usize,
}

impl<const ROWS: usize> Program<ROWS> {
    const BAND_ROWS: usize = ROWS / LANES;

    pub fn new(Netlist { inputs, gates, outputs }: &Netlist) -> Self {
        let mut last_reader = vec![None; inputs.len() + gates.len()];
        for (index, gate) in gates.iter().enumerate() {
            gate.inputs.iter().for_each(|&wire| last_reader[wire] = Some(index));
        }
        outputs.iter().for_each(|&wire| last_reader[wire] = Some(usize::MAX));

        let reach = inputs.iter().map(|input| input.row.abs()).max().unwrap_or(0);
        let rows = -reach..Self::BAND_ROWS as isize + reach;
        let (mut loads, mut start_of) = (Vec::<InputLoad>::new(), vec![0; inputs.len()]);
        for (wire, input) in inputs.iter().enumerate().filter(|it| last_reader[it.0].is_some()) {
            let (plane, part) = (input.plane, input.part);
            let index = loads.iter().position(|it| (it.plane, it.part) == (plane, part));
            let first_line = index.unwrap_or(loads.len()) * rows.len();
            loads.extend(index.is_none().then(|| InputLoad {
                plane,
                part,
                rows: rows.clone(),
                first_line,
            }));
            start_of[wire] = first_line + (reach + input.row) as usize;
        }

        let input_lines = loads.len() * rows.len();
        let (mut wire_in_column, mut column_gates) = (Vec::new(), Vec::new());
        for (index, gate) in gates.iter().enumerate() {
            let is_spent = |&wire: &usize| last_reader[wire] <= Some(index);
            let column = wire_in_column.iter().position(is_spent).unwrap_or_else(|| {
                wire_in_column.push(0);
                wire_in_column.len() - 1
            });
            wire_in_column[column] = start_of.len();
            let ((gate_loop, inputs), output) =
                (loop_for(*gate), input_lines + column * Self::BAND_ROWS);
            column_gates.push(ColumnGate {
                gate_loop,
                inputs: inputs.map(|wire| start_of[wire]),
                output,
            });
            start_of.push(output);
        }
        let outputs = outputs.iter().map(|&wire| start_of[wire]).collect();
        let workspace_lines = input_lines + wire_in_column.len() * Self::BAND_ROWS;
        Self { loads, gates: column_gates, outputs, workspace_lines }
    }

    pub fn run<const WIDTH: usize>(
        &self,
        planes: &mut [Plane<WIDTH, ROWS>],
        [from, to]: [usize; 2],
        lines: &mut Vec<CacheLine>,
    ) {
        lines.resize(self.workspace_lines.max(lines.len()), CacheLine::default());
        for word in 0..WIDTH {
            for load in &self.loads {
                load.run(&planes[from + load.plane], word as isize, lines);
            }
            for &ColumnGate { gate_loop, inputs, output } in &self.gates {
                gate_loop(lines, inputs, output..output + Self::BAND_ROWS);
            }
            for (plane, &output) in planes[to..].iter_mut().zip(&self.outputs) {
                let column = bytemuck::cast_slice(&lines[output..][..Self::BAND_ROWS]);
                plane.0[word].0.copy_from_slice(column);
            }
        }
    }
}

impl InputLoad {
    fn run<const WIDTH: usize, const ROWS: usize>(
        &self,
        plane: &Plane<WIDTH, ROWS>,
        word: isize,
        lines: &mut [CacheLine],
    ) {
        for (row, CacheLine(line)) in self.rows.clone().zip(&mut lines[self.first_line..]) {
            let at = start_of_band_row(ROWS, row) as usize;
            if let Part::Cell(column) = self.part {
                *line = load_shifted_line(plane, word + column, at);
                continue;
            }
            let (a, b, c) = (
                load_shifted_line(plane, word - 1, at),
                load_shifted_line(plane, word, at),
                load_shifted_line(plane, word + 1, at),
            );
            *line = match self.part {
                Part::Ones => array::from_fn(|i| a[i] ^ b[i] ^ c[i]),
                _ => array::from_fn(|i| (a[i] & b[i]) | (c[i] & (a[i] | b[i]))),
            };
        }
    }
}

/// One line of a column. A `word` beyond either end of the row is one from the other end, shifted.
#[inline(always)]
fn load_shifted_line<const WIDTH: usize, const ROWS: usize>(
    plane: &Plane<WIDTH, ROWS>,
    word: isize,
    at: usize,
) -> [u32; LANES] {
    let words = &plane.0[word.rem_euclid(WIDTH as isize) as usize].0[at..][..LANES];
    match word.div_euclid(WIDTH as isize) {
        ..0 => array::from_fn(|lane| words[lane] << 1),
        0 => array::from_fn(|lane| words[lane]),
        1.. => array::from_fn(|lane| words[lane] >> 1),
    }
}
