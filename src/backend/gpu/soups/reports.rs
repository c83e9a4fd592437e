//! Reads what the search's kernel sends back about its soups. The twin of
//! `shaders/search/report.wgsl`.

use crate::backend::gpu::arena::{
    Arena, COMMON_OBJECTS, DICTIONARY_SLOTS, HEADER_WORDS, SHIP_WORDS, SoupStatus,
};
use crate::pattern::soup_start;

pub struct Reports {
    pub(super) arena: Arena,
    pub(super) soups: usize,
    /// The reports, then the number of soups that asked to return cells, then the cells that fit.
    pub(super) words: Vec<u32>,
}

/// One soup's report. Its positions are counted from the top-left of the soup's 32 by 32 cells.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    arena: Arena,
    words: &'a [u32],
    leftovers: &'a [u32],
}

impl Reports {
    pub fn get(&self, index: usize) -> Report<'_> {
        let (arena, length) = (self.arena, self.arena.report_words());
        let leftovers = &self.words[self.soups * length + 1..];
        Report { arena, words: &self.words[index * length..][..length], leftovers }
    }

    /// How many soups had cells to leave for the host, whether or not there was room for them.
    pub fn leftovers(&self) -> usize {
        self.words[self.soups * self.arena.report_words()] as usize
    }

    /// Reports for tests, in which each settled soup has left one of the commonest object.
    #[cfg(test)]
    pub fn made_up(arena: Arena, statuses: &[SoupStatus]) -> Self {
        let mut words = vec![0; statuses.len() * arena.report_words() + 1];
        for (report, &status) in words.chunks_mut(arena.report_words()).zip(statuses) {
            (report[0], report[HEADER_WORDS]) = (status as u32, 1);
        }
        Self { arena, soups: statuses.len(), words }
    }
}

// A kernel that the driver compiled wrongly may have written anything, so every number from it is
// clamped before it is used as an index.
impl Report<'_> {
    pub fn status(&self) -> SoupStatus {
        let known = [SoupStatus::Outgrown, SoupStatus::Settled];
        known.into_iter().find(|&it| it as u32 == self.words[0]).unwrap_or(SoupStatus::GivenUp)
    }

    /// The generation at which the kernel stopped.
    pub fn generation(&self) -> u64 {
        self.words[1].min(self.arena.max_generations()).into()
    }

    /// How many there are of each common object, if the soup has settled.
    pub fn counts(&self) -> &[u32] {
        &self.words[HEADER_WORDS..][..COMMON_OBJECTS]
    }

    /// For each ship that the kernel took out of the arena: its slot in the dictionary, its position,
    /// and the generation at which it was taken out.
    pub fn ships(&self) -> impl Iterator<Item = (usize, (i64, i64), u64)> {
        let (ships, _) = self.words[HEADER_WORDS + COMMON_OBJECTS..].as_chunks::<SHIP_WORDS>();
        let ship = |&[x, y, slot, generation]: &[u32; SHIP_WORDS]| {
            let lifted = u64::from(generation).min(self.generation());
            (slot as usize % DICTIONARY_SLOTS, self.position(x, y), lifted)
        };
        ships[..self.arena.max_ships].iter().take(self.words[2] as usize).map(ship)
    }

    /// The clusters that the dictionary lacks, if the soup has settled.
    pub fn other_shapes(&self) -> &[[u16; 16]] {
        let start = HEADER_WORDS + COMMON_OBJECTS + SHIP_WORDS * self.arena.max_ships;
        let shapes = bytemuck::cast_slice(&self.words[start..]);
        &shapes[..self.arena.max_shapes.min(self.words[3] as usize)]
    }

    /// The soup's cells, if the kernel returned them: words of 32 cells, each with its position.
    pub fn cells(&self) -> Option<impl Iterator<Item = ((i64, i64), u32)>> {
        let index = self.words[4].checked_sub(1)?;
        let words = self.leftovers.chunks_exact(self.arena.words()).nth(index as usize)?;
        let placed = |(&word, cell): (&u32, u32)| {
            let x = self.words[5].wrapping_add(cell % self.arena.side);
            let y = self.words[6].wrapping_add(cell / self.arena.side);
            (self.position(x, y), word)
        };
        Some(words.iter().zip((0..).step_by(32)).filter(|it| *it.0 != 0).map(placed))
    }

    /// Converts a position in the arena to one relative to the soup. `x` and `y` hold signed numbers.
    /// The arena moves at most a cell a generation, so their low 16 bits are enough.
    fn position(&self, x: u32, y: u32) -> (i64, i64) {
        let margin = i64::from(self.arena.side - soup_start::SIDE as u32) / 2;
        (i64::from(x as i16) - margin, i64::from(y as i16) - margin)
    }
}
