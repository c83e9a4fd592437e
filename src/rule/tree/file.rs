//! Parses Golly's `.rule` files. A file has a name after `@RULE`, then a `@TABLE` or `@TREE`
//! section that defines the rule, and perhaps `@COLORS`, `@NAMES` and `@ICONS` for its states.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;
use parking_lot::Mutex;

use super::section::{Line, Notices, ParsedSection};
use super::{TreeRule, icons_section, table_section, tree_section};
use crate::rule::colours::{self, Colour};

pub const MAX_BYTES: usize = 16 << 20;

/// At most this many of a file's notices are logged in full. The others are only counted.
const MAX_NOTICES: usize = 5;

/// The built-in rule file called `name`, ignoring case. WireWorld is the only one.
pub fn built_in(name: &str) -> Option<&'static TreeRule> {
    const TEXT: &str = include_str!("../../../rules/WireWorld.rule");
    static WIREWORLD: LazyLock<&TreeRule> = LazyLock::new(|| parse(TEXT).expect("it is valid"));
    name.eq_ignore_ascii_case("WireWorld").then(|| *WIREWORLD)
}

/// Whether `text` is allowed as the name of a rule file. It must be safe both as a file's name and
/// in a pattern's header.
pub fn is_valid_rule_name(text: &str) -> bool {
    let is_allowed = |symbol: char| symbol.is_alphanumeric() || "-_+.()".contains(symbol);
    (1..=200).contains(&text.len()) && text.chars().all(is_allowed) && !text.starts_with('.')
}

/// The name after `@RULE`, or `None` if `text` is not a rule file.
pub fn rule_name_in_text(text: &str) -> Option<&str> {
    let first_line = text.trim_start().lines().next()?;
    Some(first_line.strip_prefix("@RULE")?.split_whitespace().next().unwrap_or_default())
}

struct Section<'a> {
    heading: Line<'a>,
    lines: Vec<Line<'a>>,
}

/// Parses a rule file, and logs a warning for each ignored line that may be a mistake.
pub fn parse(text: &str) -> Result<&'static TreeRule, String> {
    /// The notices that have been logged. A rule is often parsed several times, but the user should
    /// see each notice only once.
    static LOGGED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut notices = Notices::new();
    let rule = read(text, &mut notices)?;
    if notices.len() > MAX_NOTICES {
        let others = notices.drain(MAX_NOTICES..).len();
        notices.push(format!("there are {others} more notes like these"));
    }
    let notices = notices.into_iter().map(|notice| format!("rule {}, {notice}", rule.name));
    let notices = notices.filter(|notice| !crate::platform::notices::try_collect(notice));
    let mut logged = LOGGED.lock();
    notices.filter(|notice| logged.insert(notice.clone())).for_each(|new| log::warn!("{new}"));
    Ok(rule.interned())
}

pub(super) fn read(text: &str, notices: &mut Notices) -> Result<TreeRule, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("a rule file has at most {} MiB", MAX_BYTES >> 20));
    }
    let name = rule_name_in_text(text).filter(|name| is_valid_rule_name(name));
    let name =
        name.ok_or("a rule file starts with @RULE and a name of letters, digits, '-' and '_'")?;
    let (mut main, mut palette, mut names, mut icons) = (None, None, None, None);
    for section in split_into_sections(text).into_iter().skip(1) {
        match section.heading.text {
            "@TABLE" | "@TREE" if main.is_none() => main = Some(section),
            // Golly's scripts add a tree to a file, as a quicker form of the same table.
            "@TREE" if main.as_ref().is_some_and(|it: &Section| it.heading.text == "@TABLE") => {}
            "@COLORS" if palette.is_none() => palette = Some(section),
            "@NAMES" => names = Some(section),
            "@ICONS" => icons = icons_section::parse(&section.lines, notices),
            "@TABLE" | "@TREE" | "@COLORS" | "@RULE" => {
                notices.push(section.heading.ignored_notice("an earlier section takes its place"));
            }
            _ => notices.push(section.heading.ignored_notice("no section has that name")),
        }
    }
    let main = main.ok_or("the file has no @TABLE or @TREE")?;
    let parse =
        if main.heading.text == "@TABLE" { table_section::parse } else { tree_section::parse };
    let ParsedSection { states, lookup, is_isotropic, is_hexagonal } = parse(&main.lines, notices)?;
    if lookup.next_state([0; 9]) != 0 {
        return Err("empty space must stay empty, but this rule brings it to life".to_owned());
    }
    let colours = parse_colours(palette.as_ref().map_or(&[], |it| &it.lines), states, notices);

    let named = |line: &Line| {
        let mut words = line.text.split_whitespace();
        Some((words.next()?.parse().ok()?, words.join(" ")))
    };
    let state_names = names.iter().flat_map(|section| &section.lines).filter_map(named).collect();

    let mut kept = format!("@RULE {name}\n");
    for Section { heading, lines } in [main].into_iter().chain(palette).chain(names) {
        // Reduce the text to words with single spaces between them, so that it reads back unchanged
        // when it is embedded in any kind of pattern file.
        let lines = [heading].into_iter().chain(lines);
        kept.extend(lines.map(|line| line.text.split_whitespace().join(" ") + "\n"));
    }
    let (icons, icons_text) = icons.unzip();
    let (name, file) = (name.to_owned(), Some(kept + &icons_text.unwrap_or_default()));
    Ok(TreeRule { name, file, lookup, colours, icons, state_names, is_isotropic, is_hexagonal })
}

/// Splits a rule file into its sections, without comments or blank lines. The first section is
/// `@RULE`, whose lines only describe the rule in words.
fn split_into_sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::<Section>::new();
    for (line, number) in text.lines().zip(1..) {
        // In the quoted lines of an icon, `#` starts a colour and not a comment.
        let is_in_icons = sections.last().is_some_and(|it| it.heading.text == "@ICONS");
        let is_quoted = is_in_icons && line.trim_start().starts_with('"');
        let text = if is_quoted { line } else { line.split('#').next().unwrap_or_default() }.trim();
        match text.split_whitespace().next() {
            Some(text) if text.starts_with('@') => {
                sections.push(Section { heading: Line { number, text }, lines: Vec::new() });
            }
            Some(_) if let Some(last) = sections.last_mut() => {
                last.lines.push(Line { number, text })
            }
            _ => {}
        }
    }
    sections
}

/// Reads a `@COLORS` section. As in Golly, a malformed line is skipped, and is not an error.
fn parse_colours(lines: &[Line], states: u32, notices: &mut Notices) -> Vec<Colour> {
    let mut all = colours::distinct_colours(states);
    for line in lines {
        let numbers: Vec<u8> =
            line.text.split_whitespace().map_while(|word| word.parse::<u8>().ok()).collect();
        match numbers[..] {
            [red, green, blue, to_red, to_green, to_blue, ..] => {
                let (first, last) = ([red, green, blue], [to_red, to_green, to_blue]);
                all.splice(1.., colours::gradient(first, last, states - 1));
            }
            [state, red, green, blue, ..] if u32::from(state) < states => {
                all[usize::from(state)] = [red, green, blue]
            }
            // Many files share one list of colours among rules with fewer and more states.
            [_, _, _, _, ..] => {}
            _ => notices.push(line.ignored_notice("it is not a state and three numbers up to 255")),
        }
    }
    all
}
