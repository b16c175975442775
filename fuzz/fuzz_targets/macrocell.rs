//! Fuzzes the reading of a macrocell file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"[M2]\n", bytes));
