//! Reads, writes and compares chosen boards of a batch.

use std::collections::BTreeMap;

use fearless_simd::Level;

use super::{Batch, check_has_two_states};
use crate::backend::batch::{BOARDS_PER_GROUP, try_zeroed_vec};
use crate::backend::cpu::batch::counts;
use crate::{Result, invalid};

impl Batch {
    /// The cells of the `boards` with these numbers, one board after another, with a byte for each cell.
    ///
    /// ```
    /// use gpulife::{Batch, BatchRules, Edge, Engine, Rule, Size};
    ///
    /// let (size, life) = (Size::new(2, 1)?, BatchRules::All(Rule::default()));
    /// let mut batch = Batch::from_states(&Engine::cpu(), size, Edge::Dead, &life, &[0; 6])?;
    /// batch.write_boards(&[2], &[0, 1])?;
    /// assert_eq!(batch.read_boards(&[2, 0])?, [0, 1, 0, 0]);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn read_boards(&mut self, boards: &[usize]) -> Result<Vec<u8>> {
        let length = self.shape.words_per_group();
        let mut states = try_zeroed_vec(boards.len().saturating_mul(length))?;
        for (group, members) in self.by_group(boards)? {
            let words = self.usable_store()?.read_group(group, length)?;
            for (index, bit) in members {
                let cells = states[index * length..].iter_mut().zip(&*words);
                cells.for_each(|(state, word)| *state = (word >> bit & 1) as u8);
            }
        }
        Ok(states)
    }

    /// Replaces the cells of `boards` with `states`, which are laid out as
    /// [`read_boards`](Self::read_boards) gives them. If an argument is wrong, nothing changes.
    pub fn write_boards(&mut self, boards: &[usize], states: &[u8]) -> Result<()> {
        let length = self.shape.words_per_group();
        if boards.len().checked_mul(length) != Some(states.len()) {
            return Err(invalid!(
                "{} bytes are not {} boards of {}",
                states.len(),
                boards.len(),
                self.size()
            ));
        }
        check_has_two_states(states)?;
        for (group, members) in self.by_group(boards)? {
            self.usable_store()?.change_group(group, length, |words| {
                for (index, bit) in members {
                    let cells = words.iter_mut().zip(&states[index * length..]);
                    cells.for_each(|(word, &state)| {
                        *word = *word & !(1 << bit) | u32::from(state) << bit
                    });
                }
            })?;
        }
        Ok(())
    }

    /// For each board, how many of its cells differ from those of the same board of `other`. The two
    /// batches must have as many boards, of the same size.
    pub fn distances(&mut self, other: &mut Self) -> Result<Vec<u32>> {
        if (self.board_count, self.size()) != (other.board_count, other.size()) {
            return Err(invalid!(
                "the batches have different shapes, {} boards of {} and {} of {}",
                self.board_count,
                self.size(),
                other.board_count,
                other.size()
            ));
        }
        let (length, mut own, mut distances) =
            (self.shape.words_per_group(), self.all_cell_words()?, Vec::new());
        other.usable_store()?.visit_cell_words(|first, groups| {
            for (differing, others) in
                own[first * length..].chunks_mut(length).zip(groups.chunks(length))
            {
                differing.iter_mut().zip(others).for_each(|(word, other)| *word ^= other);
                distances.extend(counts::live_cells_per_board(Level::new(), differing));
            }
        })?;
        distances.truncate(self.board_count);
        Ok(distances)
    }

    /// Sorts `boards` into their groups. Each member of a group is an index in `boards`, and that
    /// board's bit in the group's words.
    fn by_group(&self, boards: &[usize]) -> Result<BTreeMap<usize, Vec<(usize, usize)>>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, &board) in boards.iter().enumerate() {
            if board >= self.board_count {
                return Err(invalid!(
                    "there is no board {board} in a batch of {}",
                    self.board_count
                ));
            }
            groups
                .entry(board / BOARDS_PER_GROUP)
                .or_default()
                .push((index, board % BOARDS_PER_GROUP));
        }
        Ok(groups)
    }
}
