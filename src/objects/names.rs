//! Names the objects that a census finds, and gives special codes to what is not an object.

use crate::Rule;
pub use crate::pattern::object_names::NAMES_BY_APGCODE;

/// Catagolue's code for whatever could not be resolved.
pub const UNRESOLVED: &str = "PATHOLOGICAL";
/// The code for a soup whose population rose so fast that the search gave up on it.
pub const EXPLOSIVE: &str = "zz_EXPLOSIVE";
/// The code for cells that make copies of themselves.
pub const REPLICATOR: &str = "zz_REPLICATOR";
/// The code for cells that grew, but not by the same amount in each period.
pub const IRREGULAR_GROWTH: &str = "zz_IRREGULAR";

/// Catagolue's code for an object that has no apgcode of its own, such as `ov_p30`.
pub fn oversized_code(period: u64, is_ship: bool, population: u64) -> String {
    match period {
        _ if is_ship => format!("ov_q{period}"),
        1 => format!("ov_s{population}"),
        _ => format!("ov_p{period}"),
    }
}

/// Whether `apgcode` stands for something that grows for ever.
pub fn is_of_growth(apgcode: &str) -> bool {
    apgcode.starts_with("yl") || apgcode.starts_with("zz_")
}

/// What people call the object with `apgcode` under `rule`, if it has a name.
pub fn common_name(apgcode: &str, rule: Rule) -> Option<&'static str> {
    match apgcode {
        UNRESOLVED => Some("unresolved"),
        EXPLOSIVE => Some("explosive growth"),
        REPLICATOR => Some("replicator"),
        IRREGULAR_GROWTH => Some("irregular growth"),
        // Under another rule the same cells may move differently, so most of Life's names do not
        // apply.
        _ if rule.without_marks() != Rule::default() && !is_named_in_every_rule(apgcode) => None,
        _ => NAMES_BY_APGCODE.iter().find(|(code, _)| *code == apgcode).map(|&(_, name)| name),
    }
}

/// Whether the name applies under every rule, as those of still lifes, the blinker and the glider
/// do.
fn is_named_in_every_rule(apgcode: &str) -> bool {
    apgcode.starts_with("xs") || ["xp2_7", "xq4_153"].contains(&apgcode)
}
