//! Colours the frames of a film, compresses them in parallel, and writes them to a GIF file.

use std::io;

use rayon::prelude::*;

use crate::Result;
use crate::platform::atomic_file::AtomicFile;
use crate::render::frame::Frame;
use crate::render::heat::Heat;
use crate::render::raster::Raster;

/// How many frames are compressed in parallel. Each takes up to 10 MB of memory, or more if the
/// user asked for large cells.
const FRAMES_AT_ONCE: usize = 4;

pub struct GifWriter {
    /// The area and scale of the first frame. Later frames may move, but have the same size.
    view: Frame,
    raster: Raster,
    heat: Heat,
    /// How long each frame shows, in hundredths of a second.
    delay: u16,
    waiting: Vec<PendingFrame>,
    encoder: gif::Encoder<AtomicFile>,
}

struct PendingFrame {
    frame: Frame,
    counts: Vec<u32>,
    heat: Vec<f32>,
    corner: [f64; 2],
    generation: u64,
}

impl GifWriter {
    pub fn new(
        file: AtomicFile,
        view: Frame,
        raster: Raster,
        milliseconds_per_frame: u32,
    ) -> Result<Self> {
        let size = raster.size(view);
        let mut encoder = gif::Encoder::new(file, size.0 as u16, size.1 as u16, &raster.colours())
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let delay = ((milliseconds_per_frame + 5) / 10) as u16;
        Ok(Self { view, raster, heat: Heat::default(), delay, waiting: Vec::new(), encoder })
    }

    /// Updates the heat with a frame, without adding that frame to the film.
    pub fn update_heat(&mut self, frame: Frame, counts: &[u32]) -> &[f32] {
        if self.raster.shows_heat() { self.heat.after(frame, counts) } else { &[] }
    }

    /// Adds a frame with these block `counts`. The picture is cropped to the size of `view`, with
    /// the point `corner` of the board where `view` has its top-left cell.
    pub fn add(
        &mut self,
        frame: Frame,
        counts: Vec<u32>,
        corner: [f64; 2],
        generation: u64,
    ) -> Result<()> {
        let heat = self.update_heat(frame, &counts).to_vec();
        self.waiting.push(PendingFrame { frame, counts, heat, corner, generation });
        if self.waiting.len() < FRAMES_AT_ONCE { Ok(()) } else { self.write_waiting() }
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_waiting()?;
        Ok(self.encoder.into_inner().map_err(io::Error::other)?.commit()?)
    }

    fn write_waiting(&mut self) -> Result<()> {
        let (raster, view, delay) = (&self.raster, self.view, self.delay);
        let (width, height) = raster.size(view);
        let view_corner = raster.pixel_of(view, [view.area.x as f64, view.area.y as f64]);
        let compress = |PendingFrame { frame, counts, heat, corner, generation }| {
            let [left, top] = [0, 1].map(|axis| {
                (raster.pixel_of(frame, corner)[axis] - view_corner[axis] + 0.01) as usize
            });
            let live = frame.live_counts(&counts);
            let population = live.iter().map(|&count| u64::from(count)).sum();
            let contrast = frame.contrast(live, &heat, frame.area.density(population));
            let mut pixels = raster.pixels(frame, &counts, &heat, contrast);
            raster.add_labels(&mut pixels, frame, generation);
            let rows = pixels.chunks(raster.size(frame).0 as usize).skip(top).take(height as usize);
            let cropped = Vec::from_iter(rows.map(|row| &row[left..][..width as usize])).concat();
            let mut frame =
                gif::Frame::from_indexed_pixels(width as u16, height as u16, cropped, None);
            frame.delay = delay;
            frame.make_lzw_pre_encoded();
            frame
        };
        for frame in self.waiting.par_drain(..).map(compress).collect::<Vec<_>>() {
            self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        }
        Ok(())
    }
}
