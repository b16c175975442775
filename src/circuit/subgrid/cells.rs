//! The cells of a subgrid, and room for the work on them.

use std::ops::Range;

use crate::circuit::simd::MOST_LANES;

/// Rows follow each other with no gap, so the neighbours of a word are at fixed distances from it. The ends of a row
/// see those of other rows, which only spoils the halo a little sooner than it would be anyway.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct SubgridShape {
    /// The words of a row that matter, and those from one row to the next, which are whole vectors.
    pub(super) words: usize,
    pub(super) stride: usize,
    pub(super) rows: usize,
}

impl SubgridShape {
    /// Where a row starts in a plane. Before the first and after the last there is room to read a little further.
    #[inline(always)]
    pub(super) fn start_of(self, row: usize) -> usize {
        MOST_LANES + row * self.stride
    }

    #[inline(always)]
    pub(super) fn words_of(self, rows: Range<usize>) -> Range<usize> {
        self.start_of(rows.start)..self.start_of(rows.end)
    }

    pub(super) fn length(self) -> usize {
        self.start_of(self.rows + 2) + MOST_LANES
    }

    /// Grows `planes` to at least `count`, each long enough for this shape. They are not cleared.
    pub(super) fn reserve_planes(self, planes: &mut Vec<Vec<u64>>, count: usize) {
        planes.resize(planes.len().max(count), Vec::new());
        planes.iter_mut().for_each(|plane| plane.resize(plane.len().max(self.length()), 0));
    }
}

#[derive(Default)]
pub(crate) struct Subgrid {
    pub(super) shape: SubgridShape,
    /// The planes of the state.
    pub(super) planes: Vec<Vec<u64>>,
    /// The cells that stay in state 0.
    pub(super) blocked: Vec<u64>,
    /// Whether the coordinates of the first cell have an odd sum, which matters to triangles.
    pub(crate) has_odd_corner: bool,
    pub(super) signals: Vec<Vec<u64>>,
    pub(super) answers: Vec<Vec<u64>>,
    /// For kernels that hold a cell in more than a bit.
    pub(super) scratch: [Vec<u32>; 2],
}

impl Subgrid {
    /// Takes another shape, with nothing blocked. All of its cells are then to be written.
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
