//! The memory limit, the accounting of memory in use, and large allocations from the system.

mod budget;
mod pages;

pub(crate) use self::budget::{Budget, ByteSize, Lease, table_bytes};
pub(crate) use self::pages::{CacheLine, extend_with_zeros, prefetch, reserve, return_freed_blocks, touch, zeroed};
