//! One generation, one cell at a time. It shares no code with the other engines.

use super::surface::cell_at;
use crate::pattern::CellsBuilder;
use crate::rule::Family;
use crate::rule::table::Table;
use crate::rule::wide::WideRule;
use crate::{Cells, Edge, Rect, Result, Rule, Size, invalid};

/// Limits the area that is stepped, since each of its cells takes a byte.
const MAX_CELLS: u64 = 1 << 30;

/// The next generation of `cells`. `generation` is their own number, which matters only under a rule
/// with B0.
pub fn step(cells: &Cells, size: Size, edge: Edge, rule: Rule, generation: u64) -> Result<Cells> {
    let area = area_to_step(cells, size, rule);
    check_size(area)?;
    let mut grid = ByteGrid { size, edge, area, states: vec![0; area.area() as usize] };
    for (x, y, state) in cells.states() {
        let index = grid.index(x, y).expect("the area holds every cell");
        grid.states[index] = state;
    }

    let counts =
        if let Family::Wide(rule) = rule.0 { grid.neighbour_counts(rule) } else { Vec::new() };
    let mut next = CellsBuilder::default();
    for y in area.y..area.bottom() {
        for x in area.x..area.right() {
            let state = match rule.0 {
                Family::LifeLike(table) => {
                    next_life_like_state(table, grid.three_by_three_states(x, y), generation)
                }
                Family::Generations { table, states } => {
                    let lives = table.get(neighbourhood_bits(
                        grid.three_by_three_states(x, y).map(|state| state == 1),
                    ));
                    next_state_with_ageing(grid.state(x, y), lives, states)
                }
                Family::Marks(marks) => marks.next_state(grid.three_by_three_states(x, y)),
                Family::Tree(tree) => tree.lookup.next_state(grid.three_by_three_states(x, y)),
                Family::Wide(rule) => {
                    let index = grid.index(x, y).expect("it is in the area");
                    let state = grid.states[index];
                    next_state_with_ageing(
                        state,
                        rule.lives(state == 1, counts[index]),
                        rule.states,
                    )
                }
            };
            next.add_run_in_state(state, x, y, 1)?;
        }
    }
    next.finish()
}

/// The state of each cell in `area`. The rest of the board is empty.
struct ByteGrid {
    size: Size,
    edge: Edge,
    area: Rect,
    states: Vec<u8>,
}

impl ByteGrid {
    fn index(&self, x: i64, y: i64) -> Option<usize> {
        let Rect { x: left, y: top, width, height } = self.area;
        let (x, y) = (u64::try_from(x - left).ok()?, u64::try_from(y - top).ok()?);
        (x < width && y < height).then(|| y as usize * width as usize + x as usize)
    }

    /// The state of a cell, which may lie beyond the board's border.
    fn state(&self, x: i64, y: i64) -> u8 {
        let elsewhere =
            || cell_at(self.size, self.edge, (x, y)).and_then(|(x, y)| self.index(x, y));
        self.index(x, y).or_else(elsewhere).map_or(0, |index| self.states[index])
    }

    /// For each cell, the number of cells in its neighbourhood that are in state 1.
    ///
    /// A neighbourhood may have a million cells, so each unbroken run of them in a row is counted by one
    /// subtraction.
    fn neighbour_counts(&self, rule: &WideRule) -> Vec<u32> {
        let near = self.area.grown(rule.range.into());
        // Entry x of a row is the number of live cells among that row's first x.
        let totals = Vec::from_iter((near.y..near.bottom()).map(|y| {
            let mut row = vec![0u32];
            for x in near.x..near.right() {
                row.push(row[row.len() - 1] + u32::from(self.state(x, y) == 1));
            }
            row
        }));
        let from_corner = |offset| (offset as i64 + i64::from(rule.range)) as usize;
        let mut places =
            Vec::from_iter(rule.neighbourhood().map(|(x, y)| (from_corner(y), from_corner(x))));
        places.sort_unstable();

        let mut counts = vec![0; self.states.len()];
        for run in places.chunk_by(|a, b| (a.0, a.1 + 1) == *b) {
            let (top, left) = run[0];
            let rows = counts.chunks_mut(self.area.width.max(1) as usize).zip(&totals[top..]);
            for (counts, totals) in rows {
                let ends = totals[left..].iter().zip(&totals[left + run.len()..]);
                counts.iter_mut().zip(ends).for_each(|(count, (start, end))| *count += end - start);
            }
        }
        counts
    }

    /// The three by three cells round one, in reading order.
    fn three_by_three_states(&self, x: i64, y: i64) -> [u8; 9] {
        std::array::from_fn(|at| self.state(x + at as i64 % 3 - 1, y + at as i64 / 3 - 1))
    }
}

fn neighbourhood_bits(alive: [bool; 9]) -> usize {
    alive.into_iter().fold(0, |cells, alive| cells << 1 | usize::from(alive))
}

fn next_life_like_state(table: Table, stored: [u8; 9], generation: u64) -> u8 {
    let alive = stored.map(|state| (state == 1) != is_background_alive(table, generation));
    u8::from(table.get(neighbourhood_bits(alive)) != is_background_alive(table, generation % 2 + 1))
}

/// The next state of a cell under a rule in which dying cells count up through the states. `lives`
/// says whether its neighbours would let it be born or survive.
fn next_state_with_ageing(state: u8, lives: bool, states: u32) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u32::from(state) + 1) % states) as u8,
    }
}

pub fn check_size(area: Rect) -> Result<()> {
    let cells = area.area();
    if cells <= MAX_CELLS {
        return Ok(());
    }
    Err(invalid!("the reference stepper takes at most {MAX_CELLS} cells, and this needs {cells}"))
}

/// The part of the board outside which no cell is alive now, or can be next.
pub fn area_to_step(cells: &Cells, size: Size, rule: Rule) -> Rect {
    let Some(bounds) = cells.bounds() else { return Rect::default() };
    let near = bounds.grown(rule.range().into());
    if size.rect().contains(near) { near } else { size.rect() }
}

/// Whether empty space is alive at this generation, as it can be under a rule with B0. As in Golly, a
/// cell is stored as 1 if it differs from that background.
fn is_background_alive(table: Table, generation: u64) -> bool {
    let (is_born, survives) = (table.get(0), table.get(0b111_111_111));
    is_born && (survives || generation % 2 == 1)
}
