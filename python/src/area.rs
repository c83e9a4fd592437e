//! Rectangles, which pass to and from Python as tuples.

use gpulife::Rect;

/// A rectangle as (x, y, width, height).
pub type RectTuple = (i64, i64, u64, u64);

pub fn rect_to_tuple(rect: Rect) -> RectTuple {
    (rect.x, rect.y, rect.width, rect.height)
}

pub fn rect_from_tuple((x, y, width, height): RectTuple) -> Rect {
    Rect::new(x, y, width, height)
}
