//! Where cells are: sizes, rectangles and the edges of a board.
//!
//! Coordinates are Golly's: x grows to the right, y grows downwards, and the middle of a board is
//! (0, 0). Two conventions that every engine shares are here too. `tile` is the layout of cells in
//! memory, and `key` is the arithmetic behind a board's hash and its random soups.

pub mod bitmap;
pub mod key;
mod parse;
pub mod tile;

use std::fmt;

/// A cell's x and y.
pub(crate) type Point = (i64, i64);

/// On each axis, the unbounded board runs from `-MAX_COORDINATE` to `MAX_COORDINATE - 1`. So the distance
/// between any two cells fits in an `i64`, with room to spare.
pub(crate) const MAX_COORDINATE: i64 = 1 << 61;

/// A board's width and height in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    pub(crate) const MAX_SIDE: u32 = 1 << 30;

    /// With the default edge, this size gives the *unbounded board*, on which a pattern behaves as it
    /// would with no border.
    ///
    /// Its sides of 2^30 cells measure the part in the middle that every engine holds. On HashLife,
    /// and so under [`Engine::auto`](crate::Engine::auto), cells go on beyond that, as far as
    /// [`Board::rect`](crate::Board::rect).
    pub const OPEN: Self = Self { width: Self::MAX_SIDE, height: Self::MAX_SIDE };

    /// The width, in cells.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The height, in cells.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Whether a side has the unbounded board's length, and so stands for an endless one.
    pub(crate) fn has_endless_side(self) -> bool {
        self.width.max(self.height) == Self::MAX_SIDE
    }

    /// Whether this size and `edge` make the unbounded board.
    pub(crate) fn is_open_with(self, edge: Edge) -> bool {
        self == Self::OPEN && edge == Edge::Torus
    }

    /// Every position of a board with this size and `edge`.
    pub(crate) fn rect_with(self, edge: Edge) -> Rect {
        if self.is_open_with(edge) { Rect::OPEN_BOARD } else { self.rect() }
    }

    pub(crate) fn length_along(self, axis: Axis) -> u32 {
        if axis == Axis::X { self.width } else { self.height }
    }

    /// All the cells of a board of this size. Its top-left is (-⌊width/2⌋, -⌊height/2⌋). The unbounded
    /// board reaches further, so use [`Board::rect`](crate::Board::rect) for all of a board's cells.
    pub fn rect(self) -> Rect {
        let Self { width, height } = self;
        Rect::new(-i64::from(width / 2), -i64::from(height / 2), width.into(), height.into())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// The kind of edge that a board has, which decides what a cell on the border sees beyond it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edge {
    /// The board wraps round, so a cell on the border sees the opposite side.
    #[default]
    Torus,
    /// Every cell beyond the border is always dead.
    Dead,
    /// The border is a mirror, so each cell just outside is a copy of the nearest cell on the
    /// board.
    Mirror,
    /// A torus with one pair of sides joined at an offset. Along x, a pattern that leaves by the
    /// top comes back at the bottom `shift` cells further left. Along y, a pattern that leaves by
    /// the left comes back at the right `shift` cells higher.
    ShiftedTorus {
        /// The axis along which the joined sides are offset.
        axis: Axis,
        /// The offset, in cells.
        shift: i32,
    },
    /// A torus with one pair of sides joined in reverse.
    KleinBottle {
        /// The axis that is reversed: x for the top and bottom, or y for the left and right.
        axis: Axis,
        /// Whether the reversed sides are also offset by one cell. As in Golly, this has no effect
        /// on sides of odd length.
        is_shifted: bool,
    },
    /// Both pairs of sides are joined in reverse.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right. The board must be square.
    Sphere,
}

/// The horizontal or the vertical direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The horizontal axis, which grows to the right.
    X,
    /// The vertical axis, which grows downwards.
    Y,
}

impl Edge {
    /// The edges that the step kernels handle themselves. The others need `universe/folded`.
    pub(crate) const HANDLED_BY_KERNELS: [Self; 3] = [Self::Torus, Self::Dead, Self::Mirror];
}

/// Writes the edge as `--edge` spells it, such as `dead`, `klein-x` or `torus-y+3`.
impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |axis| if axis == Axis::X { 'x' } else { 'y' };
        match *self {
            Self::Torus => f.pad("torus"),
            Self::Dead => f.pad("dead"),
            Self::Mirror => f.pad("mirror"),
            Self::ShiftedTorus { axis, shift } => {
                f.pad(&format!("torus-{}{shift:+}", letter(axis)))
            }
            Self::KleinBottle { axis, is_shifted } => {
                f.pad(&format!("klein-{}{}", letter(axis), if is_shifted { "+1" } else { "" }))
            }
            Self::CrossSurface => f.pad("cross-surface"),
            Self::Sphere => f.pad("sphere"),
        }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The width, in cells.
    pub width: u64,
    /// The height, in cells.
    pub height: u64,
}

impl Rect {
    /// Every position of the unbounded board.
    pub(crate) const OPEN_BOARD: Self = {
        let side = 2 * MAX_COORDINATE as u64;
        Self::new(-MAX_COORDINATE, -MAX_COORDINATE, side, side)
    };

    /// Makes a rectangle from its top-left cell and its size.
    ///
    /// ```
    /// let area = gpulife::Rect::new(-5, 0, 10, 2);
    /// assert_eq!((area.x, area.width), (-5, 10));
    /// ```
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Self { x, y, width, height }
    }

    /// Makes a rectangle from its edges. `right` and `bottom` are exclusive: they are the first
    /// column and row outside it.
    pub(crate) fn from_edges(x: i64, y: i64, right: i64, bottom: i64) -> Self {
        let length = |start, end: i64| end.max(start).abs_diff(start);
        Self { x, y, width: length(x, right), height: length(y, bottom) }
    }

    pub(crate) fn of_cell((x, y): (i64, i64)) -> Self {
        Self { x, y, width: 1, height: 1 }
    }

    /// The cell in the middle. Along a side of even length, it is the right or the lower of the two
    /// middle cells.
    pub(crate) fn middle(self) -> (i64, i64) {
        (self.x + (self.width / 2) as i64, self.y + (self.height / 2) as i64)
    }

    /// The first column to the right of the rectangle.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// assert_eq!(Rect::new(-5, 0, 10, 2).right(), 5);
    /// ```
    pub fn right(self) -> i64 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row below the rectangle.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// assert_eq!(Rect::new(-5, 0, 10, 2).bottom(), 2);
    /// ```
    pub fn bottom(self) -> i64 {
        self.y.saturating_add_unsigned(self.height)
    }

    /// How many cells the rectangle covers, or `u64::MAX` if it covers more than that.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// assert_eq!(Rect::new(-5, 0, 10, 2).area(), 20);
    /// ```
    pub fn area(self) -> u64 {
        self.width.saturating_mul(self.height)
    }

    /// The fraction of the rectangle's cells that are alive, if `population` of them are.
    pub(crate) fn density(self, population: u128) -> f64 {
        population as f64 / (self.width as f64 * self.height as f64)
    }

    /// The cells that both rectangles cover, if there are any.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// let common = Rect::new(0, 0, 4, 4).intersection(Rect::new(3, 2, 4, 4));
    /// assert_eq!(common, Some(Rect::new(3, 2, 1, 2)));
    /// ```
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        let common = Self::from_edges(self.x.max(other.x), self.y.max(other.y), right, bottom);
        (common.width > 0 && common.height > 0).then_some(common)
    }

    /// The smallest rectangle that contains both rectangles.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// assert_eq!(Rect::new(0, 0, 1, 1).union(Rect::new(3, 2, 1, 1)), Rect::new(0, 0, 4, 3));
    /// ```
    pub fn union(self, other: Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::from_edges(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    /// Like `union`, where either rectangle may be missing.
    pub(crate) fn union_of_options(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        one.into_iter().chain(other).reduce(Self::union)
    }

    /// The distance from `inner` to the nearer side of this rectangle, and to the nearer of its top
    /// and bottom. A distance is 0 if `inner` reaches outside.
    pub(crate) fn margins_around(self, inner: Self) -> [u64; 2] {
        let across = (inner.x - self.x).min(self.right() - inner.right());
        let down = (inner.y - self.y).min(self.bottom() - inner.bottom());
        [across, down].map(|margin| margin.max(0) as u64)
    }

    /// Cuts the rectangle into pieces of this size, in reading order. Those at the right and the
    /// bottom may be smaller.
    pub(crate) fn cut_into_pieces(self, width: u64, height: u64) -> impl Iterator<Item = Self> {
        (self.y..self.bottom()).step_by(height as usize).flat_map(move |y| {
            let lefts = (self.x..self.right()).step_by(width as usize);
            lefts.filter_map(move |x| Self { x, y, width, height }.intersection(self))
        })
    }

    /// The parts of this rectangle that lie outside `hole`, as up to four rectangles.
    pub(crate) fn without(self, hole: Self) -> Vec<Self> {
        let Some(hole) = self.intersection(hole) else { return vec![self] };
        let pieces = [
            Self::from_edges(self.x, self.y, self.right(), hole.y),
            Self::from_edges(self.x, hole.y, hole.x, hole.bottom()),
            Self::from_edges(hole.right(), hole.y, self.right(), hole.bottom()),
            Self::from_edges(self.x, hole.bottom(), self.right(), self.bottom()),
        ];
        pieces.into_iter().filter(|piece| piece.area() > 0).collect()
    }

    /// Whether `other` lies wholly inside this rectangle. It is false if `other` is empty.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// assert!(Rect::new(0, 0, 4, 4).contains(Rect::new(3, 3, 1, 1)));
    /// ```
    pub fn contains(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    /// This rectangle, moved `dx` to the right and `dy` down.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// assert_eq!(Rect::new(0, 0, 4, 4).moved(1, -1), Rect::new(1, -1, 4, 4));
    /// ```
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x.saturating_add(dx), y: self.y.saturating_add(dy), ..self }
    }

    /// This rectangle, with `margin` more cells on every side. A negative margin shrinks it.
    ///
    /// ```
    /// # use gpulife::Rect;
    /// assert_eq!(Rect::new(0, 0, 4, 4).grown(1), Rect::new(-1, -1, 6, 6));
    /// ```
    pub fn grown(self, margin: i64) -> Self {
        let [x, y] = [self.x, self.y].map(|edge| edge.saturating_sub(margin));
        let [right, bottom] = [self.right(), self.bottom()].map(|edge| edge.saturating_add(margin));
        Self::from_edges(x, y, right, bottom)
    }
}

/// An area that is divided into square blocks, so that the cells in each block can be counted for a
/// zoomed-out view. The blocks start at the top-left corner, so those at the right and the bottom
/// may be partial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Blocks {
    pub area: Rect,
    /// The side of a block, in cells.
    pub side: u64,
    /// How many bit planes are counted. The counts of all the blocks for one plane come before
    /// those for the next. If a block is a single cell, this is 1, and its count is its state.
    pub planes: usize,
}

impl Blocks {
    /// Divides `area` into blocks, for a rule whose cells have `planes` bit planes.
    pub fn new(area: Rect, side: u64, planes: usize) -> Self {
        Self { area, side, planes: if side == 1 { 1 } else { planes } }
    }

    /// The count for `cells` live cells in a block of this `side`. A count has only 32 bits, so in a
    /// block of over 2^16 cells a side, each unit of it stands for several cells. It is rounded up,
    /// so that only an empty block has 0.
    pub fn count_of(cells: u128, side: u64) -> u32 {
        cells.div_ceil(Self::cells_per_count(side)).try_into().unwrap_or(u32::MAX)
    }

    /// How many cells each unit of a count stands for, in a block of this `side`.
    pub fn cells_per_count(side: u64) -> u128 {
        u128::from(side.div_ceil(1 << 16)).pow(2)
    }

    /// The count of a block of this `side` whose cells are all alive.
    pub fn full_count(side: u64) -> f32 {
        (side as f32).powi(2) / Self::cells_per_count(side) as f32
    }

    /// Picks one state to draw for each block, given the `counts` of its cells in each plane. Each
    /// bit of the state is decided by a majority of the block's cells. So if most of those cells
    /// share a state, that state is the result. An empty block gives 0.
    pub fn majority_states(self, counts: &[u32]) -> impl Iterator<Item = u8> {
        let blocks = counts.len() / self.planes;
        (0..blocks).map(move |block| {
            let is_set = |plane: usize| counts[plane * blocks + block] > counts[block] / 2;
            let bits: u8 =
                (1..self.planes).map(|plane| u8::from(is_set(plane)) << (plane - 1)).sum();
            if self.side == 1 {
                counts[block] as u8
            } else {
                bits.saturating_add(u8::from(counts[block] > 0))
            }
        })
    }

    /// How many blocks there are across, and how many down.
    pub fn across_and_down(self) -> [u32; 2] {
        [self.area.width, self.area.height]
            .map(|cells| cells.div_ceil(self.side).try_into().unwrap_or(u32::MAX))
    }

    /// The blocks that touch `part`, or `None` if none does.
    pub fn covering(self, part: Rect) -> Option<Self> {
        let (part, side) = (self.area.intersection(part)?, self.side as i64);
        let (x, y) =
            (part.x - (part.x - self.area.x) % side, part.y - (part.y - self.area.y) % side);
        Some(Self { area: Rect::from_edges(x, y, part.right(), part.bottom()), ..self })
    }
}
