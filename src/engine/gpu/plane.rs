//! One bit for each cell of a grid, in a texture. `shaders/plane.wgsl` describes the arrangement.

use std::ops::Range;

use rayon::prelude::*;

use super::Device;
use super::texel::{self, TEXEL_BYTES, TEXEL_CELLS};
use super::uniform::uniform;
use crate::error::{Error, Result};
use crate::world::bitmap::Bitmap;
use crate::world::{Grid, Layer};

/// Running out of memory while staging a transfer loses the device, so transfers stay small.
const TRANSFER_BYTES: u32 = 8 << 20;

uniform! {
    pub(crate) struct Layout {
        width: u32,
        height: u32,
        /// Texels in a row of the grid.
        columns: u32,
        page_column_bits: u32,
        page_row_bits: u32,
        pages_across: u32,
    }
}

impl Layout {
    pub(super) fn new(grid: Grid, limits: &wgpu::Limits) -> Result<Self> {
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
                "a {grid} grid needs {pages} texture layers of side {side}, and the adapter has {most_layers}; use --engine cpu"
            ))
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

    pub(super) fn bytes(&self) -> u64 {
        let size = self.size();
        u64::from(size.width * TEXEL_BYTES) * u64::from(size.height) * u64::from(size.depth_or_array_layers)
    }

    pub(super) fn texels(&self) -> u64 {
        u64::from(self.columns) * u64::from(self.height)
    }

    pub(crate) fn grid(&self) -> Grid {
        Grid { width: self.width, height: self.height }
    }

    /// Runs of rows that lie in one row of pages and are small enough to move at once.
    fn transfers(&self) -> impl Iterator<Item = Range<u32>> {
        let fitting = (TRANSFER_BYTES / self.row_pitch()).max(1);
        let rows = 1 << fitting.ilog2().min(self.page_row_bits);
        (0..self.height).step_by(rows as usize).map(move |top| top..self.height.min(top + rows))
    }

    /// Bytes between rows in a transfer.
    fn row_pitch(&self) -> u32 {
        (self.columns * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }
}

pub(crate) struct Plane {
    pub(crate) layout: Layout,
    texture: wgpu::Texture,
    pub(crate) view: wgpu::TextureView,
}

/// The part of a transfer that lies in one page.
struct Part<'a> {
    texture: wgpu::TexelCopyTextureInfo<'a>,
    bytes: wgpu::TexelCopyBufferLayout,
    size: wgpu::Extent3d,
}

impl Plane {
    /// A plane of dead cells.
    pub(super) fn new(device: &Device, layout: Layout) -> Result<Self> {
        use wgpu::TextureUsages as Usage;
        let usage = Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let descriptor = super::texture_descriptor(layout.size(), wgpu::TextureFormat::Rgba32Uint, usage);
        let texture = device.allocate(|raw| raw.create_texture(&descriptor))?;
        let view = texture.create_view(&Default::default());
        Ok(Self { layout, texture, view })
    }

    fn parts(&self, rows: &Range<u32>) -> impl Iterator<Item = Part<'_>> {
        let (layout, top, height) = (self.layout, rows.start, rows.end - rows.start);
        (0..layout.pages_across).map(move |page| {
            let column = page << layout.page_column_bits;
            let z = (top >> layout.page_row_bits) * layout.pages_across + page;
            let origin = wgpu::Origin3d { x: 0, y: top % (1 << layout.page_row_bits), z };
            let width = (layout.columns - column).min(1 << layout.page_column_bits);
            Part {
                texture: wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                bytes: wgpu::TexelCopyBufferLayout {
                    offset: u64::from(column * TEXEL_BYTES),
                    bytes_per_row: Some(layout.row_pitch()),
                    rows_per_image: None,
                },
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            }
        })
    }

    /// Sets the cells of a layer, in a plane that is still blank.
    pub(super) fn upload(&self, device: &Device, layer: &Layer) -> Result<()> {
        let (stride, pitch) = (self.layout.width.div_ceil(64) as usize, self.layout.row_pitch() as usize);
        for rows in self.layout.transfers().filter(|_| !layer.is_blank()) {
            let mut words = vec![0; rows.len() * stride];
            layer.fill_rows(self.layout.grid(), rows.start, &mut words, stride);
            if words.iter().any(|&word| word != 0) {
                let mut texels = vec![0; rows.len() * pitch];
                words
                    .par_chunks(stride)
                    .zip(texels.par_chunks_mut(pitch))
                    .for_each(|(row, texels)| texel::pack(bytemuck::cast_slice(row), texels));
                for part in self.parts(&rows) {
                    device.queue.write_texture(part.texture, &texels, part.bytes, part.size);
                }
                device.execute(|_| {})?;
            }
        }
        Ok(())
    }

    pub(super) fn download(&self, device: &Device) -> Result<Bitmap> {
        let mut bitmap = Bitmap::new(self.layout.grid())?;
        let (pitch, used) = (self.layout.row_pitch() as usize, self.layout.width.div_ceil(8) as usize);
        let stride = bitmap.stride();
        for rows in self.layout.transfers() {
            let bytes = device.read_back((rows.len() * pitch) as u64, |encoder, buffer| {
                for part in self.parts(&rows) {
                    encoder.copy_texture_to_buffer(
                        part.texture,
                        wgpu::TexelCopyBufferInfo { buffer, layout: part.bytes },
                        part.size,
                    );
                }
            })?;
            let words = bitmap.rows_mut()[rows.start as usize * stride..].par_chunks_mut(stride);
            words
                .zip(bytes.par_chunks(pitch))
                .for_each(|(row, texels)| texel::unpack(texels, &mut bytemuck::cast_slice_mut(row)[..used]));
        }
        Ok(bitmap)
    }
}
