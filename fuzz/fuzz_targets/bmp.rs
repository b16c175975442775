//! Fuzzes the reading of a BMP picture.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"BM", bytes));
