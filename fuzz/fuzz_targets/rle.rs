//! Fuzzes the reading of an RLE file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"x = 1, y = 1", bytes));
