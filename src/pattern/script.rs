//! Recognises the Lua and Python scripts that come with Golly's patterns, so that one is refused
//! for what it is. A script often has RLE in its strings, which is only a part of what it builds.

use super::lines::non_blank;
use super::printed_array;
use super::surrounding_text::starts_pattern;

/// Whether these first lines of a text are a script. A message that has both a script and a pattern
/// is not one.
pub fn is_script(lines: &[String]) -> bool {
    let lines = || non_blank(lines);
    let is_shebang = |line: &str| line.starts_with("#!/") && line.contains("bin/");
    let opens_script = |line: &str| {
        is_lua_or_python_statement(line)
            || assigned_value(line).is_some()
            || ["--[", "-- ", "\"\"\"", "'''"].iter().any(|mark| line.starts_with(mark))
    };
    let first = lines().find(|line| starts_pattern(line) || !line.starts_with('#'));
    lines().next().is_some_and(is_shebang) && !first.is_some_and(starts_pattern)
        || lines().any(is_lua_or_python_statement)
            && (first.is_some_and(|line| opens_script(line) && !starts_pattern(line))
                || !lines().any(starts_pattern))
}

/// Whether a line can only be a statement of Lua or Python.
fn is_lua_or_python_statement(line: &str) -> bool {
    let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
    let first_word = rest.split([' ', ',', ';']).next().unwrap_or_default();
    match keyword {
        "local" => first_word == "function" || assigned_value(rest).is_some(),
        "function" | "def" => called_function_name(rest).is_some(),
        "import" => {
            let after = rest[first_word.len()..].trim_start();
            is_dotted_identifier(first_word)
                && (after.is_empty()
                    || after.starts_with([',', ';', '#'])
                    || after.starts_with("as "))
        }
        "from" => {
            is_dotted_identifier(first_word) && rest[first_word.len()..].starts_with(" import ")
        }
        "require" if rest.starts_with(['"', '\'']) => true,
        _ => match assigned_value(line) {
            _ if printed_array::may_start_array(line) => false,
            Some(value) => called_function_name(value).is_some() || value.starts_with("require"),
            None => called_function_name(line).is_some_and(|name| {
                name.contains('.') || ["print", "require", "dofile"].contains(&name)
            }),
        },
    }
}

/// What follows `name =` at the start of `line`.
pub fn assigned_value(line: &str) -> Option<&str> {
    let (names, value) = line.split_once('=')?;
    names.split(',').all(|name| is_dotted_identifier(name.trim())).then_some(value.trim_start())
}

/// The name of the function that `text` starts by calling, such as `g.new`.
pub fn called_function_name(text: &str) -> Option<&str> {
    text.split_once('(').map(|(name, _)| name).filter(|name| is_dotted_identifier(name))
}

/// Whether `text` is a name such as `glider` or `np.array`.
fn is_dotted_identifier(text: &str) -> bool {
    text.split('.').all(|part| {
        part.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && part.bytes().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == b'_')
    })
}
