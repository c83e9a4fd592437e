//! One generation of a plane under any circuit. Each gate runs over a whole column at a time,
//! so that choosing the gate costs little.
//!
//! A wire is a column of lines in a workspace. Each part of the trios is stored once, with a line
//! more at either end, so that the rows above and below are the same column shifted by a line.

use fearless_simd::{Level, dispatch, prelude::*};

use super::gate::{BELOW_LAST_ROW, Columns, Line, Trio, above_first_row, loop_for};
use super::plane::{LANES, Plane};
use crate::rule::circuit::{Circuit, INPUTS};

const PARTS: usize = INPUTS / 3;

/// Wires are given by their first line.
#[derive(Clone)]
struct ColumnGate {
    table: u8,
    inputs: [usize; 3],
    output: usize,
}

/// A circuit whose gates share as few columns as they can, to stay in the first-level cache.
#[derive(Clone)]
pub struct Program<const ROWS: usize> {
    instructions: Vec<ColumnGate>,
    output: usize,
    lines: usize,
}

impl<const ROWS: usize> Program<ROWS> {
    const BAND_ROWS: usize = ROWS / LANES;
    const PART_LINES: usize = Self::BAND_ROWS + 2;
    const INPUT_LINES: usize = PARTS * Self::PART_LINES;

    pub fn new(circuit: &Circuit) -> Self {
        let mut start_of: Vec<usize> =
            (0..INPUTS).map(|wire| wire % PARTS * Self::PART_LINES + wire / PARTS).collect();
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
            let (inputs, output) = (
                gate.inputs.map(|wire| start_of[wire]),
                Self::INPUT_LINES + column * Self::BAND_ROWS,
            );
            instructions.push(ColumnGate { table: gate.table, inputs, output });
            start_of.push(output);
        }
        let lines = Self::INPUT_LINES + wire_in_column.len() * Self::BAND_ROWS;
        Self { instructions, output: start_of[circuit.output], lines }
    }

    pub fn generation<const WIDTH: usize>(
        &self,
        level: Level,
        from: &Plane<WIDTH, ROWS>,
        to: &mut Plane<WIDTH, ROWS>,
        lines: &mut Vec<Line>,
    ) {
        lines.resize(self.lines, Line::default());
        dispatch!(level, simd => self.run(simd, from, to, lines));
    }

    #[inline(always)]
    fn run<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        from: &Plane<WIDTH, ROWS>,
        to: &mut Plane<WIDTH, ROWS>,
        lines: &mut [Line],
    ) {
        for word in 0..WIDTH {
            let inputs = &mut lines[..Self::INPUT_LINES];
            match word {
                0 => Self::load(simd, &Columns::<ROWS, 1, 0>::around(from, word), inputs),
                _ if word == WIDTH - 1 => {
                    Self::load(simd, &Columns::<ROWS, 0, 1>::around(from, word), inputs)
                }
                _ => Self::load(simd, &Columns::<ROWS, 0, 0>::around(from, word), inputs),
            }
            for &ColumnGate { table, inputs, output } in &self.instructions {
                loop_for::<S>(table)(simd, lines, inputs, output..output + Self::BAND_ROWS);
            }
            let result = &lines[self.output..][..Self::BAND_ROWS];
            for (to, line) in to.0[word].0.as_chunks_mut().0.iter_mut().zip(result) {
                *to = line.0;
            }
        }
    }

    #[inline(always)]
    fn load<S: Simd, const WEST_SHIFT: u32, const EAST_SHIFT: u32>(
        simd: S,
        from: &Columns<ROWS, WEST_SHIFT, EAST_SHIFT>,
        inputs: &mut [Line],
    ) {
        for line in 0..Self::PART_LINES {
            let row = match line {
                0 => above_first_row(ROWS),
                _ if line <= Self::BAND_ROWS => (line - 1) * LANES,
                _ => BELOW_LAST_ROW,
            };
            for lane in (0..LANES).step_by(S::u32s::LEN) {
                let Trio { west, centre, east, ones, twos } = from.trio(simd, row + lane);
                for (part, words) in [west, centre, east, ones, twos].into_iter().enumerate() {
                    let line = &mut inputs[part * Self::PART_LINES + line];
                    words.store_slice(&mut line.0[lane..][..S::u32s::LEN]);
                }
            }
        }
    }
}
