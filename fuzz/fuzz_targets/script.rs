//! Fuzzes the reading of a LifeViewer script in a comment.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"x = 1, y = 1\no!\n#C [[ ", bytes));
