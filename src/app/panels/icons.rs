//! The toolbar's icons, as lines and filled shapes on a square of 16 points a side.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

type Points = &'static [(f32, f32)];

pub struct Icon {
    lines: &'static [Points],
    /// The filled polygons. Each must be convex.
    shapes: &'static [Points],
}

#[rustfmt::skip]
impl Icon {
    pub const PENCIL: Self = Self {
        lines: &[&[(3.0, 10.0), (11.0, 2.0), (14.0, 5.0), (6.0, 13.0)]],
        shapes: &[&[(3.0, 10.0), (6.0, 13.0), (1.5, 14.5)]],
    };
    pub const SELECT: Self = Self {
        lines: &[
            &[(2.0, 6.0), (2.0, 2.0), (6.0, 2.0)], &[(10.0, 2.0), (14.0, 2.0), (14.0, 6.0)],
            &[(14.0, 10.0), (14.0, 14.0), (10.0, 14.0)], &[(6.0, 14.0), (2.0, 14.0), (2.0, 10.0)],
        ],
        shapes: &[],
    };
    pub const PAN: Self = Self {
        lines: &[&[(8.0, 3.0), (8.0, 13.0)], &[(3.0, 8.0), (13.0, 8.0)]],
        shapes: &[
            &[(8.0, 0.0), (10.7, 3.5), (5.3, 3.5)], &[(16.0, 8.0), (12.5, 10.7), (12.5, 5.3)],
            &[(8.0, 16.0), (5.3, 12.5), (10.7, 12.5)], &[(0.0, 8.0), (3.5, 5.3), (3.5, 10.7)],
        ],
    };
    pub const EYEDROPPER: Self = Self {
        lines: &[&[(8.0, 5.5), (2.5, 11.0), (1.5, 14.5), (5.0, 13.5), (10.5, 8.0)], &[(6.5, 3.5), (12.5, 9.5)]],
        shapes: &[&[(8.0, 5.0), (12.0, 1.0), (15.0, 4.0), (11.0, 8.0)]],
    };
    pub const RESET: Self = Self {
        lines: &[&[(2.0, 3.0), (2.0, 13.0)]],
        shapes: &[&[(3.0, 8.0), (9.0, 3.0), (9.0, 13.0)], &[(9.0, 8.0), (15.0, 3.0), (15.0, 13.0)]],
    };
    pub const BACK: Self =
        Self { lines: &[&[(12.5, 3.0), (12.5, 13.0)]], shapes: &[&[(3.0, 8.0), (10.0, 3.0), (10.0, 13.0)]] };
    pub const RUN: Self = Self { lines: &[], shapes: &[&[(3.5, 2.0), (14.0, 8.0), (3.5, 14.0)]] };
    pub const PAUSE: Self = Self {
        lines: &[],
        shapes: &[
            &[(3.0, 2.0), (6.5, 2.0), (6.5, 14.0), (3.0, 14.0)],
            &[(9.5, 2.0), (13.0, 2.0), (13.0, 14.0), (9.5, 14.0)],
        ],
    };
    pub const STEP: Self =
        Self { lines: &[&[(3.5, 3.0), (3.5, 13.0)]], shapes: &[&[(6.0, 3.0), (13.0, 8.0), (6.0, 13.0)]] };
    pub const MINUS: Self = Self { lines: &[&[(3.0, 8.0), (13.0, 8.0)]], shapes: &[] };
    pub const PLUS: Self = Self { lines: &[&[(3.0, 8.0), (13.0, 8.0)], &[(8.0, 3.0), (8.0, 13.0)]], shapes: &[] };
    pub const FIT: Self = Self {
        lines: &[&[(1.0, 2.0), (15.0, 2.0), (15.0, 14.0), (1.0, 14.0), (1.0, 2.0)]],
        shapes: &[&[(5.0, 5.5), (11.0, 5.5), (11.0, 10.5), (5.0, 10.5)]],
    };
    pub const FOLLOW: Self = Self {
        lines: &[&[(8.0, 1.0), (15.0, 8.0), (8.0, 15.0), (1.0, 8.0), (8.0, 1.0)]],
        shapes: &[&[(8.0, 5.0), (11.0, 8.0), (8.0, 11.0), (5.0, 8.0)]],
    };
    pub const GALLERY: Self = Self {
        lines: &[&[(1.0, 2.0), (15.0, 2.0), (15.0, 14.0), (1.0, 14.0), (1.0, 2.0)]],
        shapes: &[&[(2.5, 12.5), (6.0, 6.0), (9.5, 12.5)], &[(8.0, 12.5), (11.0, 8.5), (13.5, 12.5)]],
    };
    pub const LIBRARY: Self = Self {
        lines: &[
            &[(8.0, 4.0), (5.0, 2.5), (1.0, 2.5), (1.0, 12.5), (5.0, 12.5), (8.0, 14.0), (8.0, 4.0)],
            &[(8.0, 4.0), (11.0, 2.5), (15.0, 2.5), (15.0, 12.5), (11.0, 12.5), (8.0, 14.0)],
        ],
        shapes: &[],
    };
    pub const IDENTIFY: Self = Self {
        lines: &[
            &[(6.5, 1.5), (10.0, 3.0), (11.5, 6.5), (10.0, 10.0), (6.5, 11.5), (3.0, 10.0), (1.5, 6.5), (3.0, 3.0), (6.5, 1.5)],
            &[(10.0, 10.0), (15.0, 15.0)],
        ],
        shapes: &[],
    };
    pub const CENSUS: Self = Self {
        lines: &[&[(2.0, 3.0), (15.0, 3.0)], &[(2.0, 8.0), (11.0, 8.0)], &[(2.0, 13.0), (7.0, 13.0)]],
        shapes: &[],
    };
    pub const GRAPH: Self = Self {
        lines: &[&[(1.5, 1.5), (1.5, 14.5), (15.0, 14.5)], &[(4.0, 11.0), (7.0, 5.0), (10.5, 9.0), (14.5, 3.0)]],
        shapes: &[],
    };
    pub const HELP: Self = Self {
        lines: &[&[(4.5, 5.0), (5.5, 2.7), (8.0, 1.8), (10.5, 2.7), (11.3, 5.0), (10.2, 7.0), (8.0, 8.5), (8.0, 11.0)]],
        shapes: &[&[(7.0, 13.0), (9.0, 13.0), (9.0, 15.0), (7.0, 15.0)]],
    };
}

impl Icon {
    pub fn paint(&self, painter: &Painter, middle: Pos2, colour: Color32) {
        let placed =
            |points: Points| points.iter().map(|&(x, y)| middle + vec2(x - 8.0, y - 8.0)).collect();
        for line in self.lines {
            painter.add(Shape::line(placed(line), Stroke::new(1.5, colour)));
        }
        for shape in self.shapes {
            painter.add(Shape::convex_polygon(placed(shape), colour, Stroke::NONE));
        }
    }
}
