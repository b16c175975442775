//! Steps the cells along the *seams* of a glued grid, such as a Klein bottle. A seam is an edge that is joined with a
//! twist or a shift, or in any other way that a torus's edges are not.
//!
//! The block kernel makes several generations at once by also stepping a halo of cells from beyond each edge. That
//! fails at a seam, because beyond a twisted edge the rule acts as its mirror image, and around some corners the cells
//! do not form a flat grid.
//!
//! A pass of n generations therefore treats the grid as a torus, which is wrong only within n cells of a seam.
//! Beforehand, *strips* 2n cells thick along the seams are copied to a buffer, and stepped there one generation at a
//! time with the true cells beyond each edge. The n cells of each strip that are nearest the seam are then still right,
//! and the pass stores those in place of its own results.

use std::sync::Arc;

use super::general::generation_source;
use super::sources::{read_source, state_source};
use super::variant::KernelVariant;
use crate::cells::Grid;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::gpu::bands::{BAND_SOURCE, LAYOUT, OBSTACLES, SOURCES, for_each_plane};
use crate::gpu::{BoundDispatch, Device, DevicePlane, PlaneLayout, TEXEL_CELLS, Workgroups};
use crate::memory::{Budget, Lease};
use crate::uniform::uniform;
use crate::world::{GluedGrid, Gluing, Spec, Topology};

const STRIPS: u32 = 12;
const STRIP_TEXELS: u32 = 13;
/// The number of invocations in a workgroup of the strips' shaders.
const STRIP_LANES: u32 = KernelVariant::MOST_INVOCATIONS;

/// Which edges of a grid are seams: edges that are joined differently from a torus's, such as with a twist or a shift.
#[derive(Clone, Copy, Default)]
pub(super) struct SeamEdges {
    /// Whether the left and right edges are seams.
    pub(super) sides: bool,
    /// Whether the top and bottom edges are seams.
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
    /// The layout of the strips for one pass, in the buffer of `shaders/seams.wgsl`.
    struct SeamStrips {
        generations: u32,
        /// The number of whole rows in the strip at the top, and in the strip at the bottom.
        top_rows: u32,
        bottom_rows: u32,
        /// The number of texels that the left and right strips together take from each row that lies between the top
        /// and bottom strips.
        sides: u32,
        /// The number of texels in all the strips of one plane.
        texels: u32,
        /// Which half of the buffer, 0 or 1, holds the strips when a dispatch starts. The dispatch makes `steps`
        /// generations, and each reads one half and writes the other.
        first_half: u32,
        steps: u32,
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
        Self { generations, top_rows, bottom_rows, sides, texels, first_half: 0, steps: 1 }
    }
}

/// Returns the WGSL with which a shader reads the strips, and may also write them if `writes` is set.
pub(super) fn strips_source(planes: usize, writes: bool) -> String {
    let space = if writes { "storage, read_write" } else { "storage" };
    let buffer = format!("@group(0) @binding({STRIP_TEXELS}) var<{space}> strip_texels: array<vec4<u32>>;");
    [SeamStrips::WGSL, &buffer, &for_each_plane(include_str!("../../../shaders/seams.wgsl"), planes)].join("\n")
}

/// Returns three shaders: one that copies the strips, and those that step them from an even and from an odd generation.
pub(super) fn sources(world: Spec, has_obstacles: bool) -> [String; 3] {
    let planes = world.rule.planes();
    let bands = for_each_plane(include_str!("../../../shaders/seam_bands.wgsl"), planes);
    let constants = format!("const STRIP_LANES = {STRIP_LANES}u;");
    let strips = [constants, strips_source(planes, true), bands].join("\n");
    let storage = [&strips, include_str!("../../../shaders/seam_step.wgsl")].join("\n");
    let [even, odd] =
        [false, world.rule.alternates()].map(|is_odd| generation_source(world, has_obstacles, is_odd, &storage));
    let copy = include_str!("../../../shaders/seam_copy.wgsl");
    [[BAND_SOURCE.as_str(), &state_source(planes), &read_source(planes), &strips, copy].join("\n"), even, odd]
}

/// Steps the strips along a grid's seams, back and forth between the two halves of a buffer.
pub(super) struct SeamMender {
    device: Arc<Device>,
    layout: PlaneLayout,
    edges: SeamEdges,
    /// If the strips have at most this many texels, one workgroup makes all the generations of a pass in one dispatch.
    /// That saves a dispatch for each generation.
    most_texels_at_once: u32,
    buffer: wgpu::Buffer,
    _lease: Lease,
}

/// The strips' parameters for one pass, from which its dispatches are made.
pub(super) struct SeamPass<'a> {
    mender: &'a SeamMender,
    strips: SeamStrips,
    /// Two versions of the dispatch parameters, indexed by the half of the buffer that holds the strips when the
    /// dispatch starts.
    params: [wgpu::Buffer; 2],
}

impl SeamMender {
    /// Returns the size of the buffer for the strips along the seams, which is enough for a pass of the most
    /// generations.
    pub(super) fn bytes(world: Spec, grid: Grid) -> u64 {
        let strips = SeamStrips::new(grid, SeamEdges::of(world.topology), KernelVariant::MOST_DEPTH);
        2 * 16 * u64::from(strips.texels) * world.rule.planes() as u64
    }

    pub(super) fn new(device: &Arc<Device>, layout: &PlaneLayout, world: Spec, budget: Budget) -> Result<Self> {
        /// The largest buffer, in bytes for each plane, whose strips fit within the limit on workgroups in one
        /// dispatch.
        const MOST_BYTES: u64 = 2 * 16 * STRIP_LANES as u64 * u16::MAX as u64;
        let (bytes, mut lease) = (Self::bytes(world, layout.grid()), budget.lease());
        if bytes > device.most_storage_bytes().min(MOST_BYTES * world.rule.planes() as u64) {
            let error = Error::too_large(format!("the seams of a {} are too long for the adapter", world.topology));
            return Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])));
        }
        lease.grow_to(bytes)?;
        // A single workgroup can make every generation in one dispatch, but must take its texels in turn. That pays up
        // to this many texels, which take about as long as the overhead of a dispatch. It is never possible under an
        // alternating rule, whose even and odd generations have different shaders.
        let most_texels_at_once = match device.is_software() {
            _ if world.rule.alternates() => 0,
            true => 16 * STRIP_LANES,
            false => STRIP_LANES,
        };
        Ok(Self {
            device: device.clone(),
            layout: layout.clone(),
            edges: SeamEdges::of(world.topology),
            most_texels_at_once,
            buffer: device.allocate(|_| device.buffer(bytes, wgpu::BufferUsages::STORAGE))?,
            _lease: lease,
        })
    }

    pub(super) fn pass(&self, generations: u32) -> SeamPass<'_> {
        let mut strips = SeamStrips::new(self.layout.grid(), self.edges, generations);
        if strips.texels <= self.most_texels_at_once {
            strips.steps = generations;
        }
        let params = |first_half| self.device.storage(bytemuck::bytes_of(&SeamStrips { first_half, ..strips }));
        SeamPass { mender: self, strips, params: [0, 1].map(params) }
    }
}

impl SeamPass<'_> {
    /// Returns the buffers that the block kernel binds to read the stepped strips, each with its binding number.
    pub(super) fn results(&self) -> [(u32, &wgpu::Buffer); 2] {
        [(STRIPS, &self.params[self.strips.generations as usize % 2]), (STRIP_TEXELS, &self.mender.buffer)]
    }

    /// Prepares the dispatches that copy and step the strips, given the pipelines compiled from [`sources`].
    pub(super) fn bind(
        &self,
        [copy, even, odd]: &[wgpu::ComputePipeline; 3],
        sources: &[&DevicePlane],
        obstacles: &DevicePlane,
        is_odd: bool,
    ) -> Vec<BoundDispatch> {
        let (SeamMender { device, layout, buffer, .. }, SeamStrips { generations, texels, steps, .. }) =
            (self.mender, self.strips);
        let (slab, spread) = (device.uniform(&layout.slabs()[0]), texels.div_ceil(STRIP_LANES));
        let bind = |pipeline, workgroups, planes: &[_], first_half: usize| {
            let buffers = [(LAYOUT, &slab), (STRIPS, &self.params[first_half]), (STRIP_TEXELS, buffer)];
            device.bind_counted(pipeline, Workgroups::Known([workgroups, 1, 1]), 0, planes, &buffers)
        };
        let sources: Vec<_> = (SOURCES..).zip(sources.iter().copied()).collect();
        let copy = bind(copy, spread, &sources, 1);
        let turns = [0, 1].map(|first_half| {
            let pipeline = if is_odd == (first_half == 0) { odd } else { even };
            bind(pipeline, if steps > 1 { 1 } else { spread }, &[(OBSTACLES, obstacles)], first_half)
        });
        [copy].into_iter().chain(turns.into_iter().cycle().take((generations / steps) as usize)).collect()
    }
}
