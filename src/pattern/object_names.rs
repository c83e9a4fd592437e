//! The names of Life's commonest objects. A census prints them, and each also opens as a pattern.

use super::{Pattern, builtin};

const BLOCK_LAYING_SWITCH_ENGINE: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
const GLIDER_PRODUCING_SWITCH_ENGINE: &str = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";

/// Pairs of an apgcode and the name of that object in Life.
pub const NAMES_BY_APGCODE: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "python"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_32qk", "hook with tail"),
    ("xs9_31ego", "integral sign"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_25ako", "very long boat"),
    ("xs9_4aar", "hat"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_32qr", "block on table"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs10_69ar", "loop"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs11_g0s453z11", "elevener"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs12_330f96", "block on cap"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_j1u066z11", "block on dock"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_g88m996z1221", "bipond"),
    ("xs16_j1u0696z11", "beehive on dock"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp3_4hh186z07", "caterer"),
    ("xp4_37bkic", "mold"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq7_3nw17862z6952", "loafer"),
    (BLOCK_LAYING_SWITCH_ENGINE, "block-laying switch engine"),
    (GLIDER_PRODUCING_SWITCH_ENGINE, "glider-producing switch engine"),
];

/// The object that has this name or this code. The name's case and punctuation are ignored.
pub fn find(name_or_code: &str) -> Option<Pattern> {
    let &(code, name) = NAMES_BY_APGCODE.iter().find(|(code, name)| {
        builtin::is_same_name(name, name_or_code) || code.starts_with('y') && *code == name_or_code
    })?;
    // The code of something that grows has no cells in it. Each of these patterns is a plain switch
    // engine and a blinker, which together turn into that object.
    let mut pattern = builtin::parse_centred(match code {
        BLOCK_LAYING_SWITCH_ENGINE => "bobo$o$bo2bo6b3o$3b3o!",
        GLIDER_PRODUCING_SWITCH_ENGINE => "bobo$o9b3o$bo2bo$3b3o!",
        _ => code,
    });
    pattern.header.notes.name = Some(name.to_owned());
    Some(pattern)
}
