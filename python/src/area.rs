//! Rectangles, which pass to and from Python as tuples.

use gpulife::Rect;

/// A rectangle as (x, y, width, height).
pub type Area = (i64, i64, u32, u32);

pub fn area(rect: Rect) -> Area {
    (rect.x, rect.y, rect.width, rect.height)
}

pub fn rect((x, y, width, height): Area) -> Rect {
    Rect::new(x, y, width, height)
}
