//! A circuit in its most general form: any number of outputs, from cells of several bit planes.

use super::{Circuit, Gate, INPUT_NAMES, INPUTS, Wire};

/// A bit that a netlist reads. Its position is relative to the cell whose outputs are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    pub plane: usize,
    /// How many rows further south.
    pub row: isize,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The cell this many columns further east.
    Cell(isize),
    /// The low bit of the sum of the row's west, centre and east cells.
    Ones,
    /// The high bit of that sum.
    Twos,
}

impl Input {
    /// How many columns further east than the cell this input lies.
    pub fn column(self) -> isize {
        if let Part::Cell(column) = self.part { column } else { 0 }
    }

    /// Whether the input is a bit of the cell itself, and not of a neighbour.
    pub fn is_own(self) -> bool {
        (self.row, self.part) == (0, Part::Cell(0))
    }
}

/// A circuit whose wires are numbered inputs first, and then gates. Each output is a plane.
#[derive(Clone, Debug)]
pub struct Netlist {
    pub inputs: Vec<Input>,
    pub gates: Vec<Gate>,
    pub outputs: Vec<Wire>,
}

impl Netlist {
    /// The number of planes that the netlist reads.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub fn input_planes(&self) -> usize {
        self.inputs.iter().map(|input| input.plane + 1).max().unwrap_or(0)
    }
}

impl From<Circuit> for Netlist {
    fn from(Circuit { gates, output }: Circuit) -> Self {
        let parts: [Part; INPUT_NAMES.len()] =
            [Part::Cell(-1), Part::Cell(0), Part::Cell(1), Part::Ones, Part::Twos];
        let input = |wire: Wire| Input {
            plane: 0,
            row: (wire / parts.len()) as isize - 1,
            part: parts[wire % parts.len()],
        };
        Self { inputs: (0..INPUTS).map(input).collect(), gates, outputs: vec![output] }
    }
}
