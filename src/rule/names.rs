//! Rules that people know by name.

/// The best-known two-state rules. The window lists them, and where there is no JIT the CPU engine
/// has them compiled in (`backend/cpu/compiled/named.rs`).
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

/// The best-known rules of the other families. The window lists them too.
pub const NAMED_RULES_OF_OTHER_FAMILIES: [(&str, &str); 5] = [
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("WireWorld", "WireWorld"),
    ("LifeHistory", "LifeHistory"),
];

/// Further names that files and forums use, some of them for the rules above.
pub const LESSER_KNOWN_RULE_NAMES: &[(&str, &str)] = &[
    ("2x2", "B36/S125"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("Assimilation", "B345/S4567"),
    ("Bacteria", "B34/S456"),
    ("Blinkers", "B345/S2"),
    ("Coagulations", "B378/S235678"),
    ("Conway", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("ConwayLife", "B3/S23"),
    ("Coral", "B3/S45678"),
    ("DayNight", "B3678/S34678"),
    ("DotLife", "B3/S023"),
    ("DrighLife", "B367/S23"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Electrified Maze", "B45/S12345"),
    ("Flakes", "B3/S012345678"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Game of Life", "B3/S23"),
    ("Gems", "B3457/S4568"),
    ("Gems Minor", "B34578/S456"),
    ("Geology", "B3578/S24678"),
    ("Gnarl", "B1/S1"),
    ("Grounded Life", "B35/S23"),
    ("H-Trees", "B1/S012345678"),
    ("HighFlock", "B36/S12"),
    ("Holstein", "B35678/S4678"),
    ("HoneyLife", "B38/S238"),
    ("Iceballs", "B25678/S5678"),
    ("IronLife", "B36/S238"),
    ("Just Friends", "B2-a/S12"),
    ("LeapLife", "B2n3/S23-q"),
    ("Live Free or Die", "B2/S0"),
    ("LowDeath", "B368/S238"),
    ("LowLife", "B3/S13"),
    ("Majority", "B45678/S5678"),
    ("Maze with Mice", "B37/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Mazectric with Mice", "B37/S1234"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Persian Rug", "B234/S"),
    ("Plow World", "B378/S012345678"),
    ("Pseudo Life", "B357/S238"),
    ("Pulsar Life", "B3/S238"),
    ("Serviettes", "B234/S"),
    ("Slow Blob", "B367/S125678"),
    ("SnowLife", "B3/S1237"),
    ("Stains", "B3678/S235678"),
    ("Star Trek", "B3/S0248"),
    ("Vote", "B5678/S45678"),
    ("Vote 4/5", "B4678/S35678"),
    ("Walled Cities", "B45678/S2345"),
    ("Banners", "2367/3457/5"),
    ("Bloomerang", "234/34678/24"),
    ("Brain 6", "6/246/3"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Meteor Guns", "01245678/3/8"),
    ("Spirals", "2/234/5"),
    ("Sticks", "3456/2/6"),
    ("Transers", "345/26/5"),
    ("History", "LifeHistory"),
    ("Super", "LifeSuper"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M1,S164..224,B74..252,NM"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"),
    ("ModernArt", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
];

/// Whether a rule file with this name is used in preference to gpulife's own rule of that name. Golly
/// knows only Life by name, and reads any other name from a file, which may hold a different rule.
pub fn rule_file_overrides_name(name: &str) -> bool {
    notation_for_name(name).is_some_and(|spelling| spelling != "B3/S23")
        && lowercase_alphanumerics(name) != "lifehistory"
}

/// The spelling of a named rule. Case, spaces and punctuation do not matter.
pub fn notation_for_name(name: &str) -> Option<&'static str> {
    // Conway++ and Conway-- are other rules than Conway.
    if name.trim_end().ends_with(['+', '-']) {
        return None;
    }
    let wanted = lowercase_alphanumerics(name);
    let mut names =
        NAMED_RULES.iter().chain(&NAMED_RULES_OF_OTHER_FAMILIES).chain(LESSER_KNOWN_RULE_NAMES);
    names.find(|(name, _)| lowercase_alphanumerics(name) == wanted).map(|&(_, spelling)| spelling)
}

fn lowercase_alphanumerics(name: &str) -> String {
    name.to_lowercase().replace('&', "and").replace(|c: char| !c.is_alphanumeric(), "")
}
