//! The sizes and codes that the host shares with the soup search's kernel, `shaders/search/`.

use crate::Rule;
use crate::rule::circuit::Instructions;

/// The kernel has a counter for each of this many common objects, and reports any other object by its
/// shape.
pub const COMMON_OBJECTS: usize = 16;
pub const DICTIONARY_SLOTS: usize = 1024;
/// The kernel lifts (takes out of the arena) only ships that fit a square of this side.
pub const SHIP_SIDE: i64 = 8;
/// The `role` of a ship's entry in the dictionary.
pub const SHIP: u32 = u32::MAX;
/// If this many draws have not given a collision enough gliders that are clear of each other, it
/// drops them and starts afresh.
pub const DRAWS_PER_ATTEMPT: u32 = 64;

/// The sizes in words of three things in `search/report.wgsl`: the fields of a `Report` before its
/// counts, a `Flight`, and a `Shape`.
pub(super) const HEADER_WORDS: usize = 7;
pub(super) const SHIP_WORDS: usize = 4;
pub(super) const SHAPE_WORDS: usize = 8;

/// The square that each soup of a batch runs in. A soup takes a few times as long in each larger
/// arena, but far fewer soups need it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arena {
    pub side: u32,
    /// How many ships, and how many unknown shapes, a soup's report has room for.
    pub max_ships: usize,
    pub max_shapes: usize,
}

impl Arena {
    pub const ALL: [Self; 3] = [
        Self { side: 128, max_ships: 12, max_shapes: 6 },
        Self { side: 224, max_ships: 24, max_shapes: 12 },
        Self { side: 352, max_ships: 48, max_shapes: 24 },
    ];

    /// The workgroup memory that the kernel needs: two copies of the cells, and a few words.
    pub(super) fn workgroup_bytes(self) -> u32 {
        2 * self.side * self.side / 8 + 64
    }

    pub(super) fn report_words(self) -> usize {
        let lists = SHIP_WORDS * self.max_ships + SHAPE_WORDS * self.max_shapes;
        HEADER_WORDS + COMMON_OBJECTS + lists
    }

    /// The number of words that hold the arena's cells.
    pub(super) fn words(self) -> usize {
        (self.side * self.side / u32::BITS) as usize
    }

    /// The kernel gives up on a soup after this many generations. Few soups that fit the arena live
    /// longer.
    pub fn max_generations(self) -> u32 {
        24 * self.side
    }

    /// Whether a soup that is `side` cells across starts at least 32 cells from the arena's edge.
    pub fn has_room_for(self, side: usize) -> bool {
        side + 64 <= self.side as usize
    }

    /// Whether collisions that start in a square of this `side` are clear of the arena's rim. They
    /// need less room than soups, since their outermost cells are gliders that fly inwards.
    pub fn has_room_for_collisions(self, side: usize) -> bool {
        side + 16 <= self.side as usize
    }

    /// The GPU memory for each soup of a batch, if the soups are `side` cells across, and there is
    /// room for the fraction `leftover_share` of them to return their cells.
    pub fn bytes_per_soup(self, side: usize, leftover_share: f64) -> usize {
        let words = self.report_words() + (leftover_share * self.words() as f64) as usize;
        side * side / 8 + words * size_of::<u32>()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SoupVariant {
    pub rule: Rule,
    pub arena: Arena,
    pub instructions: Instructions,
    /// Whether the kernel makes collisions of gliders from their numbers, and is sent no cells.
    pub makes_collisions: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SoupStatus {
    /// The soup took too long, or left more objects than a report has room for.
    GivenUp,
    /// The soup's cells reached the edge of the arena, and moving the arena did not help.
    Outgrown,
    Settled,
}
