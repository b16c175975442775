//! One pass over a grid, as all of its strips see it.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::halo::HALO;
use super::stamps::Stamps;
use crate::cells::bitmap::Bitmap;
use crate::engine::sleep::Awake;
use crate::world::Boundary;

#[derive(Clone, Copy)]
pub(super) enum PassOutput<'a> {
    Cells,
    /// The cells, and this stamp on the blocks within reach of any change.
    Stamped(&'a Stamps, u32),
    /// The cells, and the population after each generation.
    Counted,
    /// Which cells have changed.
    ActiveCells,
}

pub(super) struct Pass<'a> {
    /// The live cells.
    pub(super) source: &'a Bitmap,
    /// All the planes of the state, from that one up.
    pub(super) sources: &'a [&'a Bitmap],
    pub(super) obstacles: Option<&'a Bitmap>,
    pub(super) boundary: Boundary,
    pub(super) generations: usize,
    /// Whether an alternating rule starts with its odd step.
    pub(super) is_odd: bool,
    pub(super) output: PassOutput<'a>,
    /// Absent if every block is stepped.
    pub(super) awake: Option<(&'a Stamps, Awake)>,
    pub(super) cancel: &'a AtomicBool,
    pub(super) counts: PassCounts,
}

#[derive(Default)]
pub(super) struct PassCounts {
    pub(super) stepped_cells: AtomicUsize,
    pub(super) disturbed_blocks: AtomicUsize,
    pub(super) populations: [AtomicU64; HALO],
}
