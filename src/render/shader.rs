//! The shader that colours a view, which is compiled with only the parts that a picture needs.

use std::collections::HashMap;

use super::draw::screen_pipeline;

use super::request::RenderRequest;
use super::software;
use super::view_params::{BOUNDED, Placement, TORUS, ViewParams};
use crate::gpu::Device;
use crate::rule::ICONS_ACROSS;

/// The parts of `shaders/world.wgsl` that are compiled in.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct ShaderParts {
    activity: bool,
    distant: bool,
    clouds: bool,
    age: bool,
    trails: bool,
    fading: bool,
    themed: bool,
    walls: bool,
    states: bool,
    icons: bool,
    hexagons: bool,
    triangles: bool,
    lines: bool,
    edges: u32,
}

impl ShaderParts {
    #[cfg(test)]
    pub(super) const ALL: Self = Self {
        activity: true,
        distant: true,
        clouds: true,
        age: true,
        trails: true,
        fading: true,
        themed: true,
        walls: true,
        states: true,
        icons: true,
        hexagons: true,
        triangles: true,
        lines: true,
        edges: TORUS,
    };

    pub(super) fn needed_for(request: &RenderRequest, view: &ViewParams) -> Self {
        Self {
            activity: view.shows_activity != 0,
            distant: view.shows_activity != 0 && view.distance > 0.0,
            clouds: view.cloud_weight > 0.0,
            age: view.shows_age != 0,
            trails: view.trail_end < 1.0,
            fading: view.fading_strength > 0.0,
            themed: view.is_themed != 0,
            walls: !request.cells.obstacles.on_host().is_some_and(|plane| plane.is_blank()),
            states: view.has_states != 0,
            icons: view.icon_strength > 0.0,
            hexagons: view.is_hexagonal != 0,
            triangles: view.is_triangular != 0,
            lines: view.line_strength > 0.0,
            edges: view.edges,
        }
    }

    /// Keeps only the parts that the shader's `cells_at` uses, so that an entry point which calls nothing else is not
    /// compiled again when the other parts change.
    pub(super) fn for_cells(self) -> Self {
        Self { lines: false, edges: 0, ..self }
    }

    /// Keeps only the parts that the shader's `with_lines` uses, for an entry point which calls nothing else.
    pub(super) fn for_lines(self) -> Self {
        Self {
            hexagons: self.hexagons,
            triangles: self.triangles,
            lines: self.lines,
            edges: self.edges,
            ..Self::default()
        }
    }

    pub(super) fn source(self) -> String {
        let Self {
            activity,
            distant,
            clouds,
            age,
            trails,
            fading,
            themed,
            walls,
            states,
            icons,
            hexagons,
            triangles,
            lines,
            edges,
        } = self;
        let constants = format!(
            "const TORUS = {TORUS}u;\nconst BOUNDED = {BOUNDED}u;\nconst EDGES = {edges}u;\n\
             const ACTIVITY = {activity};\nconst DISTANT = {distant};\nconst CLOUDS = {clouds};\n\
             const AGE = {age};\nconst TRAILS = {trails};\nconst FADING = {fading};\nconst WALLS = {walls};\n\
             const STATES = {states};\nconst HEXAGONS = {hexagons};\nconst LINES = {lines};\n\
             const TRIANGLES = {triangles};\nconst THEMED = {themed};\n\
             const ICONS = {icons};\nconst ICONS_ACROSS = {ICONS_ACROSS}u;"
        );
        let world = concat!(
            include_str!("../../shaders/world.wgsl"),
            include_str!("../../shaders/tiling.wgsl"),
            include_str!("../../shaders/icons.wgsl")
        );
        [ViewParams::WGSL, Placement::WGSL, &constants, &software::shared_constants(), world].join("\n")
    }
}

/// The pipelines of one entry point of the view's shader. One is compiled for each set of parts, when that set is first
/// needed.
pub(super) struct ViewPipelines {
    source: fn(ShaderParts) -> String,
    entry: &'static str,
    format: wgpu::TextureFormat,
    compiled: HashMap<ShaderParts, wgpu::RenderPipeline>,
}

impl ViewPipelines {
    pub(super) fn new(source: fn(ShaderParts) -> String, entry: &'static str, format: wgpu::TextureFormat) -> Self {
        Self { source, entry, format, compiled: HashMap::new() }
    }

    pub(super) fn get(&mut self, device: &Device, parts: ShaderParts) -> &wgpu::RenderPipeline {
        let compile = || screen_pipeline(device, &(self.source)(parts), self.entry, self.format);
        self.compiled.entry(parts).or_insert_with(compile)
    }
}

#[test]
fn the_shader_branches_only_on_constants() {
    let source = concat!(include_str!("../../shaders/world.wgsl"), include_str!("../../shaders/tiling.wgsl"));
    let lines = source.lines().map(|line| line.trim_start_matches([' ', '}']));
    let conditions: Vec<_> = lines.filter_map(|line| line.trim_start_matches("else ").strip_prefix("if ")).collect();
    assert!(!conditions.is_empty());
    // The shader's constants are in capitals, so a lower-case letter shows that a condition is not a constant.
    for condition in conditions {
        assert!(!condition.contains(char::is_lowercase), "if {condition}");
    }
}
