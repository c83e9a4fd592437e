//! Undoes gzip, and refuses a file that is built to inflate without end.

use std::io::{self, Read};

use bytesize::ByteSize;
use flate2::read::MultiGzDecoder;

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Any file may inflate this far, and further only in proportion to its size.
const ALWAYS_ALLOWED: u64 = 256 << 20;
const MOST_INFLATION: u64 = 200;

pub struct Inflater<R> {
    /// `Take` is here only to count the bytes read.
    decoder: MultiGzDecoder<io::Take<R>>,
    inflated: u64,
}

impl<R: Read> Inflater<R> {
    pub fn new(input: R) -> Self {
        Self { decoder: MultiGzDecoder::new(input.take(u64::MAX)), inflated: 0 }
    }
}

impl<R: Read> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self
            .decoder
            .read(buffer)
            .map_err(|error| io::Error::other(format!("cannot undo gzip: {error}")))?;
        self.inflated += count as u64;
        let compressed = u64::MAX - self.decoder.get_ref().limit();
        if self.inflated > ALWAYS_ALLOWED.max(compressed * MOST_INFLATION) {
            return Err(io::Error::other(format!(
                "the gzip data inflates to more than {} and {MOST_INFLATION} times its size, which is the limit; \
                 if it really is a pattern, unpack it first",
                ByteSize(ALWAYS_ALLOWED)
            )));
        }
        Ok(count)
    }
}
