//! Fuzzes the reading of a plaintext file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"!\n", bytes));
