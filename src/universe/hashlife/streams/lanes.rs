//! What is known of a node's ships: the directions in which they move, and the lanes that they take.

use bytemuck::{Pod, Zeroable};

use super::super::node::Branch;

/// A line along which ships travel both ways. Diagonal ships must have the glider's speed, c/4, and
/// orthogonal ones the speed of Life's small spaceships, c/2.
#[derive(Clone, Copy)]
pub struct Axis(u8);

impl Axis {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub fn number(self) -> u8 {
        self.0
    }

    /// How far a ship moves in four generations, to the east and to the south.
    pub fn offset(self, direction: Direction) -> [i32; 2] {
        let forward = [[1, 1], [1, -1], [2, 0], [0, 2]][usize::from(self.0)];
        if direction == Direction::Forward { forward } else { forward.map(|cells| -cells) }
    }

    /// The number of the lane that a cell is on.
    pub fn lane_of(self, [x, y]: [i32; 2]) -> i32 {
        [x - y, x + y, y, x][usize::from(self.0)]
    }

    /// A cell's neighbours are at most this many lanes from it.
    pub fn lanes_to_neighbours(self) -> i32 {
        [2, 2, 1, 1][usize::from(self.0)]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// In the order of an overlay's layers.
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The ways in which a node's cells may be moving. There can be several, if the node has only part of
/// a ship at its edge.
///
/// Each axis has a bit for each direction, which proves that all the cells move that way. It has a
/// third bit for cells that seem to move both ways, which says only that they are worth splitting.
#[derive(Clone, Copy, PartialEq)]
pub struct Motion(u16);

impl Motion {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(0xfff);
    const FIRST_AXIS_BIT: u32 = 8;
    /// Tells a cached `NONE` from a motion that is not known yet.
    const IS_CACHED: u16 = 1 << 15;

    #[inline(always)]
    pub fn cached_in(branch: &Branch) -> Option<Self> {
        let bits = branch.summary();
        (bits != 0).then_some(Self(bits & !Self::IS_CACHED))
    }

    pub fn cache_in(self, branch: &Branch) {
        branch.set_summary(self.0 | Self::IS_CACHED);
    }

    pub fn add_direction(&mut self, axis: Axis, direction: Direction) {
        self.0 |= Self::bit_of(axis, direction);
    }

    pub fn has_direction(self, axis: Axis, direction: Direction) -> bool {
        self.0 & Self::bit_of(axis, direction) != 0
    }

    fn bit_of(axis: Axis, direction: Direction) -> u16 {
        (direction.bit() as u16) << (2 * axis.0)
    }

    pub fn add_axis(&mut self, axis: Axis) {
        self.0 |= 1 << Self::FIRST_AXIS_BIT << axis.0;
    }

    pub fn common(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn axes_only(self) -> Self {
        Self(self.0 >> Self::FIRST_AXIS_BIT << Self::FIRST_AXIS_BIT)
    }

    /// An offset by which all the cells move in four generations, if there is one.
    pub fn offset(self) -> Option<[i32; 2]> {
        let bit = self.0.trailing_zeros();
        (bit < Self::FIRST_AXIS_BIT)
            .then(|| Axis(bit as u8 / 2).offset(Direction::BOTH[bit as usize % 2]))
    }

    /// An axis along which all the cells seem to move, if there is one.
    pub fn axis(self) -> Option<Axis> {
        let axes = self.0 >> Self::FIRST_AXIS_BIT;
        (axes != 0).then(|| Axis(axes.trailing_zeros() as u8))
    }
}

/// Adjacent lanes whose cells all move the same way.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct LaneRange {
    pub first: i32,
    pub last: i32,
    /// The bits of the `Direction`s in which the cells may be moving.
    pub directions: u32,
}

/// As many as fit in the bytes of a leaf.
const MAX_RANGES: usize = 10;

/// The lanes of a node, numbered from its top-left cell, as ranges in increasing order that do not
/// overlap. It is the size of a leaf, so that the table of leaves can hold each distinct one.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Lanes {
    ranges: [LaneRange; MAX_RANGES],
    count: u64,
}

impl Lanes {
    pub const EMPTY: Self =
        Self { ranges: [LaneRange { first: 0, last: 0, directions: 0 }; MAX_RANGES], count: 0 };

    pub fn ranges(&self) -> &[LaneRange] {
        &self.ranges[..self.count as usize]
    }

    /// Picks a direction for each range whose cells fit both.
    pub fn with_directions_chosen(mut self) -> Self {
        self.ranges.iter_mut().for_each(|it| it.directions &= it.directions.wrapping_neg());
        self
    }

    /// Takes the directions of a larger node's lanes, among which these start at `offset`.
    pub fn with_directions_of(mut self, whole: &Self, offset: i32) -> Self {
        for range in &mut self.ranges[..self.count as usize] {
            let around = whole.ranges().iter().find(|it| it.last >= range.last + offset);
            range.directions = around.expect("the whole has the part's lanes").directions;
        }
        self
    }

    pub fn only_direction(&self) -> Option<Direction> {
        let is_shared =
            |it: &Direction| self.ranges().iter().all(|range| range.directions == it.bit());
        Direction::BOTH.into_iter().find(is_shared)
    }
}

/// Gathers the lanes of a node's parts. Its methods return `None` if some cells cannot be moving
/// either way, or if the lanes alternate in direction too often to be stored.
///
/// The outcome can depend on the order of the parts. That must always be the same, so that a part's
/// lanes are still within its parent's if they are forgotten and found again.
#[derive(Default)]
pub struct LanesBuilder {
    ranges: [LaneRange; MAX_RANGES + 1],
    count: usize,
}

impl LanesBuilder {
    /// Adds `lanes`, moved by `offset`. If there is a `direction`, their cells must move that way.
    #[inline(always)]
    pub fn add_all(
        &mut self,
        lanes: &Lanes,
        offset: i32,
        direction: Option<Direction>,
    ) -> Option<()> {
        lanes.ranges().iter().try_for_each(|range| {
            let directions = range.directions & direction.map_or(u32::MAX, Direction::bit);
            self.add(LaneRange {
                first: range.first + offset,
                last: range.last + offset,
                directions,
            })
        })
    }

    /// Adds a range, and joins it with those that it overlaps.
    pub fn add(&mut self, mut new: LaneRange) -> Option<()> {
        let ranges = &self.ranges[..self.count];
        let start = ranges.iter().take_while(|it| it.last < new.first).count();
        let mut end = start;
        while let Some(old) = ranges.get(end).filter(|it| it.first <= new.last) {
            (new.first, new.last) = (new.first.min(old.first), new.last.max(old.last));
            (new.directions, end) = (new.directions & old.directions, end + 1);
        }
        if new.directions == 0 {
            return None;
        }
        if end != start + 1 {
            self.ranges.copy_within(end..self.count, start + 1);
            self.count = self.count + 1 + start - end;
        }
        self.ranges[start] = new;
        if self.count > MAX_RANGES { self.join_nearest_ranges() } else { Some(()) }
    }

    /// Makes room, by treating the narrowest gap between ranges of one direction as if it were taken.
    fn join_nearest_ranges(&mut self) -> Option<()> {
        let pairs =
            self.ranges.array_windows().filter(|[one, next]| one.directions & next.directions != 0);
        let [one, next] = *pairs.min_by_key(|[one, next]| next.first - one.last)?;
        self.add(LaneRange { last: next.last, ..one })
    }

    pub fn finish(&self) -> Lanes {
        let mut lanes = Lanes { count: self.count as u64, ..Lanes::EMPTY };
        lanes.ranges[..self.count].copy_from_slice(&self.ranges[..self.count]);
        lanes
    }
}
