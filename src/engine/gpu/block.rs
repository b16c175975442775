//! The host's half of the block kernel, `shaders/block.wgsl`. It generates the shader's source, and divides the grid
//! among the invocations.
//!
//! The grid is cut into rectangles called *bands*. Each invocation steps one *block* of a few rows, and a *stack* of
//! blocks, one above another, covers a band together with the halo rows above and below it.

use std::ops::Range;

use super::seams;
use super::sources::{read_source, state_source, store_source};
use super::variant::KernelVariant;
use crate::cells::Grid;
use crate::circuit::block_logic::{BlockLogic, BlockSize};
use crate::gpu::TEXEL_CELLS;
use crate::gpu::bands::{BAND_SOURCE, BandShape, for_each_plane, unrolled};
use crate::gpu::pipelines::ComputeShader;
use crate::uniform::uniform;
use crate::world::{Spec, Topology};

/// The bytes of workgroup memory that every adapter has. Taking more would also leave room for fewer workgroups at
/// once.
const WORKGROUP_BYTES: u32 = 16 << 10;
/// The fewest rows that a workgroup's blocks may have in total. A workgroup must cover at least one band, which may be
/// a tile of 32 rows with a halo of up to 16 rows above and below.
const LEAST_WORKGROUP_ROWS: u32 = 64;

uniform! {
    pub(super) struct BlockPass {
        generations: u32,
        /// 1 if the rule alternates between even and odd generations and the pass starts on an odd one.
        parity: u32,
        /// The number of blocks in the stack that covers one band. A workgroup has `stacks` such stacks.
        stack_blocks: u32,
        stacks: u32,
    }
}

impl BlockPass {
    /// Returns the parameters of a pass over bands of this shape. `is_odd` says that the pass starts with the odd step
    /// of an alternating rule.
    pub(super) fn new(variant: KernelVariant, shape: BandShape, generations: u32, is_odd: bool) -> Self {
        let stack_blocks = stack_blocks(variant, shape.rows, generations);
        Self { generations, parity: is_odd.into(), stack_blocks, stacks: shape.in_workgroup }
    }
}

fn stack_blocks(variant: KernelVariant, band_rows: u32, generations: u32) -> u32 {
    (band_rows + 2 * generations).div_ceil(variant.rows)
}

/// Returns the shape of bands that are `rows` tall, with as many to a workgroup as fit with their halos.
pub(super) fn bands_of(variant: KernelVariant, rows: u32, generations: u32) -> BandShape {
    let in_workgroup = variant.invocations / stack_blocks(variant, rows, generations);
    BandShape { rows, columns: variant.texels, in_workgroup }
}

/// Chooses the height of the bands so that a grid of `height` rows takes the fewest workgroups. Tall bands spend the
/// least work on halo rows, but short ones may waste less where the last band overhangs the grid.
pub(super) fn bands_covering(variant: KernelVariant, height: u32, generations: u32) -> BandShape {
    let rows = |stacks: u32| {
        (variant.invocations / stacks * variant.rows).checked_sub(2 * generations).filter(|&rows| rows > 0)
    };
    let shapes = (1..=variant.invocations).map_while(rows).map(|rows| bands_of(variant, rows, generations));
    let workgroups = |shape: &BandShape| f64::from(height.div_ceil(shape.rows)) / f64::from(shape.in_workgroup);
    shapes.min_by(|a, b| workgroups(a).total_cmp(&workgroups(b))).unwrap_or(bands_of(variant, 1, generations))
}

/// The output of a block kernel.
#[derive(Clone)]
pub(super) enum BlockOutput {
    /// The stepped cells, in this range of the state's planes.
    Planes(Range<usize>),
    /// A single plane of the cells whose state has changed during the pass.
    ActiveCells,
}

/// Generates the block kernel's shaders for one world, in any variant.
pub(super) struct BlockKernel {
    world: Spec,
    grid: Grid,
    pub(super) logic: BlockLogic,
}

impl BlockKernel {
    /// Returns `None` if the rule has no logic circuit, as with a long range or a large table.
    pub(super) fn of(world: Spec, grid: Grid) -> Option<Self> {
        BlockLogic::of(world.rule, world.corner_parity()).map(|logic| Self { world, grid, logic })
    }

    /// Returns the bytes that a block's first and last row take in workgroup memory.
    fn edge_bytes(&self, texels: u32) -> u32 {
        2 * 16 * texels * self.logic.edge_bits() as u32
    }

    /// Returns the variant nearest to `variant` that can step this world, given its width and the workgroup memory that
    /// its rule needs.
    pub(super) fn fitted(&self, variant: KernelVariant) -> KernelVariant {
        let most_texels = if self.logic.is_wordwise { 1 } else { self.grid.width.div_ceil(TEXEL_CELLS) };
        let texels = variant.texels.min(most_texels);
        let invocations = variant.invocations.min(1 << (WORKGROUP_BYTES / self.edge_bytes(texels)).ilog2());
        let rows = variant.rows.max(LEAST_WORKGROUP_ROWS.div_ceil(invocations)).next_multiple_of(2);
        KernelVariant { rows, texels, invocations, ternary: variant.ternary && self.logic.has_ternary_circuit() }
    }

    /// Generates the shader of a variant, which must already be [fitted](Self::fitted).
    #[expect(unsafe_code)]
    pub(super) fn shader(&self, variant: KernelVariant, has_obstacles: bool, output: BlockOutput) -> ComputeShader {
        assert_eq!(variant, self.fitted(variant));
        let source = self.source(variant, has_obstacles, output);
        // SAFETY: the shader keeps its indices in range, ends its loops, and never divides by zero.
        //
        // Indices: arrays in registers have constant indices. Indices into workgroup memory are taken modulo the number
        // of invocations and modulo `TURNS`, which is at least 1 in a fitted variant. A fitted variant is no wider than
        // the grid, so one wrap brings a column into range. `locate` clamps the row, `band_of` stays within the list's
        // count, and `strip_index` clamps to the buffer.
        //
        // Loops: the loop over generations has a fixed count, and each turn of `load_across_edges` moves right by at
        // least one cell.
        //
        // Divisors: the remaining ones are the grid's sides, the number of bands across it and the number of blocks in
        // a stack, each of which is at least 1.
        unsafe { ComputeShader::unchecked(source) }
    }

    fn source(&self, variant: KernelVariant, has_obstacles: bool, output: BlockOutput) -> String {
        let (KernelVariant { rows, texels, invocations, ternary }, planes) = (variant, self.world.rule.planes());
        // A glued grid, such as a Klein bottle, is stepped as if it were a torus. The cells that this gets wrong, near
        // its twisted or shifted edges, are corrected as they are stored.
        let wraps = !matches!(self.world.topology, Topology::Bounded(_));
        let last_column = (self.grid.width - 1) % TEXEL_CELLS + 1;
        let is_aligned = wraps && last_column.is_multiple_of(4) && last_column >= variant.depth();
        let is_short = !wraps && self.grid.height < rows * invocations;
        let word_past_edge = if wraps || has_obstacles { 0 } else { self.grid.width % 4 };
        let reach = self.world.rule.reach();
        let turns = (WORKGROUP_BYTES / (invocations * self.edge_bytes(texels))).min(2);
        let constants = format!(
            "// {variant}: up to {} generations a pass.\n\
             const ROWS = {rows};\nconst TEXELS = {texels};\nconst INVOCATIONS = {invocations};\nconst TURNS = {turns};\n\
             const WRAPS = {wraps};\nconst IS_ALIGNED = {is_aligned};\nconst OBSTACLES = {has_obstacles};\n\
             const IS_SHORT = {is_short};\nconst WORD_PAST_EDGE = {word_past_edge};\nconst ALTERNATES = {};\n\
             const REACH = {reach};\n",
            variant.depth() / reach,
            self.world.rule.alternates()
        );
        let size = BlockSize { rows: rows as usize, texels: texels as usize };
        let rule = if ternary { self.logic.source::<true>(size) } else { self.logic.source::<false>(size) };
        let mended = match self.world.topology {
            Topology::Glued(_) => seams::strips_source(planes, false),
            _ => "fn load_strips() {}\nfn mended(texels: Texels, column: u32, row: u32) -> Texels { return texels; }\n"
                .into(),
        };
        let store = match output {
            BlockOutput::Planes(written) => store_source(written),
            BlockOutput::ActiveCells => for_each_plane(include_str!("../../../shaders/block_changes.wgsl"), planes),
        };
        let by_row = unrolled(include_str!("../../../shaders/block.wgsl"), '$', size.rows);
        let block = unrolled(&for_each_plane(&by_row, planes), '?', size.texels);
        let state = state_source(planes) + &read_source(planes);
        [&constants, BAND_SOURCE.as_str(), BlockPass::WGSL, &state, &mended, &store, &block, &rule].join("\n")
    }
}
