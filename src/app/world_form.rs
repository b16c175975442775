//! The fields for a world's rule, edges, size and engine.

use egui::{Button, Slider, Ui};

use super::text::line_field;
use crate::cells::Grid;
use crate::document::WorldConfig;
use crate::engine::plan;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::format;
use crate::numbers::parse_count;
use crate::world::{Spec, Topology};

type EdgeChoice = (&'static str, fn(Grid) -> Topology);

const USUAL_GRID: Grid = Grid { width: 1024, height: 1024 };
const EDGES: [EdgeChoice; 3] =
    [("Unbounded", |_| Topology::Unbounded), ("Torus", Topology::Torus), ("Bounded", Topology::Bounded)];
const RULES: [&str; 8] =
    ["Life", "HighLife", "Day & Night", "Seeds", "Maze", "Life without death", "Diamoeba", "tlife"];

pub(super) struct WorldForm {
    rule: String,
    /// Into [`EDGES`].
    edges: usize,
    sides: [String; 2],
    engine: EngineKind,
}

pub(super) fn table(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (6.0, 3.0);
    egui::Grid::new(ui.next_auto_id()).num_columns(2).spacing([10.0, 7.0]).show(ui, rows);
}

pub(super) fn row<T>(ui: &mut Ui, caption: &str, fields: impl FnOnce(&mut Ui) -> T) -> T {
    ui.weak(caption);
    let outcome = ui.horizontal(fields).inner;
    ui.end_row();
    outcome
}

/// A row with a slider for a percentage.
pub(super) fn percent_row(ui: &mut Ui, caption: &str, percent: &mut f64, is_enabled: bool) {
    let label = ui.weak(caption);
    let slider = Slider::new(percent, 0.0..=100.0).suffix("%").max_decimals(2);
    ui.horizontal(|ui| ui.add_enabled(is_enabled, slider).labelled_by(label.id));
    ui.end_row();
}

pub(super) fn field(ui: &mut Ui, label: &str, text: &mut String, width: f32) -> egui::Response {
    line_field(ui, label, text, |edit| edit.desired_width(width)).response.response
}

impl WorldForm {
    pub(super) fn new(WorldConfig { spec: Spec { rule, topology }, engine }: WorldConfig) -> Self {
        let grid = topology.grid().unwrap_or(USUAL_GRID);
        Self {
            rule: rule.to_string(),
            edges: EDGES.iter().position(|(_, on)| on(grid) == topology).unwrap_or(0),
            sides: [grid.width, grid.height].map(|side| side.to_string()),
            engine,
        }
    }

    pub(super) fn grid(&self) -> Result<Grid> {
        let side = |text: &str| parse_count(text).map(|side| u64::try_from(side).unwrap_or(u64::MAX));
        match self.sides.each_ref().map(|text| side(text)) {
            [Ok(width), Ok(height)] => Grid::new(width, height),
            _ => Err(Error::invalid("the width and the height are whole numbers, such as 4096 or 2^16")),
        }
    }

    /// A grid that is typed after the rule, as files have it, overrides the other fields.
    pub(super) fn config(&self) -> Result<WorldConfig> {
        let (rule, suffix) = format::parse_rule(&self.rule)?;
        let topology = match suffix {
            Some(topology) => topology,
            None if self.has_edges() => EDGES[self.edges].1(self.grid()?),
            None => Topology::Unbounded,
        };
        Ok(WorldConfig { spec: Spec { rule, topology }, engine: self.engine })
    }

    fn has_edges(&self) -> bool {
        self.edges > 0
    }

    /// Rows of a [`table`]. On the plane, the size is wanted only if there is an area to fill.
    pub(super) fn show(&mut self, ui: &mut Ui, needs_area: bool) {
        row(ui, "Rule", |ui| {
            field(ui, "Rule", &mut self.rule, 140.0);
            ui.menu_button("Choose", |ui| {
                for name in RULES.into_iter().filter(|&name| ui.button(name).clicked()) {
                    self.rule = name.into();
                }
            });
        });
        row(ui, "Edges", |ui| {
            for (at, (name, _)) in EDGES.into_iter().enumerate() {
                ui.selectable_value(&mut self.edges, at, name);
            }
        });
        let has_edges = self.has_edges();
        row(ui, if has_edges || !needs_area { "Size" } else { "Area" }, |ui| {
            if !has_edges && !needs_area {
                ui.disable();
            }
            field(ui, "Width", &mut self.sides[0], 80.0);
            ui.label("×");
            field(ui, "Height", &mut self.sides[1], 80.0);
        });
        let spec = Spec { topology: EDGES[self.edges].1(USUAL_GRID), ..Spec::default() };
        let can_run = |engine| plan::chosen_or_auto(engine, spec) == engine;
        self.engine = if can_run(self.engine) { self.engine } else { EngineKind::Auto };
        row(ui, "Engine", |ui| {
            for engine in EngineKind::ALL {
                let button = ui.add_enabled(can_run(engine), Button::selectable(self.engine == engine, engine.name()));
                if button.on_disabled_hover_text("It cannot run these edges").clicked() {
                    self.engine = engine;
                }
            }
        });
    }
}
