//! Where the cells of a grid lie in textures. `shaders/plane.wgsl` describes the arrangement.

use std::ops::Range;
use std::sync::Arc;

use super::texel::{TEXEL_BYTES, TEXEL_CELLS};
use crate::cells::Grid;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::uniform::uniform;

/// A plane that is too large for one texture is split into slabs, and each slab keeps a copy of this many rows from the
/// slabs above and below. That is as far as a pass of the most generations reads.
const GHOST_ROWS: u32 = 16;
/// The most bytes in one texture. Drivers refuse larger textures, whatever limit they report for buffers.
const LARGEST_TEXTURE: u64 = 3 << 29;

uniform! {
    /// The layout of a *slab*, which is a range of a grid's rows that is stored in one array texture. Each layer of the
    /// texture is a *page*, whose sides are powers of two.
    pub(crate) struct SlabLayout {
        /// The width and height of the whole grid, in cells.
        width: u32,
        height: u32,
        /// The number of texels in a row.
        columns: u32,
        /// The slab's own rows of the grid are those from `top` up to `bottom`. It also stores `ghost_rows` rows on
        /// each side, which are copies from the neighbouring slabs.
        top: u32,
        bottom: u32,
        ghost_rows: u32,
        page_column_bits: u32,
        page_row_bits: u32,
        pages_across: u32,
    }
}

/// A rectangle of texels that lies within one page, which is one layer of a plane's array texture.
pub(super) struct PagePart {
    pub(super) columns: Range<u32>,
    /// The rows, counted from the top of what the slab stores, including the rows copied from the slab above.
    pub(super) rows: Range<u32>,
    pub(super) origin: wgpu::Origin3d,
}

impl SlabLayout {
    fn new(grid: Grid, rows: Range<u32>, ghost_rows: u32, limits: &wgpu::Limits) -> Result<Self> {
        let (Grid { width, height }, Range { start: top, end: bottom }) = (grid, rows);
        let columns = width.div_ceil(TEXEL_CELLS);
        let (side_bits, most_layers) = (limits.max_texture_dimension_2d.ilog2(), limits.max_texture_array_layers);
        // The last page along a side is partly unused. Aim for about sixteen pages along it, so that the waste is
        // small.
        let fine = |length: u32| length.div_ceil(16).max(length.min(32)).next_power_of_two().ilog2().min(side_bits);
        let across = if columns <= 1 << side_bits { side_bits } else { fine(columns) };
        let choices = [(across, fine(bottom - top + 2 * ghost_rows)), (across, side_bits), (side_bits, side_bits)];
        let layouts = choices.map(|(page_column_bits, page_row_bits)| {
            let pages_across = columns.div_ceil(1 << page_column_bits);
            Self { width, height, columns, top, bottom, ghost_rows, page_column_bits, page_row_bits, pages_across }
        });
        layouts.into_iter().find(|layout| layout.pages() <= most_layers.into()).ok_or_else(|| {
            let (pages, side) = (layouts[2].pages(), 1 << side_bits);
            Error::too_large(format!(
                "a {grid} grid needs {pages} texture layers of side {side}, and the adapter has {most_layers}"
            ))
            .with_remedy(Remedy::UseEngine(&[EngineKind::Cpu]))
        })
    }

    pub(crate) fn own_rows(&self) -> u32 {
        self.bottom - self.top
    }

    fn stored_rows(&self) -> u32 {
        self.own_rows() + 2 * self.ghost_rows
    }

    fn pages(&self) -> u64 {
        u64::from(self.pages_across) * u64::from(self.stored_rows().div_ceil(1 << self.page_row_bits))
    }

    pub(super) fn size(&self) -> wgpu::Extent3d {
        wgpu::Extent3d {
            width: self.columns.min(1 << self.page_column_bits),
            height: self.stored_rows().min(1 << self.page_row_bits),
            // Always have two layers, because OpenGL treats a texture of one layer as not being an array.
            depth_or_array_layers: self.pages().max(2) as u32,
        }
    }

    fn bytes(&self) -> u64 {
        let size = self.size();
        u64::from(size.width * TEXEL_BYTES) * u64::from(size.height) * u64::from(size.depth_or_array_layers)
    }

    /// Cuts a rectangle of texels along the edges of the pages. `rows` count from the first row that the slab stores.
    pub(super) fn pages_of(self, columns: Range<u32>, rows: Range<u32>) -> impl Iterator<Item = PagePart> {
        let cut = |range: Range<u32>, bits: u32| {
            let pages = range.start >> bits..=(range.end - 1) >> bits;
            pages.map(move |page| (page, range.start.max(page << bits)..range.end.min((page + 1) << bits)))
        };
        cut(rows, self.page_row_bits).flat_map(move |(page_row, rows)| {
            cut(columns.clone(), self.page_column_bits).map(move |(page_column, columns)| {
                let (x, y) = (columns.start % (1 << self.page_column_bits), rows.start % (1 << self.page_row_bits));
                let origin = wgpu::Origin3d { x, y, z: page_row * self.pages_across + page_column };
                PagePart { columns, rows: rows.clone(), origin }
            })
        })
    }
}

/// The layout of a plane, as its slabs from the top down. There is one slab, unless that would be too large to
/// allocate.
#[derive(Clone)]
pub(crate) struct PlaneLayout(Arc<[SlabLayout]>);

impl PlaneLayout {
    /// The first row of every slab is a multiple of this.
    pub(crate) const SLAB_ALIGNMENT: u32 = 32;

    pub(crate) fn new(grid: Grid, limits: &wgpu::Limits) -> Result<Self> {
        let most_bytes = limits.max_buffer_size.min(LARGEST_TEXTURE);
        let row_bytes = u64::from(grid.width.div_ceil(TEXEL_CELLS)) * u64::from(TEXEL_BYTES);
        // Find the most rows that a slab can store. Cutting a very wide grid into pages may add an eighth to its size.
        let stored = 1u64 << (most_bytes / 9 * 8 / row_bytes).max(1).ilog2();
        // Divide those rows into sixteen pages. Fifteen hold the slab's own rows. The sixteenth is left for the rows
        // copied from neighbouring slabs and, in the last slab, for a few leftover rows of the grid.
        let (page, whole) = (stored / 16, SlabLayout::new(grid, 0..grid.height, 0, limits));
        let own = u32::try_from(15 * page).unwrap_or(u32::MAX);
        let count = grid.height.saturating_sub(GHOST_ROWS).div_ceil(own.max(1));
        if page < u64::from(2 * Self::SLAB_ALIGNMENT)
            || count < 2
            || whole.as_ref().is_ok_and(|whole| whole.bytes() <= most_bytes)
        {
            return Ok(Self([whole?].into()));
        }
        let end = |slab: u32| if slab + 1 == count { grid.height } else { (slab + 1) * own };
        (0..count)
            .map(|slab| SlabLayout::new(grid, slab * own..end(slab), GHOST_ROWS, limits))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub(crate) fn slabs(&self) -> &[SlabLayout] {
        &self.0
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.0.iter().map(SlabLayout::bytes).sum()
    }

    pub(crate) fn columns(&self) -> u32 {
        self.0[0].columns
    }

    pub(crate) fn texels(&self) -> u64 {
        u64::from(self.columns()) * self.grid().height()
    }

    pub(crate) fn grid(&self) -> Grid {
        Grid { width: self.0[0].width, height: self.0[0].height }
    }
}
