//! Tests of the file formats, and the helpers that they share.

mod dialects;
mod golly;
mod limits;
mod messages;
mod npy;
mod pictures;
mod placement;
mod printed_arrays;
mod reading;
mod snapshots;
mod writing;

use std::io::Write;

use crate::Pattern;

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, cause: &str) {
    let shown = String::from_utf8_lossy(&input.as_ref()[..input.as_ref().len().min(200)]);
    match Pattern::read(input.as_ref()) {
        Ok(pattern) => panic!("{shown:?} was read as {:?}", pattern.cells),
        Err(error) => assert!(error.to_string().contains(cause), "{shown:?}: {error}"),
    }
}
