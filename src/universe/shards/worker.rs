//! A worker, which holds the shards on one device and carries out the leader's orders.

use std::mem;

use rustc_hash::FxHashMap;

use super::orders::{BoardId, Order, Reply, ShardOrder};
use super::{bands, layout, rim_depth, speed};
use crate::pattern::snapshot;
use crate::platform::atomic_file;
use crate::platform::piece::SharedFilePiece;
use crate::universe::tiles::{Device, Grid, RimTiles, TileUniverse};
use crate::universe::{Edit, Universe};
use crate::{Edge, Rect, Result, Rule, Size};

pub struct ShardWorker {
    number: usize,
    device: Device,
    shards: FxHashMap<BoardId, Shard>,
}

struct Shard {
    tiles: TileUniverse,
    /// The parts of this shard that lie in other shards' rims, each with that shard's worker.
    shared: Vec<(usize, Rect)>,
    outbox: Vec<(usize, RimTiles)>,
    inbox: Vec<RimTiles>,
    /// The last rim that arrived, whose memory the next outbox reuses.
    spares: Vec<RimTiles>,
    /// While a snapshot is written: the bands still to compress, and the bytes still to write.
    bands_to_compress: Vec<Rect>,
    compressed: Vec<u8>,
}

impl ShardWorker {
    pub fn new(number: usize, device: Device) -> Self {
        Self { number, device, shards: FxHashMap::default() }
    }

    pub fn obey(&mut self, board: BoardId, order: Order) -> Result<Reply> {
        match order {
            Order::MeasureSpeed => {
                return speed::measure(&self.device.processor).map(Reply::Number);
            }
            Order::Open { size, edge, rule, speeds } => {
                self.shards.insert(board, self.open(size, edge, rule, &speeds)?);
            }
            Order::CopyAs(copy) => {
                let Shard { tiles, shared, .. } = &self.shards[&board];
                self.shards.insert(copy, Shard::new(tiles.try_clone()?, shared.clone()));
            }
            Order::Close => _ = self.shards.remove(&board),
            Order::ToShard(order) => {
                return self.shards.get_mut(&board).expect("the board is open").obey(order);
            }
        }
        Ok(Reply::Done)
    }

    /// The tiles that are on their way to other workers.
    pub fn take_outbox(&mut self, board: BoardId) -> Vec<(usize, RimTiles)> {
        self.shards.get_mut(&board).map_or(Vec::new(), |shard| mem::take(&mut shard.outbox))
    }

    pub fn receive(&mut self, board: BoardId, tiles: RimTiles) {
        self.shards.get_mut(&board).expect("the board is open").inbox.push(tiles);
    }

    fn open(&self, size: Size, edge: Edge, rule: Rule, speeds: &[u32]) -> Result<Shard> {
        let whole = Grid::new(size, edge);
        let (mine, others): (Vec<_>, Vec<_>) =
            layout::split(whole, speeds).into_iter().partition(|it| it.0 == self.number);
        let own = mine[0].1;
        let shared = others.into_iter().flat_map(|(worker, area)| {
            let held = whole.of_shard(area, rim_depth(rule)).held_areas();
            held.filter_map(move |held| Some((worker, held.intersection(own)?)))
        });
        let tiles = self.device.universe(whole.of_shard(own, rim_depth(rule)), edge, rule)?;
        Ok(Shard::new(tiles, shared.collect()))
    }
}

impl Shard {
    fn new(tiles: TileUniverse, shared: Vec<(usize, Rect)>) -> Self {
        let (outbox, inbox, spares, bands_to_compress, compressed) = Default::default();
        Self { tiles, shared, outbox, inbox, spares, bands_to_compress, compressed }
    }

    fn fill_outbox(&mut self, from: u64, max_generations: u64) -> Result<()> {
        let mut reads = Vec::new();
        for &(worker, area) in &self.shared {
            reads.extend(
                self.tiles
                    .read_for_rim(area, &mut self.spares)?
                    .into_iter()
                    .map(|wait| (worker, wait)),
            );
        }
        self.tiles.start_early_pass(from, max_generations)?;
        self.outbox =
            reads.into_iter().map(|(worker, wait)| Ok((worker, wait()?))).collect::<Result<_>>()?;
        Ok(())
    }

    fn obey(&mut self, order: ShardOrder) -> Result<Reply> {
        let (grid, tiles) = (self.tiles.grid(), &mut self.tiles);
        match order {
            ShardOrder::AllocateForStep(most) => return tiles.prepare(most).map(Reply::Number),
            ShardOrder::Step { from, generations } => {
                return tiles
                    .advance_fully(from..from + generations, || Ok(()))
                    .map(Reply::Progress);
            }
            ShardOrder::Memory => return Ok(Reply::Number(tiles.memory())),
            ShardOrder::TileCount => return Ok(Reply::Number(tiles.tile_count())),
            ShardOrder::Tally { with_hash } => return tiles.tally(with_hash).map(Reply::Tally),
            ShardOrder::Count(blocks) => {
                return tiles.count_in_blocks(blocks, grid.own).map(Reply::Counts);
            }
            ShardOrder::Occupied(area) => return Ok(Reply::Areas(tiles.occupied(area))),
            ShardOrder::Export(area) => return tiles.export(area).map(Reply::Tiles),
            ShardOrder::CompressBands => {
                self.compressed = bands::compress_some(tiles, &mut self.bands_to_compress)?;
                if !self.compressed.is_empty() {
                    self.compressed
                        .extend(snapshot::page_padding_frame(self.compressed.len() as u64));
                }
                return Ok(Reply::Piece(SharedFilePiece::of(&self.compressed)));
            }
            ShardOrder::SetRule(rule) => tiles.set_rule(rule),
            ShardOrder::Reserve(areas) => tiles.add_tiles_for(areas)?,
            ShardOrder::PaintTiles(set, brush) => tiles.paint_tiles(&set, brush)?,
            ShardOrder::PaintArea(area, brush) => tiles.paint_area(area, brush)?,
            ShardOrder::Clear => tiles.edit(Edit::Clear)?,
            ShardOrder::SendRims { from, max_generations } => {
                self.fill_outbox(from, max_generations)?
            }
            ShardOrder::TakeRim => {
                self.spares = mem::take(&mut self.inbox);
                tiles.replace_rim(&self.spares)?
            }
            ShardOrder::Finish => tiles.finish()?,
            ShardOrder::StartSnapshot => self.bands_to_compress = bands::of_shard(tiles, grid.own),
            ShardOrder::CheckPiece(path, piece) => piece.verify_written(&path)?,
            ShardOrder::WriteCompressed { path, offset } => {
                atomic_file::write_piece(&path, offset, &mem::take(&mut self.compressed))?
            }
        }
        Ok(Reply::Done)
    }
}
