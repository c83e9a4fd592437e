//! Rules that people know by name. The CPU engine has their circuits compiled in.

pub const NAMED_RULES: [(&str, &str); 13] = [
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("Diamoeba", "B35678/S5678"),
    ("Replicator", "B1357/S1357"),
    ("Morley", "B368/S245"),
    ("3-4 Life", "B34/S34"),
    ("LongLife", "B345/S5"),
    ("Maze", "B3/S12345"),
    ("AntiLife", "B0123478/S01234678"),
    ("tlife", "B3/S2-i34q"),
];

/// The B/S spelling of a named rule. Case, spaces and punctuation do not matter.
pub fn spelling(name: &str) -> Option<&'static str> {
    let wanted = match simplified(name).as_str() {
        "conway" | "conwaylife" | "conwayslife" | "gameoflife" => "life".to_owned(),
        "daynight" => "dayandnight".to_owned(),
        other => other.to_owned(),
    };
    NAMED_RULES.iter().find(|(name, _)| simplified(name) == wanted).map(|&(_, spelling)| spelling)
}

fn simplified(name: &str) -> String {
    name.to_lowercase().replace('&', "and").replace(|c: char| !c.is_alphanumeric(), "")
}
