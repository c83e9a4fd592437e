//! The public methods of `Board`, `Pattern` and `Batch` whose work is done in the layers above it. Each is a thin call.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::platform::control::{Control, NEVER_STOP};
use crate::render::film::{FilmFormat, FilmPlan};
use crate::run::{self, Runner, ScheduledRepeatDetector};
use crate::{
    Batch, Board, Census, Cycle, Engine, Error, Identity, Image, Overrides, Pattern, PictureStyle,
    Rect, Result, Size, Theme, census, identify, invalid, render,
};

impl Pattern {
    /// What its cells become on the unbounded board. Setting `stop` ends it with [`Error::Cancelled`].
    /// It fails if the pattern's file names a bounded surface, which only a [`Board`] can run.
    ///
    /// ```
    /// let glider = gpulife::Pattern::builtin("glider").unwrap();
    /// let later = glider.advanced(400, &Default::default())?;
    /// assert_eq!(later, glider.with_cells(glider.cells().shifted(100, 100)?)?);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn advanced(&self, generations: u64, stop: &AtomicBool) -> Result<Self> {
        if let (Some(size), Some(edge)) = (self.header.size, self.header.edge)
            && size != Size::OPEN
        {
            return Err(invalid!(
                "a pattern advances on the unbounded board, and this one is for a {size} board with {edge} edges; put it on a Board"
            ));
        }
        let (rule, phase) = (self.rule(), self.phase());
        let (cells, done) = run::advance_small_pattern(&self.cells, rule, phase, generations)?
            .unwrap_or_else(|| (self.cells.clone(), 0));
        let pattern = Self::in_phase_of(phase + done % 2, cells, rule)?;
        if done == generations {
            return Ok(pattern);
        }
        let mut board = Board::with_pattern(Engine::shared_auto(), pattern, Overrides::default())?;
        Runner::new(&mut board, stop.into()).run_for(generations - done)?;
        board.to_pattern()
    }

    /// Says what the pattern is, as [`Board::identify`] would. A small object needs no board.
    ///
    /// ```
    /// let identity = gpulife::Pattern::open("xq4_153")?.identify(100, &Default::default())?;
    /// assert_eq!((identity.name, identity.period), (Some("glider"), Some(4)));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn identify(&self, limit: u64, stop: &AtomicBool) -> Result<Identity> {
        if self.header.size.is_none()
            && let Some(identity) = identify::small_object::identify(
                &self.cells,
                self.rule(),
                self.header.generation,
                limit,
            )?
        {
            return Ok(identity);
        }
        Board::with_pattern(Engine::shared_auto(), self.clone(), Overrides::default())?
            .identify(limit, stop)
    }
}

impl Batch {
    /// A picture of the first 64 boards in rows, or of fewer if they are huge. It is at most
    /// `longest_side` pixels a side.
    pub fn image(&mut self, longest_side: u32, theme: Theme) -> Result<Image> {
        render::batch_image::image_of_batch(self, longest_side, theme)
    }
}

impl Board {
    /// Advances by exactly `generations`, and returns when the engine has done so.
    ///
    /// If memory runs out, the board is left whole at the generation that it reached.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.step_with_progress(generations, &NEVER_STOP, |_| {})
    }

    /// Like [`step`](Self::step), but after each short batch `progress` gets how many generations
    /// are done. In the middle of a long HashLife step, it gets the same number again. Setting
    /// `stop` ends it with [`Error::Cancelled`], and the board at a whole generation.
    ///
    /// ```
    /// # use gpulife::*;
    /// # let glider = Pattern::builtin("glider").unwrap();
    /// # let mut board = Board::with_pattern(&Engine::cpu(), glider, Overrides::default())?;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let stop = AtomicBool::new(false);
    /// let outcome = board.step_with_progress(u64::MAX, &stop, |done| {
    ///     stop.store(done >= 1000, Ordering::Relaxed);
    /// });
    /// assert!(matches!(outcome, Err(Error::Cancelled)) && board.generation() >= 1000);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn step_with_progress(
        &mut self,
        generations: u64,
        stop: &AtomicBool,
        mut progress: impl FnMut(u64),
    ) -> Result<()> {
        let (first, last, mut has_begun) =
            (self.generation(), self.generation_after(generations)?, false);
        Runner::new(self, stop.into()).run(last, |board| {
            if std::mem::replace(&mut has_begun, true) {
                progress(board.generation() - first);
            }
            Ok::<_, Error>(u64::MAX)
        })?;
        self.finish()
    }

    /// Advances by as many of `most` generations as make a short batch, and says how many that
    /// was. Call it in a loop to show progress or to stop early. A GPU may still be at work when it
    /// returns; whatever is asked next waits its turn.
    pub fn advance(&mut self, most: u64) -> Result<u64> {
        let first = self.generation();
        while most > 0 && self.generation() == first {
            Runner::new(self, Control::NONE).run_one_batch(most)?;
        }
        Ok(self.generation() - first)
    }

    /// Advances by `generations`, and returns the population now and after each `every` of them, up to 2^28
    /// times. Setting `stop` ends it with [`Error::Cancelled`].
    pub fn record_populations(
        &mut self,
        generations: u64,
        every: u64,
        stop: &AtomicBool,
    ) -> Result<Vec<u128>> {
        run::record_populations(self, generations, every, stop.into())
    }

    /// Advances until the board is seen to repeat, or by `limit` generations, whichever is first.
    ///
    /// It stops where the repeat was noticed, which may be past the end of the first cycle. Setting
    /// `stop` ends it with [`Error::Cancelled`], and the board at a whole generation.
    pub fn run_until_periodic(&mut self, limit: u64, stop: &AtomicBool) -> Result<Option<Cycle>> {
        let (last, detector) =
            (self.generation().saturating_add(limit), ScheduledRepeatDetector::new(self)?);
        run::find_cycle(self, last, detector, stop.into(), |_| Ok(u64::MAX))
    }

    /// Runs the board for at most `limit` generations to find out what its pattern is. Setting
    /// `stop` ends it with [`Error::Cancelled`].
    pub fn identify(self, limit: u64, stop: &AtomicBool) -> Result<Identity> {
        identify::identify(self, limit, stop.into())
    }

    /// Runs until it has settled, or for `limit` generations, and counts its objects. With a limit
    /// of 0 it counts them as they are. Setting `stop` ends it with [`Error::Cancelled`].
    ///
    /// ```
    /// use gpulife::{Board, Census, Engine, Overrides, Pattern};
    ///
    /// let pattern = Pattern::builtin("r-pentomino").unwrap();
    /// let mut board = Board::with_pattern(&Engine::cpu(), pattern, Overrides::default())?;
    /// let census = board.census(Census::DEFAULT_LIMIT, &Default::default())?;
    /// assert_eq!((census.objects[0].name, census.objects[0].count), (Some("block"), 8));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn census(&mut self, limit: u64, stop: &AtomicBool) -> Result<Census> {
        census::run_and_count(self, limit, stop.into())
    }

    /// A picture of the part of `area` that is on the board. `None` shows the board, or the live
    /// part of a mostly empty one.
    ///
    /// It is at most `longest_side` pixels a side, which may be up to 4096. Small areas are enlarged,
    /// and where a pixel holds many cells it is shaded by their density.
    ///
    /// ```
    /// # use gpulife::*;
    /// # let glider = Pattern::builtin("glider").unwrap();
    /// # let mut board = Board::with_pattern(&Engine::cpu(), glider, Overrides::default())?;
    /// let image = board.image(Some(Rect::new(0, 0, 3, 3)), 3, Theme::Light)?;
    /// assert_eq!(image.pixels[..2], [[255, 255, 255], [0, 0, 0]]);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn image(&self, area: Option<Rect>, longest_side: u32, theme: Theme) -> Result<Image> {
        render::image::image_of(self, area, longest_side, theme)
    }

    /// The picture that `gpulife run -o FILE.png` draws. A [`PictureStyle`] can bring the view, colours
    /// and labels of a pattern's LifeViewer script.
    pub fn picture(&self, style: &PictureStyle) -> Result<Image> {
        render::image::picture_of(self, style)
    }

    /// Advances the board by `generations`, and films that as `gpulife run` does. The name must end in
    /// `.gif`, or in `.mp4` or `.webm`, which need `ffmpeg` on the path. Setting `stop` ends the run
    /// with [`Error::Cancelled`], and leaves any old file as it was.
    ///
    /// ```
    /// # use gpulife::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("flight.gif");
    /// let acorn = Pattern::builtin("acorn").unwrap();
    /// let mut board = Board::with_pattern(&Engine::cpu(), acorn, Overrides::default())?;
    /// let mut style = PictureStyle::default();
    /// style.end_view = Some(Rect::new(-80, -45, 160, 90));
    /// style.resolution = Some([320, 180]);
    /// board.save_film(path, 20, &style, &Default::default())?;
    /// assert_eq!(board.generation(), 20);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn save_film(
        &mut self,
        path: impl AsRef<Path>,
        generations: u64,
        style: &PictureStyle,
        stop: &AtomicBool,
    ) -> Result<()> {
        let format = FilmFormat::of(path.as_ref());
        let plan = FilmPlan {
            format: format
                .ok_or_else(|| invalid!("a film's name must end in .gif, .mp4 or .webm"))?,
            style: style.clone(),
            first_generation: self.generation(),
            last_generation: Some(self.generation_after(generations)?),
            is_aligned: false,
        };
        plan.record(self, path.as_ref(), stop.into())
    }

    /// Saves a PNG file, as `gpulife run -o FILE.png` does. It is replaced all at once.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_png_in_style(path, &PictureStyle::default())
    }

    /// Saves [`picture`](Self::picture) as a PNG file, in little memory however large it is.
    pub fn save_png_in_style(&self, path: impl AsRef<Path>, style: &PictureStyle) -> Result<()> {
        render::image::save_png(self, path.as_ref(), style, Control::NONE)
    }
}
