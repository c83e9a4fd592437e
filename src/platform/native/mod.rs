//! The implementation of `platform` for Linux, macOS and Windows.

pub mod atomic_file;
pub mod cache;
pub mod clock;
#[cfg(feature = "app")]
pub mod console;
pub mod driver_work;
pub mod ffmpeg;
#[cfg(feature = "app")]
pub mod file_dialog;
pub mod files;
pub mod gpu_wait;
pub mod machine;
pub mod pages;
pub mod scheduler;
#[cfg(feature = "workbench")]
mod window_files;
pub mod wording;
