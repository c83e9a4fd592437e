//! The leader: the `Universe` of a split board, which turns each request into orders for the shards
//! that it concerns.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::orders::{BoardId, Order, Reply, ShardOrder, unwrap_reply};
use super::{Team, bands, layout, rim_depth};
use crate::backend::Brush;
use crate::geometry::Blocks;
use crate::geometry::tile::HALO;
use crate::pattern::snapshot;
use crate::platform::atomic_file;
use crate::platform::clock::Instant;
use crate::platform::piece::SharedFilePiece;
use crate::universe::counts::BlockCounts;
use crate::universe::tiles::{Grid, Key, MAX_TILES_PER_TRANSFER, TileSet};
use crate::universe::{Edit, ParallelWriter, Parts, Progress, Step, Tally, Universe};
use crate::{Cells, Edge, Error, Rect, Result, Rule, Size};

pub struct ShardedUniverse {
    team: Arc<dyn Team>,
    id: BoardId,
    grid: Grid,
    /// For each shard, its worker's number and the area that it owns.
    shards: Vec<(usize, Rect)>,
    /// How many more generations the shards can run before they must exchange rims.
    generations_until_exchange: u64,
    /// How many generations they can run after an exchange.
    generations_per_exchange: u64,
}

impl ShardedUniverse {
    pub fn new(
        team: Arc<dyn Team>,
        speeds: &[u32],
        size: Size,
        edge: Edge,
        rule: Rule,
    ) -> Result<Self> {
        let grid = Grid::new(size, edge);
        let shards = layout::split(grid, speeds);
        let generations_per_exchange = (rim_depth(rule) / rule.range()).into();
        let universe = Self {
            team,
            id: new_id(),
            grid,
            shards,
            generations_until_exchange: 0,
            generations_per_exchange,
        };
        universe.tell_workers(&Order::Open { size, edge, rule, speeds: speeds.to_vec() })?;
        Ok(universe)
    }

    fn tell_workers(&self, order: &Order) -> Result<()> {
        let orders = self.shards.iter().map(|&(worker, _)| (worker, order.clone()));
        self.team.ask(self.id, orders.collect()).into_iter().try_for_each(|reply| reply.map(drop))
    }

    /// Sends each shard the order, if any, that `order_for` makes from the area that it owns. `take`
    /// unwraps each reply.
    fn ask_each<T>(
        &self,
        mut order_for: impl FnMut(Rect) -> Option<ShardOrder>,
        take: impl Fn(Reply) -> T,
    ) -> Result<Vec<T>> {
        let order =
            |&(worker, own): &(usize, Rect)| Some((worker, Order::ToShard(order_for(own)?)));
        let replies = self.team.ask(self.id, self.shards.iter().filter_map(order).collect());
        replies.into_iter().map(|reply| reply.map(&take)).collect()
    }

    fn ask_all<T>(&self, order: &ShardOrder, take: impl Fn(Reply) -> T) -> Result<Vec<T>> {
        self.ask_each(|_| Some(order.clone()), take)
    }

    /// `pieces` has one piece of a file for each shard. Sends an order about its piece to each shard
    /// whose piece is not empty, and returns whether there was any such shard.
    fn ask_about_pieces(
        &self,
        pieces: &[SharedFilePiece],
        order: impl Fn(SharedFilePiece) -> ShardOrder,
    ) -> Result<bool> {
        let mut pieces = pieces.iter().copied();
        let order = |_| pieces.next().filter(|it| it.length > 0).map(&order);
        Ok(!self.ask_each(order, drop)?.is_empty())
    }

    /// Gives every shard a fresh rim. `from` and `max_generations` describe the step that follows.
    pub fn exchange_rims(&mut self, from: u64, max_generations: u64) -> Result<()> {
        let started = Instant::now();
        self.generations_until_exchange = 0;
        self.ask_all(&ShardOrder::SendRims { from, max_generations }, drop)?;
        self.team.deliver(self.id);
        self.ask_all(&ShardOrder::TakeRim, drop)?;
        self.generations_until_exchange = self.generations_per_exchange;
        log::debug!("exchanged rims in {:?}", started.elapsed());
        Ok(())
    }

    /// Paints `cells`, moved by `dx` and `dy`. Every shard allocates its tiles first, so running out
    /// of memory changes no cell.
    fn paint_cells(&self, cells: &Cells, (dx, dy): (i64, i64), brush: Brush) -> Result<()> {
        let grid = self.grid;
        let is_in = |own: Rect, key: Key| own.contains(grid.rect_of(key, key));
        let mut keys = BTreeSet::new();
        cells.strip_bounds().for_each(|strip| keys.extend(grid.keys_in(strip.moved(dx, dy))));
        let reserve = |own| {
            let areas = grid.areas_of_runs(keys.iter().copied().filter(|&key| is_in(own, key)));
            (!areas.is_empty()).then_some(ShardOrder::Reserve(areas))
        };
        self.ask_each(reserve, drop)?;
        TileSet::draw(grid, cells, (dx, dy), &mut |set| {
            let paint = |own| {
                let mut part = TileSet::default();
                let tiles = set.iter().filter(|&(key, _)| is_in(own, key));
                tiles.for_each(|(key, planes)| part.push(key, planes));
                (!part.keys.is_empty()).then_some(ShardOrder::PaintTiles(part, brush))
            };
            self.ask_each(paint, drop).map(drop)
        })
    }

    fn paint_area(&self, area: Rect, brush: Brush) -> Result<()> {
        let paint = |own: Rect| Some(ShardOrder::PaintArea(own.intersection(area)?, brush));
        self.ask_each(paint, drop).map(drop)
    }

    fn sum(&self, order: &ShardOrder) -> u64 {
        self.ask_all(order, unwrap_reply!(Number)).expect("counting cannot fail").iter().sum()
    }
}

impl Universe for ShardedUniverse {
    fn duplicate(&self) -> Result<Box<dyn Universe>> {
        let (team, shards) = (self.team.clone(), self.shards.clone());
        let copy = Self { team, id: new_id(), shards, ..*self };
        self.tell_workers(&Order::CopyAs(copy.id))?;
        Ok(Box::new(copy))
    }

    fn memory(&self) -> u64 {
        self.sum(&ShardOrder::Memory)
    }

    fn tile_count(&self) -> u64 {
        self.sum(&ShardOrder::TileCount).min(self.grid.tile_count())
    }

    fn set_rule(&mut self, rule: Rule) {
        self.ask_all(&ShardOrder::SetRule(rule), drop).expect("setting a rule cannot fail");
    }

    /// Every shard allocates its memory before any of them steps. So if one runs out, all are still
    /// at the same generation.
    fn advance(
        &mut self,
        Step { first_generation, max_generations, .. }: Step,
    ) -> Result<Progress> {
        if self.generations_until_exchange
            < max_generations.min(HALO.into()).min(self.generations_per_exchange)
        {
            self.exchange_rims(
                first_generation,
                max_generations.min(self.generations_per_exchange),
            )?;
        }
        let prepare =
            ShardOrder::AllocateForStep(max_generations.min(self.generations_until_exchange));
        let generations = self
            .ask_all(&prepare, unwrap_reply!(Number))?
            .into_iter()
            .fold(max_generations, u64::min);
        let stepped = self.ask_all(
            &ShardOrder::Step { from: first_generation, generations },
            unwrap_reply!(Progress),
        );
        // If one shard failed, the others have still stepped, so the board is lost in any case.
        let progress = stepped.map_err(|error| match error {
            Error::Gpu(_) => error,
            _ => Error::Gpu(error.to_string()),
        })?;
        self.generations_until_exchange -= generations;
        Ok(progress.into_iter().fold(Progress::default(), Progress::merged))
    }

    fn finish(&self) -> Result<()> {
        self.ask_all(&ShardOrder::Finish, drop).map(drop)
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.generations_until_exchange = 0;
        match edit {
            Edit::Paste { cells, dx, dy } => self.paint_cells(cells, (dx, dy), Brush::Set),
            Edit::Flip(cells) => self.paint_cells(cells, (0, 0), Brush::Flip),
            Edit::Erase(area) => self.paint_area(area, Brush::Clear),
            Edit::Soup { area, seed, threshold } => {
                // The rims' tiles are allocated too, so that a GPU need not grow its buffers again at the
                // first exchange.
                self.ask_all(&ShardOrder::Reserve(vec![area]), drop)?;
                self.paint_area(area, Brush::Soup { seed, threshold })
            }
            Edit::Clear => self.ask_all(&ShardOrder::Clear, drop).map(drop),
        }
    }

    fn parallel_writer(&self) -> Option<&dyn ParallelWriter> {
        Some(self)
    }

    fn tally(&self, with_hash: bool) -> Result<Tally> {
        let tallies = self.ask_all(&ShardOrder::Tally { with_hash }, unwrap_reply!(Tally))?;
        Ok(tallies.into_iter().fold(Tally::default(), Tally::merged))
    }

    fn bands(&self, area: Rect) -> Parts<'_> {
        let list = |own: Rect| own.intersection(area).map(ShardOrder::Occupied);
        let occupied = match self.ask_each(list, unwrap_reply!(Areas)) {
            Ok(areas) => areas.into_iter().flatten(),
            Err(error) => return Box::new(std::iter::once(Err(error))),
        };
        let bands = bands::covering(self.grid, area, occupied, MAX_TILES_PER_TRANSFER as u64);
        Box::new(bands.into_iter().map(|band| {
            let export = |own: Rect| own.intersection(band).map(ShardOrder::Export);
            TileSet::cells(&self.ask_each(export, unwrap_reply!(Tiles))?, self.grid, band)
        }))
    }

    fn count_in_blocks(&self, blocks: Blocks, _: Rect) -> Result<Vec<u32>> {
        let count = |own| blocks.covering(own).map(ShardOrder::Count);
        let parts = self.shards.iter().filter_map(|&(_, own)| blocks.covering(own));
        let mut total = BlockCounts::new(blocks);
        for (part, counts) in parts.zip(self.ask_each(count, unwrap_reply!(Counts))?) {
            total.add_counts(part, &counts);
        }
        Ok(total.values)
    }
}

impl ParallelWriter for ShardedUniverse {
    /// In each round, every shard compresses some cells, and the leader then tells it where in the
    /// file to write them. At the end, each shard reads back what the next shard wrote. In a cluster
    /// that was another machine, so this checks that all of them see the same file.
    fn write_frames(&self, path: &Path, header_end: u64) -> Result<u64> {
        let padding = snapshot::page_padding_frame(header_end);
        atomic_file::write_piece(path, header_end, &padding)?;
        let (mut end, mut rounds) = (header_end + padding.len() as u64, Vec::new());
        self.ask_all(&ShardOrder::StartSnapshot, drop)?;
        loop {
            let mut pieces = self.ask_all(&ShardOrder::CompressBands, unwrap_reply!(Piece))?;
            for piece in &mut pieces {
                (piece.offset, end) = (end, end + piece.length);
            }
            let write = |it: SharedFilePiece| ShardOrder::WriteCompressed {
                path: path.into(),
                offset: it.offset,
            };
            if !self.ask_about_pieces(&pieces, write)? {
                break;
            }
            pieces.rotate_left(1);
            rounds.push(pieces);
        }
        for pieces in rounds {
            self.ask_about_pieces(&pieces, |it| ShardOrder::CheckPiece(path.into(), it))?;
        }
        Ok(end)
    }
}

impl Drop for ShardedUniverse {
    fn drop(&mut self) {
        _ = self.tell_workers(&Order::Close);
    }
}

fn new_id() -> BoardId {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}
