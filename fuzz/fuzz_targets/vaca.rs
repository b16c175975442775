//! Fuzzes the reading of a Vaca file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"3\n3\n", bytes));
