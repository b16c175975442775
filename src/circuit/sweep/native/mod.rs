//! Machine code for a sweep, made at run time for AVX2 or AVX-512.

mod code;
mod encode;
mod pipeline;
mod registers;
mod ternary;

pub(super) use self::code::NativeSweep;
