//! One open world: its playback, its canvas, and what each action does to them.

use egui::{CentralPanel, Panel, Ui};

use super::action::Action;
use super::canvas::Canvas;
use super::status_bar::StatusBar;
use super::{Opening, help, theme, toolbar};
use crate::engine::Setup;
use crate::error::Result;
use crate::numbers::abridged;
use crate::playback::{Frame, Playback, Status};
use crate::render::{Shot, palette};
use crate::world::geometry::Point;
use crate::world::{Rect, Rule, Topology};

pub(super) struct Explorer {
    playback: Playback,
    canvas: Canvas,
    name: String,
    rule: Rule,
    topology: Topology,
    /// What fitting shows besides the live cells: the grid, or the obstacles on the plane.
    fixed_area: Option<Rect>,
    /// The adapter that draws.
    adapter: String,
    shows_help: bool,
    wants_to_quit: bool,
}

impl Explorer {
    pub(super) fn new(opening: Opening, setup: Setup, changed: impl Fn() + Send + 'static) -> Result<Self> {
        const LONGEST_NAME: usize = 80;
        let Opening { world, title, plays, is_close_up } = opening;
        let (rule, topology) = (world.rule, world.topology);
        let fixed_area = match topology.grid() {
            Some(grid) => Some(grid.rect()),
            None => world.layers.obstacles.measure(setup.budget)?.1,
        };
        let mut explorer = Self {
            adapter: setup.gpu.device.as_ref().map(|device| device.name()).unwrap_or_default(),
            playback: Playback::new(world, setup, changed)?,
            canvas: Canvas::new(topology),
            name: title.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect(),
            rule,
            topology,
            fixed_area,
            shows_help: false,
            wants_to_quit: false,
        };
        if !is_close_up {
            explorer.perform(Action::Fit);
        }
        if plays {
            explorer.perform(Action::RunOrStop);
        }
        Ok(explorer)
    }

    pub(super) fn status(&self) -> Status {
        self.playback.status()
    }

    pub(super) fn wants_to_quit(&self) -> bool {
        self.wants_to_quit
    }

    pub(super) fn title(&self, status: &Status) -> String {
        let state = match status {
            Status { is_running: true, .. } => "running".into(),
            Status { goal: Some(_), .. } => "stepping".into(),
            Status { frame, .. } => format!("generation {}", abridged(frame.generation.clone())),
        };
        format!("{} - {state} - lifescope", self.name)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, status: &Status) {
        let mut actions = ui.input(Action::typed);
        Panel::top("toolbar")
            .frame(theme::bar())
            .show(ui, |ui| actions.extend(toolbar::show(ui, status, self.playback.speed())));
        let bar = StatusBar {
            status,
            rule: self.rule,
            topology: self.topology,
            canvas: &self.canvas,
            adapter: &self.adapter,
        };
        Panel::bottom("status").frame(theme::bar()).show(ui, |ui| bar.show(ui));
        if let Some(error) = &status.error {
            Panel::bottom("error")
                .frame(theme::bar().fill(theme::ALARM))
                .show(ui, |ui| ui.strong(format!("Stopped: {error}")));
        }
        for action in actions {
            self.perform(action);
            ui.request_repaint();
        }
        CentralPanel::no_frame().show(ui, |ui| self.canvas.show(ui));
        help::show(ui, &mut self.shows_help);
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::RunOrStop if self.status().is_running => self.playback.stop(),
            Action::RunOrStop => self.playback.run(),
            Action::Step => self.playback.step(1u32.into()),
            Action::BigStep => self.playback.step(self.playback.speed().big_step()),
            Action::Cancel if self.shows_help => self.shows_help = false,
            Action::Cancel => self.playback.stop(),
            Action::Reset => self.playback.reset(),
            Action::Slower => self.playback.set_speed(self.playback.speed().slower()),
            Action::Faster => self.playback.set_speed(self.playback.speed().faster()),
            Action::ZoomOut => self.canvas.zoom_out(1.0),
            Action::ZoomIn => self.canvas.zoom_out(-1.0),
            Action::Fit => self.canvas.fit(self.area_to_fit()),
            Action::Help => self.shows_help = !self.shows_help,
            Action::Quit => self.wants_to_quit = true,
        }
    }

    fn area_to_fit(&self) -> Rect {
        /// A pattern this many times smaller than its grid would be lost in a view of the grid.
        const SPECK: u32 = 64;
        let live = self.status().frame.census.bounds.clone();
        let is_speck =
            |live: &Rect, all: &Rect| (&live.width).max(&live.height) * SPECK < *(&all.width).max(&all.height);
        match (live, self.fixed_area.clone()) {
            (Some(live), Some(fixed)) if is_speck(&live, &fixed) => live,
            (live, fixed) => Rect::around([live, fixed]).unwrap_or_else(|| Rect::new(Point::default(), 1, 1)),
        }
    }

    /// The picture for the canvas, unless the window is too small to have one.
    pub(super) fn shot<'a>(&'a self, frame: &'a Frame, pixel_ratio: f32, window: [u32; 2]) -> Option<Shot<'a>> {
        let pixel =
            |point: egui::Pos2| [0, 1].map(|axis| ((point[axis] * pixel_ratio).round() as u32).min(window[axis]));
        let (corner, end) = (pixel(self.canvas.area.min), pixel(self.canvas.area.max));
        let size = [0, 1].map(|axis| end[axis].saturating_sub(corner[axis]));
        let (camera, topology, palette) = (&self.canvas.camera, self.topology, &palette::DARK);
        (self.canvas.is_aimed() && !size.contains(&0)).then_some(Shot {
            scene: &frame.scene,
            version: frame.serial,
            census: &frame.census,
            topology,
            camera,
            corner,
            size,
            pixel_ratio,
            palette,
        })
    }
}
