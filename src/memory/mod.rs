//! How much memory may be used, and getting it from the system.

mod budget;
mod pages;
mod size;

pub(crate) use self::budget::{Budget, Lease};
pub(crate) use self::pages::return_freed_blocks;
pub(crate) use self::pages::{CacheLine, extend_with_zeros, prefetch, reserve, touch, zeroed};
pub(crate) use self::size::{ByteSize, table_bytes};
