//! The classic patterns that gpulife knows by name.

use super::{Anchor, Cells, Pattern};
use crate::Size;

pub struct Builtin {
    pub name: &'static str,
    pub description: &'static str,
    /// The cells as an apgcode or as RLE. The RLE has a header unless its rule is Life.
    rle_or_apgcode: &'static str,
}

/// The glider, blinker and beehive of the pattern `classic`, measured from the top-left of its 80
/// by 60 torus.
const CLASSIC_PATTERN_CELLS: [&[(i64, i64)]; 3] = [
    &[(7, 5), (5, 6), (7, 6), (6, 7), (7, 7)],
    &[(30, 21), (31, 21), (32, 21)],
    &[(51, 40), (50, 41), (52, 41), (50, 42), (52, 42), (51, 43)],
];

const fn builtin(name: &'static str, description: &'static str, cells: &'static str) -> Builtin {
    Builtin { name, description, rle_or_apgcode: cells }
}

pub const CLASSIC: Builtin = builtin("classic", "a small scene, on an 80 x 60 torus", "");
const XOR_TRIANGLE: Builtin =
    builtin("xor-triangle", "136 gates that draw a fractal, in WireWorld", "");

#[rustfmt::skip]
pub static ALL: [Builtin; 48] = [
    CLASSIC,
    builtin("block", "still life", "xs4_33"),
    builtin("beehive", "still life", "xs6_696"),
    builtin("loaf", "still life", "xs7_2596"),
    builtin("boat", "still life", "xs5_253"),
    builtin("tub", "still life", "xs4_252"),
    builtin("pond", "still life", "xs8_6996"),
    builtin("eater", "still life that eats gliders", "xs7_178c"),
    builtin("blinker", "oscillator, period 2", "3o!"),
    builtin("toad", "oscillator, period 2", "b3o$3o!"),
    builtin("beacon", "oscillator, period 2", "2o$2o$2b2o$2b2o!"),
    builtin("clock", "oscillator, period 2", "2bo$obo$bobo$bo!"),
    builtin("pulsar", "oscillator, period 3", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
    builtin("octagon", "oscillator, period 5", "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"),
    builtin("figure-eight", "oscillator, period 8", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    builtin("koks-galaxy", "oscillator, period 8", "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    builtin("tumbler", "oscillator, period 14", "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    builtin("pentadecathlon", "oscillator, period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
    builtin("queen-bee-shuttle", "oscillator, period 30", "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    builtin("glider", "spaceship, c/4 diagonal", "bo$2bo$3o!"),
    builtin("lwss", "spaceship, c/2 orthogonal, light", "bo2bo$o$o3bo$4o!"),
    builtin("mwss", "spaceship, c/2 orthogonal, middle", "3bo$bo3bo$o$o4bo$5o!"),
    builtin("hwss", "spaceship, c/2 orthogonal, heavy", "3b2o$bo4bo$o$o5bo$6o!"),
    builtin("loafer", "spaceship, c/7 orthogonal", "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    builtin("copperhead", "spaceship, c/10 orthogonal", "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    builtin("r-pentomino", "methuselah, settles at 1103", "b2o$2o$bo!"),
    builtin("pi-heptomino", "methuselah, settles at 173", "3o$obo$obo!"),
    builtin("diehard", "methuselah, dies at 130", "6bo$2o$bo3b3o!"),
    builtin("acorn", "methuselah, settles at 5206", "bo$3bo$2o2b3o!"),
    builtin("rabbits", "methuselah, settles at 17331", "o3b3o$3o2bo$bo!"),
    builtin("gosper-gun", "glider gun, period 30",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    builtin("simkin-gun", "glider gun, period 120",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"),
    builtin("switch-engine", "ten cells that lay blocks for ever", "6bo$4bob2o$4bobo$4bo$2bo$obo!"),
    builtin("breeder", "grows quadratically; by Mitchell Riley",
        "133bo$134bo$130bo3bo$131b4o3$130bo$131bo$132bo$132bo$131b2o4$133bo$134bo$130bo3bo$131b4o9$\
         96bo$97bo$93bo3bo$94b4o8$3bo$4bo$o3bo$b4o!"),
    builtin("brain-ship", "spaceship, c orthogonal, in Brian's Brain", "x=0,y=0,rule=/2/3\n2A$2B!"),
    builtin("brain-wheel", "oscillator, period 3, in Brian's Brain", "x=0,y=0,rule=/2/3\n2.A$A2B$.2BA$.A!"),
    builtin("star-wars-ship", "spaceship, c orthogonal, in Star Wars", "x=0,y=0,rule=345/2/4\n2A$2B$2C!"),
    builtin("bug", "spaceship, 5c/6 orthogonal, in Bosco's rule",
        "x=0,y=0,rule=Bosco\n4b2o$2b6o$b2o4b2o$b2o4b2o$3o4b3o$3o4b3o$10o$b8o$b8o$2b6o$2b6o!"),
    builtin("diagonal-bug", "spaceship, c/2 diagonal, in Bosco's rule",
        "x=0,y=0,rule=Bosco\n3b4o$b2ob5o$bo3b5o$o5b4o$2o5b4o$3o4b4o$4o2b4o$b9o$b8o$2b6o$4b2o!"),
    builtin("wire-clock", "oscillator, period 6, in WireWorld", "x=0,y=0,rule=WireWorld\n.BA$C2.4CBA2C$.2C!"),
    builtin("wire-diode", "oscillator, period 6, in WireWorld", "x=0,y=0,rule=WireWorld\n.BA5.AC$C2.4CBA.3CB$.2C5.AC!"),
    XOR_TRIANGLE,
    builtin("hex-ship", "spaceship, c/2 orthogonal, on hexagons", "x=0,y=0,rule=B2o/S2m34H\nbo$obo$bobo$3bo$4bo!"),
    builtin("hex-flipper", "oscillator, period 8, on hexagons", "x=0,y=0,rule=B2o/S2m34H\no$2o$o$2o!"),
    builtin("history-pi", "methuselah, settles at 173, with a trail", "x=0,y=0,rule=LifeHistory\n3A$A.A$A.A!"),
    builtin("history-glider", "spaceship, c/4 diagonal, with a trail", "x=0,y=0,rule=LifeHistory\n.A$2.A$3A!"),
    builtin("klein-glider", "oscillator, period 240, on a Klein bottle", "x=0,y=0,rule=Life:K20*,15\nbo$2bo$3o!"),
    builtin("shifted-glider", "oscillator, period 400, on a shifted torus", "x=0,y=0,rule=Life:T30+4,20\nbo$2bo$3o!"),
];

/// Finds a pattern by name, ignoring case and punctuation.
pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| is_same_name(builtin.name, name))
}

/// Whether two names differ only in case and punctuation.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|it| !b"-_ '".contains(it)).map(|it| it.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

impl Builtin {
    pub fn pattern(&self) -> Pattern {
        let mut pattern = match self.name {
            name if name == CLASSIC.name => classic_pattern(),
            name if name == XOR_TRIANGLE.name => super::xor_triangle::pattern(),
            _ => parse_centred(self.rle_or_apgcode),
        };
        pattern.header.notes.name = Some(self.name.to_owned());
        pattern
    }
}

/// Parses a built-in pattern, and marks it to be placed in the middle of a bounded board.
pub(super) fn parse_centred(text: &str) -> Pattern {
    let mut pattern = Pattern::read(text.as_bytes()).expect("built-in patterns parse");
    let bounds = pattern.cells.bounds().unwrap_or_default();
    pattern.header.anchor = Anchor::Boxed { width: bounds.width, height: bounds.height };
    pattern
}

fn classic_pattern() -> Pattern {
    let size = Size::new(80, 60).expect("it is within the limits");
    let board = size.rect();
    let points =
        CLASSIC_PATTERN_CELLS.concat().into_iter().map(|(x, y)| (board.x + x, board.y + y));
    let header = super::Header { size: Some(size), ..Default::default() };
    Pattern::new(header, Cells::from_points(points).expect("they are near the origin"))
}
