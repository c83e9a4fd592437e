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

/// Sends words or tiles as one block of bytes, which is many times quicker than word by word.
pub mod words {
    use bytemuck::Pod;

    use super::*;

    pub fn serialize<S: Serializer, T: Pod>(items: &[T], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'a, D: Deserializer<'a>, T: Pod>(from: D) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(from).map(bytemuck::pod_collect_to_vec)
    }
}
