//! Steps a window of 64 by 64 cells for four generations, to see how its cells move.

use std::array;

use super::super::leaf::LeafStepper;
use super::lanes::{Axis, Direction, LaneRange, Lanes, LanesBuilder, Motion};
use crate::backend::cpu::chunk::grid::indices_of_set_bits;
use crate::backend::cpu::square::{JoinedRows, Square, SquareScratch, SquareStepper};

const SIDE: usize = 2 * Square::SIDE;
pub const WINDOW_LEVEL: u32 = SIDE.ilog2();
/// The ships' period must divide this.
const PERIOD: usize = 4;
/// In a set of lanes, this bit stands for lane 0. That leaves room for the lanes below it.
const FIRST_LANE_BITS: [i32; 4] = [SIDE as i32 - 1, 0, 0, 0];

/// A node whose quarters are leaves.
pub struct Window<'a> {
    leaves: [&'a Square; 4],
    stepper: &'a SquareStepper,
    scratch: &'a mut SquareScratch,
}

impl<'a> Window<'a> {
    pub fn new(
        leaves: [&'a Square; 4],
        stepper: &'a LeafStepper,
        scratch: &'a mut SquareScratch,
    ) -> Self {
        let LeafStepper::Bits(stepper) = stepper else {
            unreachable!("only two-state rules are tested for streams")
        };
        Self { leaves, stepper, scratch }
    }

    pub fn motion(&mut self) -> Motion {
        let (before, after, mut motion) = (self.cells_at(0), self.cells_at(PERIOD), Motion::NONE);
        for axis in Axis::ALL {
            let [forward, backward] = Direction::BOTH.map(|it| moved(&before, axis.offset(it)));
            if (0..SIDE).fold(0, |any, y| any | after[y] & !(forward[y] | backward[y])) == 0 {
                motion.add_axis(axis);
                for (direction, cells) in Direction::BOTH.into_iter().zip([forward, backward]) {
                    if cells == after {
                        motion.add_direction(axis, direction);
                    }
                }
            }
        }
        motion
    }

    /// Adds each lane on which a cell is alive or has a live neighbour at any time, with the directions
    /// in which the cells on it may be moving.
    pub fn add_lanes_to(&mut self, builder: &mut LanesBuilder, axis: Axis) -> Option<()> {
        let (before, after) = (self.cells_at(0), self.cells_at(PERIOD));
        let mut ever_alive = before;
        for generation in 1..PERIOD {
            ever_alive.iter_mut().zip(self.cells_at(generation)).for_each(|(all, row)| *all |= row);
        }
        let (first_bit, reach) =
            (FIRST_LANE_BITS[usize::from(axis.number())], axis.lanes_to_neighbours());
        let mismatches = Direction::BOTH.map(|direction| {
            let expected = moved(&before, axis.offset(direction));
            lanes_of(&array::from_fn(|y| expected[y] ^ after[y]), axis, first_bit)
        });
        let mut live_lanes = lanes_of(&ever_alive, axis, first_bit);
        while live_lanes != 0 {
            let bit = live_lanes.trailing_zeros() as i32;
            let end = bit + (live_lanes >> bit).trailing_ones() as i32;
            let (first, last) = (bit - reach, end - 1 + reach);
            let near = u128::MAX << first.max(0) & u128::MAX >> (127 - last).max(0);
            let fitting =
                Direction::BOTH.into_iter().filter(|&it| mismatches[it as usize] & near == 0);
            let directions = fitting.map(Direction::bit).sum();
            builder.add(LaneRange {
                first: first - first_bit,
                last: last - first_bit,
                directions,
            })?;
            live_lanes &= u128::MAX << end;
        }
        Some(())
    }

    /// The cells after some generations, without those that the outside of the window could affect.
    fn cells_at(&mut self, generation: usize) -> JoinedRows {
        let mut rows = self.stepper.rows_after_stepping(self.leaves, generation, self.scratch);
        clear_border(&mut rows, generation);
        rows
    }
}

fn clear_border(rows: &mut JoinedRows, width: usize) {
    rows.iter_mut().for_each(|row| *row &= u64::MAX << width & u64::MAX >> width);
    rows[..width].fill(0);
    rows[SIDE - width..].fill(0);
}

/// What `cells_at(PERIOD)` would be if all the `cells` moved by this offset.
#[inline(always)]
fn moved(cells: &JoinedRows, [dx, dy]: [i32; 2]) -> JoinedRows {
    let mut rows = [0; SIDE];
    let sources = &cells[(PERIOD as i32 - dy) as usize..];
    for (row, source) in rows[PERIOD..SIDE - PERIOD].iter_mut().zip(sources) {
        *row = source << dx.max(0) >> (-dx).max(0) & u64::MAX << PERIOD & u64::MAX >> PERIOD;
    }
    rows
}

/// The set of the lanes that `cells` are on. Lane 0 is at `first_bit`.
fn lanes_of(cells: &JoinedRows, axis: Axis, first_bit: i32) -> u128 {
    let is_along_rows = axis.lane_of([1, 0]) == 0;
    (0..).zip(cells).filter(|it| *it.1 != 0).fold(0, |lanes, (y, &row)| {
        let row = if is_along_rows { 1 } else { u128::from(row) };
        lanes | row << (first_bit + axis.lane_of([0, y]))
    })
}

/// Splits a leaf into the cells that move forward and those that move backward. The leaf is at
/// `corner` in the window that has these `lanes`.
pub fn split_leaf(leaf: &Square, corner: [i32; 2], axis: Axis, lanes: &Lanes) -> [Square; 2] {
    let mut rows = leaf.rows();
    for (y, row) in (corner[1]..).zip(&mut rows) {
        for x in indices_of_set_bits((*row).into()) {
            let lane = axis.lane_of([corner[0] + x as i32, y]);
            let range = lanes.ranges().iter().find(|range| range.last >= lane);
            if range.expect("every cell is on a lane").directions != Direction::Forward.bit() {
                *row &= !(1 << x);
            }
        }
    }
    let forward = Square::from_rows(&rows);
    [forward, leaf.combine(&forward, |all, forward| all & !forward)]
}
