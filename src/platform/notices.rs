//! Tells the user of something that is no error. A notice normally goes straight to the log. Work on
//! one of many files collects its notices instead, so that they can be given with the file's name.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::Path;

use super::escape;

thread_local! {
    /// The notices so far, if this thread is inside `collect`.
    static COLLECTED_NOTICES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Logs a notice, unless this thread is collecting them.
pub fn log_or_collect(notice: impl Display) {
    if !try_collect(&notice) {
        log::warn!("{notice}");
    }
}

/// If this thread is collecting notices, adds one to them and returns true.
pub fn try_collect(notice: impl Display) -> bool {
    COLLECTED_NOTICES.with_borrow_mut(|collected| {
        let Some(notices) = collected else { return false };
        let notice = notice.to_string();
        if !notices.contains(&notice) {
            notices.push(notice);
        }
        true
    })
}

/// Runs `work`, and returns its result with the notices that it gave on this thread.
pub fn collect<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = COLLECTED_NOTICES.replace(Some(Vec::new()));
    (work(), COLLECTED_NOTICES.replace(outer).unwrap_or_default())
}

/// Logs each notice with the name of the file that it is about.
pub fn log_with_file_name(file: &Path, notices: &[String]) {
    notices
        .iter()
        .for_each(|notice| log_or_collect(escape::line(format!("{}: {notice}", file.display()))));
}
