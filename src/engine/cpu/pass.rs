//! The inputs and outputs of one pass over a grid, which all of its strips share, and the counts that come of it.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::area::GridArea;
use super::stamps::Stamps;
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::bit_range;
use crate::cells::geometry::Parity;
use crate::engine::sleep::Awake;
use crate::world::Boundary;

/// The columns that a strip borrows on each side. Each generation makes one more of them wrong, so a halo of 16
/// allows a pass of 16 generations, or of 8 under a triangular rule, which reaches two columns.
pub(super) const HALO: usize = 16;
pub(super) const HALO_BYTES: usize = HALO / 8;

/// The kind of result that a pass writes.
#[derive(Clone, Copy)]
pub(super) enum PassOutput<'a> {
    Cells,
    /// The stepped cells. The pass also writes this number, its *stamp*, on every block of the grid that is near a
    /// changed cell, so that later passes can skip the other blocks.
    Stamped(&'a Stamps, u32),
    /// The stepped cells, and the population after each generation.
    Counted,
    /// A single plane of the cells whose state at the end of the pass differs from their state at its start.
    ActiveCells,
}

/// One pass: several generations of the whole grid, read from source bitmaps and written to target bitmaps.
pub(super) struct Pass<'a> {
    /// The plane of live cells, which is also `sources[0]`.
    pub(super) source: &'a Bitmap,
    /// Every plane of the state at the start of the pass, beginning with the live cells.
    pub(super) sources: &'a [&'a Bitmap],
    pub(super) obstacles: Option<&'a Bitmap>,
    pub(super) boundary: Boundary,
    pub(super) generations: usize,
    /// Whether an alternating rule starts with its odd step.
    pub(super) is_odd: bool,
    /// The parity that the rule sees in the grid's top-left cell.
    pub(super) corner: Parity,
    pub(super) output: PassOutput<'a>,
    /// The record of when each block last had a change near it, and how recent that must be for the block to need
    /// stepping. With `None`, every block is stepped.
    pub(super) awake: Option<(&'a Stamps, Awake)>,
    pub(super) cancel: &'a AtomicBool,
    pub(super) counts: PassCounts,
}

/// Totals that the threads add to during a pass.
#[derive(Default)]
pub(super) struct PassCounts {
    pub(super) stepped_cells: AtomicUsize,
    /// The number of blocks that the pass has stamped as being near a change.
    pub(super) disturbed_blocks: AtomicUsize,
    /// The population after each generation, if the output is [`PassOutput::Counted`].
    pub(super) populations: [AtomicU64; HALO],
}

/// Counts of what one generation has changed.
#[derive(Default)]
pub(super) struct Difference {
    /// The number of cells whose state has changed.
    pub(super) changed: u64,
    /// The population after the generation, less the population before it.
    pub(super) growth: i64,
}

impl Difference {
    /// Compares the sources of a finished pass with its targets. If the pass stamped the blocks near its changes, only
    /// those are read, so the cost follows the activity and not the size of the grid.
    pub(super) fn of(pass: &Pass, targets: &[Bitmap]) -> Self {
        let (mut difference, grid) = (Self::default(), pass.source.grid());
        let mut add = |area: GridArea| difference.add(&area, pass.sources, targets);
        match pass.output {
            PassOutput::Stamped(stamps, stamp) => stamps.areas_stamped(stamp).for_each(add),
            _ => add(GridArea { columns: 0..grid.width.into(), rows: 0..grid.height.into() }),
        }
        difference
    }

    fn add(&mut self, GridArea { columns, rows }: &GridArea, sources: &[&Bitmap], targets: &[Bitmap]) {
        for y in rows.start as usize..rows.end as usize {
            for word in columns.start as usize / 64..(columns.end as usize).div_ceil(64) {
                let pairs = sources.iter().zip(targets);
                let differing = pairs.fold(0, |all, (before, after)| all | before.row(y)[word] ^ after.row(y)[word]);
                if differing != 0 {
                    let left = 64 * word as i64;
                    let count = |bits: u64| (bits & bit_range(columns.start - left..columns.end - left)).count_ones();
                    self.changed += u64::from(count(differing));
                    self.growth +=
                        i64::from(count(targets[0].row(y)[word])) - i64::from(count(sources[0].row(y)[word]));
                }
            }
        }
    }
}
