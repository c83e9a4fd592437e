//! The classic patterns that gpulife knows by name.

use super::{Anchor, Cells, Pattern};
use crate::Size;

pub struct Builtin {
    pub name: &'static str,
    #[cfg_attr(not(feature = "front-end"), allow(dead_code))]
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
const HERSCHEL: &str = "o$obo$3o$2bo!";

#[rustfmt::skip]
pub static ALL: [Builtin; 56] = [
    CLASSIC,
    builtin("block", "still life", "xs4_33"),
    builtin("beehive", "still life", "xs6_696"),
    builtin("loaf", "still life", "xs7_2596"),
    builtin("boat", "still life", "xs5_253"),
    builtin("tub", "still life", "xs4_252"),
    builtin("pond", "still life", "xs8_6996"),
    builtin("eater", "still life that eats gliders; by Bill Gosper", "xs7_178c"),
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
    builtin("snark", "still life, a circuit's reflector, for gliders 43 or more generations apart; by Mike Playle",
        "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$bo7b2o$bobo5b2o$2b2o7$\
         12b2o$12bo$13b3o$15bo!"),
    builtin("bumper", "oscillator, period 4, a circuit's reflector, for gliders in step with it; by Tanner Jacobi",
        "4b2o4b2o$3bo2bo2bo2bo$10bobo$11bo$2bo2bo$2bob2o9b2o$3bob3o7bo$3o3bobo7b3o$o7bo9bo$8b2o!"),
    builtin("bouncer", "oscillator, period 8, a circuit's reflector, for gliders in step with it; by Noam Elkies",
        "13b2o$9b2o2b2o$8bobo$9bo$5bo$4bobo4b2o$3bo3bo3bo$2bo3bo5b3o$bo3bo8bo$o3bo$bobo$2bo!"),
    builtin("buckaroo", "oscillator, period 30, a circuit's reflector, for gliders in step with it; by David Buckingham",
        "9bo$7bobo$6bobo$2o3bo2bo$2o4bobo$7bobo9b2o$9bo9bobo$21bo$21b2o!"),
    builtin("eater-2", "still life that ends a circuit, and eats gliders on four lanes; by David Buckingham",
        "3bob2o$b3ob2o$o$b3ob2o$3bobo$3bobo$4bo!"),
    builtin("syringe", "still life that turns a circuit's glider into a Herschel; by Tanner Jacobi",
        "18bo$16b3o$15bo$15b2o$2o$bo$bob2o$2bo2bo$3b2o$18b2o$18b2o4$27bo3b2o$26bobo3bo$25bobo3bo$21b2obobo3bo$\
         21b2obo2b4obo$25bobo3bobo$21b2ob2o2bo2bobo$22bobo2b2o3bo$10b2o10bobo$10b2o11bo!"),
    builtin("herschel", "methuselah, settles at 128, the signal in a circuit's conduits", HERSCHEL),
    builtin("fx77", "still life, a circuit's conduit, which moves a Herschel on in 77 generations; by David Buckingham",
        "o$3o$3bo$2b2o11b2o$15b2o15$16b2o$16bobo$18bo$18b2o!"),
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

/// The cells of each part for circuits, and of a glider or a Herschel that is about to enter it. The
/// top-left of the part's bounds is at the origin.
#[cfg(any(test, feature = "workbench"))]
pub fn parts_and_inputs() -> [(&'static str, Cells, Cells); 8] {
    [
        ("eater", "3o$o$bo!", (13, 13)),
        ("snark", "b2o$obo$2bo!", (-6, 28)),
        ("bumper", "o$obo$2o!", (25, -17)),
        ("bouncer", "bo$o$3o!", (23, -18)),
        ("buckaroo", "obo$2o$bo!", (32, -14)),
        ("eater-2", "bo$o$3o!", (15, -12)),
        ("syringe", "2bo$obo$b2o!", (-7, -12)),
        ("fx77", HERSCHEL, (1, 10)),
    ]
    .map(|(name, input, (x, y))| {
        let part = find(name).expect("it is in `ALL`").pattern().cells;
        (name, part, parse_centred(input).cells.moved(x, y).expect("it is near the origin"))
    })
}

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
