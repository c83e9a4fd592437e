//! Tells the user of something that is no error. A notice normally goes straight to the log. Work on
//! one of many files collects its notices instead, so that they can be given with the file's name.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::Path;

use super::escape;

thread_local! {
    /// The notices so far, if this thread is inside `collect`.
    static COLLECTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Logs a notice, unless this thread is collecting them.
pub fn give(notice: impl Display) {
    if !keep(&notice) {
        log::warn!("{notice}");
    }
}

/// If this thread is collecting notices, adds one to them and returns true.
pub fn keep(notice: impl Display) -> bool {
    COLLECTED.with_borrow_mut(|collected| {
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
    let outer = COLLECTED.replace(Some(Vec::new()));
    (work(), COLLECTED.replace(outer).unwrap_or_default())
}

/// Logs each notice with the name of the file that it is about.
pub fn give_about(file: &Path, notices: &[String]) {
    notices.iter().for_each(|notice| give(escape::line(format!("{}: {notice}", file.display()))));
}
