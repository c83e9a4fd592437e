//! The library's one error type.

use bytesize::ByteSize;

use crate::geometry::{Edge, Size};
use crate::platform::control::Cancelled;
use crate::rule::RuleError;

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. Each message is complete, and written for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule is malformed, or of a family that gpulife does not run.
    #[error(transparent)]
    Rule(#[from] RuleError),

    /// The text is not a valid pattern.
    #[error("line {line}, column {column}: {reason}")]
    #[non_exhaustive]
    Syntax {
        /// The line of the mistake, counted from 1.
        line: u64,
        /// The column of the mistake, counted from 1.
        column: u64,
        /// What is wrong at that place.
        reason: String,
    },

    /// A value or a file is unusable, or past one of the limits in the manual.
    #[error("{0}")]
    Invalid(String),

    /// Cells lie outside the board. Nothing was changed.
    #[error(
        "the pattern does not fit a board of {board}; it needs {needed_width}x{needed_height}{}",
        if *board == Size::OPEN { ". That board grows, to 2^62 cells a side, only on HashLife and with the default edge" } else { "" }
    )]
    #[non_exhaustive]
    DoesNotFit {
        /// The board's size.
        board: Size,
        /// The least width that would hold the cells.
        needed_width: u64,
        /// The least height that would hold the cells.
        needed_height: u64,
    },

    /// The cells need more memory than there is. The board is intact, at the generation that it
    /// reached.
    #[error("out of memory: the cells need at least {}, {}", ByteSize(*needed), memory_limit_in_words(*limit))]
    #[non_exhaustive]
    OutOfMemory {
        /// How many bytes the cells need, at least.
        needed: u64,
        /// The engine's memory limit in bytes, or `None` if the machine ran out of memory before
        /// that limit.
        limit: Option<u64>,
    },

    /// Cells have reached an edge that HashLife cannot run. The board is whole, at the generation
    /// that it reached. The GPU and CPU engines run every edge.
    #[error(
        "cells have reached the edge of a {size} board with {edge} edges, and HashLife runs only the edges of tori whose sides are powers of two"
    )]
    #[non_exhaustive]
    UnsupportedBoard {
        /// The board's size.
        size: Size,
        /// The board's edge.
        edge: Edge,
    },

    /// The pattern has reached the border of the unbounded board, or the end of another side of 2^30
    /// cells. The board is whole, at the last generation that is sure to be right.
    #[error(
        "the pattern has reached the border of the unbounded board, which is 2^61 cells from the middle on HashLife, and 2^29 on other engines or along a single endless side"
    )]
    ReachedBorder,

    /// The board cannot be hashed. HashLife holds more cells than the tile engines could on this
    /// machine, and the hash would have to visit every one.
    #[error("the board's {population} cells are too many to hash")]
    #[non_exhaustive]
    TooManyToHash {
        /// How many cells are alive.
        population: u128,
    },

    /// There is no suitable graphics adapter.
    #[error("{0}")]
    NoAdapter(String),

    /// The GPU failed or was lost, and the cells that it held are gone.
    #[error("the GPU failed, and the board on it is lost: {0}")]
    Gpu(String),

    /// The board could not be put back in an earlier state, and its cells are gone.
    #[error("cannot go back to generation {generation}: {cause}")]
    #[non_exhaustive]
    BoardLost {
        /// The generation that the board should have gone back to.
        generation: u64,
        /// Why the board could not go back.
        cause: Box<Error>,
    },

    /// Another process of an MPI job failed. If it ran out of memory or its GPU failed, the error
    /// is `OutOfMemory` or `Gpu` instead.
    #[error("on rank {rank}: {reason}")]
    #[non_exhaustive]
    Rank {
        /// The number of the process that failed. Rank 0 leads the job.
        rank: u32,
        /// What went wrong in that process.
        reason: String,
    },

    /// Another error, with the file or the action that it arose in.
    #[error("{context}: {cause}")]
    #[non_exhaustive]
    Context {
        /// The file or the action, such as a pattern's name.
        context: String,
        /// What went wrong.
        cause: Box<Error>,
    },

    /// The caller asked for the work to stop.
    #[error("interrupted")]
    Cancelled,

    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Makes an [`Error::Invalid`]. It takes the same arguments as `format!`.
macro_rules! invalid {
    ($($message:tt)+) => { $crate::Error::Invalid(format!($($message)+)) };
}
pub(crate) use invalid;

impl Error {
    pub(crate) fn context(self, context: impl ToString) -> Self {
        Self::Context { context: context.to_string(), cause: self.into() }
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

fn memory_limit_in_words(limit: Option<u64>) -> String {
    match limit {
        Some(limit) => format!("and the limit is {}", ByteSize(limit)),
        None => "which the machine could not give".to_owned(),
    }
}
