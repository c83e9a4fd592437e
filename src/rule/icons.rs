//! The small pictures that stand for a rule's states when cells are large on the screen.

use super::colours::Colour;

/// State 0 never has an icon.
pub enum Icons {
    /// A function that says whether a state's icon covers a point. The point's x and y go from -1 to
    /// 1 across the cell, rightwards and downwards.
    Shapes(fn(u8, [f32; 2]) -> bool),
    /// The same icons at one or more sizes, the smallest first.
    Bitmaps(Vec<IconBitmap>),
}

/// The icons of one size, each below the last. The first is for state 1, and the last also serves any
/// states that have none.
pub struct IconBitmap {
    pub side: usize,
    pub pixels: Vec<Colour>,
    /// Whether every pixel is a shade of grey, which then says how much of the state's colour shows.
    pub is_grey: bool,
}

/// What an icon has at one point.
pub enum IconPixel {
    /// The state's own colour, at this strength from 0 to 1.
    Shade(f32),
    Colour(Colour),
}

impl Icons {
    /// The icons that a rule file can ask for by a word, such as `circles`.
    pub fn named(name: &str) -> Option<Self> {
        Some(Self::Shapes(match name {
            "circles" => |_, [x, y]| x.hypot(y) < 0.9,
            "diamonds" => |_, [x, y]| x.abs() + y.abs() < 1.0,
            "hexagons" => |_, [x, y]| (x - y).abs() < 1.0,
            // Two triangles share a cell, and each has one bit of the state.
            "triangles" => {
                |state, [x, y]| state & 1 != 0 && y - x > 0.1 || state & 2 != 0 && x - y > 0.1
            }
            _ => return None,
        }))
    }

    /// The colour of each pixel that is not drawn in a shade of its state's colour.
    pub fn own_colours(&self) -> impl Iterator<Item = Colour> {
        let bitmaps = if let Self::Bitmaps(bitmaps) = self { &bitmaps[..] } else { &[] };
        bitmaps.iter().filter(|it| !it.is_grey).flat_map(|it| it.pixels.iter().copied())
    }

    /// What the icon of a live `state` has at `point`, when it is drawn `side` pixels wide. The
    /// point's x and y go from 0 to 1.
    pub fn pixel(&self, state: u8, side: usize, point: [f32; 2]) -> IconPixel {
        let bitmaps = match self {
            Self::Shapes(covers) => {
                return IconPixel::Shade(covers(state, point.map(|it| 2.0 * it - 1.0)).into());
            }
            Self::Bitmaps(bitmaps) => bitmaps,
        };
        let IconBitmap { side, pixels, is_grey } =
            &bitmaps[bitmaps.partition_point(|it| it.side < side).min(bitmaps.len() - 1)];
        let icon = usize::from(state).min(pixels.len() / (side * side)) - 1;
        let [x, y] = point.map(|it| ((it * *side as f32) as usize).min(side - 1));
        match pixels[(icon * side + y) * side + x] {
            [grey, ..] if *is_grey => IconPixel::Shade(f32::from(grey) / 255.0),
            [0, 0, 0] => IconPixel::Shade(0.0),
            colour => IconPixel::Colour(colour),
        }
    }
}

/// Each rule keeps its icons for as long as the program runs, so their address tells them apart.
impl PartialEq for Icons {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
