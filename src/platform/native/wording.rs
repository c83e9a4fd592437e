//! The parts of messages that differ between the program and the web page.

use std::borrow::Cow;
use std::path::Path;

pub const NO_SUCH_PATTERN: &str =
    "no such file or built-in pattern; `gpulife patterns` lists those";
/// It follows "there is no Name.rule".
pub const WHERE_RULE_FILES_ARE: &str = "beside the pattern, in --rules or in GPULIFE_RULES";
#[cfg(feature = "workbench")]
pub const NO_COMPUTE_SHADERS: &str =
    "This adapter has no compute shaders, so boards run on the CPU.";

/// A file's name in a message.
pub fn file(path: &Path) -> Cow<'_, str> {
    path.to_string_lossy()
}
