//! Writes a board out, a few rows of tiles at a time.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::Board;
use crate::pattern::gzip;
use crate::pattern::{BoardToSave, CellReader, Header, Limits, Parts, Quadtree, rle, snapshot};
use crate::platform::atomic_file::AtomicFile;
use crate::platform::control::{Control, NEVER_STOP};
use crate::platform::files::{self, File};
use crate::universe::Tally;
use crate::{Engine, Format, Notes, Overrides, Pattern, Rect, Result, Size};

impl Pattern {
    /// Writes it as [`Board::write`] would, from the board that it names.
    ///
    /// ```
    /// let (blinker, mut file) = ("3o!".parse::<gpulife::Pattern>()?, Vec::new());
    /// blinker.write(&mut file, gpulife::Format::Plaintext)?;
    /// assert_eq!(file, b"!\nOOO\n");
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn write(&self, out: impl Write, format: Format) -> Result<()> {
        let (rule, bounds) = (self.rule(), self.cells.bounds().unwrap_or_default());
        let Header { size, edge, generation, .. } = self.header;
        // On the unbounded board the cells stay where they are, so plain RLE needs no board.
        let is_on_open_board = (size, edge) == (None, None) && Size::OPEN.rect().contains(bounds);
        if format == Format::Rle && is_on_open_board && rule.file().is_none() {
            let header = Header {
                notes: self.notes().clone(),
                rule: Some(rule),
                generation,
                ..Header::default()
            };
            let mut out = BufWriter::new(out);
            rle::write(&mut out, &header, bounds, [Ok(self.cells.clone())].into_iter())?;
            return Ok(out.flush()?);
        }
        let board = Board::with_pattern(Engine::shared_auto(), self.clone(), Overrides::default())?;
        board.write(out, format, self.notes())
    }
}

impl Board {
    /// Its cells and its rule, as a pattern on the unbounded board. Under B0, those are the
    /// [stored cells](Board).
    pub fn to_pattern(&self) -> Result<Pattern> {
        Pattern::in_phase_of(self.generation, self.read_with_marks(self.rect())?, self.rule)
    }

    /// Saves in the format that the extension names, gzipped if `.gz` follows it. The file is
    /// replaced all at once, so a failure leaves the old one whole.
    pub fn save(&self, path: impl AsRef<Path>, notes: &Notes) -> Result<()> {
        self.save_cancellable(path, notes, &NEVER_STOP)
    }

    /// Like [`save`](Self::save), but setting `stop` ends it with
    /// [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn save_cancellable(
        &self,
        path: impl AsRef<Path>,
        notes: &Notes,
        stop: &AtomicBool,
    ) -> Result<()> {
        let (format, gzipped) = Format::of_path(path.as_ref())?;
        let draft = self.write_draft_file(
            path.as_ref(),
            format,
            gzipped,
            self.file_header(notes),
            stop.into(),
        );
        Control::from(stop).check()?;
        Ok(draft?.commit()?)
    }

    /// Writes the live cells, and as much else as `format` holds. It fails if the result would be
    /// too large to read back. A snapshot holds any board.
    pub fn write(&self, mut out: impl Write, format: Format, notes: &Notes) -> Result<()> {
        format.save(&mut out, &self.contents_to_save(self.file_header(notes), Control::NONE)?)
    }

    /// Writes a snapshot into a file that has no name, and is deleted when it is closed.
    pub(super) fn write_temporary_snapshot(&self) -> Result<File> {
        let mut file = files::tempfile()?;
        self.write(&mut file, Format::Snapshot, &Notes::default()).map(|()| file)
    }

    /// Fails if `write` would refuse the board as it is now.
    #[cfg(feature = "cli")]
    pub(crate) fn check_fits_in(&self, format: Format) -> Result<()> {
        let Some(check) = format.writer().check else { return Ok(()) };
        check(&self.contents_to_save(self.file_header(&Notes::default()), Control::NONE)?)
    }

    pub(super) fn contents_to_save<'a>(
        &'a self,
        header: Header,
        control: Control<'a>,
    ) -> Result<BoardToSave<'a>> {
        let tally @ Tally { population, bounds, .. } = self.universe.tally(false)?;
        Ok(BoardToSave {
            header,
            size: self.size,
            edge: self.edge,
            rule: self.rule,
            population,
            bounds: tally.extent().unwrap_or_default(),
            live_bounds: bounds.unwrap_or_default(),
            occupied_tile_count: self.tile_count(),
            limits: Limits::STANDARD,
            cells: self,
            control,
        })
    }

    /// Writes a temporary file, which replaces `path` when it is committed.
    pub(crate) fn write_draft_file(
        &self,
        path: &Path,
        format: Format,
        gzipped: bool,
        header: Header,
        control: Control,
    ) -> Result<AtomicFile> {
        let mut file = AtomicFile::create(path)?;
        if gzipped {
            let mut encoder = gzip::encoder(&mut file);
            format.save(&mut encoder, &self.contents_to_save(header, control)?)?;
            encoder.finish()?;
        } else if let (Format::Snapshot, Some(writer)) = (format, self.universe.parallel_writer()) {
            snapshot::write_start(&mut file, &header)?;
            file.share(|path, offset| writer.write_frames(path, offset))?;
            snapshot::write_end(&mut file)?;
        } else {
            format.save(&mut file, &self.contents_to_save(header, control)?)?;
        }
        Ok(file)
    }

    /// Whether it is held as a tree that stands for so many cells that listing them takes seconds.
    pub(crate) fn is_tree_too_large_to_list(&self) -> Result<bool> {
        Ok(!self.engine.table_entry.has_tiles
            && self.stored_population()? > (16 * self.memory_of_copy()).max(1 << 24).into())
    }

    pub(crate) fn file_header(&self, notes: &Notes) -> Header {
        Header {
            notes: notes.clone(),
            rule: Some(self.rule),
            size: Some(self.size),
            edge: Some(self.edge),
            generation: self.generation,
            ..Header::default()
        }
    }
}

impl CellReader for Board {
    fn bands(&self, area: Rect) -> Parts<'_> {
        Box::new(self.clipped_to_board(area).into_iter().flat_map(|area| self.universe.bands(area)))
    }

    fn parts(&self, area: Rect) -> Parts<'_> {
        Box::new(Board::parts(self, area))
    }

    fn tree(&self, small_bytes: u64) -> Result<Option<Quadtree>> {
        let bytes = self.memory_of_copy();
        let suits_tree = bytes <= small_bytes || self.stored_population()? / 16 > bytes.into();
        Ok(suits_tree.then(|| self.universe.tree()).flatten())
    }
}
