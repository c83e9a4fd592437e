//! Draws the frames of a film, and hands them to the encoder for its format.

use std::path::Path;

use super::gif_writer::GifWriter;
use super::{DEFAULT_GIF_FRAME_DELAY_MS, FilmPlan};
use crate::Result;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::ffmpeg::VideoEncoder;
use crate::platform::file_names::has_extension;
use crate::render::PictureStyle;
use crate::render::colour_table::ColourTable;
use crate::render::frame::Frame;
use crate::render::heat::HeatMap;
use crate::render::raster::{CountedBlocks, Rasteriser};
use crate::render::view::Camera;

const DEFAULT_VIDEO_SECONDS_PER_FRAME: f64 = 1.0 / 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilmFormat {
    Gif,
    Mp4,
    Webm,
}

impl FilmFormat {
    pub const ALL: [Self; 3] = [Self::Gif, Self::Mp4, Self::Webm];

    pub fn of(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| has_extension(path, format.extension()))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
        }
    }

    pub fn is_video(self) -> bool {
        self != Self::Gif
    }

    /// Fails if this machine cannot write the format, and says what to install.
    pub fn check_encoder(self) -> Result<()> {
        if self.is_video() { Ok(VideoEncoder::check(self.extension())?) } else { Ok(()) }
    }

    pub fn seconds_per_frame(self, style: &PictureStyle) -> f64 {
        match style.chosen_frame_delay_ms() {
            Some(milliseconds) => f64::from(milliseconds) / 1000.0,
            None if self.is_video() => DEFAULT_VIDEO_SECONDS_PER_FRAME,
            None => f64::from(DEFAULT_GIF_FRAME_DELAY_MS) / 1000.0,
        }
    }
}

pub struct FilmWriter {
    rasteriser: Rasteriser,
    heat: HeatMap,
    encoder: Encoder,
}

enum Encoder {
    Gif(GifWriter),
    Video(VideoEncoder),
}

impl FilmWriter {
    pub fn new(
        file: AtomicFile,
        FilmPlan { format, style, .. }: &FilmPlan,
        size: [u32; 2],
        mut rasteriser: Rasteriser,
    ) -> Result<Self> {
        rasteriser.has_crisp_blocks = !format.is_video();
        let seconds = format.seconds_per_frame(style);
        let encoder = if format.is_video() {
            Encoder::Video(VideoEncoder::start(file, format.extension(), size, seconds)?)
        } else {
            Encoder::Gif(GifWriter::new(file, size, ColourTable::new(&rasteriser), seconds)?)
        };
        Ok(Self { rasteriser, heat: HeatMap::default(), encoder })
    }

    /// Takes in the counts of the next frame, which is `generations` after the last one.
    pub fn update_heat(&mut self, frame: Frame, counts: &[u32], generations: u64) {
        if self.rasteriser.shows_heat() {
            self.heat.update(frame, counts, generations);
        }
    }

    /// Adds a frame to the film. Call `update_heat` with the same counts first.
    pub fn add(
        &mut self,
        camera: &Camera,
        frame: Frame,
        counts: &[u32],
        generation: u64,
    ) -> Result<()> {
        let (live, heat) = (frame.live_counts(counts), &self.heat.heats);
        let population: u64 = live.iter().map(|&count| u64::from(count)).sum();
        let contrast = frame.contrast(live, heat, frame.area.density(population.into()));
        let blocks = CountedBlocks { frame, counts, heat, contrast, generation };
        let mut pixels = self.rasteriser.draw(camera, blocks, 0..camera.viewport[1] as u32);
        match &mut self.encoder {
            Encoder::Gif(gif) => gif.add(&pixels),
            Encoder::Video(video) => {
                pixels.iter_mut().for_each(|pixel| *pixel = pixel.to_le());
                Ok(video.add(bytemuck::cast_slice(&pixels))?)
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        match self.encoder {
            Encoder::Gif(gif) => gif.finish(),
            Encoder::Video(video) => Ok(video.finish()?),
        }
    }
}
