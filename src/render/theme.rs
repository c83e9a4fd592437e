//! The colour schemes that a user chooses among.

use std::str::FromStr;

use super::palette::{DARK, HeatColours, LIGHT, Palette};
use crate::{Error, invalid};

/// The colours of the window, or of a picture.
///
/// ```
/// assert_eq!(gpulife::Theme::default(), gpulife::Theme::Dark);
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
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
    /// In the order of the menu.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Dark, Self::Light, Self::Fire, Self::Ocean, Self::Ink];

    pub(crate) fn palette(self) -> Palette {
        let heat = |young, trail| Some(HeatColours { young, trail });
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

    pub(crate) fn is_light(self) -> bool {
        matches!(self, Self::Light | Self::Ink)
    }

    /// The light theme for a dark one, or the reverse. It shows heat if this one does.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Dark => Self::Light,
            Self::Light => Self::Dark,
            Self::Fire | Self::Ocean => Self::Ink,
            Self::Ink => Self::Fire,
        }
    }

    /// A theme that shows heat, and is as light or as dark as this one.
    pub(crate) fn with_heat(self) -> Self {
        match self {
            Self::Dark => Self::Fire,
            Self::Light => Self::Ink,
            _ => self,
        }
    }

    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// As `--theme` names it.
impl FromStr for Theme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        clap::ValueEnum::from_str(name, true).map_err(|_| {
            let names = Self::ALL.map(|theme| format!("{theme:?}").to_lowercase());
            invalid!("a theme is one of {}, not {name:?}", names.join(", "))
        })
    }
}
