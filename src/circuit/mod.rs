//! A rule as bit-sliced logic: each operation works on as many cells as a word or a vector has bits.
//!
//! The circuits are written once, over the [`Bits`] trait. The CPU engines run them on SIMD vectors, and the GPU
//! engine runs them on symbols to write its shader.

pub(crate) mod block;
mod choice;
mod general;
pub(crate) mod kernel;
mod life;
mod logic;
pub(crate) mod simd;
mod states;
pub(crate) mod subgrid;
#[cfg(test)]
mod tests;
mod totalistic;
#[cfg(feature = "gpu")]
pub(crate) mod wgsl;

#[cfg(feature = "gpu")]
pub(crate) use self::choice::Circuit;
pub(crate) use self::logic::{Bits, Logic, Row};
