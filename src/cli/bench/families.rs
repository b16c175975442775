//! The benchmark's sample worlds: one for each kind of kernel that the dense engines have.

use super::args::SEED;
use super::results::{BenchResult, EngineTimings};
use crate::analysis::Measure;
use crate::cells::Grid;
use crate::error::Result;
use crate::world::{Topology, World};

/// A rule and topology that stand for one family in the benchmark.
pub(super) struct FamilySample {
    pub(super) family: &'static str,
    rule: &'static str,
    is_glued: bool,
    /// Whether `cpu` skips the cells whose neighbours have not changed under this rule, even with `--no-skip`. A speed
    /// in cell updates a second would then be misleading.
    looks_up_changes: bool,
    /// Whether `cpu` is so slow under this rule that a timing needs a smaller grid.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub(super) is_slow: bool,
}

const fn on_torus(family: &'static str, rule: &'static str) -> FamilySample {
    FamilySample { family, rule, is_glued: false, looks_up_changes: false, is_slow: false }
}

const fn slow(sample: FamilySample) -> FamilySample {
    FamilySample { is_slow: true, ..sample }
}

#[cfg(feature = "gpu")]
pub(super) const LIFE: FamilySample = on_torus("Life", "B3/S23");

pub(super) const SAMPLES: [FamilySample; 16] = [
    on_torus("B/S", "B36/S23"),
    on_torus("isotropic", "B3/S2-i34q"),
    on_torus("hexagonal", "B2/S34H"),
    on_torus("B0", "B013/S2"),
    on_torus("alternating", "B3/S23|B36/S125"),
    on_torus("odd Wolfram", "W105"),
    on_torus("Margolus", "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"),
    on_torus("triangular", "B456/S34L"),
    on_torus("Generations", "345/2/4"),
    on_torus("History", "LifeHistory"),
    slow(on_torus("Super", "LifeSuper")),
    slow(on_torus("Investigator", "LifeInvestigator")),
    slow(on_torus("Larger than Life", "Bugs")),
    on_torus("small table", "WireWorld"),
    FamilySample { looks_up_changes: true, ..slow(on_torus("large table", "JvN29")) },
    FamilySample { is_glued: true, ..on_torus("Klein bottle", "B3/S23") },
];

impl FamilySample {
    #[cfg(feature = "gpu")]
    pub(super) fn name(&self) -> String {
        format!("{}, {}", self.family, self.rule)
    }

    pub(super) fn soup(&self, grid: Grid, obstacles: f64) -> Result<World> {
        let topology = if self.is_glued {
            format!("K{}*,{}", grid.width(), grid.height()).parse()?
        } else {
            Topology::Torus(grid)
        };
        let world = World::new(self.rule.parse()?, topology).with_soup(grid, 0.5, SEED)?;
        world.with_random_obstacles(grid, obstacles, SEED)
    }

    pub(super) fn measure(&self, grid: Grid) -> Measure {
        if self.looks_up_changes { Measure::Generations } else { Measure::CellUpdates(grid.cells()) }
    }

    pub(super) fn result(&self, grid: Grid, timings: EngineTimings) -> BenchResult {
        let measure = self.measure(grid);
        BenchResult { work: "families", title: format!("{}, {grid} {} soup", self.family, self.rule), measure, timings }
    }
}
