//! Fuzzes the reading of a GIF picture.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"GIF89a", bytes));
