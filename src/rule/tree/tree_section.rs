//! Parses the `@TREE` section of a rule file. After a few settings, each line is one node of a
//! decision tree. A node comes after all the nodes that it leads to, so the root is last.

use rustc_hash::FxHashMap;

use super::Lookup;
use super::decision::DecisionTree;
use super::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use super::section::{Line, Notices, ParsedSection};
use crate::rule::generations::MAX_STATES;

struct Node {
    /// How many inputs remain to be read, including this node's own.
    level: u32,
    /// For each state of this node's input, the number of the next node. At level 1, it is the
    /// cell's next state instead.
    branches: Vec<u32>,
}

pub fn parse(lines: &[Line], notices: &mut Notices) -> Result<ParsedSection, String> {
    let (settings, lines) =
        lines.split_at(lines.iter().take_while(|line| line.text.contains('=')).count());
    let mut values = FxHashMap::default();
    for line in settings {
        let (key, value) = line.text.split_once('=').unwrap_or_default();
        match key.trim() {
            key if values.contains_key(key) => {
                notices.push(line.ignored_notice("it is set already"))
            }
            key @ ("num_states" | "num_neighbors" | "num_nodes") => _ = values.insert(key, value),
            _ => notices.push(line.ignored_notice("a tree has no such setting")),
        }
    }
    let setting = |name: &str| {
        let number = values.get(name).and_then(|value| value.trim().parse::<u32>().ok());
        number.ok_or(format!("the tree must start with {name}= and a number"))
    };
    let states = setting("num_states")?;
    if !(2..=MAX_STATES).contains(&states) {
        return Err(format!("num_states is from 2 to {MAX_STATES}"));
    }
    let inputs = match setting("num_neighbors")? {
        4 => vec![N, W, E, S, CENTRE],
        8 => vec![NW, NE, SW, SE, N, W, E, S, CENTRE],
        _ => return Err("num_neighbors is 4 or 8".to_owned()),
    };
    let mut nodes = Vec::new();
    for line in lines {
        nodes.push(parse_node(line.text, states, &nodes).map_err(|reason| line.error(reason))?);
    }
    let promised = setting("num_nodes")?;
    if promised as usize != nodes.len() {
        return Err(format!("num_nodes is {promised}, but the tree has {}", nodes.len()));
    }
    if nodes.last().is_none_or(|root| root.level as usize != inputs.len()) {
        return Err(format!("the tree's last node must have level {}", inputs.len()));
    }
    let branches = |&number: &u32, _| Ok(nodes[number as usize].branches.clone());
    let tree = DecisionTree::build(inputs, promised - 1, branches, |&state| state as u8)?;
    Ok(ParsedSection {
        states,
        lookup: Lookup::Tree(tree),
        is_isotropic: false,
        is_hexagonal: false,
    })
}

fn parse_node(text: &str, states: u32, earlier: &[Node]) -> Result<Node, String> {
    let numbers: Result<Vec<u32>, _> = text.split_whitespace().map(str::parse).collect();
    let (level, branches) = match numbers.as_deref() {
        Ok([level @ 1..=9, rest @ ..]) if rest.len() == states as usize => (*level, rest),
        _ => return Err(format!("expected a node: its level and {states} numbers")),
    };
    let is_sound = |&branch: &u32| match level {
        1 => branch < states,
        _ => earlier.get(branch as usize).is_some_and(|node| node.level == level - 1),
    };
    match branches.iter().find(|branch| !is_sound(branch)) {
        Some(state) if level == 1 => Err(format!("there is no state {state}")),
        Some(number) => Err(format!("{number} is not an earlier node of level {}", level - 1)),
        None => Ok(Node { level, branches: branches.to_vec() }),
    }
}
