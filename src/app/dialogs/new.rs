//! Asks what a new world is to be, and says what it will need.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use egui::{DragValue, Ui};

use super::common::{Reply, replies};
use crate::app::source::WorldSource;
use crate::app::text::error_label;
use crate::app::world_form::{self, WorldForm};
use crate::document::WorldConfig;
use crate::engine::{Plan, Purpose, Setup};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::ByteSize;
use crate::world::{Spec, Topology, World};

pub(crate) struct NewWorld {
    form: WorldForm,
    is_soup: bool,
    soup_percent: f64,
    obstacle_percent: f64,
    seed: u64,
}

/// A random seed of at most six digits, so that it is easy to note down.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

impl NewWorld {
    /// It starts out as an empty plane with the rule of the open world.
    pub(crate) fn new(config: WorldConfig, rule_folders: &[PathBuf]) -> Self {
        let spec = Spec { topology: Topology::Unbounded, ..config.spec };
        let form = WorldForm::new(WorldConfig { spec, engine: EngineKind::Auto }, rule_folders);
        Self { form, is_soup: false, soup_percent: 35.0, obstacle_percent: 0.0, seed: fresh_seed() }
    }

    fn is_filled(&self) -> bool {
        self.is_soup || self.obstacle_percent > 0.0
    }

    /// Cheap, because a soup is only made when an engine loads it.
    fn world(&self) -> Result<(World, EngineKind)> {
        let WorldConfig { spec, engine } = self.form.config()?;
        let mut world = World::new(spec.rule, spec.topology);
        if self.is_soup {
            world = world.with_soup(self.form.grid()?, self.soup_percent / 100.0, self.seed)?;
        }
        if self.obstacle_percent > 0.0 {
            world = world.with_random_obstacles(self.form.grid()?, self.obstacle_percent / 100.0, self.seed)?;
        }
        Ok((world, engine))
    }

    pub(in crate::app) fn source(&self) -> Result<WorldSource> {
        let name = if self.is_soup { format!("Soup {}", self.seed) } else { "Untitled".into() };
        self.world().map(|(world, engine)| WorldSource::Made(Box::new(world), name, engine))
    }

    /// What it will take of the memory, or why it cannot be made.
    fn memory_text(&self, setup: &Setup) -> Result<String> {
        let (world, engine) = self.world()?;
        let plan = Plan::preview(&world, &Setup { engine, purpose: Purpose::Document, ..setup.clone() })?;
        let (need, limit) = (ByteSize(plan.starting_bytes(&world)), ByteSize(setup.budget.limit()));
        Ok(match need.0 {
            _ if !plan.grows() => format!("Needs {need} of memory; the limit is {limit}"),
            0 => format!("Memory grows with the pattern, up to {limit}"),
            _ => format!("Needs about {need} of memory to start with, and may grow to {limit}"),
        })
    }

    pub(in crate::app) fn show(&mut self, ui: &mut Ui, setup: &Setup) -> Option<Reply> {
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
            world_form::row(ui, "Seed", |ui| {
                ui.add_enabled(is_filled, DragValue::new(&mut self.seed).range(0..=1u64 << 53))
            });
            self.form.show(ui, is_filled);
        });
        ui.add_space(4.0);
        let memory = self.memory_text(setup);
        match &memory {
            Ok(text) => ui.weak(text),
            Err(error) => error_label(ui, error),
        };
        replies(ui, ("Create", memory.is_ok()), None, "Cancel")
    }
}
