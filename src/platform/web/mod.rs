//! The implementation of `platform` for a browser. It has the same modules as `native`, and calls
//! the TypeScript in `web/src/host.ts`.

pub mod atomic_file;
pub mod cache;
pub mod clock;
pub mod driver_work;
pub mod ffmpeg;
pub mod file_dialog;
pub mod files;
pub mod gpu_wait;
pub mod host;
pub mod machine;
pub mod pages;
pub mod scheduler;
pub mod wording;
