//! A rule as bit-sliced logic: each operation works on as many cells as a word or a vector has bits.
//!
//! The logic is written once, generic over the [`Bits`] trait. Running it on wires records a netlist, from which
//! machine code and WGSL are made. Running it on SIMD vectors gives a kernel that is compiled ahead of time.

#[cfg(feature = "gpu")]
pub(crate) mod block_logic;
mod life_circuit;
mod logic;
mod netlist;
mod position_logic;
pub(crate) mod rule_kernel;
mod rule_logic;
pub(crate) mod simd;
mod state_logic;
pub(crate) mod subgrid;
pub(crate) mod sweep;
mod synthesis;
mod table_logic;
#[cfg(test)]
mod tests;
mod totalistic;
#[cfg(feature = "gpu")]
pub(crate) mod wgsl;

pub(crate) use self::logic::Bits;
