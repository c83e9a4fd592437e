//! The messages between a leader and its workers.

use std::path::PathBuf;

use crate::backend::Brush;
use crate::backend::wire::text;
use crate::geometry::Blocks;
use crate::platform::piece::SharedFilePiece;
use crate::universe::tiles::TileSet;
use crate::universe::{Progress, Tally};
use crate::{Edge, Rect, Rule, Size};

/// Identifies a board. A team may hold several boards, such as a board and its copy, and each worker
/// has a shard of each.
pub type BoardId = u64;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub enum Order {
    /// Answered with the cell updates a second of the worker's device.
    MeasureSpeed,
    /// Makes the worker's shard of a new board. All the workers' `speeds` decide the layout.
    Open {
        #[serde(with = "text")]
        size: Size,
        #[serde(with = "text")]
        edge: Edge,
        #[serde(with = "crate::backend::wire::rule")]
        rule: Rule,
        speeds: Vec<u32>,
    },
    /// Copies the worker's shard, as its shard of a new board with this number.
    CopyAs(BoardId),
    Close,
    ToShard(ShardOrder),
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub enum ShardOrder {
    SetRule(#[serde(with = "text")] Rule),
    /// Allocates the tiles in these areas for an edit. No shard makes the edit until all have their tiles.
    Reserve(Vec<Rect>),
    PaintTiles(TileSet, Brush),
    PaintArea(Rect, Brush),
    Clear,
    /// Copies into the outbox the shard's tiles that other shards need for their rims. The shard
    /// may then start on the step that follows, while the tiles travel.
    SendRims {
        from: u64,
        max_generations: u64,
    },
    /// Replaces the shard's rim by the tiles in the inbox.
    TakeRim,
    /// Allocates tiles for up to this many generations. Answered with how many the shard can run.
    AllocateForStep(u64),
    Step {
        from: u64,
        generations: u64,
    },
    Finish,
    Memory,
    TileCount,
    Tally {
        with_hash: bool,
    },
    Count(Blocks),
    /// Answered with the runs of tiles that may have life in this area.
    Occupied(Rect),
    /// Answered with the cells of the tiles in this area.
    Export(Rect),
    /// Begins a snapshot, by listing the bands that `CompressBands` will compress.
    StartSnapshot,
    /// Compresses some more bands for a snapshot. Answered with a `SharedFilePiece` that describes the bytes,
    /// and is empty once all the bands are done.
    CompressBands,
    /// Writes the bytes from the last `CompressBands` into a file.
    WriteCompressed {
        path: PathBuf,
        offset: u64,
    },
    /// Fails unless the file has the piece.
    CheckPiece(PathBuf, SharedFilePiece),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub enum Reply {
    Done,
    Number(u64),
    Piece(SharedFilePiece),
    Progress(Progress),
    Tally(Tally),
    Counts(Vec<u32>),
    Areas(Vec<Rect>),
    Tiles(TileSet),
}

/// Makes a function that unwraps one variant of `Reply`. Each order has only one kind of reply, so
/// any other variant is a bug.
macro_rules! unwrap_reply {
    ($kind:ident) => {
        |reply: $crate::universe::shards::orders::Reply| match reply {
            $crate::universe::shards::orders::Reply::$kind(content) => content,
            _ => unreachable!("the reply does not fit the order"),
        }
    };
}
pub(super) use unwrap_reply;
