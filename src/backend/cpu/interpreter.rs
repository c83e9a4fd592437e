//! One generation of a plane under any circuit. Each gate runs over a whole column at a time,
//! so that choosing the gate costs little.
//!
//! A wire is a column of lines in a workspace. Each part of the trios is stored once, with a line
//! more at either end, so that the rows above and below are the same column shifted by a line.

use fearless_simd::{Level, dispatch, prelude::*};

use super::gate::{ABOVE_FIRST_ROW, BELOW_LAST_ROW, Columns, Line, Trio, loop_for};
use super::plane::{BAND_ROWS, LANES, Plane, WORDS};
use crate::rule::circuit::{Circuit, INPUTS};

const PARTS: usize = INPUTS / 3;
const PART_LINES: usize = BAND_ROWS + 2;
const INPUT_LINES: usize = PARTS * PART_LINES;

/// Wires are given by their first line.
#[derive(Clone)]
struct ColumnGate {
    table: u8,
    inputs: [usize; 3],
    output: usize,
}

/// A circuit whose gates share as few columns as they can, to stay in the first-level cache.
#[derive(Clone)]
pub struct Program {
    instructions: Vec<ColumnGate>,
    output: usize,
    lines: usize,
}

impl Program {
    pub fn new(circuit: &Circuit) -> Self {
        let mut start_of: Vec<usize> =
            (0..INPUTS).map(|wire| wire % PARTS * PART_LINES + wire / PARTS).collect();
        let (mut wire_in_column, mut instructions) = (Vec::new(), Vec::new());
        for (index, gate) in circuit.gates.iter().enumerate() {
            let is_spent = |wire: &usize| {
                *wire != circuit.output
                    && !circuit.gates[index + 1..].iter().any(|later| later.inputs.contains(wire))
            };
            let column = wire_in_column.iter().position(is_spent).unwrap_or_else(|| {
                wire_in_column.push(0);
                wire_in_column.len() - 1
            });
            wire_in_column[column] = start_of.len();
            let (inputs, output) =
                (gate.inputs.map(|wire| start_of[wire]), INPUT_LINES + column * BAND_ROWS);
            instructions.push(ColumnGate { table: gate.table, inputs, output });
            start_of.push(output);
        }
        let lines = INPUT_LINES + wire_in_column.len() * BAND_ROWS;
        Self { instructions, output: start_of[circuit.output], lines }
    }

    pub fn generation(&self, level: Level, from: &Plane, to: &mut Plane, lines: &mut Vec<Line>) {
        lines.resize(self.lines, Line::default());
        dispatch!(level, simd => self.run(simd, from, to, lines));
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, from: &Plane, to: &mut Plane, lines: &mut [Line]) {
        for word in 0..WORDS {
            let inputs = lines.first_chunk_mut().expect("the inputs come first");
            match word {
                0 => load_inputs(simd, &Columns::<1, 0>::around(from, word), inputs),
                7 => load_inputs(simd, &Columns::<0, 1>::around(from, word), inputs),
                _ => load_inputs(simd, &Columns::<0, 0>::around(from, word), inputs),
            }
            for &ColumnGate { table, inputs, output } in &self.instructions {
                loop_for::<S>(table)(simd, lines, inputs, output);
            }
            let result = &lines[self.output..][..BAND_ROWS];
            for (to, line) in to.0[word].0.as_chunks_mut().0.iter_mut().zip(result) {
                *to = line.0;
            }
        }
    }
}

#[inline(always)]
fn load_inputs<S: Simd, const WEST_SHIFT: u32, const EAST_SHIFT: u32>(
    simd: S,
    from: &Columns<WEST_SHIFT, EAST_SHIFT>,
    inputs: &mut [Line; INPUT_LINES],
) {
    for line in 0..PART_LINES {
        let row = match line {
            0 => ABOVE_FIRST_ROW,
            1..=BAND_ROWS => (line - 1) * LANES,
            _ => BELOW_LAST_ROW,
        };
        for lane in (0..LANES).step_by(S::u32s::LEN) {
            let Trio { west, centre, east, ones, twos } = from.trio(simd, row + lane);
            for (part, words) in [west, centre, east, ones, twos].into_iter().enumerate() {
                words.store_slice(&mut inputs[part * PART_LINES + line].0[lane..][..S::u32s::LEN]);
            }
        }
    }
}
