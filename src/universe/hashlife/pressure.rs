//! What a step does when memory is so short that collecting garbage no longer lets it get further.

use super::evolve::EvolveOutcome;
use super::streams;
use super::tree::Tree;
use crate::Result;

/// If no cell is stepped over this many garbage collections in a row, the store must grow.
const MAX_IDLE_COLLECTIONS: u32 = 8;
/// Splitting streams takes memory, so after this many it is first tried in smaller nodes only.
const MAX_IDLE_COLLECTIONS_WITH_STREAMS: u32 = 2;

#[derive(Clone, Copy)]
pub struct MemoryPressure {
    /// Nodes above this level are not tested for streams.
    pub max_stream_level: u32,
    /// The garbage collections since a cell was last stepped.
    idle_collections: u32,
}

impl Default for MemoryPressure {
    fn default() -> Self {
        Self { max_stream_level: streams::MAX_LEVEL, idle_collections: 0 }
    }
}

impl MemoryPressure {
    /// Makes room if an unfinished `attempt` on a node of `level` filled the store.
    pub fn make_room_after(
        &mut self,
        tree: &mut Tree,
        mut attempt: EvolveOutcome,
        level: u32,
    ) -> Result<()> {
        if attempt.cell_updates > 0 {
            self.idle_collections = 0;
        }
        if !attempt.is_store_full {
            return Ok(());
        }
        let stream_level = self.max_stream_level.min(level);
        if self.idle_collections >= MAX_IDLE_COLLECTIONS_WITH_STREAMS
            && stream_level >= streams::MIN_LEVEL
        {
            (self.max_stream_level, self.idle_collections) = (stream_level - 3, 0);
        }
        if self.idle_collections >= MAX_IDLE_COLLECTIONS {
            return tree
                .store
                .grow(tree.store.max_bytes())
                .inspect_err(|_| self.idle_collections = 0);
        }
        self.idle_collections += u32::from(tree.make_room(&mut attempt.nodes_in_progress)?);
        Ok(())
    }

    pub fn record_finished_step(&mut self) {
        self.max_stream_level = streams::MAX_LEVEL.min(self.max_stream_level + 1);
        self.idle_collections = 0;
    }
}
