//! Divides a plane into *walks*. A walk is the vectors of one column or one row, which one call of a
//! generated function computes in turn. Walks that differ only in where they start share a function.

use std::ops::Range;

use crate::backend::cpu::plane::LANES;
use crate::rule::circuit::netlist::{Input, Netlist, Part};

/// The size of a plane.
#[derive(Clone, Copy)]
pub struct PlaneLayout {
    /// Words in a row.
    pub words_per_row: usize,
    pub rows: usize,
}

pub struct Walk {
    /// The word and the row in the band of each vector that the walk's first call computes.
    pub positions: Vec<(isize, isize)>,
    /// For each call, how many words further into the planes it is than the first.
    pub call_offsets: Vec<usize>,
}

impl PlaneLayout {
    pub fn words_per_plane(self) -> usize {
        self.words_per_row * self.rows
    }

    /// Walks that cover the plane between them, in vectors of `lanes` words.
    pub fn walks(self, netlist: &Netlist, lanes: usize) -> Vec<Walk> {
        let reach = |of: fn(&Input) -> isize| netlist.inputs.iter().map(of).max().unwrap_or(0);
        let (columns, rows) = (reach(|it| it.column().abs()), reach(|it| it.row.abs()));
        let has_row_sums = netlist.inputs.iter().any(|it| !matches!(it.part, Part::Cell(_)));
        // Walking down a column lets three rows of output share each row's sums. Walking along a row
        // instead lets neighbouring words share whatever was computed from one column.
        let goes_down = has_row_sums || columns == 0;
        let (width, band_rows) = (self.words_per_row as isize, (self.rows / LANES) as isize);
        let (lines, length, reach, stride) = match goes_down {
            true => (width, band_rows, columns, self.rows),
            false => (band_rows, width, rows, LANES),
        };
        let walk = |alike: Range<isize>| {
            let position = |step| if goes_down { (alike.start, step) } else { (step, alike.start) };
            let calls =
                |line: usize| (0..LANES).step_by(lanes).map(move |lane| line * stride + lane);
            let call_offsets = (0..alike.len()).flat_map(calls).collect();
            Walk { positions: (0..length).map(position).collect(), call_offsets }
        };
        // Near an edge of the plane, some neighbours wrap round to the other edge. So each column or
        // row there needs a function of its own.
        let inner = reach..(lines - reach).max(reach);
        let outer = (0..lines).filter(|line| !inner.contains(line)).map(|line| line..line + 1);
        outer.chain([inner.clone()]).filter(|alike| !alike.is_empty()).map(walk).collect()
    }
}
