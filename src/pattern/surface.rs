//! Reads and writes the suffix with which Golly gives a board's size and edge, after a rule and a
//! colon. `T80,60` is a torus, `P20` is a square with dead edges, and `K40*+1,30` is a Klein
//! bottle.

use std::fmt;

use crate::{Axis, Edge, Size};

/// The board that a suffix names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// A board with no limit on either axis, such as `:T0,0`.
    Unbounded,
    Bounded(Size, Edge),
}

/// The width or the height in a suffix, such as `40*+1`. The `*` twists that pair of edges, and the
/// `+1` shifts them.
#[derive(Clone, Copy)]
struct SideInSuffix {
    /// A length of 0 means that the side is endless.
    length: u32,
    is_twisted: bool,
    shift: i32,
}

impl SideInSuffix {
    fn parse(text: &str) -> Option<Self> {
        let (text, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let length = text.strip_suffix('*').unwrap_or(text);
        Some(Self {
            length: if length.is_empty() { 0 } else { length.parse().ok()? },
            is_twisted: length != text,
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }

    fn has_no_twist_or_shift(self) -> bool {
        !self.is_twisted && self.shift == 0
    }
}

impl Surface {
    /// Parses the text after the colon. Returns `None` if that is blank.
    pub fn parse(suffix: &str) -> Result<Option<Self>, String> {
        let suffix = suffix.split_whitespace().collect::<String>().to_ascii_uppercase();
        let malformed = || {
            format!(
                "expected a grid such as :T80,60, :P80,60, :K80*,60, :C80,60, :S80 or :T80+3,60, at most {} a side",
                Size::MAX_SIDE
            )
        };
        let mut symbols = suffix.chars();
        let Some(letter) = symbols.next() else { return Ok(None) };
        let sides = symbols.as_str().strip_suffix(',').unwrap_or(symbols.as_str());
        let (width, height) = match sides.split_once(',') {
            Some((width, height)) => SideInSuffix::parse(width).zip(SideInSuffix::parse(height)),
            // With no height, even after a comma, the board is square.
            None => SideInSuffix::parse(sides)
                .map(|side| (side, SideInSuffix { is_twisted: false, shift: 0, ..side })),
        }
        .ok_or_else(malformed)?;
        let edge = edge_from_suffix(letter, width, height).ok_or_else(malformed)?;
        match (width.length, height.length) {
            (0, _) | (_, 0) if !Edge::HANDLED_BY_KERNELS.contains(&edge) => {
                Err("only a plain torus or plane can have an endless side".to_owned())
            }
            (0, 0) => Ok(Some(Self::Unbounded)),
            (width, height) => {
                let side = |length| if length == 0 { Size::MAX_SIDE } else { length };
                let size = Size::new(side(width), side(height)).map_err(|_| malformed())?;
                Ok(Some(Self::Bounded(size, edge)))
            }
        }
    }

    pub fn size_and_edge(self) -> (Size, Edge) {
        match self {
            Self::Unbounded => (Size::OPEN, Edge::Torus),
            Self::Bounded(size, edge) => (size, edge),
        }
    }
}

/// The edge that a suffix's letter and sides describe, or `None` if they do not go together.
fn edge_from_suffix(letter: char, width: SideInSuffix, height: SideInSuffix) -> Option<Edge> {
    let (axis, side, other) = if width.has_no_twist_or_shift() {
        (Axis::Y, height, width)
    } else {
        (Axis::X, width, height)
    };
    let shift = side.shift.checked_rem(side.length.try_into().ok()?).unwrap_or(side.shift);
    match letter {
        _ if !other.has_no_twist_or_shift() => None,
        'K' if side.is_twisted || side.shift == 0 => {
            Some(Edge::KleinBottle { axis, is_shifted: shift != 0 })
        }
        'T' if !side.is_twisted && shift == 0 => Some(Edge::Torus),
        'T' if !side.is_twisted => Some(Edge::ShiftedTorus { axis, shift }),
        _ if !side.has_no_twist_or_shift() => None,
        'P' => Some(Edge::Dead),
        'C' => Some(Edge::CrossSurface),
        'S' if width.length == height.length => Some(Edge::Sphere),
        _ => None,
    }
}

/// Writes the suffix with its colon. Golly has no mirrored edge, so that is written as a dead edge,
/// and the file records the mirror on another line.
impl fmt::Display for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, edge) = self.size_and_edge();
        let (width, height) = (size.width(), size.height());
        let marked = |axis, mark: &str| match axis {
            Axis::X => format!("{width}{mark},{height}"),
            Axis::Y => format!("{width},{height}{mark}"),
        };
        match edge {
            Edge::Torus if size == Size::OPEN => Ok(()),
            Edge::Torus => {
                write!(f, ":T{},{}", width % Size::MAX_SIDE, height % Size::MAX_SIDE)
            }
            Edge::Dead | Edge::Mirror => write!(f, ":P{width},{height}"),
            Edge::ShiftedTorus { axis, shift } => {
                write!(f, ":T{}", marked(axis, &format!("{shift:+}")))
            }
            Edge::KleinBottle { axis, is_shifted } => {
                write!(f, ":K{}", marked(axis, if is_shifted { "*+1" } else { "*" }))
            }
            Edge::CrossSurface => write!(f, ":C{width},{height}"),
            Edge::Sphere => write!(f, ":S{width}"),
        }
    }
}
