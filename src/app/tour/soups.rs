//! The soups that the welcome and the tour open, sized to suit the machine.

use crate::app::files::soup_recipe::{SoupRecipe, fresh_seed};
use crate::app::session::startup::{Demonstration, comfortable_side};
use crate::cells::Grid;
use crate::document::WorldConfig;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::world::{Spec, Topology};

/// The largest soup that runs smoothly here, and that fits in memory beside the demonstration.
pub(crate) fn huge_soup(setup: &Setup) -> SoupRecipe {
    const BYTES_A_CELL: u64 = 4;
    square_soup(comfortable_side(setup, setup.budget.limit() / BYTES_A_CELL), setup)
}

/// A soup for comparing the engines. It is smaller than the huge one, so that the slowest engine takes only seconds.
pub(crate) fn soup_to_time(setup: &Setup) -> SoupRecipe {
    square_soup(huge_soup(setup).area.width / 4, setup)
}

fn square_soup(side: u32, setup: &Setup) -> SoupRecipe {
    let area = Grid { width: side, height: side };
    let spec = Spec { topology: Topology::Torus(area), ..Spec::default() };
    // The other engines, if the user named one at the start, would be slow on a soup or run out of memory.
    let is_dense = matches!(setup.engine, EngineKind::Gpu | EngineKind::Cpu);
    let config = WorldConfig { spec, engine: if is_dense { setup.engine } else { EngineKind::Auto } };
    SoupRecipe { area, density: Some(Demonstration::DENSITY), seed: fresh_seed(), ..SoupRecipe::empty(config) }
}
