//! Asks what a new world is to be, and says what it will need.

use std::hash::{BuildHasher, RandomState};

use egui::{DragValue, Slider, Ui};

use super::{Reply, replies};
use crate::app::shape_form::{self, ShapeForm};
use crate::app::source::Source;
use crate::app::theme;
use crate::engine::{EngineKind, Setup, dense_bytes};
use crate::error::Result;
use crate::memory::Size;
use crate::playback::Shape;
use crate::world::World;

pub(crate) struct NewWorld {
    shape: ShapeForm,
    is_soup: bool,
    soup_percent: f64,
    obstacle_percent: f64,
    seed: u64,
}

/// Short enough to note down.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

impl NewWorld {
    /// It starts out as an empty plane with the rule of the world at hand.
    pub(crate) fn new(shape: Shape) -> Self {
        let shape = ShapeForm::new(Shape { topology: Default::default(), engine: EngineKind::Auto, ..shape });
        Self { shape, is_soup: false, soup_percent: 35.0, obstacle_percent: 0.0, seed: fresh_seed() }
    }

    fn is_filled(&self) -> bool {
        self.is_soup || self.obstacle_percent > 0.0
    }

    /// Cheap, because a soup is only made when an engine loads it.
    fn world(&self) -> Result<(World, EngineKind)> {
        let Shape { rule, topology, engine } = self.shape.shape()?;
        let mut world = World::new(rule, topology);
        if self.is_soup {
            world = world.with_soup(self.shape.grid()?, self.soup_percent / 100.0, self.seed)?;
        }
        if self.obstacle_percent > 0.0 {
            world = world.with_random_obstacles(self.shape.grid()?, self.obstacle_percent / 100.0, self.seed)?;
        }
        Ok((world, engine))
    }

    pub(in crate::app) fn source(&self) -> Result<Source> {
        let name = if self.is_soup { format!("Soup {}", self.seed) } else { "Untitled".into() };
        self.world().map(|(world, engine)| Source::Made(Box::new(world), name, engine))
    }

    /// The bytes that it needs, and whether it may come to need more.
    fn need(&self, setup: &Setup) -> Result<(u64, bool)> {
        /// A sparse engine holds a soup as a tree, as its own tiles or nodes, and as the picture's tree.
        const SPARSE_BITS: u64 = 6;
        let (world, engine) = self.world()?;
        let dense = dense_bytes(&world, &Setup { is_watched: true, ..setup.clone() });
        let sparse = if self.is_filled() { self.shape.grid()?.cells() / 8 * SPARSE_BITS } else { 0 };
        let falls_back = |bytes: u64| bytes > setup.budget.0 && !world.topology.wraps() && !self.is_filled();
        Ok(match (engine, dense) {
            (EngineKind::Gpu, Some(bytes)) => (bytes / 7 * 8, false),
            (EngineKind::Cpu, Some(bytes)) => (bytes, false),
            (EngineKind::Auto, Some(bytes)) if !falls_back(bytes) => (bytes, false),
            _ => (sparse, true),
        })
    }

    pub(in crate::app) fn show(&mut self, ui: &mut Ui, setup: &Setup) -> Option<Reply> {
        ui.heading("New world");
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = 170.0;
        shape_form::table(ui, |ui| {
            shape_form::row(ui, "Cells", |ui| {
                ui.selectable_value(&mut self.is_soup, false, "Empty");
                ui.selectable_value(&mut self.is_soup, true, "Soup");
            });
            let percent = |value| Slider::new(value, 0.0..=100.0).suffix("%").max_decimals(2);
            shape_form::row(ui, "Density", |ui| ui.add_enabled(self.is_soup, percent(&mut self.soup_percent)));
            shape_form::row(ui, "Obstacles", |ui| ui.add(percent(&mut self.obstacle_percent)));
            let is_filled = self.is_filled();
            shape_form::row(ui, "Seed", |ui| {
                ui.add_enabled(is_filled, DragValue::new(&mut self.seed).range(0..=1u64 << 53))
            });
            self.shape.show(ui, is_filled);
        });
        ui.add_space(4.0);
        let (need, limit) = (self.need(setup), Size(setup.budget.0));
        let fits = need.as_ref().is_ok_and(|(bytes, _)| *bytes <= setup.budget.0);
        match need {
            Err(error) => theme::complain(ui, error),
            Ok((bytes, _)) if !fits => {
                theme::complain(ui, format_args!("Needs {} of memory, and the limit is {limit}", Size(bytes)))
            }
            Ok((0, _)) => ui.weak(format!("Memory grows with the pattern, up to {limit}")),
            Ok((bytes, true)) => {
                ui.weak(format!("Needs about {} of memory to start with, and may grow to {limit}", Size(bytes)))
            }
            Ok((bytes, false)) => ui.weak(format!("Needs {} of memory; the limit is {limit}", Size(bytes))),
        };
        replies(ui, ("Create", fits), None, "Cancel")
    }
}
