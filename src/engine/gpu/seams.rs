//! The seams of a glued grid: the edges that are not joined as a torus's are.
//!
//! Beyond a twisted edge a rule acts in a mirror, and at some corners no neighbourhood is flat, so a halo cannot be
//! stepped for several generations. A pass of n generations therefore treats the grid as a torus, which is wrong only
//! within n cells of a seam. Beforehand, strips 2n cells thick along the seams are copied to a buffer, and stepped there
//! one generation at a time with the true cells beyond each edge. Their outer halves are then still right, and the pass
//! takes those as it stores its blocks.

use std::sync::Arc;

use super::general::generation_source;
use super::sources::{read_source, state_source};
use super::variant::KernelVariant;
use crate::cells::Grid;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::gpu::bands::{BAND_SOURCE, LANES, LAYOUT, OBSTACLES, SOURCES, for_each_plane};
use crate::gpu::{BoundDispatch, Device, DevicePlane, PlaneLayout, TEXEL_CELLS, Workgroups};
use crate::memory::{Budget, Lease};
use crate::uniform::uniform;
use crate::world::{GluedGrid, Gluing, Spec, Topology};

const STRIPS: u32 = 12;
const STRIP_TEXELS: u32 = 13;
const NEXT_STRIP_TEXELS: u32 = 14;
/// An invocation steps so many rows. A card waits for each in turn, and fewer would read the rows between too often.
const BAND_ROWS: u32 = 4;

/// Which edges of a grid are seams.
#[derive(Clone, Copy, Default)]
pub(super) struct SeamEdges {
    /// The left and the right.
    pub(super) sides: bool,
    /// The top and the bottom.
    pub(super) ends: bool,
}

impl SeamEdges {
    pub(super) fn of(topology: Topology) -> Self {
        let Topology::Glued(GluedGrid { gluing, .. }) = topology else { return Self::default() };
        match gluing {
            Gluing::ShiftedTorus { axis, .. } | Gluing::KleinBottle { axis, .. } => {
                Self { sides: axis == 1, ends: axis == 0 }
            }
            Gluing::CrossSurface | Gluing::Sphere => Self { sides: true, ends: true },
        }
    }
}

uniform! {
    /// The strips for one pass.
    struct SeamStrips {
        generations: u32,
        /// The whole rows at each end.
        top_rows: u32,
        bottom_rows: u32,
        /// The texels of each other row.
        sides: u32,
        /// In all, of one plane.
        texels: u32,
    }
}

impl SeamStrips {
    fn new(Grid { width, height }: Grid, edges: SeamEdges, generations: u32) -> Self {
        let (thickness, columns) = (2 * generations, width.div_ceil(TEXEL_CELLS));
        let top_rows = if edges.ends { thickness.min(height) } else { 0 };
        let bottom_rows = top_rows.min(height - top_rows);
        let right_columns = columns - width.saturating_sub(thickness) / TEXEL_CELLS;
        let sides = if edges.sides { columns.min(1 + right_columns) } else { 0 };
        let whole_rows = top_rows + bottom_rows;
        let texels = (whole_rows * columns).saturating_add(sides.saturating_mul(height - whole_rows));
        Self { generations, top_rows, bottom_rows, sides, texels }
    }

    /// As `shaders/seam_bands.wgsl` cuts them.
    fn bands(self, layout: &PlaneLayout) -> u32 {
        let middle_rows = layout.grid().height - self.top_rows - self.bottom_rows;
        let [top, bottom, middle] = [self.top_rows, self.bottom_rows, middle_rows].map(|rows| rows.div_ceil(BAND_ROWS));
        (top + bottom) * layout.columns() + middle * self.sides
    }
}

/// What a shader needs to read the strips.
pub(super) fn strips_source(planes: usize) -> String {
    [SeamStrips::WGSL, &for_each_plane(include_str!("../../../shaders/seams.wgsl"), planes)].join("\n")
}

/// The shaders that copy the strips, and that step them from an even and from an odd generation.
pub(super) fn sources(world: Spec, has_obstacles: bool) -> [String; 3] {
    let planes = world.rule.planes();
    let bands = for_each_plane(include_str!("../../../shaders/seam_bands.wgsl"), planes);
    let strips = format!("const BAND_ROWS = {BAND_ROWS}u;\n{}\n{bands}", strips_source(planes));
    let storage =
        format!("{strips}\nfn read_all(column: u32, row: u32) -> Texels {{ return read_strips(column, row); }}\n");
    let [even, odd] =
        [false, world.rule.alternates()].map(|is_odd| generation_source(world, has_obstacles, is_odd, &storage));
    let copy = include_str!("../../../shaders/seam_copy.wgsl");
    [[BAND_SOURCE.as_str(), &state_source(planes), &read_source(planes), &strips, copy].join("\n"), even, odd]
}

/// The two buffers between which the strips are stepped.
pub(super) struct SeamMender {
    device: Arc<Device>,
    layout: PlaneLayout,
    edges: SeamEdges,
    buffers: [wgpu::Buffer; 2],
    _lease: Lease,
}

/// The strips of one pass.
pub(super) struct SeamPass<'a> {
    mender: &'a SeamMender,
    strips: SeamStrips,
    params: wgpu::Buffer,
}

impl SeamMender {
    /// The bytes of both buffers.
    pub(super) fn bytes(world: Spec, grid: Grid) -> u64 {
        let strips = SeamStrips::new(grid, SeamEdges::of(world.topology), KernelVariant::MOST_DEPTH);
        2 * 16 * u64::from(strips.texels) * world.rule.planes() as u64
    }

    pub(super) fn new(device: &Arc<Device>, layout: &PlaneLayout, world: Spec, budget: Budget) -> Result<Self> {
        /// The most that one dispatch covers.
        const MOST_BYTES: u64 = 16 * (BAND_ROWS * LANES) as u64 * (u16::MAX / 2) as u64;
        let (bytes, mut lease) = (Self::bytes(world, layout.grid()) / 2, budget.lease());
        if bytes > device.most_storage_bytes().min(MOST_BYTES * world.rule.planes() as u64) {
            let error = Error::too_large(format!("the seams of a {} are too long for the adapter", world.topology));
            return Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])));
        }
        lease.grow_to(2 * bytes)?;
        let buffer = || device.allocate(|_| device.buffer(bytes, wgpu::BufferUsages::STORAGE));
        let (buffers, edges) = ([buffer()?, buffer()?], SeamEdges::of(world.topology));
        Ok(Self { device: device.clone(), layout: layout.clone(), edges, buffers, _lease: lease })
    }

    pub(super) fn pass(&self, generations: u32) -> SeamPass<'_> {
        let strips = SeamStrips::new(self.layout.grid(), self.edges, generations);
        SeamPass { mender: self, strips, params: self.device.storage(bytemuck::bytes_of(&strips)) }
    }
}

impl SeamPass<'_> {
    /// What the block kernel binds, to find the stepped strips.
    pub(super) fn results(&self) -> [(u32, &wgpu::Buffer); 2] {
        [(STRIPS, &self.params), (STRIP_TEXELS, &self.mender.buffers[self.strips.generations as usize % 2])]
    }

    /// The dispatches that copy and step the strips, given the pipelines of [`sources`].
    pub(super) fn bind(
        &self,
        [copy, even, odd]: &[wgpu::ComputePipeline; 3],
        sources: &[&DevicePlane],
        obstacles: &DevicePlane,
        is_odd: bool,
    ) -> Vec<BoundDispatch> {
        let SeamMender { device, layout, buffers, .. } = self.mender;
        let slab = device.uniform(&layout.slabs()[0]);
        let bind = |pipeline, planes: &[_], own: &[_]| {
            let workgroups = Workgroups::Known([self.strips.bands(layout).div_ceil(LANES), 1, 1]);
            device.bind_counted(
                pipeline,
                workgroups,
                0,
                planes,
                &[&[(LAYOUT, &slab), (STRIPS, &self.params)], own].concat(),
            )
        };
        let sources: Vec<_> = (SOURCES..).zip(sources.iter().copied()).collect();
        let copy = bind(copy, &sources, &[(NEXT_STRIP_TEXELS, &buffers[0])]);
        let steps = [0, 1].map(|from| {
            let pipeline = if is_odd == (from == 0) { odd } else { even };
            bind(
                pipeline,
                &[(OBSTACLES, obstacles)],
                &[(STRIP_TEXELS, &buffers[from]), (NEXT_STRIP_TEXELS, &buffers[1 - from])],
            )
        });
        [copy].into_iter().chain(steps.into_iter().cycle().take(self.strips.generations as usize)).collect()
    }
}
