//! One generation, one cell at a time. It shares no code with the other engines.

use super::surface::cell_at;
use crate::pattern::CellsBuilder;
use crate::{Cells, Edge, Error, Rect, Result, Rule, Size};

/// It spends a byte on each cell in the live cells' bounding box.
const MOST_CELLS: u64 = 1 << 30;

/// The cells that follow `cells`, which are those of `generation`.
pub fn step(cells: &Cells, size: Size, edge: Edge, rule: Rule, generation: u64) -> Result<Cells> {
    let (board, area) = (size.rect(), area(cells, size));
    check_size(area)?;

    let index = |x, y| ((y - area.y) * i64::from(area.width) + (x - area.x)) as usize;
    let mut grid = vec![false; area.area() as usize];
    for (x, y) in cells.iter() {
        grid[index(x, y)] = true;
    }
    let is_inside = |rect: Rect, x, y| {
        (rect.x..rect.right()).contains(&x) && (rect.y..rect.bottom()).contains(&y)
    };
    let stored = |x: i64, y: i64| {
        let cell = if is_inside(board, x, y) { Some((x, y)) } else { cell_at(size, edge, (x, y)) };
        let Some((x, y)) = cell else { return false };
        is_inside(area, x, y) && grid[index(x, y)]
    };

    let (background, next_background) =
        (background(rule, generation), background(rule, generation % 2 + 1));
    let mut next = CellsBuilder::default();
    for y in area.y..area.bottom() {
        for x in area.x..area.right() {
            let mut neighbourhood = 0;
            for dy in -1..=1 {
                for dx in -1..=1 {
                    let alive = stored(x + dx, y + dy) != background;
                    neighbourhood = neighbourhood << 1 | usize::from(alive);
                }
            }
            if rule.next_state(neighbourhood) != next_background {
                next.add_run(x, y, 1)?;
            }
        }
    }
    next.finish()
}

pub fn check_size(area: Rect) -> Result<()> {
    if area.area() <= MOST_CELLS {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the reference stepper takes at most {MOST_CELLS} cells, and this needs {}",
        area.area()
    )))
}

/// The part of the board outside which no cell is alive now, or can be next.
pub fn area(cells: &Cells, size: Size) -> Rect {
    let Some(near) = cells.bounds().map(|bounds| bounds.grown(1)) else { return Rect::default() };
    if size.rect().contains(near) { near } else { size.rect() }
}

/// Whether empty space is alive. Golly's convention stores each cell's difference from it.
fn background(rule: Rule, generation: u64) -> bool {
    let is_born = rule.next_state(0);
    let survives = rule.next_state(0b111_111_111);
    is_born && (survives || generation % 2 == 1)
}
