//! The colour schemes that a user chooses among.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::palette::{DARK, HeatColours, LIGHT, Palette};
use crate::{Error, invalid};

/// The colours of the window, or of a picture.
///
/// ```
/// assert_eq!(gpulife::Theme::default(), gpulife::Theme::Dark);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Theme {
    /// Green on black
    #[default]
    Dark,
    /// Black on white
    Light,
    /// Age, trails and activity, in reds on black
    Fire,
    /// The same in blues
    Ocean,
    /// The same on white
    Ink,
}

impl Theme {
    /// Every theme, in the order of the window's menu.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Dark, Self::Light, Self::Fire, Self::Ocean, Self::Ink];

    pub(crate) fn palette(self) -> Palette {
        let heat = |newborn, trail| Some(HeatColours { newborn, trail });
        match self {
            Self::Dark => DARK,
            Self::Light => LIGHT,
            Self::Fire => Palette {
                alive: [215, 70, 20],
                grid: [34, 28, 26],
                border: [140, 108, 90],
                heat: heat([255, 245, 170], [105, 20, 70]),
                ..DARK
            },
            Self::Ocean => Palette {
                alive: [40, 120, 235],
                dead: [2, 6, 16],
                grid: [22, 30, 46],
                border: [92, 118, 150],
                heat: heat([205, 255, 250], [8, 72, 88]),
                ..DARK
            },
            Self::Ink => {
                Palette { alive: [35, 50, 90], heat: heat([225, 45, 30], [250, 200, 150]), ..LIGHT }
            }
        }
    }
}

/// Parses a theme's name as `--theme` takes it, in upper or lower case.
impl FromStr for Theme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names = Self::ALL.map(|theme| format!("{theme:?}").to_lowercase());
        match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(Self::ALL[index]),
            None => Err(invalid!("a theme is one of {}, not {name:?}", names.join(", "))),
        }
    }
}
