//! Runs the textbook shader, which has one cell to a texel. `bench` uses it to show what the real kernels gain.

use std::sync::Arc;

use crate::cells::bitmap::Bitmap;
use crate::cells::{Grid, Plane};
use crate::error::{Error, Result};
use crate::gpu::{Device, texture_descriptor};
use crate::memory::Budget;

/// A torus under Life, without obstacles, that is stepped by the textbook shader.
pub(crate) struct Baseline {
    device: Arc<Device>,
    grid: Grid,
    pipeline: wgpu::ComputePipeline,
    /// The two textures that take turns as source and result. The first holds the current generation.
    textures: [wgpu::Texture; 2],
}

impl Baseline {
    pub(crate) fn new(device: &Arc<Device>, grid: Grid, cells: &Plane) -> Result<Self> {
        use wgpu::TextureUsages as Usage;
        let side = device.raw.limits().max_texture_dimension_2d;
        if grid.width.max(grid.height) > side {
            return Err(Error::too_large(format!(
                "the baseline needs a {grid} texture, and the adapter's sides end at {side}"
            )));
        }
        let usage = Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let size = wgpu::Extent3d { width: grid.width, height: grid.height, depth_or_array_layers: 1 };
        let descriptor = texture_descriptor(size, wgpu::TextureFormat::R32Uint, usage);
        let textures = device.allocate(|raw| [raw.create_texture(&descriptor), raw.create_texture(&descriptor)])?;
        let pipeline = device.pipeline(include_str!("../../../shaders/baseline.wgsl").to_owned())?;
        let baseline = Self { device: device.clone(), grid, pipeline, textures };
        let bitmap = cells.to_bitmap(grid, Budget::UNLIMITED)?;
        for y in 0..grid.height {
            let row = bitmap.row(y as usize);
            let texels: Vec<u32> = (0..grid.width as usize).map(|x| (row[x / 64] >> (x % 64) & 1) as u32).collect();
            let (place, size) = baseline.rows(y, 1);
            device.queue.write_texture(place, bytemuck::cast_slice(&texels), Default::default(), size);
            if y % 256 == 0 || y + 1 == grid.height {
                device.execute(|_| {})?;
            }
        }
        Ok(baseline)
    }

    fn rows(&self, top: u32, height: u32) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
        let place = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
            ..self.textures[0].as_image_copy()
        };
        (place, wgpu::Extent3d { width: self.grid.width, height, depth_or_array_layers: 1 })
    }

    pub(crate) fn advance(&mut self, generations: u64) -> Result<()> {
        const AT_ONCE: u64 = 16;
        let views = self.textures.each_ref().map(|texture| texture.create_view(&Default::default()));
        let directions = [[0, 1], [1, 0]].map(|order| {
            let resources = order.map(|at| wgpu::BindingResource::TextureView(&views[at]));
            self.device.bind(&self.pipeline.get_bind_group_layout(0), (0..).zip(resources))
        });
        for first in (0..generations).step_by(AT_ONCE as usize) {
            self.device.execute(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&self.pipeline);
                for generation in first..generations.min(first + AT_ONCE) {
                    pass.set_bind_group(0, &directions[generation as usize % 2], &[]);
                    pass.dispatch_workgroups(self.grid.width.div_ceil(8), self.grid.height.div_ceil(8), 1);
                }
            })?;
        }
        self.textures.rotate_left(generations as usize % 2);
        Ok(())
    }

    pub(crate) fn cells(&self) -> Result<Plane> {
        const ROWS_AT_ONCE: u32 = 256;
        let mut bitmap = Bitmap::new(self.grid, Budget::UNLIMITED)?;
        let pitch = (4 * self.grid.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        for top in (0..self.grid.height).step_by(ROWS_AT_ONCE as usize) {
            let (place, size) = self.rows(top, ROWS_AT_ONCE.min(self.grid.height - top));
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            let bytes = self.device.read_back((pitch * size.height).into(), |encoder, buffer| {
                encoder.copy_texture_to_buffer(place, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
            })?;
            for (texels, y) in bytes.chunks(pitch as usize).zip(top as usize..) {
                let row = bitmap.row_mut(y);
                (0..self.grid.width as usize).for_each(|x| row[x / 64] |= u64::from(texels[4 * x]) << (x % 64));
            }
        }
        Ok(Plane::Bitmap(Arc::new(bitmap)))
    }
}
