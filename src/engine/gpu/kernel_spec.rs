//! Decides which stepping kernel suits a world, and generates its shaders.

use std::ops::Range;

use super::block::{BlockKernel, BlockOutput};
use super::general::{difference_source, step_source};
use super::range_count::RangeSources;
use super::seams::{self, SeamEdges};
use super::variant::KernelVariant;
use crate::cells::Grid;
use crate::engine::plan::gpu_writes_active_cells;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::gpu::pipelines::ComputeShader;
use crate::gpu::{Device, PlaneLayout, only_draws};
use crate::rule::KernelKind;
use crate::world::{Spec, Topology, World};

/// The number of logic gates that step one word under Life, which is the unit of a rule's cost.
const LIFE_GATES: f64 = 21.0;

/// All that a kernel needs to know of its world when it is compiled.
pub(crate) struct KernelSpec {
    pub(super) world: Spec,
    pub(super) grid: Grid,
    /// The block kernel, if the rule has a logic circuit. It is `None` for a long-range rule or a large rule table,
    /// which use the general kernel.
    pub(super) block: Option<BlockKernel>,
    pub(super) range: Option<RangeSources>,
    pub(super) obstacles: bool,
    /// A first estimate of the cost of a generation, as a multiple of the cost under Life.
    pub(super) cost: f64,
}

impl KernelSpec {
    /// The number of generations in a pass of the general kernel that skips settled tiles. A tile counts as settled if
    /// a pass leaves it unchanged, so two is the fewest that lets a tile of blinkers be skipped.
    pub(super) const GENERAL_DEPTH: u32 = 2;

    pub(crate) fn of(world: &World, grid: Grid) -> Self {
        let spec = world.spec();
        let range = match spec.rule.capabilities().kernel {
            KernelKind::Range(rule) => Some(RangeSources::new(spec, rule)),
            KernelKind::Logic | KernelKind::Tree(_) => None,
        };
        let block = BlockKernel::of(spec, grid);
        let cost = match (&block, &range) {
            (Some(block), _) => (block.logic.gates as f64 / LIFE_GATES).max(1.0),
            (None, Some(range)) => 8.0 + range.term_count() as f64,
            (None, None) => 64.0,
        };
        Self { world: spec, grid, block, range, obstacles: world.has_obstacles(), cost }
    }

    /// Whether the rule has only the general kernel, on which no [`KernelVariant`] has any effect.
    pub(crate) fn is_general(&self) -> bool {
        self.block.is_none()
    }

    /// Returns the most generations that a variant of the block kernel can make in one pass.
    pub(super) fn depth_of(&self, variant: KernelVariant) -> u32 {
        if self.is_general() { variant.depth() } else { variant.depth() / self.world.rule.reach() }
    }

    pub(super) fn seams(&self) -> SeamEdges {
        SeamEdges::of(self.world.topology)
    }

    /// Whether the cells along a glued grid's twisted or shifted edges must be stepped separately, as `seams.rs`
    /// explains. Only the block kernel needs that, because the general kernel reads across those edges correctly.
    pub(super) fn mends_seams(&self) -> bool {
        !self.is_general() && matches!(self.world.topology, Topology::Glued(_))
    }

    /// Returns the furthest that a change can travel, in cells, during one pass that skips settled tiles.
    pub(super) fn reach(&self) -> u32 {
        if self.is_general() { Self::GENERAL_DEPTH * self.world.rule.reach() } else { KernelVariant::TEXEL_DEPTH }
    }

    /// Checks that the adapter can step this world. It cannot if it has no compute shaders, if the rule has more planes
    /// than a shader can bind, or if a glued grid or a grid under a long-range rule does not fit in one texture.
    pub(super) fn check(&self, device: &Device, layout: &PlaneLayout) -> Result<()> {
        let (Spec { rule, topology }, most_planes) = (self.world, device.most_planes());
        let error = if only_draws(&device.adapter.get_info()) {
            Error::unsupported(format!("{} cannot run compute shaders", device.name()))
                .with_remedy(Remedy::InstallDriver)
        } else if rule.planes() > most_planes {
            Error::unsupported(format!(
                "{rule} has {} planes of state, and the adapter steps {most_planes} at once",
                rule.planes()
            ))
        } else if layout.slabs().len() > 1 && (matches!(topology, Topology::Glued(_)) || self.range.is_some()) {
            Error::too_large(format!("under {rule}, a {topology} must fit in one texture, and this one does not"))
        } else {
            return Ok(());
        };
        Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])))
    }

    /// Returns the variant nearest to `variant` that can step this world. The general kernel always has the same one.
    pub(crate) fn fitted(&self, variant: KernelVariant) -> KernelVariant {
        self.block.as_ref().map_or(KernelVariant::new(2, 1, 64), |block| block.fitted(variant))
    }

    /// Yields the range of the state's planes that each dispatch of a step writes. There is one range, unless the state
    /// has more planes than `most_written`.
    pub(super) fn parts(&self, most_written: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let planes = self.world.rule.planes();
        (0..planes).step_by(most_written).map(move |first| first..planes.min(first + most_written))
    }

    /// Returns the stepping shader that writes the planes in `written`. Only the general kernel has a separate shader
    /// for odd generations.
    pub(super) fn step_shader(&self, variant: KernelVariant, written: Range<usize>, is_odd: bool) -> ComputeShader {
        if let Some(block) = &self.block {
            return block.shader(variant, self.obstacles, BlockOutput::Planes(written));
        }
        let answers = self.range.as_ref().map(RangeSources::answers).unwrap_or_default();
        step_source(self.world, self.obstacles, is_odd, &answers, written).into()
    }

    /// Returns the shader that writes the active cells. It also steps the cells to find them if it
    /// [can](gpu_writes_active_cells), and otherwise only compares two generations.
    pub(super) fn active_cells_shader(&self, variant: KernelVariant) -> ComputeShader {
        match self.block.as_ref().filter(|_| gpu_writes_active_cells(self.world.rule)) {
            Some(block) => block.shader(variant, self.obstacles, BlockOutput::ActiveCells),
            None => difference_source(self.world.rule.planes()).into(),
        }
    }

    /// Returns the sources of the shaders that must run before each step: those that step the cells along a glued
    /// grid's seams, or those that count neighbours under a long-range rule. Most worlds have none.
    pub(super) fn earlier_sources(&self) -> Vec<String> {
        match &self.range {
            Some(range) => vec![range.rows(), range.count(false), range.count(true)],
            None if self.mends_seams() => seams::sources(self.world, self.obstacles).into(),
            None => Vec::new(),
        }
    }
}

impl KernelSpec {
    /// Returns the source of the whole stepping shader, for an adapter that can write every plane at once.
    pub(crate) fn source(&self, variant: KernelVariant) -> String {
        self.step_shader(self.fitted(variant), 0..self.world.rule.planes(), false).source
    }

    /// Returns the two shaders that count neighbours before each step of a long-range rule, or `None` under any other
    /// rule.
    pub(crate) fn range_sources(&self) -> Option<[String; 2]> {
        self.range.as_ref().map(|range| [range.rows(), range.count(false)])
    }

    /// Returns the sources besides the step's: the shaders that run before it, and the one for active cells.
    #[cfg(test)]
    pub(crate) fn other_sources(&self, variant: KernelVariant) -> Vec<String> {
        self.earlier_sources().into_iter().chain([self.active_cells_shader(self.fitted(variant)).source]).collect()
    }
}
