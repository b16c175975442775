//! How much memory may be used, and getting it from the system.

mod budget;
mod pages;

pub(crate) use self::budget::{Budget, ByteSize, Lease, table_bytes};
pub(crate) use self::pages::{CacheLine, extend_with_zeros, prefetch, reserve, return_freed_blocks, touch, zeroed};
