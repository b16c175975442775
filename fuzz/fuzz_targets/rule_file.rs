//! Fuzzes the reading of a rule file that is embedded in a pattern.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"x = 1, y = 1, rule = A\nA!\n@RULE A\n", bytes));
