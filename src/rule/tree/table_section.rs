//! Parses the `@TABLE` section of a rule file. It has settings such as `n_states:3`, variables such
//! as `var a={1,2}`, and transitions such as `0,a,0,a,0,1`. A transition lists a cell's state, its
//! neighbours' states, and the cell's next state.

use rustc_hash::FxHashMap;

use super::Lookup;
use super::builder::TreeBuilder;
use super::matcher::{LineMatcher, MAX_LINES};
use super::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use super::section::{Line, Notices, ParsedSection};
use super::transition::{NextState, RepeatedVariable, Symmetry, Transition};
use crate::rule::generations::MAX_STATES;

const SETTING_NAMES: [&str; 3] = ["n_states", "neighborhood", "symmetries"];

/// The state of parsing one table. It builds a decision tree and keeps the lines too, in case the
/// tree turns out too large.
struct TableReader<'a> {
    states: u32,
    inputs: Vec<usize>,
    symmetry: Symmetry,
    is_isotropic: bool,
    variables: FxHashMap<&'a str, Vec<u8>>,
    /// The decision tree so far, or `None` once the table has proved too large for a tree.
    tree: Option<TreeBuilder>,
    /// The lines so far, or `None` once there are too many to match one by one.
    transitions: Option<Vec<Transition>>,
}

pub fn parse(lines: &[Line], notices: &mut Notices) -> Result<ParsedSection, String> {
    let mut table = TableReader::with_settings(lines, notices)?;
    for line in lines.iter().filter(|line| setting_name_and_value(line).is_none()) {
        let mut remarks = Vec::new();
        let read = match line.text.split_once(char::is_whitespace) {
            Some((first, rest)) if first.eq_ignore_ascii_case("var") => {
                table.declare_variable(rest, &mut remarks)
            }
            _ => table.parse_transition(line.text, &mut remarks).map(|it| table.add_transition(it)),
        };
        match read {
            Ok(()) => notices.extend(remarks.into_iter().map(|remark| line.error(remark))),
            Err(reason) if line.text.contains(':') => {
                notices.push(line.ignored_notice(&format!("it is no setting, and {reason}")));
            }
            Err(reason) => return Err(line.error(reason)),
        }
    }
    table.finish()
}

/// The name and the value of the setting on `line`, if it has one.
fn setting_name_and_value<'a>(line: &Line<'a>) -> Option<(&'static str, &'a str)> {
    let (key, value) = line.text.split_once(':')?;
    let name = SETTING_NAMES.into_iter().find(|name| key.trim().eq_ignore_ascii_case(name))?;
    Some((name, value.trim()))
}

/// Finds the last line that sets `name`, and returns it with its value. Earlier lines with other
/// values get a notice.
fn last_value_of_setting<'a>(
    name: &str,
    lines: &[Line<'a>],
    notices: &mut Notices,
) -> Result<(Line<'a>, &'a str), String> {
    let mut all = lines.iter().rev().filter_map(|line| {
        setting_name_and_value(line)
            .filter(|&(key, _)| key == name)
            .map(|(_, value)| (*line, value))
    });
    let last = all.next().ok_or(format!("the table has no line for {name}:"))?;
    let others = all.filter(|&(_, value)| value != last.1);
    notices.extend(others.map(|(line, _)| line.ignored_notice("a later line sets the same")));
    Ok(last)
}

impl<'a> TableReader<'a> {
    fn with_settings(lines: &[Line], notices: &mut Notices) -> Result<Self, String> {
        let [states, neighbourhood, symmetries] =
            SETTING_NAMES.map(|it| last_value_of_setting(it, lines, notices));
        let (line, text) = states?;
        let states = text.parse().ok().filter(|states| (2..=MAX_STATES).contains(states));
        let states =
            states.ok_or_else(|| line.error(format!("n_states is from 2 to {MAX_STATES}")))?;
        let (line, text) = neighbourhood?;
        let inputs = input_cells(text).map_err(|reason| line.error(reason))?;
        let (line, text) = symmetries?;
        let (symmetry, is_isotropic) =
            parse_symmetry(text, inputs.len() - 1).map_err(|reason| line.error(reason))?;
        let tree = Some(TreeBuilder::new(states, symmetry.orders(inputs.len() - 1)));
        let (variables, transitions) = (FxHashMap::default(), Some(Vec::new()));
        Ok(Self { states, inputs, symmetry, is_isotropic, variables, tree, transitions })
    }

    /// The states that `word`, a variable or a number, stands for. As in Golly, any characters
    /// after a number are ignored.
    fn states_of_word(&self, word: &str, remarks: &mut Notices) -> Result<Vec<u8>, String> {
        if let Some(values) = self.variables.get(word) {
            return Ok(values.clone());
        }
        let unsigned = word.strip_prefix('+').unwrap_or(word);
        let rest = unsigned.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let Ok(state) = unsigned[..unsigned.len() - rest.len()].parse::<u32>() else {
            return Err(format!("{word:.40} is neither a state nor a variable"));
        };
        if state >= self.states {
            return Err(format!("there is no state {state}"));
        }
        if !rest.is_empty() {
            remarks.push(format!("{word:.40} is read as {state}"));
        }
        Ok(vec![state as u8])
    }

    /// Reads a variable's declaration, such as `a={1,2}`.
    fn declare_variable(&mut self, text: &'a str, remarks: &mut Notices) -> Result<(), String> {
        let (mut words, mut all, mut is_listed) = (words(text, "={,}"), Vec::new(), [false; 256]);
        let name = words.next().unwrap_or_default();
        for word in words {
            let is_new = |&it: &u8| !std::mem::replace(&mut is_listed[usize::from(it)], true);
            all.extend(self.states_of_word(word, remarks)?.into_iter().filter(is_new));
        }
        if all.is_empty() {
            return Err("expected a variable such as var a={0,1}".to_owned());
        }
        self.variables.insert(name, all);
        Ok(())
    }

    fn parse_transition(&self, text: &str, remarks: &mut Notices) -> Result<Transition, String> {
        let inputs = self.inputs.len();
        let is_bare_digits =
            self.states <= 10 && text.bytes().take(inputs + 1).all(|it| it.is_ascii_digit());
        let words: Vec<&str> = match is_bare_digits {
            true => text.split_inclusive(|_| true).take(inputs + 2).collect(),
            false => words(text, ",").take(inputs + 2).collect(),
        };
        let Some((words, surplus)) = words.split_at_checked(inputs + 1) else {
            return Err(format!("a transition has {} states", inputs + 1));
        };
        if surplus.iter().any(|word| self.states_of_word(word, &mut Vec::new()).is_ok()) {
            remarks.push(format!("only its first {} states are read", inputs + 1));
        }
        let values: Vec<Vec<u8>> = words
            .iter()
            .map(|word| self.states_of_word(word, remarks))
            .collect::<Result<_, _>>()?;

        // Golly sorts a line's bound variables by name, and tries their values with the first
        // variable changing fastest. In a `Transition` the last changes fastest, so sort them in
        // reverse.
        let is_bound = |&at: &usize| {
            let is_first = !words[..at].contains(&words[at]);
            values[at].len() > 1 && is_first && words[at + 1..].contains(&words[at])
        };
        let mut firsts = Vec::from_iter((0..inputs).filter(is_bound));
        firsts.sort_by_key(|&at| std::cmp::Reverse(words[at]));
        let result = match firsts.iter().position(|&at| words[at] == words[inputs]) {
            Some(index) => NextState::Variable(index),
            None if let [state] = values[inputs][..] => NextState::State(state),
            None => return Err("the next state must be a number, or one of the inputs".to_owned()),
        };
        let variable = |first: usize| RepeatedVariable {
            values: values[first].clone(),
            inputs: (0..inputs).filter(|&at| words[at] == words[first]).collect(),
        };
        Ok(Transition {
            inputs: values[..inputs].iter().map(|set| set.iter().copied().collect()).collect(),
            repeated_variables: firsts.into_iter().map(variable).collect(),
            result,
        })
    }

    fn add_transition(&mut self, transition: Transition) {
        self.tree = self.tree.take().and_then(|tree| tree.with_transition(&transition));
        match &mut self.transitions {
            Some(transitions) if transitions.len() < MAX_LINES => transitions.push(transition),
            _ => self.transitions = None,
        }
    }

    fn finish(self) -> Result<ParsedSection, String> {
        let Self { states, inputs, symmetry, is_isotropic, .. } = self;
        let is_hexagonal = inputs.contains(&NW) && !inputs.contains(&NE);
        let tree = self.tree.and_then(|tree| tree.into_tree(inputs.clone()));
        let lookup = match (tree, self.transitions) {
            (Some(tree), _) => Lookup::Tree(tree),
            (None, Some(lines)) => {
                Lookup::Lines(LineMatcher::new(states, &inputs, symmetry, &lines))
            }
            (None, None) => {
                return Err(format!(
                    "the table is too complex for a decision tree, and has more than the {MAX_LINES} lines that can be matched without one"
                ));
            }
        };
        Ok(ParsedSection { states, lookup, is_isotropic, is_hexagonal })
    }
}

/// The cells of a neighbourhood, in the order in which a transition lists them.
fn input_cells(neighbourhood: &str) -> Result<Vec<usize>, String> {
    match &*neighbourhood.to_ascii_lowercase() {
        "moore" => Ok(vec![CENTRE, N, NE, E, SE, S, SW, W, NW]),
        "vonneumann" => Ok(vec![CENTRE, N, E, S, W]),
        "hexagonal" => Ok(vec![CENTRE, N, E, SE, S, W, NW]),
        "onedimensional" => Ok(vec![CENTRE, W, E]),
        _ => Err(format!(
            "the neighborhood {neighbourhood:.40} is not supported, only Moore, vonNeumann, hexagonal and oneDimensional"
        )),
    }
}

/// The symmetry called `name`, and whether it includes every turn and flip of the square.
fn parse_symmetry(name: &str, neighbours: usize) -> Result<(Symmetry, bool), String> {
    let is_square = neighbours.is_multiple_of(4);
    let (rotations, reflects) = match (name, neighbours) {
        ("permute", _) => return Ok((Symmetry::AnyOrder, is_square)),
        ("none", _) => (1, false),
        ("reflect_horizontal", 4 | 8) => (1, true),
        ("rotate2", 6) | ("reflect", 2) => (2, false),
        ("rotate3", 6) => (3, false),
        ("rotate4" | "rotate4reflect", 4 | 8) => (4, name != "rotate4"),
        ("rotate6" | "rotate6reflect", 6) => (6, name != "rotate6"),
        ("rotate8" | "rotate8reflect", 8) => (8, name != "rotate8"),
        _ => return Err(format!("this neighborhood has no symmetry called {name:.40}")),
    };
    Ok((Symmetry::Ring { rotations, reflects }, is_square && rotations >= 4 && reflects))
}

fn words<'a>(text: &'a str, separators: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(|symbol: char| symbol.is_whitespace() || separators.contains(symbol))
        .filter(|word| !word.is_empty())
}
