//! Finds the object that the pointer rests on or that the context menu is opened on, shows its name and apgcode, and
//! keeps it for the actions that select or copy an object.

use std::time::Duration;

use egui::{Align2, Area, Event, Id, Order, Pos2, Ui, Vec2, vec2};
use num_bigint::BigUint;

use super::Canvas;
use crate::analysis::Analyser;
use crate::app::actions::keys::is_modifier;
use crate::app::editing::{FoundObject, outline};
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

/// How long the pointer must rest before a search, which is also the time between searches in a changing world.
const REST: Duration = Duration::from_millis(300);
/// The side, in cells, of the square around the pointer that is searched.
const SIDE: u32 = 257;
/// Objects are named only if a cell is at least this many points wide, because nobody can point at a smaller one.
const SMALLEST_CELL: f64 = 1.0;

#[derive(Default)]
pub(crate) struct PointedObject {
    resting: RestingSearch,
    /// Whether a key has been pressed since the pointer last moved. The user is then not pointing at anything.
    is_dismissed: bool,
    /// The object that was named when a key was pressed. It is kept for that key's action, and until any dialog that
    /// the key opened has closed, such as the command palette.
    at_key: Option<FoundObject>,
    menu: Option<MenuSearch>,
    /// The object that the Census panel has offered in this frame.
    offered: Option<FoundObject>,
    /// The object that the Census panel offered when it was last drawn, or `None` if it has closed.
    listed: Option<FoundObject>,
}

/// The search for the object that the pointer rests on.
#[derive(Default)]
struct RestingSearch {
    /// The cell under the pointer, and the earliest time for the next search there.
    cell: Option<(Point, Instant)>,
    /// The generation and the edition (the number that identifies the edits so far) of the world at the last search.
    searched: Option<(BigUint, u64)>,
    search: Option<Job<Option<FoundObject>>>,
    found: Option<FoundObject>,
}

/// The search for the object that the canvas's context menu was opened on.
struct MenuSearch {
    search: Option<Job<Option<FoundObject>>>,
    found: Option<FoundObject>,
}

/// The world that objects are looked for in, and how it is shown in this frame.
pub(crate) struct PointingContext<'a> {
    pub(crate) canvas: &'a Canvas,
    pub(crate) playback: &'a Playback,
    pub(crate) status: &'a Status,
    pub(crate) environment: &'a Environment,
    /// False while names are turned off, or the pointer is in use for something else, such as a drag or a paste.
    pub(crate) names_objects: bool,
    /// Whether a dialog or a menu is open.
    pub(crate) is_covered: bool,
    /// The place where the canvas's context menu has been asked for, until it closes.
    pub(crate) menu: Option<Pos2>,
}

impl PointedObject {
    /// The object on the canvas that the context menu was opened on, or else that is named under the pointer.
    pub(crate) fn on_canvas(&self) -> Option<&FoundObject> {
        self.menu.as_ref().map_or(self.resting.found.as_ref().or(self.at_key.as_ref()), |menu| menu.found.as_ref())
    }

    /// The object that an action is for: the one on the canvas, or else the one that is chosen in the Census panel.
    pub(crate) fn object(&self) -> Option<&FoundObject> {
        self.on_canvas().or(self.listed.as_ref().filter(|_| self.menu.is_none()))
    }

    /// Offers an object for this frame's actions. The Census panel calls this whenever it is drawn.
    pub(crate) fn offer(&mut self, object: Option<FoundObject>) {
        self.offered = object;
    }

    /// Whether the context menu should wait for its search, so that its entries do not move once it has opened.
    pub(crate) fn delays_menu(&self) -> bool {
        self.menu.as_ref().and_then(|menu| menu.search.as_ref()).is_some_and(|search| search.elapsed() < REST)
    }

    /// Looks for the object under the pointer or the context menu, and marks it.
    pub(crate) fn show(&mut self, ui: &Ui, context: &PointingContext) {
        let canvas = context.canvas;
        self.listed = self.offered.take();
        let has_key = ui.input(|input| input.raw.events.iter().any(is_dismissing_key));
        self.is_dismissed = has_key || (self.is_dismissed && ui.input(|input| input.pointer.delta() == Vec2::ZERO));
        self.at_key.take_if(|_| !context.is_covered);
        if has_key && !context.is_covered {
            self.at_key = self.resting.found.take();
        }
        let is_close = canvas.points_per_cell() >= SMALLEST_CELL;
        self.menu = context.menu.map(|position| {
            let search = || is_close.then(|| find_object(canvas.cell_at(position), context));
            self.menu.take().unwrap_or_else(|| MenuSearch { search: search(), found: None })
        });
        if let Some(menu) = &mut self.menu {
            collect(&mut menu.search, &mut menu.found);
            menu.search.iter().for_each(|_| ui.request_repaint_after(REST));
        }
        let is_wanted = context.names_objects && is_close && !self.is_dismissed && self.menu.is_none();
        match canvas.cell_under_pointer().filter(|_| is_wanted) {
            Some(cell) => self.resting.poll(ui, cell, context),
            None => self.resting = RestingSearch::default(),
        }
        if let Some(object) = self.on_canvas() {
            let surround = object.place.widened(&1.into());
            let corners = canvas.corners_of(&surround);
            outline(&ui.painter_at(canvas.area), canvas, &surround, 0.0);
            self.resting.found.iter().for_each(|object| show_name(ui, canvas, corners, object));
        }
    }
}

impl RestingSearch {
    /// Searches at `cell` once the pointer has rested there, and again whenever the world has changed.
    fn poll(&mut self, ui: &Ui, cell: Point, context: &PointingContext) {
        if self.cell.as_ref().is_none_or(|(last, _)| *last != cell) {
            let is_still_on = |object: &FoundObject| object.place.contains(&Rect::new(cell.clone(), 1, 1));
            let found = self.found.take().filter(is_still_on);
            *self = Self { cell: Some((cell.clone(), Instant::now() + REST)), found, ..Self::default() };
        }
        collect(&mut self.search, &mut self.found);
        let present = Some((context.status.frame.generation.clone(), context.status.edition));
        if let Some((_, due)) = self.cell.as_mut().filter(|_| self.searched != present && self.search.is_none()) {
            if Instant::now() < *due {
                ui.request_repaint_after(due.saturating_duration_since(Instant::now()));
            } else if context.status.seek.is_none() {
                (*due, self.searched) = (Instant::now() + REST, present);
                self.search = Some(find_object(cell, context));
            }
        }
    }
}

/// Whether the event is the press of a key other than a modifier. Ctrl must leave the name showing, because Ctrl+C may
/// follow.
fn is_dismissing_key(event: &Event) -> bool {
    matches!(event, Event::Key { key, pressed: true, .. } if !is_modifier(*key))
}

fn collect(search: &mut Option<Job<Option<FoundObject>>>, found: &mut Option<FoundObject>) {
    if let Some(outcome) = Job::finished(search) {
        // The search fails under a rule that has no objects. That is not worth a notice, so nothing is named.
        *found = outcome.ok().flatten();
    }
}

/// Starts a job that finds the object at `cell`.
fn find_object(cell: Point, context: &PointingContext) -> Job<Option<FoundObject>> {
    let PointingContext { playback, status, environment, .. } = context;
    let periods = status.frame.config.spec.topology.periods();
    let [width, height] = periods.map(|period| period.map_or(SIDE, |period| period.min(SIDE)));
    let pending = playback.read(SnapshotScope::Area(Rect::new(Point::default(), width, height).centred_on(&cell)));
    let analyser = Analyser::with_setup(Setup { engine: EngineKind::Auto, ..environment.setup.clone() });
    Job::start(&environment.waker, move |control| {
        let snapshot = pending.wait()?;
        let (world, cell) = (snapshot.world.with_generation(snapshot.generation), cell.minus(&snapshot.origin));
        let Some((mut kind, generation)) = analyser.cancelled_by(&control.cancel).object_at(&world, &cell)? else {
            return Ok(None);
        };
        kind.places.iter_mut().for_each(|place| *place = place.moved_by(&snapshot.origin));
        Ok(FoundObject::new(&kind, 0, &generation, snapshot.edition))
    })
}

/// Draws an object's name and apgcode above the outline that has these `corners`.
fn show_name(ui: &Ui, canvas: &Canvas, corners: [Pos2; 4], object: &FoundObject) {
    let label = Area::new(Id::unique("pointed object")).order(Order::Tooltip).interactable(false).fade_in(false);
    let above = egui::Rect::from_points(&corners).center_top() - vec2(0.0, 6.0);
    label.pivot(Align2::CENTER_BOTTOM).fixed_pos(above).constrain_to(canvas.area).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                ui.strong(&object.title);
                ui.weak(text::shortened(&object.apgcode, 40));
            });
        });
    });
}
