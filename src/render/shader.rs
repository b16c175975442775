//! The source of the shader that colours a view.

use super::placement::Placement;
use super::request::{BOUNDED, RenderRequest, TORUS, ViewParams};
use super::software;
use crate::view::Tiling;

/// The parts of `shaders/world.wgsl` that are compiled in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShaderParts {
    heat: bool,
    age: bool,
    trails: bool,
    walls: bool,
    states: bool,
    hexagons: bool,
}

impl ShaderParts {
    #[cfg(feature = "window")]
    pub(super) const ALL: Self =
        Self { heat: true, age: true, trails: true, walls: true, states: true, hexagons: true };

    pub(super) fn needed_for(request: &RenderRequest) -> Self {
        let ages = request.ages();
        Self {
            heat: request.shown_activity().is_some(),
            age: ages.is_some_and(|ages| !ages.is_for_trails),
            trails: ages.is_some() && request.has_trails,
            walls: !request.cells.obstacles.on_host().is_some_and(|layer| layer.is_blank()),
            states: request.rule.states() > 2,
            hexagons: request.camera.tiling == Tiling::Hexagons,
        }
    }

    pub(super) fn source(self) -> String {
        let Self { heat, age, trails, walls, states, hexagons } = self;
        let constants = format!(
            "const TORUS = {TORUS}u;\nconst BOUNDED = {BOUNDED}u;\n\
             const HEAT = {heat};\nconst AGE = {age};\nconst TRAILS = {trails};\nconst WALLS = {walls};\n\
             const STATES = {states};\nconst HEXAGONS = {hexagons};"
        );
        let world = include_str!("../../shaders/world.wgsl");
        [ViewParams::WGSL, Placement::WGSL, &constants, &software::shared_constants(), world].join("\n")
    }
}
