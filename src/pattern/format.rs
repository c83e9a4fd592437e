//! The table of file formats, `FORMATS`. Opening, saving, file dialogs, the help and error messages
//! all consult it.
//!
//! To add a format, write a module beside the others and add an entry here. If gpulife can write
//! the format, add a variant of `Format` too.

use std::io::{Read, Write};
use std::path::Path;

use super::lines::Lines;
use super::preamble::Preamble;
use super::{
    BoardToSave, Output, ReadOptions, Source, alphabet, apgcode, life106, macrocell, mcell, npy,
    plaintext, printed_array, rle, snapshot,
};
use crate::platform::control::CancellableStream;
use crate::{Result, invalid};

/// A file format that a board can be saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// RLE (`.rle`), which stores the cells with their position, the generation, the rule and the
    /// board.
    Rle,
    /// Plaintext (`.cells`), which stores only the shape of the cells and the notes.
    Plaintext,
    /// Golly's macrocell format (`.mc`), which stores the same as RLE, in a quadtree.
    Macrocell,
    /// A snapshot (`.gpulife`), which stores everything, compressed and checksummed.
    Snapshot,
    /// A NumPy array (`.npy`) of the cells' states, and nothing else. It covers all of a bounded
    /// board, or the live part of the unbounded board.
    Npy,
}

/// One row of the table of formats.
pub struct FormatEntry {
    /// The format's extensions. Only the first can be used for saving. Reading ignores a file's
    /// name, and recognises the format from the content.
    extensions: &'static [&'static str],
    pub(super) reader: Reader,
    writer: Option<Writer>,
}

/// How a format is saved.
#[derive(Clone, Copy)]
pub struct Writer {
    format: Format,
    save: fn(&mut Output, &BoardToSave) -> Result<()>,
    /// Fails if `save` would refuse the board, so that a run can warn before it starts. `None` if
    /// the format can hold any board.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub check: Option<fn(&BoardToSave) -> Result<()>>,
    /// Whether the format stores the rule, size, edge and generation, as a checkpoint must.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub can_resume: bool,
}

/// How a format is recognised and read.
pub(super) enum Reader {
    /// `recognises` gets the file's first few bytes.
    Binary {
        recognises: fn(&[u8]) -> bool,
        read: for<'a> fn(Box<dyn Read + 'a>, &ReadOptions) -> Result<Source<'a>>,
    },
    /// `recognises` is called with each line in turn, up to the first that is not a comment. Once
    /// it accepts a line, `read` starts at that line.
    Text {
        recognises: fn(&str, &Preamble) -> bool,
        read: fn(&mut Lines, Preamble) -> Result<Source<'static>>,
    },
}

/// Every format. The order matters, because the first entry that recognises a file reads it.
pub static FORMATS: [FormatEntry; 9] = [
    FormatEntry {
        extensions: &["gpulife"],
        reader: Reader::Binary {
            recognises: |start| !start.is_empty() && snapshot::MAGIC.starts_with(start),
            read: |input, _| snapshot::read(input),
        },
        writer: Some(Writer {
            format: Format::Snapshot,
            save: snapshot::save,
            check: None,
            can_resume: true,
        }),
    },
    FormatEntry {
        extensions: &["npy"],
        reader: Reader::Binary {
            recognises: |start| start.starts_with(npy::MAGIC),
            read: |input, options| npy::read(input, options.rule.unwrap_or_default()),
        },
        writer: Some(Writer {
            format: Format::Npy,
            save: npy::save,
            check: Some(npy::check_can_save),
            can_resume: false,
        }),
    },
    FormatEntry {
        extensions: &["mcl"],
        reader: Reader::Text { recognises: |line, _| mcell::is_heading(line), read: mcell::read },
        writer: None,
    },
    FormatEntry {
        extensions: &["mc"],
        reader: Reader::Text {
            recognises: |line, _| line.starts_with("[M2]"),
            read: macrocell::read,
        },
        writer: Some(Writer {
            format: Format::Macrocell,
            save: macrocell::save,
            check: Some(macrocell::check_can_save),
            can_resume: true,
        }),
    },
    FormatEntry {
        extensions: &[],
        reader: Reader::Text {
            recognises: |line, _| apgcode::is_apgcode(line),
            read: apgcode::read,
        },
        writer: None,
    },
    FormatEntry {
        extensions: &["cells"],
        reader: Reader::Text {
            recognises: |line, preamble| {
                !preamble.is_comment(line) && (preamble.is_dblife_dialect || alphabet::is_row(line))
            },
            read: plaintext::read,
        },
        writer: Some(Writer {
            format: Format::Plaintext,
            save: plaintext::save,
            check: Some(plaintext::check_can_save),
            can_resume: false,
        }),
    },
    FormatEntry {
        extensions: &[],
        reader: Reader::Text {
            recognises: |line, preamble| {
                !preamble.has_life_heading && printed_array::may_start_array(line)
            },
            read: printed_array::read,
        },
        writer: None,
    },
    FormatEntry {
        extensions: &["rle"],
        reader: Reader::Text {
            recognises: |line, preamble| {
                rle::is_header(line) || !preamble.has_life_heading && rle::is_body(line)
            },
            read: rle::read,
        },
        writer: Some(Writer {
            format: Format::Rle,
            save: rle::save,
            check: Some(rle::check_can_save),
            can_resume: true,
        }),
    },
    FormatEntry {
        extensions: &["lif", "life"],
        reader: Reader::Text {
            recognises: |line, preamble| preamble.has_life_heading && !preamble.is_comment(line),
            read: life106::read,
        },
        writer: None,
    },
];

/// The extension of a gzipped file, which may follow any other.
const GZIP_EXTENSION: &str = "gz";

impl Format {
    pub(crate) fn writer(self) -> Writer {
        let mut writers = FORMATS.iter().filter_map(|entry| entry.writer);
        writers.find(|writer| writer.format == self).expect("every format is in the table")
    }

    /// Writes a board to `out` in this format.
    pub(crate) fn save(self, out: &mut dyn Write, contents: &BoardToSave) -> Result<()> {
        let mut out = CancellableStream { stream: out, control: contents.control };
        let mut out = Output::with_capacity(1 << 16, &mut out);
        (self.writer().save)(&mut out, contents)?;
        Ok(out.flush()?)
    }

    /// The format that a file's name asks for, and whether it is gzipped.
    pub(crate) fn of_path(path: &Path) -> Result<(Self, bool)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut extensions = name.split('.').skip(1).collect::<Vec<_>>();
        let is_gzipped = extensions.pop_if(|last| *last == GZIP_EXTENSION).is_some();
        let entry = FORMATS.iter().find(|entry| entry.extensions.first() == extensions.last());
        let Writer { format, .. } = entry.and_then(|entry| entry.writer).ok_or_else(|| {
            let known = written_extensions_in_words();
            invalid!("a pattern file's name ends in {known}, with .gz to compress it")
        })?;
        Ok((format, is_gzipped))
    }
}

/// The extensions that a readable file's name may end in, including `gz`.
pub fn read_extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|entry| entry.extensions).copied().chain([GZIP_EXTENSION])
}

/// The extensions that a saved file's name may end in, including `gz`.
pub fn written_extensions() -> impl Iterator<Item = &'static str> {
    let mut written = Vec::from_iter(FORMATS.iter().filter(|entry| entry.writer.is_some()));
    written.sort_by_key(|entry| entry.writer.map(|writer| writer.format as u8));
    written.into_iter().map(|entry| entry.extensions[0]).chain([GZIP_EXTENSION])
}

/// The extensions of the writable formats, as a list for a message: ".rle, .cells or .mc".
pub fn written_extensions_in_words() -> String {
    let mut extensions = Vec::from_iter(written_extensions().filter(|&it| it != GZIP_EXTENSION));
    let last = extensions.pop().unwrap_or_default();
    format!(".{} or .{last}", extensions.join(", ."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_format_and_whether_it_is_gzipped() {
        let of = |name: &str| Format::of_path(Path::new(name)).ok();
        assert_eq!(of("a.b/glider.v2.RLE"), Some((Format::Rle, false)));
        assert_eq!(of(".npy.gz"), Some((Format::Npy, true)));
        assert_eq!(["rle", "rle.gz", "a.gz", "a.lif", "a.rle.gz.gz"].map(of), [None; 5]);
        assert_eq!(written_extensions_in_words(), ".rle, .cells, .mc, .gpulife or .npy");
    }
}
