//! Fuzzes the reading of a file of any format.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"", bytes));
