//! The record by which the `cpu` engine skips settled parts of a grid. The grid is cut into *blocks*, as wide as a
//! strip and eight rows tall. A block's *stamp* is the number of the last pass or edit that changed a cell near it. A
//! block with a recent stamp is *awake* and must be stepped, and the rest *sleep*. `engine/sleep.rs` has the method.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use super::area::GridArea;
use crate::cells::Grid;
use crate::cells::tree::{LEAF_LEVEL, LEAF_SIDE, Quadtree, VisitArea};
use crate::engine::sleep::Awake;
use crate::error::Result;
use crate::memory::{Budget, Lease};
use crate::world::Boundary;

pub(super) const BLOCK_ROWS: usize = 8;
/// Two runs of rows that need stepping are stepped as one if at most this many settled blocks lie between them, because
/// stepping the gap costs less than a second halo.
const JOINED_GAP: usize = 1;

pub(super) struct Stamps {
    /// The stamp of every block: strip by strip from the left, and within a strip from the top.
    blocks: Vec<AtomicU32>,
    blocks_down: usize,
    strip_cells: usize,
    /// The distance in cells that a change can travel in one pass. Every block this near to a changed cell is stamped.
    reach: u32,
    grid: Grid,
    boundary: Boundary,
    _lease: Lease,
}

impl Stamps {
    pub(super) fn new(grid: Grid, boundary: Boundary, strip_cells: usize, reach: u32, budget: Budget) -> Result<Self> {
        let blocks_down = (grid.height as usize).div_ceil(BLOCK_ROWS);
        let (count, mut lease) = (blocks_down * (grid.width as usize).div_ceil(strip_cells), budget.lease());
        lease.grow_to((count * size_of::<AtomicU32>()) as u64)?;
        let blocks = std::iter::repeat_with(AtomicU32::default).take(count).collect();
        Ok(Self { blocks, blocks_down, strip_cells, reach, grid, boundary, _lease: lease })
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.len()
    }

    /// Calls `found` with each run of rows, within `rows` of a strip, that must be stepped because `awake` includes the
    /// stamps of its blocks. `rows` must start at the top of a block.
    ///
    /// Another thread may already have overwritten a stamp with that of the pass in progress, so blocks with that stamp
    /// count as awake too.
    pub(super) fn for_each_awake(
        &self,
        strip: usize,
        rows: Range<usize>,
        awake: Awake,
        mut found: impl FnMut(Range<usize>),
    ) {
        let awake = awake.with_next_event();
        let mut report = |blocks: Range<usize>| found(blocks.start * BLOCK_ROWS..rows.end.min(blocks.end * BLOCK_ROWS));
        let blocks = rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS);
        let stamps = blocks.clone().zip(&self.blocks[strip * self.blocks_down..][blocks]);
        let mut open: Option<Range<usize>> = None;
        for (block, _) in stamps.filter(|(_, stamp)| awake.includes(stamp.load(Ordering::Relaxed))) {
            match &mut open {
                Some(stretch) if block <= stretch.end + JOINED_GAP => stretch.end = block + 1,
                _ => open.replace(block..block + 1).into_iter().for_each(&mut report),
            }
        }
        open.into_iter().for_each(report);
    }

    /// Returns whether [`Self::for_each_awake`] might report any block that overlaps an area. The area must lie within
    /// the grid.
    pub(super) fn may_be_stepped(&self, GridArea { columns, rows }: &GridArea, awake: Awake) -> bool {
        let first = (rows.start as usize / BLOCK_ROWS).saturating_sub(JOINED_GAP);
        let blocks = first..self.blocks_down.min((rows.end as usize).div_ceil(BLOCK_ROWS) + JOINED_GAP);
        let strips = columns.start as usize / self.strip_cells..(columns.end as usize).div_ceil(self.strip_cells);
        let mut stamps = strips.flat_map(|strip| &self.blocks[strip * self.blocks_down..][blocks.clone()]);
        stamps.any(|stamp| awake.with_next_event().includes(stamp.load(Ordering::Relaxed)))
    }

    /// Yields the area of each block whose stamp equals `stamp`.
    pub(super) fn areas_stamped(&self, stamp: u32) -> impl Iterator<Item = GridArea> {
        let stamped = self.blocks.iter().enumerate().filter(move |(_, own)| own.load(Ordering::Relaxed) == stamp);
        stamped.map(|(at, _)| {
            let span = |nth: usize, length: usize, side: u32| {
                (nth * length) as i64..i64::from(side).min(((nth + 1) * length) as i64)
            };
            GridArea {
                columns: span(at / self.blocks_down, self.strip_cells, self.grid.width),
                rows: span(at % self.blocks_down, BLOCK_ROWS, self.grid.height),
            }
        })
    }

    /// Records that a rectangle of cells has changed, by writing `stamp` on every block that the change can reach in
    /// one pass. Returns how many of those blocks did not have that stamp yet.
    pub(super) fn disturb(&self, columns: Range<i64>, rows: Range<i64>, stamp: u32) -> usize {
        let blocks = |cells: Range<usize>, side: usize| cells.start / side..cells.end.div_ceil(side);
        let mut count = 0;
        for strip in self.within_reach(columns, self.grid.width).flat_map(|cells| blocks(cells, self.strip_cells)) {
            for rows in self.within_reach(rows.clone(), self.grid.height) {
                for block in &self.blocks[strip * self.blocks_down..][blocks(rows, BLOCK_ROWS)] {
                    count += usize::from(block.load(Ordering::Relaxed) != stamp);
                    block.store(stamp, Ordering::Relaxed);
                }
            }
        }
        count
    }

    /// Stamps the blocks within reach of the cells that an edit flips.
    pub(super) fn disturb_around(&self, cells: &Quadtree, stamp: u32) {
        let corner = self.grid.corner().minus(&cells.root_square().origin);
        let area = VisitArea { corner, width: self.grid.width.into(), height: self.grid.height.into(), unit: 0 };
        let within = |start: i64, side: i64| start.max(0)..side.min(start + LEAF_SIDE as i64);
        cells.visit(&area, LEAF_LEVEL, &mut |x, y, _| {
            self.disturb(within(x, area.width), within(y, area.height), stamp);
        });
    }

    /// Widens a range of cells along one axis by the reach of a pass, and fits it to a grid `side` cells long. The
    /// result has a second range if it wraps round a torus.
    fn within_reach(&self, cells: Range<i64>, side: u32) -> impl Iterator<Item = Range<usize>> + use<> {
        let (start, end, side) =
            (cells.start - i64::from(self.reach), cells.end + i64::from(self.reach), i64::from(side));
        let round = match self.boundary {
            Boundary::Periodic if start < 0 => (side + start).max(0)..side,
            Boundary::Periodic if end > side => 0..(end - side).min(side),
            Boundary::Periodic | Boundary::Dead => 0..0,
        };
        let parts = [start.max(0)..end.min(side), round].into_iter().filter(|part| !part.is_empty());
        parts.map(|part| part.start as usize..part.end as usize)
    }
}
