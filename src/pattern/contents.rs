//! What a format's writer is given: a board's settings, and a way to read its cells.

use std::io::{BufWriter, Write};

use bytesize::ByteSize;

use super::{Cells, Header, Limits, Quadtree};
use crate::geometry::tile::TILE;
use crate::platform::control::Control;
use crate::{Edge, Rect, Result, Rule, Size, invalid};

/// An upper bound on the bytes that one plane of a tile takes as packed `Cells`. A row of the tile
/// touches at most five words of 8 bytes, which form at most three strips of 12 bytes.
const MAX_PACKED_BYTES_PER_TILE: u64 = TILE as u64 * (5 * 8 + 3 * 12);

/// The stream that a format's writer writes to.
pub type Output<'a> = BufWriter<&'a mut dyn Write>;

/// A board's cells, split into sets that do not overlap and take a few megabytes at most.
pub type Parts<'a> = Box<dyn Iterator<Item = Result<Cells>> + 'a>;

/// Everything about a board that a format's writer needs.
pub struct BoardToSave<'a> {
    pub header: Header,
    pub size: Size,
    pub edge: Edge,
    pub rule: Rule,
    pub population: u128,
    /// The bounds of the cells that are not in state 0.
    pub bounds: Rect,
    /// The bounds of the live cells, which leave out the dead marks of a History or Super rule.
    pub live_bounds: Rect,
    /// How many tiles have cells. Writers estimate the size of the file from it.
    pub occupied_tile_count: u64,
    pub limits: Limits,
    pub cells: &'a dyn CellReader,
    pub control: Control<'a>,
}

/// Gives a board's cells a few at a time, so that no writer has to hold them all.
pub trait CellReader {
    /// The cells in `area`, in bands of whole rows from the top down. Only a row of millions of
    /// cells may be split between bands.
    fn bands(&self, area: Rect) -> Parts<'_>;

    /// The cells in `area`, in whatever order is quickest.
    fn parts(&self, area: Rect) -> Parts<'_>;

    /// The cells as a quadtree, if the engine stores them in one and that tree is compact. Compact
    /// means that it takes at most `small_bytes`, or far less than one bit for each cell.
    fn tree(&self, small_bytes: u64) -> Result<Option<Quadtree>>;
}

impl BoardToSave<'_> {
    /// Fails if the saved file would be too large to read back, because its cells would not fit in
    /// one `Cells`. `dx` is how far reading shifts the cells, which changes how they pack into
    /// words. Only a board of billions of cells takes long to check.
    pub fn check_fits_in_memory_when_read(&self, dx: i64) -> Result<()> {
        let limit = self.limits.max_cell_bytes;
        if self.occupied_tile_count * self.rule.planes() as u64 * MAX_PACKED_BYTES_PER_TILE < limit
        {
            return Ok(());
        }
        let check = |bytes: u64| {
            if bytes < limit {
                return Ok(());
            }
            Err(invalid!(
                "the cells would take more than {} to read back, which is the limit for every format but .mc and .gpulife",
                ByteSize(limit)
            ))
        };
        check((self.population / 8).try_into().unwrap_or(u64::MAX))?;
        let mut bytes = 0;
        for band in self.cells.bands(self.bounds) {
            self.control.check()?;
            bytes += if dx == 0 { band? } else { band?.moved(dx, 0)? }.packed_bytes();
            check(bytes)?;
        }
        Ok(())
    }

    /// Logs a warning for each way in which Golly would run the saved file differently from
    /// gpulife.
    pub fn warn_of_differences_in_golly(&self) {
        if self.edge == Edge::Mirror {
            log::warn!("Golly has no mirrored edge, and will run this file with dead edges");
        }
        let min_side = 2 * self.rule.range();
        let sides = [self.size.width(), self.size.height()];
        if self.rule.range() > 1 && self.size != Size::OPEN {
            if !Edge::HANDLED_BY_KERNELS.contains(&self.edge) {
                log::warn!("Golly runs a long-range rule only on a plain torus or with dead edges");
            } else if sides.iter().any(|&side| side < min_side || side == Size::MAX_SIDE) {
                log::warn!(
                    "under this rule Golly makes a short or endless side {min_side} cells long, so its run will differ"
                );
            }
        }
        if self.rule.file().is_some()
            && let Ok(known) = self.rule.to_string().parse::<Rule>()
            && known != self.rule
        {
            log::warn!(
                "Golly may run this file under {known}, since the rule file has that rule's name"
            );
        }
    }
}
