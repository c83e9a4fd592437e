//! Changing cells. Each edit happens wholly or not at all.

use super::Board;
use super::chooser::AddedCells;
use crate::geometry::key::{Seed, inverted_threshold, soup_threshold};
use crate::platform::control::Control;
use crate::universe::{Edit, Universe};
use crate::{Cells, Error, Rect, Result, invalid};

impl Board {
    /// Flips one cell: a live one to state 0, and any other to state 1.
    pub fn toggle(&mut self, x: i64, y: i64) -> Result<()> {
        let (cell, place) = (Cells::from_points([(x, y)])?, Rect::of_cell((x, y)));
        if self.rule.states() == 2 {
            self.flip(&cell)
        } else if self.read(place)?.is_empty() {
            self.paste(&cell, 0, 0)
        } else {
            self.erase(place)
        }
    }

    /// Puts `cells` on the board in their states, moved by `dx` and `dy`. Other cells stay as they
    /// are. It fails if the rule lacks one of those states.
    pub fn paste(&mut self, cells: &Cells, dx: i64, dy: i64) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        self.check_fits(bounds.moved(dx, dy))?;
        self.rule.check_state(cells.highest_state()).map_err(Error::Invalid)?;
        self.add_cells(AddedCells::Cells(cells), bounds.moved(dx, dy), &|universe| {
            universe.edit(Edit::Paste { cells, dx, dy })
        })
    }

    /// Turns `area` into empty space. That kills its cells, unless the rule has B0.
    pub fn erase(&mut self, area: Rect) -> Result<()> {
        let Some(area) = self.clipped_to_board(area) else { return Ok(()) };
        self.remove(Edit::Erase(area))
    }

    /// Replaces the cells in `area` with a random soup. A cell depends only on its position, `seed`
    /// and `density`, which is from 0 to 1. Under a rule file, the live cells are spread evenly
    /// over its states. Otherwise they are in state 1.
    pub fn fill_soup(&mut self, area: Rect, density: f64, seed: u64) -> Result<()> {
        self.paint_soup(area, density, seed, self.stores_inverted_cells(), Control::NONE)
    }

    /// Like [`fill_soup`](Self::fill_soup), but the soup gives the stored cells.
    pub(crate) fn fill_stored_soup(&mut self, area: Rect, density: f64, seed: u64) -> Result<()> {
        self.paint_soup(area, density, seed, false, Control::NONE)
    }

    /// If `control` stops this, only a part of the area may have been filled.
    pub(super) fn paint_soup(
        &mut self,
        area: Rect,
        density: f64,
        seed: u64,
        is_inverted: bool,
        control: Control,
    ) -> Result<()> {
        if !(0.0..=1.0).contains(&density) {
            return Err(invalid!("a soup's density is from 0 to 1"));
        }
        let Some(area) = area.intersection(self.rect()) else { return Ok(()) };
        let threshold = soup_threshold(density);
        let threshold = if is_inverted { inverted_threshold(threshold) } else { threshold };
        self.add_cells(AddedCells::Soup(area), area, &|universe| {
            universe.fill_soup(area, Seed::new(seed), threshold, control)
        })
    }

    /// Kills every cell, frees their memory, and goes back to generation 0.
    pub fn clear(&mut self) -> Result<()> {
        self.generation = 0;
        self.remove(Edit::Clear)
    }

    /// Gives the present generation another number, and keeps the cells.
    #[cfg(feature = "workbench")]
    pub(crate) fn set_generation(&mut self, generation: u64) -> Result<()> {
        if self.rule.phase_at(generation) != self.rule.phase_at(self.generation) {
            return Err(invalid!(
                "empty space flashes under {}, so an even generation must stay even, and an odd one odd",
                self.rule
            ));
        }
        // What the chooser has learnt, such as a suspected cycle, is tied to the old numbers.
        (self.generation, self.unfinished_generations, self.chooser) = (generation, 0, None);
        Ok(())
    }

    /// Gives distinct cells their states, which may be 0.
    #[cfg(any(test, feature = "workbench"))]
    pub(crate) fn set_states(&mut self, cells: &[(i64, i64, u8)]) -> Result<()> {
        let living = Cells::from_states(cells.iter().map(|&(x, y, state)| (x, y, state.max(1))))?;
        let dying =
            Cells::from_points(cells.iter().filter(|cell| cell.2 == 0).map(|&(x, y, _)| (x, y)))?;
        self.paste(&living, 0, 0).and_then(|()| self.flip(&dying))
    }

    /// Takes `cells` out of the stored cells of a two-state board.
    pub(super) fn remove_cells(&mut self, cells: &Cells) -> Result<()> {
        self.paste(cells, 0, 0).and_then(|()| self.flip(cells))
    }

    pub(crate) fn flip(&mut self, cells: &Cells) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        self.check_fits(bounds)?;
        self.add_cells(AddedCells::Cells(cells), bounds, &|universe| {
            universe.edit(Edit::Flip(cells))
        })
    }

    /// Makes an edit that only kills cells.
    fn remove(&mut self, edit: Edit) -> Result<()> {
        self.change_cells(AddedCells::Nothing, &|board| board.universe.edit(edit))
    }

    /// Calls `add` to put `addition` in `area`, on an engine that can hold cells there.
    pub(super) fn add_cells(
        &mut self,
        addition: AddedCells,
        area: Rect,
        add: &dyn Fn(&mut dyn Universe) -> Result<()>,
    ) -> Result<()> {
        self.change_cells(addition, &|board| {
            board.check_fits_within(board.held_rect(), area)?;
            board.add_to_extent_estimate(area);
            add(&mut *board.universe)
        })
    }

    /// Makes a change that adds `addition`. Under `auto`, the board may move to another engine for it.
    fn change_cells(
        &mut self,
        addition: AddedCells,
        change: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.with_chooser(|chooser, board| chooser.edit(board, addition, change))
            .unwrap_or_else(|| change(self))
    }

    pub(crate) fn check_fits(&self, bounds: Rect) -> Result<()> {
        self.check_fits_within(self.rect(), bounds)
    }

    fn check_fits_within(&self, available: Rect, bounds: Rect) -> Result<()> {
        if available.contains(bounds) {
            return Ok(());
        }
        let side = |start: i64, end: i64| {
            start.saturating_mul(-2).max(end.saturating_mul(2).saturating_sub(1)) as u64
        };
        let (needed_width, needed_height) =
            (side(bounds.x, bounds.right()), side(bounds.y, bounds.bottom()));
        Err(Error::DoesNotFit { board: self.size, needed_width, needed_height })
    }
}
