//! A web page cannot start ffmpeg, so it refuses to make video.

use std::io;

use super::atomic_file::AtomicFile;

pub enum VideoEncoder {}

impl VideoEncoder {
    pub const IS_SUPPORTED: bool = false;

    pub fn check(_: &str) -> io::Result<()> {
        Err(refusal())
    }

    pub fn start(_: AtomicFile, _: &str, _: [u32; 2], _: f64) -> io::Result<Self> {
        Err(refusal())
    }

    pub fn add(&mut self, _: &[u8]) -> io::Result<()> {
        match *self {}
    }

    pub fn finish(self) -> io::Result<()> {
        match self {}
    }
}

fn refusal() -> io::Error {
    io::Error::other("a web page cannot make video. Make a .gif, or use the gpulife program")
}
