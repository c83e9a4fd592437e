//! The checksum that guards a snapshot's header, and the parts of a file that shards write.

/// The CRC-32 of `bytes`, as gzip computes it.
pub fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
