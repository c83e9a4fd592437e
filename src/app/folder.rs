//! Lists or searches the pattern files in a folder for the library panel, and makes their thumbnails
//! on another thread.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use crate::pattern::listing::Listing;
use crate::pattern::{RuleFinder, Source};
use crate::platform::control::Control;
use crate::platform::files::{self, File};
use crate::platform::{numbers, threads};
use crate::render::frame::Frame;
use crate::{Board, Cells, Engine, Error, Overrides, Rect, Result, Rule};

const THUMBNAIL_SIDE: u32 = 32;
/// A larger file is listed, and can be opened, but gets no thumbnail.
const MAX_PREVIEW_FILE_BYTES: u64 = 8 << 20;
const MAX_PREVIEW_MEMORY: u64 = 256 << 20;
/// A search ends once it has looked in this many folders, or has found this many files.
const MAX_SEARCHED_FOLDERS: usize = 20_000;
const MAX_FOUND_FILES: usize = 1000;

#[derive(Default)]
pub struct Folder {
    pub subfolders: Vec<PathBuf>,
    /// Each file's path, and its preview once that has been made.
    pub files: Vec<(PathBuf, OnceLock<Preview>)>,
    /// Whether this is the result of a search that ended before it had looked everywhere.
    pub is_incomplete: bool,
}

#[derive(Default)]
pub struct Preview {
    /// The thumbnail's cells, scaled down if need be. The top-left of their bounding box is at (0,
    /// 0).
    pub cells: Cells,
    pub rule: Rule,
    /// The text under the file's name: its population and rule, its size, or why it cannot be read.
    pub detail: String,
}

impl Folder {
    /// Lists a folder, and starts a thread that makes the previews and asks for a frame after each.
    /// The thread stops early if the returned `Folder` is dropped.
    pub fn read(path: &Path, rules: RuleFinder, context: egui::Context) -> io::Result<Arc<Self>> {
        Ok(Self::with_previews(Listing::of(path)?, false, rules, context))
    }

    /// Like `read`, but it lists the files at any depth that have a `rank`, with the lowest first. It
    /// looks in the nearest subfolders first, and does not follow links to folders.
    pub fn search(
        path: PathBuf,
        rank: impl Fn(&Path) -> Option<usize>,
        rules: RuleFinder,
        context: egui::Context,
        control: Control,
    ) -> Arc<Self> {
        let (mut unread, mut found, mut searched) = (VecDeque::from([path]), Vec::new(), 0);
        while searched < MAX_SEARCHED_FOLDERS
            && found.len() < MAX_FOUND_FILES
            && control.yield_and_check().is_ok()
            && let Some(folder) = unread.pop_front()
        {
            searched += 1;
            let Ok(Listing { subfolders, files }) = Listing::of(&folder) else { continue };
            unread.extend(subfolders.into_iter().filter(|it| !it.is_symlink()));
            found.extend(files.into_iter().filter_map(|file| Some((rank(&file)?, file))));
        }
        found.sort_by_key(|&(rank, _)| rank);
        let listing =
            Listing { subfolders: Vec::new(), files: found.into_iter().map(|it| it.1).collect() };
        Self::with_previews(listing, !unread.is_empty(), rules, context)
    }

    fn with_previews(
        Listing { subfolders, files }: Listing,
        is_incomplete: bool,
        rules: RuleFinder,
        context: egui::Context,
    ) -> Arc<Self> {
        let files = files.into_iter().map(|path| (path, OnceLock::new())).collect();
        let folder = Arc::new(Self { subfolders, files, is_incomplete });
        let watched = Arc::downgrade(&folder);
        threads::spawn(move || fill_in_previews(&watched, &rules, context));
        folder
    }
}

fn fill_in_previews(folder: &Weak<Folder>, rules: &RuleFinder, context: egui::Context) {
    let engine = Engine::auto_with_gpu(None).with_memory_limit(MAX_PREVIEW_MEMORY);
    for index in 0.. {
        let Some(folder) = folder.upgrade() else { return };
        let Some((path, slot)) = folder.files.get(index) else { return };
        let failure = |error: Error| Preview { detail: error.to_string(), ..Preview::default() };
        slot.get_or_init(|| preview(path, &engine, rules).unwrap_or_else(failure));
        context.request_repaint();
    }
}

fn preview(path: &Path, engine: &Engine, rules: &RuleFinder) -> Result<Preview> {
    let file = File::open(path)?;
    let bytes = files::length(&file)?;
    if bytes > MAX_PREVIEW_FILE_BYTES {
        return Ok(Preview { detail: bytesize::ByteSize(bytes).to_string(), ..Preview::default() });
    }
    let mut source = Source::open(file, rules.with_folder_of(path).into())?;
    // The file's warnings are shown when the user opens it, and not for a preview.
    source.header.warnings.clear();
    let board = Board::from_source(engine, source, Overrides::default())?;
    let ((population, live), rule) = (board.population_and_extent()?, board.rule());
    let cells = live.map_or(Ok(Cells::default()), |live| thumbnail_cells(&board, live))?;
    Ok(Preview { cells, rule, detail: format!("{} cells, {rule}", numbers::count(population)) })
}

fn thumbnail_cells(board: &Board, live: Rect) -> Result<Cells> {
    let frame = Frame::aligned_to_power_of_two(live, board.rect(), THUMBNAIL_SIDE);
    let (counts, columns) = (frame.count_cells(board)?, frame.blocks_across_and_down()[0] as i64);
    let states = (0..).zip(frame.commonest_states(&counts));
    Cells::from_states(states.map(|(index, state)| (index % columns, index / columns, state)))?
        .at_origin()
}
