//! One bit for each cell of a grid, in a texture. `shaders/plane.wgsl` describes the arrangement.

use std::ops::Range;
use std::sync::Arc;

use super::device::{Device, texture_descriptor};
use super::texel::{TEXEL_BYTES, TEXEL_CELLS};
use crate::cells::Grid;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::memory::{Budget, Lease};
use crate::uniform::uniform;

uniform! {
    pub(crate) struct PlaneLayout {
        width: u32,
        height: u32,
        /// Texels in a row of the grid.
        columns: u32,
        page_column_bits: u32,
        page_row_bits: u32,
        pages_across: u32,
    }
}

impl PlaneLayout {
    pub(crate) fn new(grid: Grid, limits: &wgpu::Limits) -> Result<Self> {
        let columns = grid.width.div_ceil(TEXEL_CELLS);
        let (side_bits, most_layers) = (limits.max_texture_dimension_2d.ilog2(), limits.max_texture_array_layers);
        // About sixteen pages along a side keep the unused part of the last one small.
        let fine = |length: u32| length.div_ceil(16).max(length.min(32)).next_power_of_two().ilog2().min(side_bits);
        let across = if columns <= 1 << side_bits { side_bits } else { fine(columns) };
        let choices = [(across, fine(grid.height)), (across, side_bits), (side_bits, side_bits)];
        let layouts = choices.map(|(page_column_bits, page_row_bits)| {
            let pages_across = columns.div_ceil(1 << page_column_bits);
            Self { width: grid.width, height: grid.height, columns, page_column_bits, page_row_bits, pages_across }
        });
        layouts.into_iter().find(|layout| layout.pages() <= most_layers.into()).ok_or_else(|| {
            let (pages, side) = (layouts[2].pages(), 1 << side_bits);
            Error::too_large(format!(
                "a {grid} grid needs {pages} texture layers of side {side}, and the adapter has {most_layers}"
            ))
            .with_remedy(Remedy::UseEngine(&[EngineKind::Cpu]))
        })
    }

    fn pages(&self) -> u64 {
        u64::from(self.pages_across) * u64::from(self.height.div_ceil(1 << self.page_row_bits))
    }

    fn size(&self) -> wgpu::Extent3d {
        wgpu::Extent3d {
            width: self.columns.min(1 << self.page_column_bits),
            height: self.height.min(1 << self.page_row_bits),
            // OpenGL takes a texture of one layer for one that is not an array.
            depth_or_array_layers: self.pages().max(2) as u32,
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        let size = self.size();
        u64::from(size.width * TEXEL_BYTES) * u64::from(size.height) * u64::from(size.depth_or_array_layers)
    }

    pub(crate) fn texels(&self) -> u64 {
        u64::from(self.columns) * u64::from(self.height)
    }

    pub(crate) fn grid(&self) -> Grid {
        Grid { width: self.width, height: self.height }
    }

    /// Cuts some columns of texels and some rows along the edges of the pages.
    pub(crate) fn pages_of(self, columns: &Range<u32>, rows: &Range<u32>) -> impl Iterator<Item = PagePart> + use<> {
        let cut = |range: Range<u32>, bits: u32| {
            let pages = range.start >> bits..=(range.end - 1) >> bits;
            pages.map(move |page| (page, range.start.max(page << bits)..range.end.min((page + 1) << bits)))
        };
        let columns = columns.clone();
        cut(rows.clone(), self.page_row_bits).flat_map(move |(page_row, rows)| {
            cut(columns.clone(), self.page_column_bits).map(move |(page_column, columns)| {
                let (x, y) = (columns.start % (1 << self.page_column_bits), rows.start % (1 << self.page_row_bits));
                let origin = wgpu::Origin3d { x, y, z: page_row * self.pages_across + page_column };
                PagePart { columns, rows: rows.clone(), origin }
            })
        })
    }
}

pub(crate) struct PagePart {
    pub(crate) columns: Range<u32>,
    pub(crate) rows: Range<u32>,
    pub(crate) origin: wgpu::Origin3d,
}

pub(crate) struct DevicePlane {
    pub(crate) layout: PlaneLayout,
    pub(crate) device: Arc<Device>,
    pub(crate) texture: wgpu::Texture,
    pub(crate) view: wgpu::TextureView,
    _lease: Lease,
}

impl DevicePlane {
    /// A plane of dead cells.
    pub(crate) fn new(device: &Arc<Device>, layout: PlaneLayout, budget: Budget) -> Result<Self> {
        use wgpu::TextureUsages as Usage;
        let mut lease = budget.lease();
        lease.grow_to(layout.bytes())?;
        let usage = Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let descriptor = texture_descriptor(layout.size(), wgpu::TextureFormat::Rgba32Uint, usage);
        let texture = device.allocate(|raw| raw.create_texture(&descriptor))?;
        let view = texture.create_view(&Default::default());
        Ok(Self { layout, device: device.clone(), texture, view, _lease: lease })
    }
}
