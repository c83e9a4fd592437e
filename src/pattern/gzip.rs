//! Reads and writes gzip. The reader refuses a decompression bomb, which is a small file that would
//! inflate to many gigabytes.
//!
//! A bomb inflates to about 1,000 times its size, which is the most that gzip can do. At the fast
//! level that gpulife writes with, even one byte repeated shrinks only about 220 times. The limit
//! lies between the two, so gpulife can read back any file that it writes.

use std::io::{self, Read, Write};

use bytesize::ByteSize;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Any file may inflate to this many bytes, however small it is.
const INFLATED_BYTES_ALWAYS_ALLOWED: u64 = 256 << 20;
/// Each compressed byte that has been read adds this many bytes to the allowance.
const MAX_INFLATION_RATIO: u64 = 250;

/// A gzip decoder that fails as soon as its output passes the allowance.
pub struct Inflater<R> {
    /// `Take` is here only to count the compressed bytes.
    decoder: MultiGzDecoder<io::Take<R>>,
    inflated_bytes: u64,
}

impl<R: Read> Inflater<R> {
    pub fn new(input: R) -> Self {
        Self { decoder: MultiGzDecoder::new(input.take(u64::MAX)), inflated_bytes: 0 }
    }
}

impl<R: Read> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let explain = |error| io::Error::other(format!("cannot undo gzip: {error}"));
        let count = self.decoder.read(buffer).map_err(explain)?;
        self.inflated_bytes += count as u64;
        let compressed_bytes = u64::MAX - self.decoder.get_ref().limit();
        if self.inflated_bytes
            > INFLATED_BYTES_ALWAYS_ALLOWED + compressed_bytes * MAX_INFLATION_RATIO
        {
            return Err(io::Error::other(format!(
                "the gzip data inflates to more than {} plus {MAX_INFLATION_RATIO} times its size, which is the limit; \
                 if it really is a pattern, unpack it first",
                ByteSize(INFLATED_BYTES_ALWAYS_ALLOWED)
            )));
        }
        Ok(count)
    }
}

/// A gzip encoder whose output `Inflater` accepts.
pub fn encoder<W: Write>(out: W) -> GzEncoder<W> {
    GzEncoder::new(out, flate2::Compression::fast())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_repetitive_data_is_written_within_the_allowance_for_each_byte() {
        for period in [1, 2, 3, 71, 129, 258, 259, 516, 4096] {
            let data = (".".repeat(period - 1) + "\n").repeat((4 << 20) / period);
            let mut encoder = encoder(Vec::new());
            encoder.write_all(data.as_bytes()).unwrap();
            let ratio = data.len() / encoder.finish().unwrap().len();
            assert!((ratio as u64) < MAX_INFLATION_RATIO, "period {period} shrinks {ratio} times");
        }
    }
}
