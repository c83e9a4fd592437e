//! Validates and parses sizes and edges. This is apart from the types themselves because it returns
//! an `Error`, and an `Error` can hold a `Size`. In one file, the two would import each other.

use std::str::FromStr;

use crate::platform::numbers;
use crate::{Axis, Edge, Error, Result, Size, invalid};

impl Size {
    /// Fails unless each side is from 1 to 2^30.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            Ok(Self { width, height })
        } else {
            Err(invalid!("a size is N or WxH, with each side from 1 to {}", Self::MAX_SIDE))
        }
    }
}

/// Reads `N` or `WxH`.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.matches(',').count() == 1 && !text.contains(['x', 'X', '×']) {
            let (joined, crossed) = (text.replace(',', ""), text.replace(',', "x"));
            return Err(invalid!("that could mean {joined} or {crossed}; write one of those"));
        }
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |text: &str| u32::try_from(numbers::parse_count(text).ok()?).ok();
        // A side that is no number counts as 0, which `new` refuses.
        Self::new(side(width).unwrap_or(0), side(height).unwrap_or(0))
    }
}

/// Parses an edge as `--edge` spells it, such as `dead` or `torus-x+3`. Plain `klein` means
/// `klein-y`, as in Golly.
impl FromStr for Edge {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_ascii_lowercase();
        let along = |name: &str| {
            let rest = text.strip_prefix(name)?;
            let x = rest.strip_prefix("-x").map(|rest| (Axis::X, rest));
            x.or(rest.strip_prefix("-y").map(|rest| (Axis::Y, rest)))
        };
        Ok(match &*text {
            "torus" => Self::Torus,
            "dead" => Self::Dead,
            "mirror" => Self::Mirror,
            "klein" => Self::KleinBottle { axis: Axis::Y, is_shifted: false },
            "cross" | "cross-surface" => Self::CrossSurface,
            "sphere" => Self::Sphere,
            _ if let Some((axis, shift @ ("" | "+1"))) = along("klein") => {
                Self::KleinBottle { axis, is_shifted: !shift.is_empty() }
            }
            _ if let Some((axis, shift)) = along("torus")
                && let Ok(shift) = shift.parse() =>
            {
                Self::ShiftedTorus { axis, shift }
            }
            _ => {
                return Err(invalid!(
                    "an edge is torus, dead or mirror; klein, klein-x, cross-surface or sphere; or a shifted torus such as torus-x+3"
                ));
            }
        })
    }
}
