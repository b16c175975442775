//! The New dialog, which asks for a world's rule, edges and soup, and says how much memory the world will need.

use std::path::PathBuf;

use egui::{DragValue, ScrollArea, Ui};

use super::soup_recipe::{SoupRecipe, fresh_seed, soup_area};
use crate::app::session::environment::Environment;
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
use crate::rule::{Rule, SoupSettings, suited_soup};
use crate::world::{Spec, Topology};

pub(crate) struct NewWorldForm {
    form: WorldForm,
    is_soup: bool,
    soup: SoupSettings,
    /// The rule that `soup` was filled in for.
    soup_rule: Rule,
    /// The density that the form last filled in by itself.
    offered_percent: f64,
    obstacle_percent: f64,
    symmetry: Symmetry,
    seed: u64,
}

impl NewWorldForm {
    /// A form for an empty plane under the rule in `config`.
    pub(crate) fn new(config: WorldConfig, rule_folders: &[PathBuf], settings: &Settings) -> Self {
        let spec = Spec { topology: Topology::Unbounded, ..config.spec };
        let form = WorldForm::new(WorldConfig { spec, engine: EngineKind::Auto }, rule_folders);
        let (soup, soup_rule, symmetry) = (settings.soup_for(spec.rule), spec.rule, settings.symmetry());
        Self {
            form,
            is_soup: false,
            soup,
            soup_rule,
            offered_percent: soup.percent,
            obstacle_percent: 0.0,
            symmetry,
            seed: fresh_seed(),
        }
    }

    /// Whether the world gets any random cells or obstacles.
    fn is_filled(&self) -> bool {
        self.is_soup || self.obstacle_percent > 0.0
    }

    fn is_patch(&self) -> bool {
        self.is_soup && self.soup.is_patch && suited_soup(self.soup_rule).is_some_and(|soup| soup.is_patch)
    }

    /// Fills in the soup that suits a newly entered rule, unless the user has changed the density for the one before.
    fn follow_rule(&mut self) {
        let Ok(WorldConfig { spec: Spec { rule, .. }, .. }) = self.form.config() else { return };
        if let Some(soup) = suited_soup(rule).filter(|_| rule != self.soup_rule) {
            let percent = if self.soup.percent == self.offered_percent { soup.percent } else { self.soup.percent };
            (self.soup, self.offered_percent) = (SoupSettings { percent, ..soup }, soup.percent);
        }
        self.soup_rule = rule;
    }

    pub(crate) fn recipe(&self) -> Result<SoupRecipe> {
        let config = self.form.config()?;
        if !self.is_filled() {
            return Ok(SoupRecipe::empty(config));
        }
        let area = match config.spec.topology.grid() {
            None if !self.is_patch() => self.form.grid()?,
            _ => soup_area(SoupSettings { is_patch: self.is_patch(), ..self.soup }, config.spec.topology),
        };
        Ok(SoupRecipe {
            config,
            area,
            density: self.is_soup.then_some(self.soup.percent / 100.0),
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

    pub(crate) fn show(&mut self, ui: &mut Ui, environment: &Environment) -> Option<Reply> {
        ui.heading("New world");
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = 170.0;
        let rows = |ui: &mut Ui| {
            world_form::row(ui, "Cells", |ui| {
                ui.selectable_value(&mut self.is_soup, false, "Empty");
                ui.selectable_value(&mut self.is_soup, true, "Soup");
            });
            world_form::percent_row(ui, "Density", &mut self.soup.percent, self.is_soup);
            if self.is_soup && suited_soup(self.soup_rule).is_some_and(|soup| soup.is_patch) {
                let label = format!("Only a patch of {0} × {0}", self.soup.side);
                world_form::row(ui, "", |ui| ui.checkbox(&mut self.soup.is_patch, label));
            }
            world_form::percent_row(ui, "Obstacles", &mut self.obstacle_percent, true);
            let is_filled = self.is_filled();
            world_form::symmetry_row(ui, &mut self.symmetry, is_filled);
            world_form::row(ui, "Seed", |ui| {
                ui.add_enabled(
                    is_filled,
                    DragValue::new(&mut self.seed).range(0..=1u64 << 53).custom_parser(typed_number),
                )
            });
            self.form.show(ui, is_filled && !self.is_patch(), environment);
        };
        // On a phone held sideways the rows scroll, so that the buttons stay in view.
        let height = ui.content_rect().height() - 160.0;
        let scrolling = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        scrolling.show(ui, |ui| world_form::table(ui, rows));
        self.follow_rule();
        ui.add_space(4.0);
        let memory = self.memory_text(&environment.setup);
        match &memory {
            Ok(text) => ui.weak(text),
            Err(error) => error_label(ui, error),
        };
        replies(ui, "Create", memory.is_ok(), None, "Cancel")
    }
}
