//! All that a leader and its workers say to each other.

use std::path::PathBuf;

use crate::backend::Brush;
use crate::backend::wire::text;
use crate::geometry::{Blocks, RectFields};
use crate::platform::piece::Piece;
use crate::universe::tiles::{Run, TileSet};
use crate::universe::{Progress, Tally};
use crate::{Edge, Rect, Rule, Size};

/// A worker has a shard of each of the team's boards, and tells them apart by this.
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
    CopyAs(BoardId),
    Close,
    ToShard(ShardOrder),
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub enum ShardOrder {
    SetRule(#[serde(with = "text")] Rule),
    /// Allocates the tiles for an edit. No shard makes the edit until all have their tiles.
    ReserveRuns(Vec<Run>),
    /// Allocates the tiles for a soup, rim included, so that a GPU need not grow its buffers again.
    ReserveArea(#[serde(with = "RectFields")] Rect),
    PaintTiles(TileSet, Brush),
    PaintArea(#[serde(with = "RectFields")] Rect, Brush),
    Clear,
    /// Puts the tiles that lie in others' rims in the outbox.
    SendRims,
    /// Makes a new rim of the tiles in the inbox.
    TakeRim,
    /// Allocates tiles for up to this many generations. Answered with how many the shard can run.
    Prepare(u64),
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
    Occupied(#[serde(with = "RectFields")] Rect),
    Export(#[serde(with = "RectFields")] Rect),
    StartPacking,
    /// Compresses some more of a snapshot. Answered with the piece, which is empty at the end.
    Pack,
    WritePacked {
        path: PathBuf,
        offset: u64,
    },
    /// Fails unless the file has the piece.
    CheckPiece(PathBuf, Piece),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub enum Reply {
    Done,
    Number(u64),
    Piece(Piece),
    Progress(Progress),
    Tally(Tally),
    Counts(Vec<u32>),
    Runs(Vec<Run>),
    Tiles(TileSet),
}

/// Takes what a reply holds. Each order has only one kind of reply.
macro_rules! content {
    ($kind:ident) => {
        |reply: $crate::universe::shards::orders::Reply| match reply {
            $crate::universe::shards::orders::Reply::$kind(content) => content,
            _ => unreachable!("the reply does not fit the order"),
        }
    };
}
pub(super) use content;
