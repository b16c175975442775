//! Fuzzes the reading of a zip archive.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"PK\x03\x04", bytes));
