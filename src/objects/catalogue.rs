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
const MAX_NON_REPEATING_SHAPES: usize = 1 << 16;

/// The index of an apgcode in a catalogue. Counting objects by index needs no strings.
pub type ApgcodeId = usize;
/// The index of a [`RepeatingShape`] in a catalogue.
pub type ShapeId = usize;
/// A shape in the catalogue, and the position on the board of the shape's origin.
pub type PlacedShape = (ShapeId, Point);

/// A bitmap of up to 16 by 16 cells. Each element is a row, whose bit 0 is its leftmost cell.
pub type Bitmap16x16 = [u16; 16];

/// A cluster of cells that repeats, placed with the top-left of its bounding box at the origin.
pub struct RepeatingShape {
    pub orbit: Arc<Orbit>,
    pub parts: Vec<ShapePart>,
}

/// One of the objects that a shape is counted as. A bi-block, for example, has two blocks as parts.
pub struct ShapePart {
    pub apgcode_id: ApgcodeId,
    pub population: u64,
    pub bounds: Rect,
}

/// A cluster's cells, moved to the origin so that equal shapes have equal keys.
#[derive(Clone, PartialEq, Eq, Hash)]
enum ShapeKey {
    Small(Bitmap16x16),
    Large(Vec<Point>),
}

#[derive(Default)]
pub struct Catalogue {
    pub rule: Rule,
    /// The generation that all looked-up cells belong to. Only its parity matters, under a B0 rule.
    generation: u64,
    pub shapes: Vec<RepeatingShape>,
    shape_ids: FxHashMap<ShapeKey, ShapeId>,
    /// The shapes that did not repeat, each with the longest period that was tried.
    non_repeating_shapes: FxHashMap<ShapeKey, u64>,
    /// The apgcode of each [`ApgcodeId`].
    apgcodes: IndexSet<String, FxBuildHasher>,
}

impl Catalogue {
    pub fn new(rule: Rule, generation: u64) -> Self {
        Self { rule, generation, ..Self::default() }
    }

    /// The shape of `cells` and its position, if the catalogue already has that shape.
    pub fn find_known(&self, cells: &[Point]) -> Option<PlacedShape> {
        let (key, origin) = key_and_corner(cells);
        Some((*self.shape_ids.get(&key)?, origin))
    }

    /// Like `find_known`, but runs an unknown shape, and adds it if it repeats within `max_period`.
    pub fn find_or_add(&mut self, cells: &[Point], max_period: u64) -> Option<PlacedShape> {
        let (key, origin) = key_and_corner(cells);
        if let Some(&id) = self.shape_ids.get(&key) {
            return Some((id, origin));
        }
        if self.non_repeating_shapes.get(&key).is_some_and(|&tried| tried >= max_period) {
            return None;
        }
        let cells = Vec::from_iter(cells.iter().map(|(x, y)| (x - origin.0, y - origin.1)));
        let Some(orbit) = Orbit::of_cells(cells, self.rule, self.generation, max_period) else {
            if self.non_repeating_shapes.len() == MAX_NON_REPEATING_SHAPES {
                self.non_repeating_shapes.clear();
            }
            self.non_repeating_shapes.insert(key, max_period);
            return None;
        };
        let part = |part: Orbit| ShapePart {
            apgcode_id: self.apgcode_id(&part.code_under_any_rule()),
            population: part.phases[0].len() as u64,
            bounds: bounds(&part.phases[0]),
        };
        let parts = orbit.clone().parts().into_iter().map(part).collect();
        self.shapes.push(RepeatingShape { orbit: Arc::new(orbit), parts });
        self.shape_ids.insert(key, self.shapes.len() - 1);
        Some((self.shapes.len() - 1, origin))
    }

    /// Like `find_or_add`, for a bitmap from the GPU, which may start with empty rows and columns.
    pub fn find_bitmap(&mut self, rows: &Bitmap16x16, max_period: u64) -> Option<ShapeId> {
        if let Some(&id) = self.shape_ids.get(&ShapeKey::Small(*rows)) {
            return Some(id);
        }
        let square = itertools::iproduct!(0..16, 0..16);
        let cells = Vec::from_iter(square.filter(|&(x, y)| rows[y as usize] >> x & 1 == 1));
        let (id, _) = self.find_or_add(&cells, max_period)?;
        self.shape_ids.insert(ShapeKey::Small(*rows), id);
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

    /// The objects that `shape` is counted as.
    pub fn apgcodes_of(&self, shape: ShapeId) -> impl Iterator<Item = ApgcodeId> {
        self.shapes[shape].parts.iter().map(|part| part.apgcode_id)
    }

    /// The index of an apgcode, which is added if it is new.
    pub fn apgcode_id(&mut self, code: &str) -> ApgcodeId {
        let known = self.apgcodes.get_index_of(code);
        known.unwrap_or_else(|| self.apgcodes.insert_full(code.to_owned()).0)
    }

    pub fn apgcode(&self, id: ApgcodeId) -> &str {
        &self.apgcodes[id]
    }
}

/// The key of `cells`, and the top-left of their bounding box.
fn key_and_corner(cells: &[Point]) -> (ShapeKey, Point) {
    let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
    for &(x, y) in cells {
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
    }
    let key = if right < left.saturating_add(16) && bottom < top.saturating_add(16) {
        ShapeKey::Small(bitmap_16x16(cells, (left, top)))
    } else {
        ShapeKey::Large(sorted(cells.iter().map(|(x, y)| (x - left, y - top))))
    };
    (key, (left, top))
}

/// The bitmap of `cells`, which all lie in the 16 by 16 square that has this top-left corner.
pub fn bitmap_16x16(cells: &[Point], (left, top): Point) -> Bitmap16x16 {
    let mut rows = Bitmap16x16::default();
    cells.iter().for_each(|(x, y)| rows[(y - top) as usize] |= 1 << (x - left));
    rows
}
