//! Moves rectangles of cells between main memory and a plane.

use std::ops::Range;

use super::device_plane::DevicePlane;
use super::submission::Submission;
use super::texel::{self, TEXEL_BYTES, TEXEL_CELLS};
use crate::cells::Plane;
use crate::cells::bitmap::Bitmap;
use crate::cells::piece::Piece;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;

/// The most bytes in one transfer of a whole plane's rows. Transfers stay small because running out of memory while
/// staging one loses the device.
const TRANSFER_BYTES: u32 = 8 << 20;

/// The rectangles into which an edit is cut start at multiples of this many cells, where both a 64-cell word in main
/// memory and a 112-cell texel begin.
pub(crate) const PIECE_ALIGNMENT: u32 = 448;
const _: () = assert!(PIECE_ALIGNMENT.is_multiple_of(TEXEL_CELLS) && PIECE_ALIGNMENT.is_multiple_of(u64::BITS));

/// A rectangle of cells to move to or from the device. Its left edge is at the start of a texel.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Transfer {
    columns: Range<u32>,
    pub(crate) rows: Range<u32>,
}

type TextureCopy<'a> = (wgpu::TexelCopyTextureInfo<'a>, wgpu::TexelCopyBufferLayout, wgpu::Extent3d);

impl Transfer {
    pub(crate) fn of(piece: &Piece) -> Self {
        Self { columns: piece.columns.clone(), rows: piece.rows.clone() }
    }

    pub(crate) fn texels(&self) -> Range<u32> {
        self.columns.start / TEXEL_CELLS..self.columns.end.div_ceil(TEXEL_CELLS)
    }

    /// Returns the number of bytes from one row of texels to the next in a staging buffer.
    pub(crate) fn pitch(&self) -> u32 {
        (self.texels().len() as u32 * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.rows.len() as u64 * u64::from(self.pitch())
    }

    fn copies<'a>(&self, plane: &'a DevicePlane) -> Vec<TextureCopy<'a>> {
        let mut copies = Vec::new();
        for slab in &plane.slabs {
            let layout = slab.layout;
            let (top, bottom) = (self.rows.start.max(layout.top), self.rows.end.min(layout.bottom));
            if top >= bottom {
                continue;
            }
            let first = top - layout.top + layout.ghost_rows;
            copies.extend(layout.pages_of(self.texels(), first..first + bottom - top).map(|part| {
                let (column, row) =
                    (part.columns.start - self.texels().start, part.rows.start - first + top - self.rows.start);
                let offset = u64::from(row * self.pitch() + column * TEXEL_BYTES);
                let (width, height) = (part.columns.len() as u32, part.rows.len() as u32);
                (
                    slab.at(part.origin),
                    wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(self.pitch()), rows_per_image: None },
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                )
            }));
        }
        copies
    }

    pub(crate) fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, plane: &DevicePlane, buffer: &wgpu::Buffer) {
        for (texture, layout, size) in self.copies(plane) {
            encoder.copy_texture_to_buffer(texture, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
        }
    }

    pub(crate) fn copy_in(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, plane: &DevicePlane) {
        for (texture, layout, size) in self.copies(plane) {
            encoder.copy_buffer_to_texture(wgpu::TexelCopyBufferInfo { buffer, layout }, texture, size);
        }
    }

    /// Packs the rectangle's rows, which are `stride` words apart in `words`, into texels.
    pub(crate) fn pack(&self, words: &[u64], stride: usize) -> Vec<u8> {
        let mut texels = vec![0; self.bytes() as usize];
        let rows = words.par_chunks(stride).zip(texels.par_chunks_mut(self.pitch() as usize));
        rows.for_each(|(row, texels)| texel::pack(bytemuck::cast_slice(row), texels));
        texels
    }

    pub(crate) fn start_reading(&self, plane: &DevicePlane) -> Result<Submission> {
        plane.device.submit(self.bytes(), |recording| self.copy_out(&mut recording.encoder, plane, &recording.output))
    }

    /// Unpacks the output of [`Self::start_reading`] into rows that are `stride` words apart, after waiting for it if
    /// need be.
    pub(crate) fn finish_reading(&self, reading: &Submission, words: &mut [u64], stride: usize) -> Result<()> {
        let used = self.columns.len().div_ceil(8);
        reading.read(|texels| {
            let rows = words.par_chunks_mut(stride).zip(texels.par_chunks(self.pitch() as usize));
            rows.for_each(|(row, texels)| texel::unpack(texels, &mut bytemuck::cast_slice_mut(row)[..used]));
        })
    }

    /// Unpacks a transfer of whole rows into the same rows of a bitmap, after waiting for it if need be.
    pub(super) fn finish_reading_rows(&self, reading: &Submission, bitmap: &mut Bitmap) -> Result<()> {
        let stride = bitmap.stride();
        self.finish_reading(reading, &mut bitmap.rows_mut()[self.rows.start as usize * stride..], stride)
    }
}

impl DevicePlane {
    /// Cuts the whole grid into runs of rows that are small enough to move at once.
    pub(super) fn transfers(&self) -> impl Iterator<Item = Transfer> + use<> {
        let (width, height) = (self.layout.grid().width, self.layout.grid().height);
        let transfer = move |rows: Range<u32>| Transfer { columns: 0..width, rows };
        let bytes = self.device.limits.max_buffer_size.min(2 * u64::from(TRANSFER_BYTES)) as u32 / 2;
        let rows = (bytes / transfer(0..1).pitch()).max(1);
        (0..height).step_by(rows as usize).map(move |top| transfer(top..height.min(top + rows)))
    }

    /// Copies `cells` to this plane, which must still be blank.
    pub(crate) fn upload(&self, cells: &Plane) -> Result<()> {
        let stride = self.layout.grid().width.div_ceil(64) as usize;
        for transfer in self.transfers().filter(|_| !cells.is_blank()) {
            let mut words = vec![0; transfer.rows.len() * stride];
            cells.fill_rows(self.layout.grid(), transfer.rows.start, &mut words, stride);
            if words.iter().any(|&word| word != 0) {
                let texels = transfer.pack(&words, stride);
                for (texture, layout, size) in transfer.copies(self) {
                    self.device.queue.write_texture(texture, &texels, layout, size);
                }
                self.device.execute(|_| {})?;
            }
        }
        self.device.execute(|encoder| self.refresh_ghost_rows(encoder))
    }

    /// Copies the plane to a bitmap. It waits for each part in turn, and so needs little memory besides the bitmap.
    pub(crate) fn download(&self, budget: Budget) -> Result<Bitmap> {
        let mut bitmap = Bitmap::new(self.layout.grid(), budget)?;
        self.transfers().try_for_each(|part| part.finish_reading_rows(&part.start_reading(self)?, &mut bitmap))?;
        Ok(bitmap)
    }
}
