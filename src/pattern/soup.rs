//! Makes the random starting patterns of a search, called soups, exactly as Catagolue does. The 256
//! bits of a seed's SHA-256 are the cells of a 16 by 16 square. A symmetric soup adds mirrored or
//! turned copies of that square.

use std::str::FromStr;
use std::{array, fmt};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::soup_start::{SIDE, SoupRows, SoupStart};
use super::{Cells, Header, Orientation, Pattern};
use crate::{Error, Result, invalid};

/// The start of a pattern's name that stands for a soup, as in `soup:k_gpulife0`.
pub const SOUP_NAME_PREFIX: &str = "soup:";

/// 16 by 16 cells, with one word for each row.
type Bitmap16x16 = [u16; 16];

/// How a soup is mirrored or turned, with Catagolue's names: `C1` for not at all, `C2_1`, `C2_2`,
/// `C2_4`, `C4_1`, `C4_4`, `D2_+1`, `D2_+2`, `D2_x`, `D4_+1`, `D4_+2`, `D4_+4`, `D4_x1`, `D4_x4`,
/// `D8_1` and `D8_4`. The shapes `8x32`, `4x64`, `2x128` and `1x256` count as symmetries too. Each `i`
/// before a name, up to two, *inflates* the soup: every cell becomes two by two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    name: &'static str,
    group: Group,
    /// Whether the soup's width, and its height, is even. If so, its axis of symmetry lies between
    /// two cells, and not through a cell.
    has_even_sides: [bool; 2],
    cell_doublings: usize,
}

/// The turns and reflections that leave a soup unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Group {
    None,
    HalfTurn,
    QuarterTurn,
    Mirror,
    Diagonal,
    TwoMirrors,
    TwoDiagonals,
    Full,
    /// The 256 cells fill an oblong with this many rows, and have no symmetry.
    OblongOfHeight(usize),
}

const OBLONG_SHAPES: [(&str, usize); 4] = [("8x32", 8), ("4x64", 4), ("2x128", 2), ("1x256", 1)];
/// A soup that was inflated more often could have too many cells for a search.
const MAX_CELL_DOUBLINGS: usize = 2;

const SYMMETRIES: [(&str, Group, [bool; 2]); 16] = [
    ("C1", Group::None, [false, false]),
    ("C2_1", Group::HalfTurn, [false, false]),
    ("C2_2", Group::HalfTurn, [true, false]),
    ("C2_4", Group::HalfTurn, [true, true]),
    ("C4_1", Group::QuarterTurn, [false, false]),
    ("C4_4", Group::QuarterTurn, [true, true]),
    ("D2_+1", Group::Mirror, [false, false]),
    ("D2_+2", Group::Mirror, [false, true]),
    ("D2_x", Group::Diagonal, [false, false]),
    ("D4_+1", Group::TwoMirrors, [false, false]),
    ("D4_+2", Group::TwoMirrors, [true, false]),
    ("D4_+4", Group::TwoMirrors, [true, true]),
    ("D4_x1", Group::TwoDiagonals, [false, false]),
    ("D4_x4", Group::TwoDiagonals, [true, true]),
    ("D8_1", Group::Full, [false, false]),
    ("D8_4", Group::Full, [true, true]),
];

impl Symmetry {
    /// Every symmetry of a square soup that is not inflated.
    pub(crate) fn all() -> [Self; 16] {
        SYMMETRIES.map(|(name, group, has_even_sides)| Self {
            name,
            group,
            has_even_sides,
            cell_doublings: 0,
        })
    }

    /// The largest symmetry group that `cells` have, such as `D8_4` for a block.
    pub(crate) fn of(cells: &Cells) -> Result<Self> {
        let (cells, mut keeps) = (cells.at_origin()?, [false; 8]);
        for (keeps, orientation) in keeps.iter_mut().zip(Orientation::all()) {
            *keeps = cells.oriented(orientation)?.at_origin()? == cells;
        }
        let [_, mirror_x, mirror_y, half_turn, diagonal, quarter_turn, _, other_diagonal] = keeps;
        let bounds = cells.bounds().unwrap_or_default();
        let [even_x, even_y] = [bounds.width, bounds.height].map(|side| side.is_multiple_of(2));
        let evens = usize::from(even_x) + usize::from(even_y);
        let (group, evens) = match (half_turn, mirror_x || mirror_y, diagonal || other_diagonal) {
            (_, true, true) => (Group::Full, evens),
            (true, true, _) => (Group::TwoMirrors, evens),
            (true, _, true) => (Group::TwoDiagonals, evens),
            (true, ..) if quarter_turn => (Group::QuarterTurn, evens),
            (true, ..) => (Group::HalfTurn, evens),
            (_, true, _) => (Group::Mirror, usize::from(if mirror_x { even_x } else { even_y })),
            (.., true) => (Group::Diagonal, 0),
            _ => (Group::None, 0),
        };
        let is_match = |it: &Self| {
            it.group == group && it.has_even_sides.iter().filter(|&&it| it).count() == evens
        };
        Ok(Self::all().into_iter().find(is_match).expect("every symmetry has a name"))
    }

    /// Makes the soup for `seed`, which is a search's root followed by the soup's number, such as
    /// `k_gpulife0`.
    pub(crate) fn soup(self, seed: &str) -> SoupStart {
        let points = match self.group {
            Group::OblongOfHeight(height) => {
                let (digest, width) = (Sha256::digest(seed), 256 / height);
                let alive = (0..256).filter(|bit| digest[bit / 8] << (bit % 8) >= 0x80);
                alive.map(|bit| ((bit % width) as i64, (bit / width) as i64)).collect()
            }
            _ if self.cell_doublings == 0 => return SoupStart::Small(self.symmetric_rows(seed)),
            _ => SoupStart::Small(self.symmetric_rows(seed)).points(),
        };
        let scale = 1 << self.cell_doublings;
        let block = |(x, y): (i64, i64)| {
            (0..scale * scale).map(move |at| (scale * x + at % scale, scale * y + at / scale))
        };
        let cells = Cells::from_points(points.into_iter().flat_map(block));
        cells.and_then(|cells| SoupStart::centred(&cells)).expect("it is within a soup's limits")
    }

    /// The seed's square of cells, together with the copies of it that this symmetry needs.
    fn symmetric_rows(self, seed: &str) -> SoupRows {
        let digest = Sha256::digest(seed);
        let mut square: Bitmap16x16 = array::from_fn(|y| {
            u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits()
        });
        // Catagolue transposes these soups, to stay compatible with its oldest ones.
        if self.name == "C2_2" && !seed.starts_with("l_") {
            square = transposed(square);
        }
        // `own` fills the bottom-right quarter and, turned by 180 degrees, the top-left. `beside`
        // is mirrored into the other two quarters.
        let (own, beside) = match self.group {
            Group::None | Group::HalfTurn | Group::OblongOfHeight(_) => (square, [0; 16]),
            Group::QuarterTurn => (square, transposed(square)),
            Group::Mirror | Group::TwoMirrors => (square, square),
            Group::Diagonal | Group::Full => (mirror_upper_half(square), mirror_upper_half(square)),
            Group::TwoDiagonals => {
                (mirror_upper_half(square), mirror_upper_half(transposed(square)))
            }
        };
        let mut rows = [0; SIDE];
        let [even_x, even_y] = self.has_even_sides.map(usize::from);
        let right = |row: u16| u32::from(row) << 16;
        let left = |row: u16| u32::from(row.reverse_bits()) << (1 - even_x);
        for y in 0..16 {
            let (below, above) = (16 + y, 16 - y - even_y);
            match self.group {
                Group::None | Group::Diagonal => rows[below - 8] = right(own[y]) >> 8,
                Group::Mirror => {
                    [below, above].into_iter().for_each(|at| rows[at] |= right(own[y]) >> 8)
                }
                _ => {
                    rows[below] |= right(own[y]) | left(beside[y]);
                    rows[above] |= left(own[y]) | right(beside[y]);
                }
            }
        }
        rows
    }
}

fn transposed(square: Bitmap16x16) -> Bitmap16x16 {
    array::from_fn(|y| (0..16).map(|x| (square[x] >> y & 1) << x).sum())
}

/// The cells on and above the diagonal, and their reflection below it.
fn mirror_upper_half(square: Bitmap16x16) -> Bitmap16x16 {
    let upper: Bitmap16x16 = array::from_fn(|y| square[y] & u16::MAX << y);
    let lower = transposed(upper);
    array::from_fn(|y| upper[y] | lower[y])
}

/// The soup that `SEED` or `SYMMETRY:SEED` names.
pub fn from_name(name: &str) -> Result<Pattern> {
    let (symmetry, seed) = name.split_once(':').unwrap_or(("C1", name));
    if seed.is_empty() {
        return Err(invalid!("a soup needs a root and a number, as in soup:k_gpulife0"));
    }
    let cells = Cells::from_points(symmetry.parse::<Symmetry>()?.soup(seed).points())?;
    Ok(Pattern::new(Header::default(), cells))
}

/// The default is `C1`, which has no symmetry.
impl Default for Symmetry {
    fn default() -> Self {
        Self::all()[0]
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let long =
            |(name, height)| Self { name, group: Group::OblongOfHeight(height), ..Self::default() };
        let known = [&Self::all()[..], &OBLONG_SHAPES.map(long)].concat();
        let name = text.trim().trim_start_matches('i');
        let cell_doublings = text.trim().len() - name.len();
        let found = known
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name) && cell_doublings <= MAX_CELL_DOUBLINGS);
        found.map(|&it| Self { cell_doublings, ..it }).ok_or_else(|| {
            let names = known.iter().map(|it| it.name).join(", ");
            invalid!("the symmetry {text:.20} is not one of {names}, or one of those after i or ii")
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&("i".repeat(self.cell_doublings) + self.name))
    }
}
