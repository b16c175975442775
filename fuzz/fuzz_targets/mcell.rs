//! Fuzzes the reading of an MCell file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"#MCell 4.20\n", bytes));
