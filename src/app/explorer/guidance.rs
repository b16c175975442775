//! Joins the welcome and the tour to the window: when each is shown, and what their buttons do.

use egui::{Context, Rect, Ui};

use super::Explorer;
use crate::app::actions::state::state_of;
use crate::app::actions::table::Action;
use crate::app::files::opening::{OpenRequest, TabChoice};
use crate::app::files::soup_recipe::SoupRecipe;
use crate::app::files::source::WorldSource;
use crate::app::panels::{self, compare};
use crate::app::session::workspace::Workspace;
use crate::app::tour::{Tour, TourChoice, Welcome, WelcomeChoice, ZOOM_IN, huge_soup, soup_to_time};
use crate::app::widgets::controls::{ActionState, Controls};
use crate::app::widgets::legend::Legend;
use crate::document::{Command, Status};

impl Explorer {
    /// Starts the tour, or goes back to its first step if it is under way.
    pub(super) fn start_tour(&mut self) {
        let Self { tour, tabs, files, environment, .. } = self;
        self.welcome.dismiss(&mut environment.settings);
        self.shows_interface = true;
        match tour {
            Some(tour) => tour.restart(files, environment),
            None => *tour = Some(Tour::start(tabs, files, environment)),
        }
    }

    /// Follows the tour's tab, and ends the tour once the user has closed that tab or finished the tour.
    pub(super) fn poll_tour(&mut self, context: &Context) {
        let Self { tour, tabs, files, environment, .. } = self;
        let choice = self.tour_choice.take();
        if let Some(tour) = tour.take_if(|tour| choice.is_some() || !tour.poll(tabs, files, environment)) {
            tour.end(tabs, files, environment);
        }
        if choice == Some(TourChoice::GoToGallery) {
            self.perform(Action::Gallery, context);
        }
    }

    pub(super) fn tour_hides_panels(&self) -> bool {
        self.tour.as_ref().is_some_and(|tour| tour.is_in_front() && tour.hides_panels)
    }

    /// Brings back the panels that the tour has hidden, if `action` is a panel's switch. Returns whether that is all
    /// the action has to do, because its own panel was among them.
    pub(super) fn uncover_panels(&mut self, action: Action, state: ActionState) -> bool {
        let uncovers =
            self.tour_hides_panels() && matches!(action, Action::Library | Action::Gallery | Action::TogglePanel(_));
        self.tour.iter_mut().for_each(|tour| tour.hides_panels &= !uncovers);
        uncovers && state == ActionState::Switch(true)
    }

    /// Draws the tour's card. In a small window, it gives way to any panel that the user opens during the tour.
    pub(super) fn show_tour_card(&mut self, ui: &mut Ui, controls: &mut Controls, status: &Status) {
        let settings = &self.environment.settings;
        let has_panel = !self.tour_hides_panels() && (settings.library || !settings.open_panels().is_empty());
        let has_room = !has_panel || panels::have_room_for_two(ui);
        if let Some(tour) = self.tour.as_mut().filter(|tour| tour.is_in_front() && has_room) {
            self.tour_choice = tour.show_card(ui, controls, status, &mut self.files, &self.environment);
        }
    }

    fn is_welcoming(&self) -> bool {
        self.shows_interface && self.welcome.is_shown(self.tabs.current(), &self.environment.settings)
    }

    /// Closes the welcome for good. Returns whether it was shown.
    pub(super) fn dismiss_welcome(&mut self) -> bool {
        let was_shown = self.is_welcoming();
        if was_shown {
            self.welcome.dismiss(&mut self.environment.settings);
        }
        was_shown
    }

    pub(super) fn show_welcome(&mut self, ui: &Ui, canvas: Rect, status: &Status) {
        if !self.is_welcoming() {
            return;
        }
        let (workspace, settings) = (self.tabs.current(), &self.environment.settings);
        let legend = Legend::of(status, settings, workspace.palette(settings), &workspace.canvas);
        // The line about fading comes and goes with the zoom, which would make the buttons jump.
        let legend = Legend { has_fading: false, ..legend };
        let Some(choice) = Welcome::show(ui, canvas, &legend, status.frame.config.spec.rule) else { return };
        self.dismiss_welcome();
        match choice {
            WelcomeChoice::Dismiss => {}
            WelcomeChoice::Tour => self.start_tour(),
            WelcomeChoice::HugeGrid => {
                self.environment.notices.tell_across_worlds(ZOOM_IN.text(ui));
                self.open_soup_for_job(huge_soup(&self.environment.setup), |soup| {
                    soup.playback.send(Command::Faster);
                    soup.will_resume = true;
                });
            }
            WelcomeChoice::Gallery => self.perform(Action::Gallery, ui),
            WelcomeChoice::Compare => {
                self.open_soup_for_job(soup_to_time(&self.environment.setup), |soup| soup.wants_comparison = true);
                self.switch_on(compare::PANEL.toggle(), ui);
            }
        }
        ui.request_repaint();
    }

    /// Opens a soup in place of the demonstration if the user has not edited that, and otherwise in a new tab.
    fn open_soup_for_job(&mut self, recipe: SoupRecipe, set_up: impl FnOnce(&mut Workspace) + 'static) {
        let current = self.tabs.current();
        let choice = if current.is_demonstration { TabChoice::ReplaceWithSoup(current.id) } else { TabChoice::NewTab };
        self.files.opener.open(OpenRequest::new(WorldSource::Soup(recipe), choice).then(set_up), &self.environment);
    }

    fn switch_on(&mut self, action: Action, context: &Context) {
        if state_of(action, &self.action_context(&self.status(), context)) != ActionState::Switch(true) {
            self.perform(action, context);
        }
    }
}
