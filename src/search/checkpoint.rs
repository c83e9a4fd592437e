//! A search as a JSON file, to carry on from.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use serde::{Deserialize, Serialize};

use super::haul::{Haul, Occurrences};
use super::soups::Soups;
use super::{Lifespan, Search};
use crate::{Result, invalid};

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Versioned {
    gpulife_search: u32,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// The format's version.
    gpulife_search: u32,
    #[serde(flatten)]
    row: Soups,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    first: u64,
    soups: u64,
    objects: BTreeMap<String, Occurrences>,
    growing: Vec<(u64, String)>,
    longest_lived: Vec<(u64, u64)>,
}

impl Search {
    pub(crate) fn write(&mut self, out: impl Write) -> Result<()> {
        let lifespans = self.longest_lived().iter().map(|it| (it.soup, it.generations));
        let checkpoint = Checkpoint {
            gpulife_search: VERSION,
            longest_lived: lifespans.collect(),
            row: self.soups.clone(),
            from: self.soups.from.clone(),
            first: self.first,
            soups: self.haul.soups,
            objects: self.haul.objects.clone(),
            growing: self.haul.growing.clone(),
        };
        Ok(serde_json::to_writer(out, &checkpoint).map_err(std::io::Error::from)?)
    }

    pub(crate) fn read(input: impl Read) -> Result<Self> {
        let unusable = |reason: &dyn std::fmt::Display| {
            invalid!("it is not a search's checkpoint, or is damaged: {reason}")
        };
        let mut text = Vec::new();
        encoding_rs_io::DecodeReaderBytes::new(input).take(MOST_BYTES).read_to_end(&mut text)?;
        let Versioned { gpulife_search } =
            serde_json::from_slice(&text).map_err(|it| unusable(&it))?;
        if gpulife_search > VERSION {
            return Err(invalid!(
                "the checkpoint has format version {gpulife_search}, from a newer gpulife"
            ));
        }
        let Checkpoint { row, from, first, soups, objects, growing, longest_lived, .. } =
            serde_json::from_slice(&text).map_err(|it| unusable(&it))?;
        if !super::are_numbered(first, soups) {
            return Err(unusable(&"its soups' numbers are too large"));
        }
        let lifespan = |(soup, generations)| Lifespan { soup, generations };
        let mut new = Self::new(&row.root, row.symmetry, row.rule, first)?;
        new.soups.from = from;
        Ok(Self {
            haul: Haul { soups, objects, growing, ..Haul::default() },
            longest_lived: longest_lived.into_iter().map(lifespan).collect(),
            ..new
        })
    }
}
