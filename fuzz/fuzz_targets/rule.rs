//! Fuzzes the reading of a rule string, and checks that an accepted rule parses back from its own text.

#![no_main]

use lifescope::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.to_string().parse::<Rule>().ok(), Some(rule));
    }
});
