//! Checks the pieces of a file that several shards of a board write together, perhaps from
//! different machines.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::checksum::crc32;
use super::files::File;

/// The position and checksum of the bytes that one shard writes to the shared file.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct SharedFilePiece {
    pub offset: u64,
    pub length: u64,
    checksum: u32,
}

impl SharedFilePiece {
    /// Describes `bytes`. The caller sets `offset` later, once it knows where they go.
    pub fn of(bytes: &[u8]) -> Self {
        Self { offset: 0, length: bytes.len() as u64, checksum: crc32(bytes) }
    }

    /// Reads this piece back from the file `draft`, and fails unless it is just as it was written.
    pub fn verify_written(self, draft: &Path) -> io::Result<()> {
        let mut file = File::open(draft)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let mut bytes = flate2::CrcReader::new(file.take(self.length));
        if io::copy(&mut bytes, &mut io::sink())? != self.length
            || bytes.crc().sum() != self.checksum
        {
            return Err(io::Error::other(
                "a shard's part of the file did not read back as it was written",
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::NamedTempFile;

    use super::*;

    #[test]
    fn a_piece_that_was_damaged_or_cut_short_fails_its_check() {
        let (file, piece) = (
            NamedTempFile::new().unwrap(),
            SharedFilePiece { offset: 2, ..SharedFilePiece::of(b"life") },
        );
        for (contents, is_whole) in [("a life!", true), ("a lif\0!", false), ("a lif", false)] {
            fs::write(&file, contents).unwrap();
            assert_eq!(piece.verify_written(file.path()).is_ok(), is_whole, "{contents}");
        }
    }
}
