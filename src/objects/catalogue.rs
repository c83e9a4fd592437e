//! Caches which objects each shape of cluster consists of.
//!
//! What a soup leaves is mostly a few shapes, such as blocks and blinkers, many times over. So each
//! shape is run and named only once.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Object, Orbit, Point, bounds, sorted};
use crate::{Rect, Rule};

/// The cache of shapes that did not repeat is emptied when it reaches this size.
const MAX_MISSES: usize = 1 << 16;

/// The index of an apgcode in a catalogue. Counting objects by index needs no strings.
pub type CodeId = usize;
/// The index of a [`Shape`] in a catalogue.
pub type ShapeId = usize;
/// A shape in the catalogue, and the position on the board of the shape's origin.
pub type PlacedShape = (ShapeId, Point);

/// A bitmap of up to 16 by 16 cells. Each element is a row, whose bit 0 is its leftmost cell.
pub type SmallShape = [u16; 16];

/// A cluster of cells that repeats, placed with the top-left of its bounding box at the origin.
pub struct Shape {
    pub orbit: Arc<Orbit>,
    pub parts: Vec<Part>,
}

/// One of the objects that a shape is counted as. A bi-block, for example, has two blocks as parts.
pub struct Part {
    pub code: CodeId,
    pub population: u64,
    pub bounds: Rect,
}

/// A cluster's cells, moved to the origin so that equal shapes have equal keys.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Small(SmallShape),
    Large(Vec<Point>),
}

#[derive(Default)]
pub struct Catalogue {
    pub rule: Rule,
    /// The generation that all looked-up cells belong to. Only its parity matters, under a B0 rule.
    generation: u64,
    pub shapes: Vec<Shape>,
    shape_ids: FxHashMap<Key, ShapeId>,
    /// The shapes that did not repeat, each with the longest period that was tried.
    misses: FxHashMap<Key, u64>,
    /// The apgcode of each [`CodeId`].
    codes: IndexSet<String, FxBuildHasher>,
}

impl Catalogue {
    pub fn new(rule: Rule, generation: u64) -> Self {
        Self { rule, generation, ..Self::default() }
    }

    /// The shape of `cells` and its position, if the catalogue already has that shape.
    pub fn lookup(&self, cells: &[Point]) -> Option<PlacedShape> {
        let (key, origin) = key_of(cells);
        Some((*self.shape_ids.get(&key)?, origin))
    }

    /// Like `lookup`, but runs an unknown shape, and adds it if it repeats within `max_period`.
    pub fn find_or_add(&mut self, cells: &[Point], max_period: u64) -> Option<PlacedShape> {
        let (key, origin) = key_of(cells);
        if let Some(&id) = self.shape_ids.get(&key) {
            return Some((id, origin));
        }
        if self.misses.get(&key).is_some_and(|&tried| tried >= max_period) {
            return None;
        }
        let cells = Vec::from_iter(cells.iter().map(|(x, y)| (x - origin.0, y - origin.1)));
        let Some(orbit) = Orbit::of(cells, self.rule, self.generation, max_period) else {
            if self.misses.len() == MAX_MISSES {
                self.misses.clear();
            }
            self.misses.insert(key, max_period);
            return None;
        };
        let part = |part: Orbit| Part {
            code: self.code_id(&part.code()),
            population: part.phases[0].len() as u64,
            bounds: bounds(&part.phases[0]),
        };
        let parts = orbit.clone().parts().into_iter().map(part).collect();
        self.shapes.push(Shape { orbit: Arc::new(orbit), parts });
        self.shape_ids.insert(key, self.shapes.len() - 1);
        Some((self.shapes.len() - 1, origin))
    }

    /// Like `find_or_add`, for a bitmap from the GPU, which may start with empty rows and columns.
    pub fn find_bitmap(&mut self, rows: &SmallShape, max_period: u64) -> Option<ShapeId> {
        if let Some(&id) = self.shape_ids.get(&Key::Small(*rows)) {
            return Some(id);
        }
        let square = itertools::iproduct!(0..16, 0..16);
        let cells = Vec::from_iter(square.filter(|&(x, y)| rows[y as usize] >> x & 1 == 1));
        let (id, _) = self.find_or_add(&cells, max_period)?;
        self.shape_ids.insert(Key::Small(*rows), id);
        Some(id)
    }

    /// Finds or adds the shape that `object` has at its time 0.
    pub fn add_object(&mut self, object: &Object) -> PlacedShape {
        let cells = Vec::from_iter(object.cells_at(0));
        self.find_or_add(&cells, object.orbit.period()).expect("every phase of an orbit repeats")
    }

    pub fn object(&self, (shape, origin): PlacedShape) -> Object {
        Object::new(self.shapes[shape].orbit.clone(), origin)
    }

    /// The index of an apgcode, which is added if it is new.
    pub fn code_id(&mut self, code: &str) -> CodeId {
        self.codes.insert_full(code.to_owned()).0
    }

    pub fn code(&self, id: CodeId) -> &str {
        &self.codes[id]
    }
}

/// The key of `cells`, and the top-left of their bounding box.
fn key_of(cells: &[Point]) -> (Key, Point) {
    let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
    for &(x, y) in cells {
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
    }
    let key = if right < left.saturating_add(16) && bottom < top.saturating_add(16) {
        Key::Small(small_shape(cells, (left, top)))
    } else {
        Key::Large(sorted(cells.iter().map(|(x, y)| (x - left, y - top))))
    };
    (key, (left, top))
}

/// The bitmap of `cells`, which all lie in the 16 by 16 square that has this top-left corner.
pub fn small_shape(cells: &[Point], (left, top): Point) -> SmallShape {
    let mut rows = SmallShape::default();
    cells.iter().for_each(|(x, y)| rows[(y - top) as usize] |= 1 << (x - left));
    rows
}
