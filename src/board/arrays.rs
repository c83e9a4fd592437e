//! Reads and writes cells in plain forms: one at a time, or as arrays of bytes or of bits.
//! These are the true cells, which `pattern/true_cells.rs` explains.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Board;
use super::chooser::AddedCells;
use crate::backend::batch::try_zeroed_vec;
use crate::geometry::bitmap::{self, Bitmap};
use crate::pattern::cells::dense::check_buffer_length;
use crate::{Cells, Error, Rect, Result, universe};

/// Fewer cells than this are not worth handing to another core.
const MIN_CELLS_PER_TASK: usize = 1 << 22;
/// A large bitmap with fewer than one live cell in this many is written as `Cells`. `auto` can then
/// tell whether a tree would suit them.
const MAX_CELLS_PER_LIVE_CELL: usize = 100;
const MIN_BYTES_OF_LARGE_BITMAP: usize = 1 << 16;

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
            1 if self.engine.table_entry.has_tiles => self.write_states(place, &[state]),
            _ if self.try_stores_inverted_cells()? => self.write_states(place, &[state]),
            _ => self.paste(&Cells::from_array(place, &[state])?, 0, 0),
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
        let (width, plane_bytes) = (area.width as usize, bitmap::byte_count(area));
        let mut planes = try_zeroed_vec(plane_bytes * self.rule.planes())?;
        self.draw_true_cells(area, &mut planes)?;
        if states.is_empty() {
            return Ok(());
        }
        // The first write to each page of a new array is slow, so the cores share the work.
        let rows = states
            .par_chunks_mut(width)
            .enumerate()
            .with_min_len(MIN_CELLS_PER_TASK.div_ceil(width));
        rows.for_each_init(Vec::new, |sums, (y, states)| {
            sums.clear();
            sums.resize(width.div_ceil(8), 0);
            for (plane, bytes) in planes.chunks(plane_bytes).enumerate() {
                bitmap::add_row_to_sums(&bytes[y * sums.len()..], plane.saturating_sub(1), sums);
            }
            states.copy_from_slice(&bytemuck::cast_slice(sums)[..width]);
        });
        Ok(())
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
        if states.is_empty() {
            return Ok(());
        }
        self.check_fits(area)?;
        let (width, mut bits) = (area.width as usize, try_zeroed_vec(bitmap::byte_count(area))?);
        let rows = states.par_chunks(width).zip(bits.par_chunks_mut(width.div_ceil(8)));
        let has_two_states = rows
            .with_min_len(4 * MIN_CELLS_PER_TASK.div_ceil(width))
            .all(|(states, row)| dispatch!(Level::new(), _ => bitmap::try_pack_row(states, row)));
        if has_two_states {
            self.write_bitmap(area, &bits)
        } else {
            self.replace_with_cells(area, Cells::from_array(area, states)?)
        }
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
        if self.rule.has_marks() {
            bitmap.copy_from_slice(&self.planes_of_live_cells(area)?);
            return Ok(());
        }
        bitmap.fill(0);
        self.draw_true_cells(area, bitmap)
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
        if bitmap.is_empty() {
            return Ok(());
        }
        self.check_fits(area)?;
        let mut inverted = Vec::new();
        if self.try_stores_inverted_cells()? {
            inverted = bitmap.to_vec();
            Bitmap { area, bytes: &mut inverted[..] }.invert(area);
        }
        let stored = Bitmap { area, bytes: if inverted.is_empty() { bitmap } else { &inverted } };
        if is_large_and_sparse(stored.bytes) {
            return self.replace_with_cells(area, Cells::from_bitmap(stored)?);
        }
        self.add_cells(AddedCells::Soup(area), area, &|universe| universe.paint_bitmap(stored))
    }

    /// The stored live cells of `area`, as one bitmap after another for each plane of their states.
    /// The live cells of a History or Super rule are all in state 1, so they need only one.
    pub(super) fn planes_of_live_cells(&self, area: Rect) -> Result<Vec<u8>> {
        let (length, has_marks) = (bitmap::byte_count(area), self.rule.has_marks());
        let mut planes = try_zeroed_vec(length * if has_marks { 2 } else { self.rule.planes() })?;
        self.draw_stored_cells(area, &mut planes)?;
        if has_marks {
            let (any_state, even_states) = planes.split_at_mut(length);
            any_state.iter_mut().zip(even_states).for_each(|(cells, even)| *cells &= !*even);
            planes.truncate(length);
        }
        Ok(planes)
    }

    /// Draws the true cells of `area` into as many bitmaps as `planes` holds. They start empty.
    fn draw_true_cells(&self, area: Rect, planes: &mut [u8]) -> Result<()> {
        let is_inverted = self.try_stores_inverted_cells()?;
        self.draw_stored_cells(area, planes)?;
        if let Some(on_board) = self.clipped_to_board(area).filter(|_| is_inverted) {
            Bitmap { area, bytes: planes }.invert(on_board);
        }
        Ok(())
    }

    fn draw_stored_cells(&self, area: Rect, planes: &mut [u8]) -> Result<()> {
        let on_board = self.clipped_to_board(area);
        on_board.map_or(Ok(()), |on_board| self.universe.draw_bitmaps(on_board, area, planes))
    }

    /// Replaces the stored cells of `area`, which is on the board.
    fn replace_with_cells(&mut self, area: Rect, cells: Cells) -> Result<()> {
        self.rule.check_state(cells.highest_state()).map_err(Error::Invalid)?;
        self.add_cells(AddedCells::Cells(&cells), area, &|target| {
            universe::replace_area(target, area, &cells)
        })
    }
}

fn is_large_and_sparse(bitmap: &[u8]) -> bool {
    let mut needed = bitmap.len() / MAX_CELLS_PER_LIVE_CELL * 8;
    // Counting the bytes that have cells is quicker than counting the cells, and near enough.
    let is_enough = |bytes: &[u8]| {
        let occupied: u8 = bytes.iter().fold(0, |count, &byte| count + u8::from(byte != 0));
        needed = needed.saturating_sub(occupied.into());
        needed == 0
    };
    bitmap.len() >= MIN_BYTES_OF_LARGE_BITMAP && !bitmap.chunks(128).any(is_enough)
}
