//! Which stepping kernels suit a world, and their sources.

use std::ops::Range;

use super::general::step_source;
use super::range::RangeSources;
use super::sources::REACH;
use super::variant::KernelVariant;
use crate::cells::Grid;
use crate::circuit::Circuit;
use crate::circuit::wgsl::rule_source;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::gpu::bands::BAND_SOURCE;
use crate::gpu::{Device, PlaneLayout, TEXEL_CELLS};
use crate::rule::Family;
use crate::world::{Boundary, Spec, Topology, World};

/// All that a kernel needs to know of its world when it is compiled.
pub(crate) struct KernelSpec {
    pub(super) world: Spec,
    /// For even and odd generations of a two-state rule on a torus or a bounded grid, which has the deep kernels.
    /// Every other world has the general one.
    circuits: Option<[Circuit; 2]>,
    pub(super) range: Option<RangeSources>,
    /// A torus whose seam needs the slower, general way of reading a halo.
    ragged: bool,
    /// Whether the columns at a seam are wide enough to be the halo of a relay.
    allows_relay: bool,
    /// Grids of one class are within a factor of four in size.
    size_class: u32,
    pub(super) obstacles: bool,
}

impl KernelSpec {
    pub(crate) fn of(world: &World, grid: Grid) -> Self {
        let (boundary, spec) = (world.topology().boundary(), world.spec());
        let ragged = boundary == Boundary::Periodic && (!grid.width.is_multiple_of(4) || grid.width % TEXEL_CELLS == 4);
        let obstacles = world.has_obstacles();
        /// A column that is only halo loses 4 cells in each of two relays, and must still give the last relay 4.
        const NARROWEST_HALO_COLUMN: u32 = 12;
        let last_column = (grid.width - 1) % TEXEL_CELLS + 1;
        let allows_relay = boundary == Boundary::Dead || (!ragged && last_column >= NARROWEST_HALO_COLUMN);
        let (circuits, range) = match (spec.rule.family(), spec.topology) {
            (Family::Binary(rule), Topology::Torus(_) | Topology::Bounded(_)) => {
                (Some(rule.stored().map(|table| Circuit::for_shader(&table))), None)
            }
            (Family::Range(rule), _) => (None, Some(RangeSources::new(spec, rule))),
            _ => (None, None),
        };
        Self { world: spec, circuits, range, ragged, allows_relay, size_class: grid.cells().ilog2() / 2, obstacles }
    }

    pub(super) fn is_general(&self) -> bool {
        self.circuits.is_none()
    }

    pub(super) fn is_glued(&self) -> bool {
        matches!(self.world.topology, Topology::Glued(_))
    }

    /// How far a change is felt in a pass that skips.
    pub(super) fn reach(&self) -> u32 {
        if self.is_general() { self.world.rule.reach() } else { REACH }
    }

    /// A first guess at what a generation costs, against one of Life.
    pub(super) fn cost(&self) -> f64 {
        match (&self.range, self.world.rule.family()) {
            (Some(range), _) => 8.0 + range.term_count() as f64,
            (_, Family::Tree(_)) => 64.0,
            _ if self.is_general() => 2.0 * self.world.rule.planes() as f64,
            _ => 1.0,
        }
    }

    /// Fails if the adapter cannot bind as many planes as the kernel needs, or the grid is in several slabs.
    pub(super) fn check(&self, device: &Device, layout: &PlaneLayout) -> Result<()> {
        let (Spec { rule, topology }, most_planes) = (self.world, device.most_planes());
        let error = if rule.planes() > most_planes {
            Error::unsupported(format!(
                "{rule} has {} planes of state, and the adapter steps {most_planes} at once",
                rule.planes()
            ))
        } else if layout.slabs().len() > 1 && (self.is_glued() || self.range.is_some()) {
            Error::too_large(format!("under {rule}, a {topology} must fit in one texture, and this one does not"))
        } else {
            return Ok(());
        };
        Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])))
    }

    /// Whether a kernel gives the right cells for this world.
    pub(crate) fn allows(&self, variant: KernelVariant) -> bool {
        variant == self.nearest_allowed(variant)
    }

    /// The same kernel, or a shallower one if that is not allowed.
    pub(crate) fn nearest_allowed(&self, variant: KernelVariant) -> KernelVariant {
        match variant.relays() {
            _ if self.is_general() => KernelVariant { depth: 1, ternary: false },
            2.. if !self.allows_relay => KernelVariant { depth: 4, ..variant },
            _ => variant,
        }
    }

    /// A default kernel, made shallower if this world calls for it. At depth 2 no searched circuit spills registers.
    pub(crate) fn fitted(&self, default: KernelVariant) -> KernelVariant {
        let depth = if self.useful_depth() == u32::MAX { default.depth } else { default.depth.min(2) };
        self.nearest_allowed(KernelVariant { depth, ..default })
    }

    /// The deepest that is worth a trial. A searched circuit keeps more of each row, and takes long to compile.
    pub(super) fn useful_depth(&self) -> u32 {
        match &self.circuits {
            Some([Circuit::Life | Circuit::Totalistic(_), _]) => u32::MAX,
            Some(_) => 4,
            None => 1,
        }
    }

    /// Worlds with the same description are best served by the same variant.
    pub(super) fn description(&self) -> String {
        let rule = match self.circuits {
            Some([Circuit::Life, _]) => "life",
            Some([Circuit::Totalistic(_), _]) => "totalistic",
            Some(_) => "searched",
            None => "general",
        };
        format!(
            "{rule} {} {} size {}",
            match self.world.topology.boundary() {
                Boundary::Periodic => "torus",
                Boundary::Dead => "bounded",
            },
            if self.obstacles { "obstacles" } else { "clear" },
            self.size_class
        )
    }

    /// Fails if the driver cannot compile a kernel.
    #[cfg(feature = "cli")]
    pub(crate) fn compiles(&self, device: &Device, variant: KernelVariant) -> Result<()> {
        device.pipeline(self.source(variant, false, false)).map(drop)
    }

    /// The whole shader. With `changes`, it writes which cells have changed, which the general kernel cannot.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn source(&self, variant: KernelVariant, changes: bool, is_odd: bool) -> String {
        self.source_writing(0..self.world.rule.planes(), variant, changes, is_odd)
    }

    /// The same for only some planes of the state.
    pub(super) fn source_writing(
        &self,
        planes: Range<usize>,
        variant: KernelVariant,
        changes: bool,
        is_odd: bool,
    ) -> String {
        let Some(circuits) = &self.circuits else {
            let answers = self.range.as_ref().map(RangeSources::answers).unwrap_or_default();
            return step_source(self.world, self.obstacles, is_odd, &answers, planes);
        };
        let (first, second) =
            (&circuits[usize::from(is_odd)], self.world.rule.alternates().then(|| &circuits[usize::from(!is_odd)]));
        let (wraps, Self { ragged, obstacles, .. }) = (self.world.topology.boundary() == Boundary::Periodic, self);
        let (depth, relays) = (variant.depth, variant.relays());
        let rule =
            if variant.ternary { rule_source::<true>(first, second) } else { rule_source::<false>(first, second) };
        // Browsers refuse a barrier under a condition that looks as if it could vary, even one that a constant decides.
        let relay = match relays {
            1 => "fn takes_part(band: Band) -> bool { return band.top < band.bottom; }\nfn hand_over() {}\n",
            _ => "fn takes_part(band: Band) -> bool { return true; }\nfn hand_over() { workgroupBarrier(); }\n",
        };
        let rule = rule + relay;
        format!(
            "const DEPTH = {depth}u;\nconst RELAYS = {relays}u;\nconst WRAPS = {wraps};\nconst RAGGED = {ragged};\n\
             const OBSTACLES = {obstacles};\nconst CHANGES = {changes};\n\n{rule}{}\n{}",
            *BAND_SOURCE,
            include_str!("../../../shaders/step.wgsl")
        )
    }
}

#[cfg(any(feature = "cli", test))]
impl KernelSpec {
    /// The two shaders that run before each step of a long range.
    pub(crate) fn range_sources(&self) -> Option<[String; 2]> {
        self.range.as_ref().map(|range| [range.rows(), range.count(false)])
    }

    /// Those that run before the step, or after it.
    #[cfg(test)]
    pub(crate) fn other_sources(&self) -> Vec<String> {
        let range = self.range_sources().into_iter().flatten();
        range.chain([super::general::difference_source(self.world.rule.planes())]).collect()
    }
}
