//! Finds the object that the pointer rests on, and shows its name and apgcode.

use std::time::Duration;

use egui::{Align2, Area, Event, Id, Order, Ui, Vec2, vec2};
use num_bigint::BigUint;

use super::Canvas;
use crate::analysis::{Analyser, ObjectCount};
use crate::app::editing::outline;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::widgets::text;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{SnapshotScope, Status};
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::platform::Instant;
use crate::playback::Playback;
use crate::world::Topology;

/// How long the pointer must rest before a search, which is also the time between searches in a changing world.
const REST: Duration = Duration::from_millis(300);
/// The side, in cells, of the square around the pointer that is searched.
const SIDE: u32 = 257;
/// Objects are named only if a cell is at least this many points wide, because nobody can point at a smaller one.
const SMALLEST_CELL: f64 = 1.0;

#[derive(Default)]
pub(crate) struct PointedObject {
    /// The cell under the pointer, and the earliest time for the next search there.
    cell: Option<(Point, Instant)>,
    /// The generation and the edition (the number that identifies the edits so far) of the world at the last search.
    searched: Option<(BigUint, u64)>,
    search: Option<Job<Option<ObjectCount>>>,
    found: Option<ObjectCount>,
    /// Whether a key has been pressed since the pointer last moved. The user is then not pointing at anything.
    is_dismissed: bool,
}

impl PointedObject {
    /// Looks for the object under the pointer once the pointer has rested, and draws its name. `is_wanted` is false
    /// while names are turned off, or the pointer is in use for something else, such as a drag or a paste.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        playback: &Playback,
        status: &Status,
        is_wanted: bool,
        environment: &Environment,
    ) {
        let is_dismissed = ui.input(|input| {
            let has_key = input.raw.events.iter().any(|event| matches!(event, Event::Key { pressed: true, .. }));
            has_key || (self.is_dismissed && input.pointer.delta() == Vec2::ZERO)
        });
        let is_wanted = is_wanted && !is_dismissed && canvas.points_per_cell() >= SMALLEST_CELL;
        let Some(cell) = canvas.cell_under_pointer().filter(|_| is_wanted) else {
            return *self = Self { is_dismissed, ..Self::default() };
        };
        if self.cell.as_ref().is_none_or(|(last, _)| *last != cell) {
            let is_still_on = |object: &ObjectCount| object.places[0].contains(&Rect::new(cell.clone(), 1, 1));
            let found = self.found.take().filter(is_still_on);
            *self = Self { cell: Some((cell.clone(), Instant::now() + REST)), found, ..Self::default() };
        }
        if let Some(outcome) = Job::finished(&mut self.search) {
            // The search fails under a rule that has no objects. That is not worth a notice, so nothing is named.
            self.found = outcome.ok().flatten();
        }
        let present = Some((status.frame.generation.clone(), status.edition));
        if let Some((_, due)) = self.cell.as_mut().filter(|_| self.searched != present && self.search.is_none()) {
            if Instant::now() < *due {
                ui.request_repaint_after(due.saturating_duration_since(Instant::now()));
            } else if status.seek.is_none() {
                (*due, self.searched) = (Instant::now() + REST, present);
                self.search = Some(find_object(cell, playback, status.frame.config.spec.topology, environment));
            }
        }
        self.found.iter().for_each(|object| paint(ui, canvas, object));
    }
}

/// Starts a job that finds the object at `cell`.
fn find_object(
    cell: Point,
    playback: &Playback,
    topology: Topology,
    environment: &Environment,
) -> Job<Option<ObjectCount>> {
    let [width, height] = topology.periods().map(|period| period.map_or(SIDE, |period| period.min(SIDE)));
    let pending = playback.read(SnapshotScope::Area(Rect::new(Point::default(), width, height).centred_on(&cell)));
    let analyser = Analyser::with_setup(Setup { engine: EngineKind::Auto, ..environment.setup.clone() });
    Job::start(&environment.waker, move |control| {
        let snapshot = pending.wait()?;
        let (world, cell) = (snapshot.world.with_generation(snapshot.generation), cell.minus(&snapshot.origin));
        let mut found = analyser.cancelled_by(&control.cancel).object_at(&world, &cell)?;
        found
            .iter_mut()
            .flat_map(|object| &mut object.places)
            .for_each(|place| *place = place.moved_by(&snapshot.origin));
        Ok(found)
    })
}

fn paint(ui: &Ui, canvas: &Canvas, object: &ObjectCount) {
    let corners = canvas.corners_of(&object.places[0].widened(&1.into()));
    outline(&ui.painter_at(canvas.area), corners, 0.0);
    let label = Area::new(Id::unique("pointed object")).order(Order::Tooltip).interactable(false).fade_in(false);
    let above = egui::Rect::from_points(&corners).center_top() - vec2(0.0, 6.0);
    label.pivot(Align2::CENTER_BOTTOM).fixed_pos(above).constrain_to(canvas.area).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                ui.strong(object.title());
                ui.weak(text::shortened(&object.apgcode, 40));
            });
        });
    });
}
