//! The names of a rule's states, such as "head" and "tail" in WireWorld.

use super::{Family, Rule};

const WIREWORLD_STATE_NAMES: [&str; 4] = ["empty", "head", "tail", "wire"];
const HISTORY_STATE_NAMES: [&str; 7] =
    ["dead", "alive", "history", "marked alive", "marked dead", "start", "boundary"];

impl Rule {
    /// The name of `state` under this rule, or `None` if it has no name.
    pub(crate) fn state_name(&self, state: u8) -> Option<String> {
        let listed = |names: &[&str]| names.get(usize::from(state)).map(|&name| name.to_owned());
        match self.0 {
            Family::Marks(_) => {
                listed(&HISTORY_STATE_NAMES).or_else(|| listed(&["dead", "alive"].repeat(13)))
            }
            Family::Tree(rule) if rule.name == "WireWorld" => listed(&WIREWORLD_STATE_NAMES),
            Family::Tree(rule) if rule.file.is_none() => Some(von_neumann_state_name(state)),
            Family::Tree(rule) => rule.state_names.get(&state).cloned(),
            _ => listed(&["dead", "alive"]).or(Some("dying".to_owned())),
        }
    }
}

fn von_neumann_state_name(state: u8) -> String {
    match state {
        0 => "ground".to_owned(),
        1..9 => "sensitised".to_owned(),
        9..25 => {
            let kind = ["", "excited ", "special ", "excited special "][usize::from(state - 9) / 4];
            format!("{kind}{}", ["east", "north", "west", "south"][usize::from(state - 9) % 4])
        }
        25 => "confluent".to_owned(),
        26..29 => "excited confluent".to_owned(),
        _ => "crossing".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use crate::Rule;

    #[test]
    fn a_rule_file_names_its_states_and_keeps_the_names_in_its_text() {
        let text = "@RULE Named\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n@NAMES\n2  red  ant # x";
        let rule: Rule = text.parse::<Rule>().unwrap().file().unwrap().parse().unwrap();
        assert_eq!([1, 2].map(|state| rule.state_name(state)), [None, Some("red ant".to_owned())]);
        for (name, state, expected) in
            [("WireWorld", 3, "wire"), ("JvN29", 14, "excited north"), ("/2/3", 2, "dying")]
        {
            assert_eq!(name.parse::<Rule>().unwrap().state_name(state).unwrap(), expected);
        }
    }
}
