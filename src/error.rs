//! The library's one error type.

use bytesize::ByteSize;

use crate::geometry::{Edge, Size};
use crate::platform::cancel::Cancelled;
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

    /// Text is not a pattern.
    #[error("line {line}, column {column}: {reason}")]
    #[non_exhaustive]
    Syntax {
        /// Counted from 1.
        line: u64,
        /// Counted from 1.
        column: u64,
        /// What is wrong there.
        reason: String,
    },

    /// A value or a file is unusable, or past one of the limits in the manual.
    #[error("{0}")]
    Invalid(String),

    /// Cells lie outside the board. Nothing was changed.
    #[error("the pattern does not fit a board of {board}; it needs {needed_width}x{needed_height}")]
    #[non_exhaustive]
    DoesNotFit {
        /// The board's size.
        board: Size,
        /// The least width that would hold the cells.
        needed_width: u64,
        /// The least height that would hold the cells.
        needed_height: u64,
    },

    /// The cells need more memory than there is. The board is whole, at the generation it reached.
    #[error("out of memory: the cells need at least {}, {}", ByteSize(*needed), shortfall(*limit))]
    #[non_exhaustive]
    OutOfMemory {
        /// In bytes.
        needed: u64,
        /// The engine's limit in bytes, or `None` if the machine ran out below it.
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

    /// HashLife holds more cells than tiles could on this machine, and the hash must visit each.
    #[error("the board's {population} cells are too many to hash")]
    #[non_exhaustive]
    TooManyToHash {
        /// How many cells are alive.
        population: u64,
    },

    /// There is no suitable graphics adapter.
    #[error("{0}")]
    NoAdapter(String),

    /// The GPU failed or was lost, and the cells on it with it.
    #[error("the GPU failed, and the board on it is lost: {0}")]
    Gpu(String),

    /// The board could not be put back in an earlier state, and its cells are gone.
    #[error("cannot go back to generation {generation}: {cause}")]
    #[non_exhaustive]
    BoardLost {
        /// The generation that it was to go back to.
        generation: u64,
        /// Why it could not.
        cause: Box<Error>,
    },

    /// Another process of an MPI job failed, other than for lack of memory or by its GPU.
    #[error("on rank {rank}: {reason}")]
    #[non_exhaustive]
    Rank {
        /// Counted from 0, which leads the job.
        rank: u32,
        /// What went wrong there.
        reason: String,
    },

    /// Another error, with the file or the action that it arose in.
    #[error("{context}: {cause}")]
    #[non_exhaustive]
    Context {
        /// Such as a pattern's name.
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

/// An [`Error::Invalid`], from a message written as for `format!`.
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

fn shortfall(limit: Option<u64>) -> String {
    match limit {
        Some(limit) => format!("and the limit is {}", ByteSize(limit)),
        None => "which the machine could not give".to_owned(),
    }
}
