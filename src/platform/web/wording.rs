//! The parts of messages that differ between the program and the web page.

use std::borrow::Cow;
use std::path::Path;

pub const NO_SUCH_PATTERN: &str = "the page does not have this file; pick it or drop it here";
/// It follows "there is no Name.rule".
pub const WHERE_RULE_FILES_ARE: &str = "here; pick or drop it together with the pattern";
pub const NO_COMPUTE_SHADERS: &str = "This browser gives the page no WebGPU, so boards run on the CPU. \
    Your GPU may work in another browser. WebGPU also needs an address on https or localhost.";

/// A file's name in a message. The page's folders are made up, so they are left out.
pub fn file(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
