//! The cells of a subgrid, and the scratch space that its kernels work in.

use std::ops::Range;

use crate::cells::geometry::Parity;
use crate::circuit::simd::MOST_LANES;

/// The size of a subgrid's planes. Rows follow each other with no gap, so the neighbours of a word are at fixed
/// distances from it. The ends of a row therefore see the ends of other rows, but that affects only the halo, which is
/// discarded.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct SubgridShape {
    /// The number of words in a row that hold cells.
    pub(super) words: usize,
    /// The number of words from one row to the next, which is a whole number of vectors.
    pub(super) stride: usize,
    pub(super) rows: usize,
}

impl SubgridShape {
    /// The index in a plane of a row's first word. There is padding before the first row and after the last, so that
    /// kernels can read a little beyond them.
    #[inline(always)]
    pub(super) fn start_of(self, row: usize) -> usize {
        MOST_LANES + row * self.stride
    }

    #[inline(always)]
    pub(super) fn words_of(self, rows: Range<usize>) -> Range<usize> {
        self.start_of(rows.start)..self.start_of(rows.end)
    }

    /// The number of words in a plane, padding included.
    pub(super) fn length(self) -> usize {
        self.start_of(self.rows + 2) + MOST_LANES
    }

    /// Grows `planes` to at least `count`, each long enough for this shape. They are not cleared.
    pub(super) fn reserve_planes(self, planes: &mut Vec<Vec<u64>>, count: usize) {
        planes.resize(planes.len().max(count), Vec::new());
        planes.iter_mut().for_each(|plane| plane.resize(plane.len().max(self.length()), 0));
    }
}

/// A rectangle of cells, halo included, that is small enough to be stepped in the cache.
#[derive(Default)]
pub(crate) struct Subgrid {
    pub(super) shape: SubgridShape,
    /// The planes of the state.
    pub(super) planes: Vec<Vec<u64>>,
    /// The cells that stay in state 0.
    pub(super) blocked: Vec<u64>,
    /// The parity of the first cell, which decides the way that triangles point and where a Margolus rule's blocks lie.
    pub(crate) corner: Parity,
    /// Scratch planes for the facts about each cell that its neighbours need, such as whether it is live.
    pub(super) signals: Vec<Vec<u64>>,
    /// Scratch planes for what each cell learns from its neighbours, such as whether their count gives birth or
    /// survival.
    pub(super) answers: Vec<Vec<u64>>,
    /// Scratch space for kernels that hold a byte or a count for each cell.
    pub(super) scratch: [Vec<u32>; 2],
}

impl Subgrid {
    /// Gives the subgrid a new shape, with no cell blocked. The caller must then write all of its cells.
    pub(super) fn reshape(&mut self, shape: SubgridShape, planes: usize) {
        self.shape = shape;
        shape.reserve_planes(&mut self.planes, planes);
        self.blocked.clear();
        self.blocked.resize(shape.length(), 0);
    }

    pub(crate) fn stride(&self) -> usize {
        self.shape.stride
    }

    /// All the rows of a plane, [`Self::stride`] words apart.
    #[inline(always)]
    pub(crate) fn plane(&self, plane: usize) -> &[u64] {
        &self.planes[plane][self.shape.words_of(0..self.shape.rows)]
    }

    #[inline(always)]
    pub(crate) fn plane_mut(&mut self, plane: usize) -> &mut [u64] {
        &mut self.planes[plane][self.shape.words_of(0..self.shape.rows)]
    }

    pub(crate) fn blocked_mut(&mut self) -> &mut [u64] {
        &mut self.blocked[self.shape.words_of(0..self.shape.rows)]
    }
}
