//! Deals with the console window that Windows opens when a program is started by a double click.

/// Closes the console if it was opened for this process alone, and says whether it did.
#[cfg(windows)]
pub fn close_if_own() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    // SAFETY: the list has room for the one process that is asked for. Rust treats the standard
    // streams of a process with no console as empty.
    unsafe { GetConsoleProcessList(&mut 0, 1) == 1 && FreeConsole() != 0 }
}

#[cfg(not(windows))]
pub fn close_if_own() -> bool {
    false
}

/// Shows an error in a dialog, for when there is no console to print it on.
pub fn show_error(text: String) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title("gpulife").set_description(text).show();
}
