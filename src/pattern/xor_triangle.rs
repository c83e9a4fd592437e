//! The built-in pattern `xor-triangle`: a WireWorld machine that computes Pascal's triangle modulo
//! 2.
//!
//! A clock feeds the top gate. Each gate is an exclusive-or of the two above it, so the wires that
//! carry pulses draw Sierpinski's triangle.

use super::{Cells, Header, Pattern};

const GATE_ROWS: i64 = 16;
/// The distance in cells between the gates of a row, and between the rows.
const GATE_SPACING: (i64, i64) = (16, 10);

/// One exclusive-or gate. Its inputs are at the top. Its output forks, and ends just above the
/// inputs of two gates in the next row.
#[rustfmt::skip]
const XOR_GATE_PICTURE: [&str; 10] = [
    "..o.....o..",
    "..o.ooo.o..",
    "...oo.oo...",
    "....o.o....",
    "....ooo....",
    ".....o.....",
    ".....o.....",
    ".oooo.oooo.",
    "o.........o",
    "o.........o",
];
/// The clock: a loop of six cells with one electron on it (`H` and `T`, its head and tail), and a
/// wire down to the first gate.
const CLOCK_PICTURE: [&str; 7] = ["..o", ".T.o", ".H.o", "..o", "..o", "..o", "..o"];

pub fn pattern() -> Pattern {
    let gates = (0..GATE_ROWS).flat_map(|row| (0..=row).map(move |column| (row, column)));
    let gates = gates.flat_map(|(row, column)| {
        let (dx, dy) = GATE_SPACING;
        cells_drawn(&XOR_GATE_PICTURE, (2 * column - row) * dx / 2, row * dy)
    });
    let clock = cells_drawn(&CLOCK_PICTURE, 0, -(CLOCK_PICTURE.len() as i64));
    let all = Cells::from_states(gates.chain(clock));
    let header = Header { rule: "WireWorld".parse().ok(), ..Header::default() };
    Pattern::new(header, all.expect("they are near the origin"))
}

fn cells_drawn(rows: &[&str], left: i64, top: i64) -> impl Iterator<Item = (i64, i64, u8)> {
    let state = |symbol: char| ".HTo".find(symbol).unwrap_or(0) as u8;
    (top..)
        .zip(rows)
        .flat_map(move |(y, row)| (left..).zip(row.chars()).map(move |(x, it)| (x, y, state(it))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Engine, Overrides, Rect};

    #[test]
    fn a_gate_carries_pulses_just_where_its_binomial_coefficient_is_odd() {
        let mut board =
            Board::with_pattern(&Engine::cpu(), pattern(), Overrides::default()).unwrap();
        board.step(600).unwrap();
        for (row, column) in
            (0..GATE_ROWS).flat_map(|row| (0..=row).map(move |column| (row, column)))
        {
            let output =
                Rect::new((2 * column - row) * GATE_SPACING.0 / 2, row * GATE_SPACING.1 + 5, 6, 5);
            let has_pulse = board.read(output).unwrap().states().any(|cell| cell.2 != 3);
            assert_eq!(has_pulse, column & !row == 0, "row {row}, column {column}");
        }
    }
}
