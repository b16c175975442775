//! Steps rows of cells on the processor, under any rule that has logic.
//!
//! A *sweep* makes one generation. It walks down rows of vectors two at a time, and writes each pair one row higher,
//! so that it needs no second buffer:
//!
//! ```text
//!   row 0  above  <- the next generation of row 1      Each pair needs four rows. What was worked out from the lower
//!   row 1  upper  <- the next generation of row 2      two is kept for the next pair, in which they are the upper two.
//!   row 2  lower
//!   row 3  below
//! ```
//!
//! The rule's logic is recorded as a netlist for one such pair. With AVX2 or AVX-512 the netlist becomes machine code,
//! with the rule in its instructions. Elsewhere, or if the system forbids executable memory, two-state B/S rules have
//! kernels that are compiled ahead of time, and any other netlist is interpreted, many rows for each gate. An
//! interpreter cannot keep values in registers, which makes it slower.

mod block_batch;
mod counting;
mod interpreter;
mod life_block;
#[cfg(target_arch = "x86_64")]
mod native;
mod pair;
mod row_layout;
mod sweeper;
#[cfg(test)]
mod tests;

pub(crate) use self::block_batch::{BlockStep, Blocks, CellCounts};
pub(crate) use self::row_layout::{BLOCK_SIDE, Block, Prefetch, RowBuffer, RowLayout, WIDE_VECTORS, transposed_groups};
pub(crate) use self::sweeper::Sweeper;
