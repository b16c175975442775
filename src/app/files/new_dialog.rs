//! The New dialog, which asks for a world's rule, edges and soup, and says how much memory the world will need.

use std::path::PathBuf;

use egui::{DragValue, Ui};

use super::soup_recipe::{SoupRecipe, fresh_seed};
use crate::app::session::settings::Settings;
use crate::app::widgets::modal::{Reply, replies};
use crate::app::widgets::text::{error_label, typed_number};
use crate::app::widgets::world_form;
use crate::app::widgets::world_form::WorldForm;
use crate::cells::Symmetry;
use crate::document::WorldConfig;
use crate::engine::{Plan, Purpose, Setup};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::ByteSize;
use crate::world::{Spec, Topology};

pub(crate) struct NewWorldForm {
    form: WorldForm,
    is_soup: bool,
    soup_percent: f64,
    obstacle_percent: f64,
    symmetry: Symmetry,
    seed: u64,
}

impl NewWorldForm {
    /// A form for an empty plane under the rule in `config`.
    pub(crate) fn new(config: WorldConfig, rule_folders: &[PathBuf], settings: &Settings) -> Self {
        let spec = Spec { topology: Topology::Unbounded, ..config.spec };
        let form = WorldForm::new(WorldConfig { spec, engine: EngineKind::Auto }, rule_folders);
        let (soup_percent, symmetry) = (settings.soup_percent, settings.symmetry());
        Self { form, is_soup: false, soup_percent, obstacle_percent: 0.0, symmetry, seed: fresh_seed() }
    }

    /// Whether the world gets any random cells or obstacles.
    fn is_filled(&self) -> bool {
        self.is_soup || self.obstacle_percent > 0.0
    }

    pub(crate) fn recipe(&self) -> Result<SoupRecipe> {
        let config = self.form.config()?;
        if !self.is_filled() {
            return Ok(SoupRecipe::empty(config));
        }
        Ok(SoupRecipe {
            config,
            area: config.spec.topology.grid().map_or_else(|| self.form.grid(), Ok)?,
            density: self.is_soup.then_some(self.soup_percent / 100.0),
            obstacle_density: self.obstacle_percent / 100.0,
            symmetry: self.symmetry,
            seed: self.seed,
        })
    }

    /// Describes the memory that the world will need, or returns the reason why it cannot be made.
    fn memory_text(&self, setup: &Setup) -> Result<String> {
        let recipe = self.recipe()?;
        let (world, engine) = (recipe.plain_world()?, recipe.config.engine);
        let plan = Plan::preview(&world, &Setup { engine, purpose: Purpose::Document, ..setup.clone() })?;
        let (need, limit) = (ByteSize(plan.starting_bytes(&world)), ByteSize(setup.budget.limit()));
        Ok(match need.0 {
            _ if !plan.grows() => format!("Needs {need} of memory; the limit is {limit}"),
            0 => format!("Memory grows with the pattern, up to {limit}"),
            _ => format!("Needs about {need} of memory to start with, and may grow to {limit}"),
        })
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, setup: &Setup) -> Option<Reply> {
        ui.heading("New world");
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = 170.0;
        world_form::table(ui, |ui| {
            world_form::row(ui, "Cells", |ui| {
                ui.selectable_value(&mut self.is_soup, false, "Empty");
                ui.selectable_value(&mut self.is_soup, true, "Soup");
            });
            world_form::percent_row(ui, "Density", &mut self.soup_percent, self.is_soup);
            world_form::percent_row(ui, "Obstacles", &mut self.obstacle_percent, true);
            let is_filled = self.is_filled();
            world_form::symmetry_row(ui, &mut self.symmetry, is_filled);
            world_form::row(ui, "Seed", |ui| {
                ui.add_enabled(
                    is_filled,
                    DragValue::new(&mut self.seed).range(0..=1u64 << 53).custom_parser(typed_number),
                )
            });
            self.form.show(ui, is_filled, setup);
        });
        ui.add_space(4.0);
        let memory = self.memory_text(setup);
        match &memory {
            Ok(text) => ui.weak(text),
            Err(error) => error_label(ui, error),
        };
        replies(ui, "Create", memory.is_ok(), None, "Cancel")
    }
}
