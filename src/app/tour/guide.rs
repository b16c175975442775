//! The state of a tour: which step it is at, the loading of that step's world, and what to put back when it ends.

use egui::{Ui, Vec2};

use super::card::{self, CardContents, CardReply};
use super::fates;
use super::flight::{Construction, FlightOffer, FlightOut};
use super::steps::TourStep;
use crate::app::editing::Toolset;
use crate::app::files::Files;
use crate::app::files::opening::{OpenRequest, TabChoice};
use crate::app::session::environment::Environment;
use crate::app::session::tabs::Tabs;
use crate::app::session::wording;
use crate::app::session::workspace::{TabId, Workspace, WorldId};
use crate::app::widgets::controls::Controls;
use crate::document::{Command, Speed, Status};
use crate::gallery::{self, GalleryEntry};
use crate::view::{Camera, Tiling};

/// How the user has chosen to end the tour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TourChoice {
    Leave,
    GoToGallery,
}

/// The user's own arrangement of the window, which the tour puts back.
struct Arrangement {
    current: TabId,
    /// The other half of a split view.
    beside: Option<TabId>,
    is_linked: bool,
    toolset: Toolset,
}

enum StepState {
    Loading,
    /// The step's world could not be opened, for this reason.
    Failed(String),
    Shown {
        /// The canvas's size and the view that was chosen for that size, or `None` until the canvas has a size.
        first_view: Option<(Vec2, Camera)>,
        is_taken_up: bool,
    },
}

pub(crate) struct Tour {
    step: TourStep,
    state: StepState,
    /// The gallery's entry that the last step offers to fly over.
    pub(crate) destination: &'static GalleryEntry,
    /// The choice of constructions, while the last step is waiting for the user to make it.
    offer: Option<FlightOffer>,
    /// The flight that the user has chosen in the last step, if any.
    flight: Option<FlightOut>,
    /// The world in the tour's tab, or `None` until the first has loaded.
    world: Option<WorldId>,
    /// Whether the tour's tab was current in the last frame.
    is_in_front: bool,
    before: Arrangement,
    /// Whether the panels are left out of the layout. They stay open in the settings, and so return after the tour.
    pub(crate) hides_panels: bool,
}

impl Tour {
    pub(crate) fn start(tabs: &Tabs, files: &mut Files, environment: &Environment) -> Self {
        let before = Arrangement {
            current: tabs.current().id,
            beside: tabs.other().map(|other| other.id),
            is_linked: tabs.is_linked,
            toolset: tabs.current().editor.toolset,
        };
        let mut tour = Self {
            step: TourStep::Rules,
            state: StepState::Loading,
            destination: gallery::named("life-in-life").expect("the gallery has Life in Life"),
            offer: None,
            flight: None,
            world: None,
            is_in_front: false,
            before,
            hides_panels: true,
        };
        tour.restart(files, environment);
        tour
    }

    pub(crate) fn restart(&mut self, files: &mut Files, environment: &Environment) {
        self.go_to(TourStep::Rules, files, environment);
    }

    fn go_to(&mut self, step: TourStep, files: &mut Files, environment: &Environment) {
        let setup = environment.setup.clone();
        (self.step, self.state, self.flight, self.hides_panels) = (step, StepState::Loading, None, true);
        self.offer = (step == TourStep::Flight).then(|| FlightOffer::new(self.destination, environment));
        files.opener.open(OpenRequest::waiting(move || step.source(&setup), TabChoice::Scratch), environment);
    }

    fn fly_over(&mut self, flight: FlightOut, files: &mut Files, environment: &Environment) {
        files.opener.open(flight.construction.request(&environment.setup), environment);
        (self.state, self.offer, self.flight) = (StepState::Loading, None, Some(flight));
    }

    /// Whether the tour's tab is the current one. The tour waits out of sight while the user is in another tab.
    pub(crate) fn is_in_front(&self) -> bool {
        self.is_in_front
    }

    /// Follows the loading of the step's world, and the user's changes of tab. Returns false once the tour has lost its
    /// tab, because the user has closed it or opened a world of their own in it.
    pub(crate) fn poll(&mut self, tabs: &mut Tabs, files: &mut Files, environment: &mut Environment) -> bool {
        let is_in_front = tabs.current().info.is_scratch;
        // A tool stays chosen from tab to tab, but the tour's tool must not draw walls in the user's world.
        let toolset = &mut tabs.current_mut().editor.toolset;
        match (std::mem::replace(&mut self.is_in_front, is_in_front), is_in_front) {
            (true, false) => *toolset = self.before.toolset,
            (false, true) => self.before.toolset = std::mem::replace(toolset, self.toolset()),
            _ => {}
        }
        let world = tabs.scratch().map(|workspace| workspace.world_id);
        let is_waiting = matches!(self.state, StepState::Loading) && files.opener.is_opening(TabChoice::Scratch);
        if world.is_none() && (self.world.is_some() || !is_waiting) {
            files.opener.take_scratch_failure().iter().for_each(|error| environment.notices.fail(error));
            return false;
        }
        let has_arrived = std::mem::replace(&mut self.world, world) != world;
        if is_waiting || !matches!(self.state, StepState::Loading) {
            return true;
        }
        match (files.opener.take_scratch_failure(), &self.flight) {
            _ if has_arrived => self.stage(tabs.current_mut()),
            (Some(error), Some(flight)) if flight.construction != Construction::Triangles => {
                self.fly_over(FlightOut::after_failure(&error), files, environment)
            }
            (Some(error), _) => self.state = StepState::Failed(wording::capitalised(&wording::of_error(&error))),
            (None, Some(_)) => self.go_to(TourStep::Flight, files, environment),
            (None, None) => self.state = StepState::Failed("This step's world was not opened".into()),
        }
        true
    }

    fn toolset(&self) -> Toolset {
        Toolset { tool: self.step.staging().tool, ..Toolset::default() }
    }

    /// Sets the tool and the speed of a world that has just arrived.
    fn stage(&mut self, workspace: &mut Workspace) {
        let staging = self.step.staging();
        workspace.info.rename("Tour");
        workspace.editor.toolset = self.toolset();
        workspace.playback.send(Command::SetSpeed(Speed::new(staging.rate)));
        workspace.will_resume = staging.runs;
        // A gallery's pattern comes with a bar of bookmarks, for which a phone has no room beside the card.
        workspace.places.shows_bar = false;
        self.state = StepState::Shown { first_view: None, is_taken_up: false };
    }

    /// Places the camera, notices what the user has done, and draws the marks of the rules. Call this once the tour's
    /// canvas has been shown.
    pub(crate) fn follow_canvas(&mut self, ui: &Ui, workspace: &mut Workspace, status: &Status) {
        let StepState::Shown { first_view, is_taken_up } = &mut self.state else { return };
        if !workspace.canvas.has_camera() {
            return;
        }
        if let Some(flight) = &mut self.flight {
            return flight.follow(ui, workspace, status);
        }
        // The view is fitted again when the window is resized or a phone is turned, unless the user has moved it.
        let (size, camera) = (workspace.canvas.area.size(), &workspace.canvas.camera);
        if first_view.as_ref().is_none_or(|(fitted_to, view)| *fitted_to != size && view == camera) {
            let (closest, _) = Camera::scale_range(status.frame.config.spec.topology);
            let area = self.step.staging().area.or_else(|| workspace.whole_area(&status.frame));
            let view = area.map(|area| Camera::fitted(&area, workspace.canvas.size(), closest, Tiling::Squares));
            view.iter().for_each(|view| workspace.canvas.start_from(view));
            *first_view = Some((size, workspace.canvas.camera.clone()));
            ui.request_repaint();
        }
        if !*is_taken_up && first_view.as_ref().is_some_and(|(_, view)| self.step.is_taken_up(workspace, status, view))
        {
            *is_taken_up = true;
            ui.request_repaint();
        }
        if self.step == TourStep::Rules {
            fates::mark(ui, &workspace.canvas, &status.frame);
        }
    }

    /// Draws the card, and acts on its buttons. Returns the user's choice if that is to end the tour.
    pub(crate) fn show_card(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        status: &Status,
        files: &mut Files,
        environment: &Environment,
    ) -> Option<TourChoice> {
        let contents = CardContents {
            step: self.step,
            is_taken_up: matches!(self.state, StepState::Shown { is_taken_up: true, .. }),
            failure: if let StepState::Failed(reason) = &self.state { Some(reason) } else { None },
            offer: self.offer.as_mut(),
            flight: self.flight.as_mut(),
            status,
        };
        let reply = card::show(ui, controls, contents)?;
        ui.request_repaint();
        match reply {
            CardReply::GoTo(step) => self.go_to(step, files, environment),
            CardReply::FlyOver(construction) => self.fly_over(FlightOut::over(construction), files, environment),
            CardReply::Leave => return Some(TourChoice::Leave),
            CardReply::Finish => return Some(TourChoice::GoToGallery),
        }
        None
    }

    /// Closes the tour's tab if it is still open, and puts back the user's tab, split view and tool.
    pub(crate) fn end(self, tabs: &mut Tabs, files: &mut Files, environment: &Environment) {
        files.opener.withdraw(TabChoice::Scratch);
        let Arrangement { current, beside, is_linked, toolset } = self.before;
        if tabs.current().info.is_scratch {
            if tabs.all().len() == 1 {
                files.open_empty(TabChoice::Replace(tabs.current().id), tabs, environment);
            }
            tabs.close_current();
            tabs.select(current);
            tabs.current_mut().editor.toolset = toolset;
        }
        if tabs.current().id == current && beside.is_some_and(|beside| tabs.get(beside).is_some()) {
            tabs.split_with(beside);
            tabs.is_linked &= is_linked;
        }
    }
}
