//! Reads and writes cells in plain forms: one at a time, or as arrays of bytes or of bits.
//! These are the true cells, which `pattern/true_cells.rs` explains.

use rayon::prelude::*;

use super::Board;
use crate::pattern::cells::dense;
use crate::{Cells, Error, Rect, Result, invalid};

impl Board {
    /// The state of one cell. It is 0 for a dead one, and off the board.
    ///
    /// ```
    /// # use gpulife::*;
    /// let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, Rule::default())?;
    /// board.toggle(3, -4)?;
    /// assert_eq!((board.cell(3, -4)?, board.cell(0, 0)?), (1, 0));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn cell(&self, x: i64, y: i64) -> Result<u8> {
        let mut state = [0];
        self.read_states(Rect::of_cell((x, y)), &mut state)?;
        Ok(state[0])
    }

    /// Gives one cell a state. It fails off the board, or if the rule lacks the state. For many
    /// cells, [`write_states`](Self::write_states) and [`paste`](Self::paste) are far quicker.
    ///
    /// ```
    /// # use gpulife::*;
    /// let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, "BriansBrain".parse()?)?;
    /// board.set_cell(3, -4, 2)?;
    /// assert_eq!(board.cell(3, -4)?, 2);
    /// assert!(board.set_cell(3, -4, 3).is_err());
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        let place = Rect::of_cell((x, y));
        self.check_fits(place)?;
        match state {
            0 => self.clear_states(place),
            _ if self.try_stores_inverted_cells()? => self.write_states(place, &[state]),
            _ => self.paste(&Cells::from_bytes(place, &[state])?, 0, 0),
        }
    }

    /// Puts every cell of `area` in state 0. It differs from [`erase`](Self::erase) only
    /// [under B0](Board).
    pub fn clear_states(&mut self, area: Rect) -> Result<()> {
        if self.try_stores_inverted_cells()? {
            self.fill_soup(area, 0.0, 0)
        } else {
            self.erase(area)
        }
    }

    /// Fills `states` with a byte for each cell of `area`, in reading order. Cells off the board
    /// are 0. It fails if `states` has any other length.
    ///
    /// ```
    /// # use gpulife::*;
    /// let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, "BriansBrain".parse()?)?;
    /// board.set_cell(1, 1, 2)?;
    /// let mut states = [0; 6];
    /// board.read_states(Rect::new(0, 0, 3, 2), &mut states)?;
    /// assert_eq!(states, [0, 0, 0, 0, 2, 0]);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn read_states(&self, area: Rect, states: &mut [u8]) -> Result<()> {
        check_buffer_length(area, area.width, states)?;
        // The first write to each page of a new array is slow, so the cores share the clearing.
        states.par_chunks_mut(1 << 22).for_each(|states| states.fill(0));
        self.visit_true_cells(area, |part| {
            part.draw_bytes(area, states);
            Ok(())
        })
    }

    /// Replaces the cells of `area` with `states`, a byte for each in reading order. It fails, and
    /// changes nothing, if the area is not all on the board, or the rule lacks one of the states.
    ///
    /// ```
    /// # use gpulife::*;
    /// let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, Rule::default())?;
    /// board.write_states(Rect::new(0, 0, 3, 3), &[0, 1, 0, 0, 0, 1, 1, 1, 1])?;
    /// assert_eq!(board.population()?, 5);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn write_states(&mut self, area: Rect, states: &[u8]) -> Result<()> {
        check_buffer_length(area, area.width, states)?;
        self.replace_area(area, || Cells::from_bytes(area, states))
    }

    /// Fills `bitmap` with a bit for each cell of `area`, which is set if that cell is
    /// alive. As in PBM files and NumPy's `packbits`, each row is padded to whole bytes, and
    /// a byte's highest bit is westmost. It fails if `bitmap` has any other length.
    ///
    /// ```
    /// # use gpulife::*;
    /// let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, Rule::default())?;
    /// board.set_cell(1, 0, 1)?;
    /// let mut bitmap = [0; 2];
    /// board.read_bitmap(Rect::new(0, 0, 10, 1), &mut bitmap)?;
    /// assert_eq!(bitmap, [0b0100_0000, 0]);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn read_bitmap(&self, area: Rect, bitmap: &mut [u8]) -> Result<()> {
        check_buffer_length(area, area.width.div_ceil(8), bitmap)?;
        bitmap.fill(0);
        self.visit_true_cells(area, |part| {
            part.live_cells_under_rule(self.rule).map(|live| live.draw_bits(area, bitmap))
        })
    }

    /// Like [`write_states`](Self::write_states), from a bitmap laid out as
    /// [`read_bitmap`](Self::read_bitmap) gives it. A set bit is state 1.
    ///
    /// ```
    /// # use gpulife::*;
    /// let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, Rule::default())?;
    /// board.write_bitmap(Rect::new(0, 0, 3, 3), &[0b0100_0000, 0b0010_0000, 0b1110_0000])?;
    /// assert_eq!(board.population()?, 5);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn write_bitmap(&mut self, area: Rect, bitmap: &[u8]) -> Result<()> {
        check_buffer_length(area, area.width.div_ceil(8), bitmap)?;
        self.replace_area(area, || Cells::from_bits(area, bitmap))
    }

    /// Calls `draw` with the true cells of `area` that are not in state 0, some at a time.
    fn visit_true_cells(
        &self,
        area: Rect,
        mut draw: impl FnMut(Cells) -> Result<()>,
    ) -> Result<()> {
        if !self.try_stores_inverted_cells()? {
            return self.parts(area).try_for_each(|part| draw(part?));
        }
        let mut pieces = self.clipped_to_board(area).into_iter().flat_map(dense::split_into_pieces);
        pieces.try_for_each(|piece| draw(self.read(piece)?.inverted_in(piece)?))
    }

    /// Replaces the area's cells. It calls `cells` only if the area is on the board, and not empty.
    fn replace_area(&mut self, area: Rect, cells: impl FnOnce() -> Result<Cells>) -> Result<()> {
        if area.area() == 0 {
            return Ok(());
        }
        self.check_fits(area)?;
        let cells = cells()?;
        self.rule.check_state(cells.highest_state()).map_err(Error::Invalid)?;
        let cells =
            if self.try_stores_inverted_cells()? { cells.inverted_in(area)? } else { cells };
        let old = self.read_with_marks(area)?;
        if !old.is_empty() {
            self.erase(area)?;
        }
        // If the new cells do not fit in memory, the old ones are put back.
        self.paste(&cells, 0, 0).or_else(|error| self.paste(&old, 0, 0).and(Err(error)))
    }
}

fn check_buffer_length(area: Rect, bytes_per_row: u64, bytes: &[u8]) -> Result<()> {
    let (Rect { width, height, .. }, given) = (area, bytes.len() as u128);
    match u128::from(bytes_per_row) * u128::from(height) {
        needed if needed == given => Ok(()),
        needed => Err(invalid!("an area of {width}x{height} needs {needed} bytes, not {given}")),
    }
}
