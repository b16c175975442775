//! Fuzzes the reading of an apgcode.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"x", bytes));
