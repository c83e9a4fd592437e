//! Colours the frames of a film, compresses them in parallel, and writes them to a GIF file.

use std::io;

use rayon::prelude::*;

use crate::Result;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::threads;
use crate::render::frame::Frame;
use crate::render::heat::HeatMap;
use crate::render::raster::Rasteriser;

/// How many frames are compressed in parallel. Each takes up to 10 MB of memory, or more if the
/// user asked for large cells.
const FRAMES_COMPRESSED_AT_ONCE: usize = 4;

pub struct GifWriter {
    /// The area and scale of the first frame. Later frames may move, but have the same size.
    view: Frame,
    raster: Rasteriser,
    heat: HeatMap,
    /// How long each frame shows, in hundredths of a second.
    delay_centiseconds: u16,
    pending_frames: Vec<PendingFrame>,
    encoder: gif::Encoder<AtomicFile>,
}

struct PendingFrame {
    frame: Frame,
    counts: Vec<u32>,
    heat: Vec<f32>,
    crop_corner: [f64; 2],
    generation: u64,
}

impl GifWriter {
    pub fn new(
        file: AtomicFile,
        view: Frame,
        raster: Rasteriser,
        milliseconds_per_frame: u32,
    ) -> Result<Self> {
        let size = raster.size(view);
        let mut encoder =
            gif::Encoder::new(file, size.0 as u16, size.1 as u16, &raster.colour_table())
                .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let delay_centiseconds = ((milliseconds_per_frame + 5) / 10) as u16;
        Ok(Self {
            view,
            raster,
            heat: HeatMap::default(),
            delay_centiseconds,
            pending_frames: Vec::new(),
            encoder,
        })
    }

    /// Updates the heat with a frame, without adding that frame to the film.
    pub fn update_heat(&mut self, frame: Frame, counts: &[u32]) -> &[f32] {
        if self.raster.shows_heat() { self.heat.update_with_frame(frame, counts) } else { &[] }
    }

    /// Adds a frame with these block `counts`. The picture is cropped to the size of `view`, with
    /// the point `crop_corner` of the board where `view` has its top-left cell.
    pub fn add(
        &mut self,
        frame: Frame,
        counts: Vec<u32>,
        crop_corner: [f64; 2],
        generation: u64,
    ) -> Result<()> {
        let heat = self.update_heat(frame, &counts).to_vec();
        self.pending_frames.push(PendingFrame { frame, counts, heat, crop_corner, generation });
        if self.pending_frames.len() < FRAMES_COMPRESSED_AT_ONCE {
            Ok(())
        } else {
            self.write_pending_frames()
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_pending_frames()?;
        Ok(self.encoder.into_inner().map_err(io::Error::other)?.commit()?)
    }

    fn write_pending_frames(&mut self) -> Result<()> {
        let (raster, view, delay) = (&self.raster, self.view, self.delay_centiseconds);
        let (width, height) = raster.size(view);
        let view_corner = raster.pixel_of(view, [view.area.x as f64, view.area.y as f64]);
        let compress = |PendingFrame { frame, counts, heat, crop_corner, generation }| {
            threads::allow_frames();
            let [left, top] = [0, 1].map(|axis| {
                (raster.pixel_of(frame, crop_corner)[axis] - view_corner[axis] + 0.01) as usize
            });
            let live = frame.live_counts(&counts);
            let population = live.iter().map(|&count| u128::from(count)).sum();
            let contrast = frame.contrast(live, &heat, frame.area.density(population));
            let mut pixels = raster.colour_indices(frame, &counts, &heat, contrast);
            raster.add_labels(&mut pixels, frame, generation);
            let rows = pixels.chunks(raster.size(frame).0 as usize).skip(top).take(height as usize);
            let cropped = Vec::from_iter(rows.map(|row| &row[left..][..width as usize])).concat();
            let mut frame =
                gif::Frame::from_indexed_pixels(width as u16, height as u16, cropped, None);
            frame.delay = delay;
            frame.make_lzw_pre_encoded();
            frame
        };
        for frame in self.pending_frames.par_drain(..).map(compress).collect::<Vec<_>>() {
            self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        }
        Ok(())
    }
}
