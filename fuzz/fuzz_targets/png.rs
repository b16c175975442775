//! Fuzzes the reading of a PNG picture.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"\x89PNG", bytes));
