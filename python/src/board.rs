//! The native half of Python's `Board`. Positions here are the Rust library's, whose origin is in
//! the middle of the board.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use gpulife::{Format, Notes, Overrides, PictureStyle, Setup, Size};
use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::area::{RectTuple, rect_from_tuple, rect_to_tuple};
use crate::calls::{run_interruptibly, run_interruptibly_on_thread, to_python_error, without_gil};
use crate::engine::Engine;
use crate::pattern::Pattern;

/// The census of a larger board may spend long on other threads, where signals are not checked.
const MAX_BYTES_COUNTED_WITHOUT_THREAD: u64 = 1 << 22;

/// An identity as JSON, and as the sentence that `str` gives.
pub type JsonAndSentence = (String, String);

pub fn json_and_sentence(identity: gpulife::Identity) -> JsonAndSentence {
    (serde_json::to_string(&identity).expect("its keys are strings"), identity.to_string())
}

#[pyclass(frozen, module = "gpulife._native")]
pub struct Board {
    board: RwLock<gpulife::Board>,
    /// The title and comments of the file that the board came from, which are saved with it.
    notes: Notes,
    /// The look that the LifeViewer script in the notes asks for.
    style: PictureStyle,
}

impl Board {
    fn opened((board, notes): (gpulife::Board, Notes)) -> gpulife::Result<Self> {
        Ok(Self { style: PictureStyle::of(&notes, &board)?, board: board.into(), notes })
    }

    /// The script's style, with the caller's view and theme in place of its own.
    fn style_with(
        &self,
        view: Option<RectTuple>,
        theme: Option<&str>,
    ) -> gpulife::Result<PictureStyle> {
        let mut style = self.style.clone();
        (style.view, style.theme) = (view.map(rect_from_tuple), theme.map(str::parse).transpose()?);
        Ok(style)
    }

    fn picture(
        &self,
        py: Python,
        view: Option<RectTuple>,
        longest_side: u32,
        theme: Option<&str>,
    ) -> PyResult<gpulife::Image> {
        let board = &*self.lock_for_reading()?;
        without_gil(py, || {
            let mut style = self.style_with(view, theme)?;
            style.longest_side = Some(longest_side);
            board.picture(&style)
        })
    }

    fn lock_for_reading(&self) -> PyResult<RwLockReadGuard<'_, gpulife::Board>> {
        guard_or_busy_error(self.board.try_read())
    }

    fn lock_for_writing(&self) -> PyResult<RwLockWriteGuard<'_, gpulife::Board>> {
        guard_or_busy_error(self.board.try_write())
    }
}

/// Turns a failed `try_lock` into an exception. Waiting for the lock could deadlock, since this
/// thread holds the GIL, and the thread that holds the lock takes the GIL now and then.
pub fn guard_or_busy_error<T>(lock: TryLockResult<T>) -> PyResult<T> {
    lock.map_err(|error| {
        PyRuntimeError::new_err(match error {
            TryLockError::WouldBlock => "the board is busy in another call",
            TryLockError::Poisoned(_) => "the board was lost in an earlier failure",
        })
    })
}

/// A side too long for a `u32` gets the same error as any other side that is too long.
pub fn checked_size((width, height): (u64, u64)) -> gpulife::Result<Size> {
    let side = |length: u64| length.try_into().unwrap_or(u32::MAX);
    Size::new(side(width), side(height))
}

/// The image as an array of shape (height, width, 3).
pub fn array_of_image(py: Python, image: gpulife::Image) -> PyResult<Bound<PyArray3<u8>>> {
    let shape = [image.height as usize, image.width as usize, 3];
    PyArray1::from_vec(py, image.pixels.into_flattened()).reshape(shape)
}

/// Parses the keyword arguments with which Python makes a board.
pub fn setup_from_arguments(
    pattern: Option<PathBuf>,
    size: Option<(u64, u64)>,
    edge: Option<&str>,
    rule: Option<&str>,
) -> gpulife::Result<Setup> {
    let mut setup = Setup::default();
    setup.pattern = pattern;
    setup.overrides.size = size.map(checked_size).transpose()?;
    setup.overrides.edge = edge.map(str::parse).transpose()?;
    let Some(rule) = rule else { return Ok(setup) };
    let given = std::mem::take(&mut setup.overrides);
    setup = setup.with_rule(rule)?;
    let Overrides { size, edge, .. } = &mut setup.overrides;
    (*size, *edge) = (
        given_or_from_suffix(given.size, *size, rule)?,
        given_or_from_suffix(given.edge, *edge, rule)?,
    );
    Ok(setup)
}

/// The size or edge that the caller gives, or else that the suffix of `rule` does. It fails if they
/// both give one, and those differ.
fn given_or_from_suffix<T: PartialEq + Display>(
    given: Option<T>,
    in_suffix: Option<T>,
    rule: &str,
) -> gpulife::Result<Option<T>> {
    match (given, in_suffix) {
        (Some(given), Some(in_suffix)) if given != in_suffix => Err(gpulife::Error::Invalid(
            format!("the suffix of {rule} asks for {in_suffix}, but the board is {given}"),
        )),
        (given, in_suffix) => Ok(given.or(in_suffix)),
    }
}

#[pymethods]
impl Board {
    #[new]
    fn new(
        py: Python,
        engine: &Engine,
        pattern: Option<PathBuf>,
        soup: Option<(f64, u64)>,
        size: Option<(u64, u64)>,
        edge: Option<&str>,
        rule: Option<&str>,
    ) -> PyResult<Self> {
        run_interruptibly(py, |stop| {
            let mut setup = setup_from_arguments(pattern, size, edge, rule)?;
            if let Some((density, seed)) = soup {
                setup = setup.with_soup(density, seed);
            }
            setup.build(&engine.0, stop).and_then(Self::opened)
        })
    }

    #[staticmethod]
    #[pyo3(signature = (engine, file, size=None, edge=None, rule=None))]
    fn from_bytes(
        py: Python,
        engine: &Engine,
        file: &[u8],
        size: Option<(u64, u64)>,
        edge: Option<&str>,
        rule: Option<&str>,
    ) -> PyResult<Self> {
        without_gil(py, || {
            let overrides = setup_from_arguments(None, size, edge, rule)?.overrides;
            gpulife::Board::open(&engine.0, file, overrides).and_then(Self::opened)
        })
    }

    #[staticmethod]
    fn from_pattern(
        py: Python,
        engine: &Engine,
        pattern: &Pattern,
        size: Option<(u64, u64)>,
        edge: Option<&str>,
        rule: Option<&str>,
    ) -> PyResult<Self> {
        without_gil(py, || {
            let overrides = setup_from_arguments(None, size, edge, rule)?.overrides;
            let board = gpulife::Board::with_pattern(&engine.0, pattern.0.clone(), overrides)?;
            Self::opened((board, Notes::default()))
        })
    }

    fn to_pattern(&self, py: Python) -> PyResult<Pattern> {
        let board = &*self.lock_for_reading()?;
        without_gil(py, || board.to_pattern().map(Pattern))
    }

    fn place(&self, py: Python, pattern: &Pattern, dx: i64, dy: i64) -> PyResult<()> {
        let board = &mut *self.lock_for_writing()?;
        without_gil(py, || board.place(&pattern.0, dx, dy))
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        let board = &*self.lock_for_reading()?;
        let (notes, style) = (self.notes.clone(), self.style.clone());
        without_gil(py, || Ok(Self { board: board.try_clone()?.into(), notes, style }))
    }

    fn rect(&self) -> PyResult<RectTuple> {
        Ok(rect_to_tuple(self.lock_for_reading()?.rect()))
    }

    fn size(&self) -> PyResult<(u32, u32)> {
        let size = self.lock_for_reading()?.size();
        Ok((size.width(), size.height()))
    }

    fn edge(&self) -> PyResult<String> {
        Ok(self.lock_for_reading()?.edge().to_string())
    }

    fn rule(&self) -> PyResult<String> {
        Ok(self.lock_for_reading()?.rule().to_string())
    }

    fn states(&self) -> PyResult<u32> {
        Ok(self.lock_for_reading()?.rule().states())
    }

    fn generation(&self) -> PyResult<u64> {
        Ok(self.lock_for_reading()?.generation())
    }

    fn backend(&self) -> PyResult<&'static str> {
        Ok(self.lock_for_reading()?.engine().name())
    }

    fn population(&self, py: Python) -> PyResult<u128> {
        let board = &*self.lock_for_reading()?;
        without_gil(py, || board.population())
    }

    fn hash(&self, py: Python) -> PyResult<u64> {
        let board = &*self.lock_for_reading()?;
        without_gil(py, || Ok(board.summary()?.hash))
    }

    fn bounding_box(&self, py: Python) -> PyResult<Option<RectTuple>> {
        let board = &*self.lock_for_reading()?;
        without_gil(py, || Ok(board.bounding_box()?.map(rect_to_tuple)))
    }

    fn cell(&self, py: Python, x: i64, y: i64) -> PyResult<u8> {
        let board = &*self.lock_for_reading()?;
        without_gil(py, || board.cell(x, y))
    }

    fn set_cell(&self, py: Python, x: i64, y: i64, state: u8) -> PyResult<()> {
        let board = &mut *self.lock_for_writing()?;
        without_gil(py, || board.set_cell(x, y, state))
    }

    fn read(&self, py: Python, area: RectTuple, mut states: PyReadwriteArray2<u8>) -> PyResult<()> {
        let (board, states) = (&*self.lock_for_reading()?, states.as_slice_mut()?);
        without_gil(py, || board.read_states(rect_from_tuple(area), states))
    }

    /// The array is read in place without the GIL. As with NumPy's own functions, no other thread may
    /// change it meanwhile.
    fn write(&self, py: Python, area: RectTuple, states: PyReadonlyArray2<u8>) -> PyResult<()> {
        let (board, states) = (&mut *self.lock_for_writing()?, states.as_slice()?);
        without_gil(py, || board.write_states(rect_from_tuple(area), states))
    }

    fn read_bits(
        &self,
        py: Python,
        area: RectTuple,
        mut bits: PyReadwriteArray2<u8>,
    ) -> PyResult<()> {
        let (board, bits) = (&*self.lock_for_reading()?, bits.as_slice_mut()?);
        without_gil(py, || board.read_bitmap(rect_from_tuple(area), bits))
    }

    fn write_bits(&self, py: Python, area: RectTuple, bits: PyReadonlyArray2<u8>) -> PyResult<()> {
        let (board, bits) = (&mut *self.lock_for_writing()?, bits.as_slice()?);
        without_gil(py, || board.write_bitmap(rect_from_tuple(area), bits))
    }

    fn distance(&self, py: Python, other: &Self) -> PyResult<u128> {
        let (board, other) = (&*self.lock_for_reading()?, &*other.lock_for_reading()?);
        without_gil(py, || board.distance(other))
    }

    fn has_same_states(&self, py: Python, other: &Self) -> PyResult<bool> {
        let (board, other) = (&*self.lock_for_reading()?, &*other.lock_for_reading()?);
        without_gil(py, || board.has_same_states(other))
    }

    /// Fills `counts`, which must have a place for each block.
    fn block_counts(
        &self,
        py: Python,
        area: RectTuple,
        side: u64,
        mut counts: PyReadwriteArray2<i64>,
    ) -> PyResult<()> {
        let (board, side) = (&*self.lock_for_reading()?, side.try_into().unwrap_or(u32::MAX));
        let counts = counts.as_slice_mut()?;
        without_gil(py, || {
            let narrow = board.block_counts(rect_from_tuple(area), side)?;
            counts.iter_mut().zip(narrow).for_each(|(wide, count)| *wide = count.into());
            Ok(())
        })
    }

    fn record_populations<'py>(
        &self,
        py: Python<'py>,
        generations: u64,
        every: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let board = &mut *self.lock_for_writing()?;
        let all = run_interruptibly(py, |stop| board.record_populations(generations, every, stop))?;
        // If a population is too large for an `int64`, the array holds Python's own integers.
        match all.iter().map(|&population| i64::try_from(population)).collect() {
            Ok(small) => Ok(PyArray1::from_vec(py, small).into_any()),
            Err(_) => py.import("numpy")?.call_method1("array", (all, "object")),
        }
    }

    fn clear_states(&self, py: Python, area: RectTuple) -> PyResult<()> {
        let board = &mut *self.lock_for_writing()?;
        without_gil(py, || board.clear_states(rect_from_tuple(area)))
    }

    fn set_rule(&self, py: Python, rule: &str) -> PyResult<()> {
        let board = &mut *self.lock_for_writing()?;
        let Overrides { rule, size, .. } =
            Setup::default().with_rule(rule).map_err(to_python_error)?.overrides;
        without_gil(py, || match size {
            Some(_) => Err(gpulife::Error::Invalid("a board keeps its size and edge".to_owned())),
            None => board.set_rule(rule.unwrap_or_default()),
        })
    }

    fn step(&self, py: Python, generations: u64) -> PyResult<()> {
        let board = &mut *self.lock_for_writing()?;
        run_interruptibly(py, |stop| board.step_with_progress(generations, stop, |_| {}))
    }

    fn run_until_periodic(&self, py: Python, limit: u64) -> PyResult<Option<(u64, u64, bool)>> {
        let board = &mut *self.lock_for_writing()?;
        let cycle = run_interruptibly(py, |stop| board.run_until_periodic(limit, stop))?;
        Ok(cycle.map(|cycle| (cycle.period, cycle.onset, cycle.confirmed)))
    }

    fn identify(&self, py: Python, limit: u64) -> PyResult<JsonAndSentence> {
        let board = &*self.lock_for_reading()?;
        run_interruptibly(py, |stop| {
            board.try_clone()?.identify(limit, stop).map(json_and_sentence)
        })
    }

    /// Returns the census as JSON.
    fn census(&self, py: Python, limit: u64) -> PyResult<String> {
        let board = &mut *self.lock_for_writing()?;
        let is_large = board.memory() > MAX_BYTES_COUNTED_WITHOUT_THREAD;
        let count = |stop: &_| {
            Ok(serde_json::to_string(&board.census(limit, stop)?).expect("its keys are strings"))
        };
        if is_large { run_interruptibly_on_thread(py, count) } else { run_interruptibly(py, count) }
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let board = &*self.lock_for_reading()?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return without_gil(py, || board.save_png_in_style(&path, &self.style));
        }
        run_interruptibly(py, |stop| board.save_cancellable(&path, &self.notes, stop))
    }

    fn image<'py>(
        &self,
        py: Python<'py>,
        area: Option<RectTuple>,
        longest_side: u32,
        theme: Option<&str>,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        array_of_image(py, self.picture(py, area, longest_side, theme)?)
    }

    fn png(&self, py: Python, longest_side: u32) -> PyResult<Vec<u8>> {
        let (image, mut file) = (self.picture(py, None, longest_side, None)?, Vec::new());
        without_gil(py, || image.write_png(&mut file))?;
        Ok(file)
    }

    /// `timing` has the generations to run, those from frame to frame, and a frame's milliseconds.
    /// `look` has the theme, the resolution, and whether there is a grid.
    fn save_film(
        &self,
        py: Python,
        path: PathBuf,
        timing: (u64, Option<u64>, Option<u32>),
        views: [Option<RectTuple>; 2],
        look: (Option<String>, Option<[u32; 2]>, Option<bool>),
    ) -> PyResult<()> {
        let board = &mut *self.lock_for_writing()?;
        let ((generations, every, delay), (theme, resolution, has_grid)) = (timing, look);
        run_interruptibly(py, |stop| {
            let mut style = self.style_with(views[0], theme.as_deref())?;
            (style.end_view, style.resolution) = (views[1].map(rect_from_tuple), resolution);
            (style.generations_per_frame, style.frame_delay_ms) = (every, delay);
            style.has_grid = has_grid.unwrap_or(style.has_grid);
            board.save_film(&path, generations, &style, stop)
        })
    }

    fn snapshot(&self, py: Python) -> PyResult<Vec<u8>> {
        let (board, mut file) = (&*self.lock_for_reading()?, Vec::new());
        without_gil(py, || board.write(&mut file, Format::Snapshot, &self.notes))?;
        Ok(file)
    }
}
