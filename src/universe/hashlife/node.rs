//! The nodes of the quadtree, and the results that they cache.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, Zeroable};

use super::sync::{AtomicBool, AtomicU16, AtomicU32, AtomicU64};
use super::table::Entry;
use crate::backend::cpu::square::Square;

/// Identifies a node in a `NodeStore`. Equal squares of cells have equal ids, unless one of them
/// has layers. Only a step sees such nodes (`layers.rs`).
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct NodeId(u32);

impl NodeId {
    /// The node with no live cells, at every level.
    pub const EMPTY: Self = Self(0);
    /// No table has this many entries.
    pub const MAX_ENTRIES: usize = Self::LAYERS_BIT as usize - 1;
    /// Takes the place of a quarter in an entry of the table of branches that is not a true branch.
    pub const NOT_A_QUARTER: Self = Self(Self::LAYERS_BIT);
    const LEAF_BIT: u32 = 1 << 31;
    const LAYERS_BIT: u32 = 1 << 30;
    /// Stands for a result that has not been computed.
    const NOT_YET_COMPUTED: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn of_branch(number: u32, [nw, ne, sw, se]: Quarters) -> Self {
        Self(number | (nw.0 | ne.0 | sw.0 | se.0) & Self::LAYERS_BIT)
    }

    pub fn of_leaf(number: u32) -> Self {
        Self(number | Self::LEAF_BIT)
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_BIT != 0
    }

    /// Whether the node is an overlay of two layers, or has one anywhere inside it.
    pub fn has_layers(self) -> bool {
        self.0 & Self::LAYERS_BIT != 0
    }

    /// The node's number in the table of leaves, or in the table of branches.
    pub fn table_index(self) -> u32 {
        self.0 & (Self::LAYERS_BIT - 1)
    }

    /// The id that this node has after moving to another place in its table.
    pub fn with_table_index(self, number: u32) -> Self {
        Self(self.0 - self.table_index() + number)
    }
}

/// North-west, north-east, south-west and south-east.
pub type Quarters = [NodeId; 4];

/// How many generations a node is advanced by. The node's *result* is its middle square, of half
/// its side, after that many generations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimeSpan {
    /// A quarter of the node's side, which is as long as the cells outside the node cannot affect
    /// its middle. It always starts at an even generation.
    Full,
    /// Fewer generations than `Full`, but at least one. `starts_odd` matters under a B0 rule whose
    /// odd and even generations use different tables.
    Part { generations: u64, starts_odd: bool },
}

impl TimeSpan {
    /// A longer span must be a power of two, and start at an even generation.
    pub const MAX_ARBITRARY_GENERATIONS: u64 = 1 << 29;

    pub fn new(level: u32, generations: u64, starts_odd: bool) -> Self {
        if generations == 1 << (level - 2) {
            Self::Full
        } else {
            Self::Part { generations, starts_odd }
        }
    }

    pub fn generations(self, level: u32) -> u64 {
        if let Self::Part { generations, .. } = self { generations } else { 1 << (level - 2) }
    }

    /// Packs the span into a number that identifies a cached result. Only `Full` gives 0.
    fn cache_tag(self) -> u64 {
        match self {
            Self::Full => 0,
            Self::Part { generations, .. } if generations > Self::MAX_ARBITRARY_GENERATIONS => {
                1 << 31 | u64::from(generations.ilog2())
            }
            Self::Part { generations, starts_odd } => generations << 1 | u64::from(starts_odd),
        }
    }
}

/// Something that a branch can cache in place of its result for a `TimeSpan::Part`.
#[derive(Clone, Copy)]
pub enum Note {
    /// The node that has the same cells and no layers.
    Flattened,
    /// A node that has the same cells, in layers.
    Layered,
    /// The lanes that the node's ships take along the axis with this number.
    Lanes(u8),
}

impl Note {
    /// These tags are above those of all spans.
    fn cache_tag(self) -> u64 {
        let number = match self {
            Self::Flattened => 0,
            Self::Layered => 1,
            Self::Lanes(axis) => 2 + u32::from(axis),
        };
        u64::from(u32::MAX - number)
    }
}

/// A node that is made of four smaller nodes. It caches a result for the full span, and one for a
/// shorter span.
#[repr(C, align(32))]
#[derive(Zeroable)]
pub struct Branch {
    pub quarters: Quarters,
    /// The result for the latest `TimeSpan::Part` in the low half, and that span's tag in the high
    /// half. One is enough, because a step uses only one such span at each level. It may hold a
    /// `Note` instead.
    partial_span_result: AtomicU64,
    full_span_result: AtomicU32,
    /// What the shortcuts know of the cells, or 0 if nothing yet. It is how they move under a two-state
    /// rule (`streams`), and how many are active under another (`active.rs`).
    summary: AtomicU16,
    /// Whether a thread is computing this node's result. It is not a lock, but only a hint that
    /// other threads should work elsewhere first.
    is_being_computed: AtomicBool,
}

impl Branch {
    #[inline(always)]
    pub fn cached_result(&self, span: TimeSpan) -> Option<NodeId> {
        if span == TimeSpan::Full {
            return Some(NodeId(self.full_span_result.load(Acquire)))
                .filter(|&id| id != NodeId::NOT_YET_COMPUTED);
        }
        self.tagged(span.cache_tag())
    }

    #[inline(always)]
    pub fn cache_result(&self, span: TimeSpan, result: NodeId) {
        match span {
            TimeSpan::Full => self.full_span_result.store(result.0, Release),
            _ => self.set_tagged(span.cache_tag(), result),
        }
    }

    pub fn note(&self, note: Note) -> Option<NodeId> {
        self.tagged(note.cache_tag())
    }

    pub fn set_note(&self, note: Note, id: NodeId) {
        self.set_tagged(note.cache_tag(), id);
    }

    #[inline(always)]
    fn tagged(&self, tag: u64) -> Option<NodeId> {
        let both = self.partial_span_result.load(Acquire);
        (both >> 32 == tag).then_some(NodeId(both as u32))
    }

    #[inline(always)]
    fn set_tagged(&self, tag: u64, NodeId(id): NodeId) {
        self.partial_span_result.store(tag << 32 | u64::from(id), Release);
    }

    pub fn summary(&self) -> u16 {
        self.summary.load(Relaxed)
    }

    pub fn set_summary(&self, bits: u16) {
        self.summary.store(bits, Relaxed);
    }

    pub fn cached_results(&self) -> impl Iterator<Item = NodeId> {
        self.cached_result(TimeSpan::Full)
            .into_iter()
            .chain([NodeId(self.partial_span_result.load(Acquire) as u32)])
    }

    /// A copy of this branch with the new ids from a garbage collection. A result whose node was
    /// freed is forgotten.
    pub fn with_new_ids(&self, new_id: impl Fn(NodeId) -> Option<NodeId>) -> Self {
        let branch = Self::new(&self.quarters.map(|id| new_id(id).expect("quarters are kept")));
        if let Some(result) = self.cached_result(TimeSpan::Full).and_then(&new_id) {
            branch.cache_result(TimeSpan::Full, result);
        }
        let both = self.partial_span_result.load(Relaxed);
        if let Some(result) = new_id(NodeId(both as u32)) {
            branch.set_tagged(both >> 32, result);
        }
        branch.set_summary(self.summary());
        branch
    }

    pub fn is_being_computed(&self) -> bool {
        self.is_being_computed.load(Relaxed)
    }

    pub fn set_being_computed(&self, is_claimed: bool) {
        self.is_being_computed.store(is_claimed, Relaxed);
    }
}

impl Entry for Branch {
    type Key = Quarters;

    #[inline(always)]
    fn new(&quarters: &Quarters) -> Self {
        let (partial_span_result, full_span_result) =
            (AtomicU64::new(0), AtomicU32::new(NodeId::NOT_YET_COMPUTED.0));
        Self {
            quarters,
            partial_span_result,
            full_span_result,
            summary: AtomicU16::new(0),
            is_being_computed: AtomicBool::new(false),
        }
    }

    #[inline(always)]
    fn key(&self) -> &Quarters {
        &self.quarters
    }
}

impl Entry for Square {
    type Key = Self;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }
}
