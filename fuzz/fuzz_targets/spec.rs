//! Fuzzes the reading of the rule and grid in an RLE header.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| lifescope_fuzz::read(b"x = 2, y = 1, rule = ", format!("{text}\n2o!").as_bytes()));
