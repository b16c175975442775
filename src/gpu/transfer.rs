//! Moves cells between main memory and a plane: all of them, or the pieces that an edit touches.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::plane::DevicePlane;
use super::texel::{self, TEXEL_BYTES, TEXEL_CELLS};
use crate::cells::Layer;
use crate::cells::bitmap::Bitmap;
use crate::cells::piece::{self, Piece};
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::memory::Budget;

/// Running out of memory while staging a transfer loses the device, so transfers stay small.
const TRANSFER_BYTES: u32 = 8 << 20;

/// Columns at which both a word of 64 cells and a texel begin.
const PIECE_ALIGNMENT: u32 = 448;
const _: () = assert!(PIECE_ALIGNMENT.is_multiple_of(TEXEL_CELLS) && PIECE_ALIGNMENT.is_multiple_of(u64::BITS));

/// A rectangle of cells that starts at a texel.
struct Transfer<'a> {
    plane: &'a DevicePlane,
    columns: Range<u32>,
    rows: Range<u32>,
}

impl Transfer<'_> {
    fn texels(&self) -> Range<u32> {
        self.columns.start / TEXEL_CELLS..self.columns.end.div_ceil(TEXEL_CELLS)
    }

    /// Bytes between rows of texels in main memory.
    fn pitch(&self) -> u32 {
        (self.texels().len() as u32 * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    fn copies(
        &self,
    ) -> impl Iterator<Item = (wgpu::TexelCopyTextureInfo<'_>, wgpu::TexelCopyBufferLayout, wgpu::Extent3d)> {
        self.plane.layout.pages_of(&self.texels(), &self.rows).map(|part| {
            let (column, row) = (part.columns.start - self.texels().start, part.rows.start - self.rows.start);
            let offset = u64::from(row * self.pitch() + column * TEXEL_BYTES);
            let (width, height) = (part.columns.len() as u32, part.rows.len() as u32);
            (
                wgpu::TexelCopyTextureInfo { origin: part.origin, ..self.plane.texture.as_image_copy() },
                wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(self.pitch()), rows_per_image: None },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            )
        })
    }

    fn write(&self, words: &[u64], stride: usize) -> Result<()> {
        let (device, pitch) = (&self.plane.device, self.pitch() as usize);
        let mut texels = vec![0; self.rows.len() * pitch];
        let rows = words.par_chunks(stride).zip(texels.par_chunks_mut(pitch));
        rows.for_each(|(row, texels)| texel::pack(bytemuck::cast_slice(row), texels));
        self.copies().for_each(|(texture, layout, size)| device.queue.write_texture(texture, &texels, layout, size));
        device.execute(|_| {})
    }

    fn read(&self, words: &mut [u64], stride: usize) -> Result<()> {
        let (pitch, used) = (self.pitch() as usize, self.columns.len().div_ceil(8));
        let texels = self.plane.device.read_back((self.rows.len() * pitch) as u64, |encoder, buffer| {
            for (texture, layout, size) in self.copies() {
                encoder.copy_texture_to_buffer(texture, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
            }
        })?;
        let rows = words.par_chunks_mut(stride).zip(texels.par_chunks(pitch));
        rows.for_each(|(row, texels)| texel::unpack(texels, &mut bytemuck::cast_slice_mut(row)[..used]));
        Ok(())
    }
}

impl DevicePlane {
    /// The whole grid, in runs of rows that are small enough to move at once.
    fn transfers(&self) -> impl Iterator<Item = Transfer<'_>> {
        let (width, height) = (self.layout.width, self.layout.height);
        let transfer = move |rows: Range<u32>| Transfer { plane: self, columns: 0..width, rows };
        let rows = (TRANSFER_BYTES / transfer(0..1).pitch()).max(1);
        (0..height).step_by(rows as usize).map(move |top| transfer(top..height.min(top + rows)))
    }

    fn transfer_of(&self, piece: &Piece) -> Transfer<'_> {
        Transfer { plane: self, columns: piece.columns.clone(), rows: piece.rows.clone() }
    }

    /// Sets the cells of a layer, in a plane that is still blank.
    pub(crate) fn upload(&self, layer: &Layer) -> Result<()> {
        let stride = self.layout.width.div_ceil(64) as usize;
        for transfer in self.transfers().filter(|_| !layer.is_blank()) {
            let mut words = vec![0; transfer.rows.len() * stride];
            layer.fill_rows(self.layout.grid(), transfer.rows.start, &mut words, stride);
            if words.iter().any(|&word| word != 0) {
                transfer.write(&words, stride)?;
            }
        }
        Ok(())
    }

    pub(crate) fn download(&self, budget: Budget) -> Result<Bitmap> {
        let mut bitmap = Bitmap::new(self.layout.grid(), budget)?;
        let stride = bitmap.stride();
        for transfer in self.transfers() {
            transfer.read(&mut bitmap.rows_mut()[transfer.rows.start as usize * stride..], stride)?;
        }
        Ok(bitmap)
    }

    /// The cells that are also in `mask`, at a cost that follows the mask.
    pub(crate) fn intersection(&self, mask: &Quadtree, budget: Budget) -> Result<Arc<Quadtree>> {
        piece::gather(mask, self.layout.grid(), PIECE_ALIGNMENT, budget, |piece| self.read(piece))
    }

    fn read(&self, piece: &Piece) -> Result<Vec<u64>> {
        let mut words = vec![0; piece.rows.len() * piece.stride()];
        self.transfer_of(piece).read(&mut words, piece.stride()).map(|()| words)
    }

    /// Flips every cell of `cells`, which lie within the grid.
    pub(crate) fn toggle(&self, cells: &Quadtree) -> Result<()> {
        for piece in Piece::covering(cells, self.layout.grid(), PIECE_ALIGNMENT) {
            let mut words = self.read(&piece)?;
            words.iter_mut().zip(piece.read(cells)).for_each(|(word, flips)| *word ^= flips);
            self.transfer_of(&piece).write(&words, piece.stride())?;
        }
        Ok(())
    }
}
