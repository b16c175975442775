//! Fuzzes the reading of a line of the 5S or gliders.db database.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    lifescope_fuzz::read(b"5, B3/S23, 1, 1, ", bytes);
    lifescope_fuzz::read(b"::B3/S23:B38/S23:", bytes);
});
