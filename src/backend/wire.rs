//! Helpers for `#[serde(with)]`, for types in the messages between MPI ranks. The window's recovery
//! copies and links also use `text` and `rule`, so a later release must still read those two.

use serde::{Deserialize, Deserializer, Serializer};

/// Sends a value as the text that the command line would use.
pub mod text {
    use std::fmt::Display;
    use std::str::FromStr;

    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'a, D: Deserializer<'a>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

/// Sends a rule as its name, or as the text of its rule file, which another host may lack.
pub mod rule {
    pub use super::text::deserialize;
    use super::*;

    pub fn serialize<S: Serializer>(rule: &crate::Rule, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&rule.file().map_or_else(|| rule.to_string(), str::to_owned))
    }
}

/// Sends tiles as one block of bytes, which is many times quicker than word by word.
pub mod tiles {
    use super::*;
    use crate::geometry::tile::{Row, TileRows};

    pub fn serialize<S: Serializer>(tiles: &[TileRows], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(tiles.as_flattened()))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<TileRows>, D::Error> {
        let bytes = <&[u8]>::deserialize(from)?;
        let mut tiles = vec![[Row::default(); _]; bytes.len() / size_of::<TileRows>()];
        bytemuck::cast_slice_mut(tiles.as_flattened_mut()).copy_from_slice(bytes);
        Ok(tiles)
    }
}
