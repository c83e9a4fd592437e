//! Checks and parses sizes and edges. It stands apart from `geometry` so that an `Error` can hold
//! a `Size` without the two modules importing each other.

use std::str::FromStr;

use crate::{Edge, Error, Result, Size, words};

impl Size {
    /// Fails unless each side is from 1 to 2^30.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side)) {
            Ok(Self { width, height })
        } else {
            Err(Self::invalid())
        }
    }

    fn invalid() -> Error {
        Error::Invalid(format!(
            "a size is N or WxH, with each side from 1 to {}",
            Self::LONGEST_SIDE
        ))
    }
}

/// Reads `N` or `WxH`.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.matches(',').count() == 1 && !text.contains(['x', 'X', '×']) {
            let (joined, crossed) = (text.replace(',', ""), text.replace(',', "x"));
            return Err(Error::Invalid(format!(
                "that could mean {joined} or {crossed}; write one of those"
            )));
        }
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |text: &str| {
            words::parse_count(text)
                .ok()
                .and_then(|side| side.try_into().ok())
                .ok_or_else(Self::invalid)
        };
        Self::new(side(width)?, side(height)?)
    }
}

impl FromStr for Edge {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let edge = Self::ALL.into_iter().find(|edge| text.eq_ignore_ascii_case(&edge.to_string()));
        edge.ok_or_else(|| Error::Invalid("an edge is torus, dead or mirror".to_owned()))
    }
}
