//! Fuzzes the reading of a Life 1.05 or 1.06 file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::read(b"#Life 1.05\n", bytes));
