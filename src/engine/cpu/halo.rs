//! The cells that a strip borrows from its neighbours.

/// Each generation spoils one halo cell, so 16 bits of halo allow 16 generations.
pub(super) const HALO: usize = 16;
pub(super) const HALO_BYTES: usize = HALO / 8;
