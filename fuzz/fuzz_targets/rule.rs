//! Checks that any text either parses as a rule or is refused, without a panic. A rule that parses
//! must give the same rule when it is printed and parsed again.

#![no_main]

use gpulife::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A rule file prints as only its name, so the fuzz target `rule_file` checks those.
    if let Some(rule) = text.parse::<Rule>().ok().filter(|_| !text.contains("@RULE")) {
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
});
