//! Encodes a board and its view as the part of a URL after the `#`, for the page's Share button.
//! `docs/formats.md` describes the format.

use std::io::{self, Read};

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};

use super::simulation::{Change, ScriptOrigin};
use super::view::Tracking;
use crate::{Result, invalid};

const VERSION: u32 = 2;
/// The limit on a link's length. Some browsers and chat programs cut a longer link short.
const MAX_CHARACTERS: usize = 32_000;
/// The view and the speed add fewer characters than this.
const MAX_CHARACTERS_OF_VIEW: usize = 300;
/// The limit on a link's contents when inflated. No link of `MAX_CHARACTERS` can hold more.
pub const MAX_RLE_BYTES: u64 = 32 << 20;

/// A link of version 1 has no name, changes, generation, script's origin, tracking or `is_running`.
#[derive(Default, Serialize, Deserialize)]
pub struct Link {
    pub name: Option<String>,
    /// The first board as RLE: its rule, size, notes and cells. For a soup, the RLE has no cells.
    /// A board with too many cells to list is a macrocell file instead.
    pub rle: String,
    /// The density and the seed of a soup to fill the board with.
    pub soup: Option<(f64, u64)>,
    /// The changes to make to that board, each with the generation to run to first.
    #[serde(default)]
    pub changes: Vec<(u64, Change)>,
    /// The generation to run to after the changes.
    pub generation: Option<u64>,
    pub script_origin: Option<ScriptOrigin>,
    pub is_running: Option<bool>,
    pub tracking: Option<Tracking>,
    /// The point of the board that is in the middle of the view.
    pub centre: [f64; 2],
    /// The cell that `centre` is counted from, if the view is far out on the unbounded board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<(i64, i64)>,
    /// The side of a cell on the screen, in egui's points.
    pub zoom: f64,
    /// `None` means full speed.
    pub steps_per_second: Option<u64>,
    pub generations_per_step: u64,
}

impl Link {
    pub fn fragment(&self) -> Result<String> {
        let (json, mut packed) = (serde_json::to_vec(self).map_err(io::Error::from)?, Vec::new());
        if json.len() as u64 > MAX_RLE_BYTES {
            return Err(too_large());
        }
        ZlibEncoder::new(&json[..], Compression::best()).read_to_end(&mut packed)?;
        let fragment = format!("{VERSION}.{}", URL_SAFE_NO_PAD.encode(packed));
        if fragment.len() > MAX_CHARACTERS { Err(too_large()) } else { Ok(fragment) }
    }

    /// Whether the link is short enough, and will still be once the view has been added.
    pub fn fits(&self) -> bool {
        self.fragment().is_ok_and(|it| it.len() + MAX_CHARACTERS_OF_VIEW <= MAX_CHARACTERS)
    }

    pub fn of_fragment(fragment: &str) -> Result<Self> {
        let damaged = || invalid!("the link is damaged, or has been cut short");
        let (version, text) = fragment.split_once('.').ok_or_else(damaged)?;
        if version.parse::<u32>().is_ok_and(|version| version > VERSION) {
            return Err(invalid!("the link is for a newer gpulife"));
        }
        let (packed, mut json) = (URL_SAFE_NO_PAD.decode(text).map_err(|_| damaged())?, Vec::new());
        let mut unpacked = ZlibDecoder::new(&packed[..]).take(MAX_RLE_BYTES);
        unpacked.read_to_end(&mut json).map_err(|_| damaged())?;
        serde_json::from_slice(&json)
            .ok()
            .filter(|link: &Self| link.zoom > 1e-21)
            .ok_or_else(damaged)
    }
}

pub fn too_large() -> crate::Error {
    invalid!("the pattern is too large for a link; save it as a file instead")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(rle: String) -> Link {
        let (soup, centre) = (Some((0.35, u64::MAX)), [1.5, -2.0]);
        Link {
            rle,
            soup,
            centre,
            zoom: 0.25,
            steps_per_second: Some(30),
            generations_per_step: 8,
            ..Link::default()
        }
    }

    fn json(link: Link) -> String {
        serde_json::to_string(&link).unwrap()
    }

    #[test]
    fn a_link_of_version_1_opens() {
        let stored = "1.eJwtjE0OwiAQRq-i4xbJUJj-EOMRvEBrGq0TY6IMAbrReHdZuP3ee98H0pPBw-60OVyP04rIwxSs\
            bEFBljWCH1FbUqZ3ru2cw852OBCZ1tBZwcKhpNqPRpPaNxrr9hZ5gUfdUL0oHPMcOc2ZFwk38BYV3DlwupSHhD-rFvj--wOwGymM";
        assert_eq!(json(Link::of_fragment(stored).unwrap()), json(link("#N <b>é\n3o!".to_owned())));
    }

    #[test]
    fn a_link_comes_back_whole_or_says_why_not() {
        let fragment = link("3o!".to_owned()).fragment().unwrap();
        assert_eq!(json(Link::of_fragment(&fragment).unwrap()), json(link("3o!".to_owned())));
        let reason = |text: &str| Link::of_fragment(text).err().unwrap().to_string();
        assert!((0..fragment.len() - 8).all(|end| reason(&fragment[..end]).contains("damaged")));
        assert!(reason(&format!("3{}", &fragment[1..])).contains("newer"));

        let mut random = fastrand::Rng::with_seed(1);
        let noise = (0..50_000).map(|_| random.alphanumeric()).collect();
        assert!(link(noise).fragment().unwrap_err().to_string().contains("too large"));
    }
}
