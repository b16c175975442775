//! What those actions and answers do that concern tabs, files, the clipboard, a dialog or the window.

use egui::{Context, Ui, ViewportCommand};

use super::dialog::{Dialog, DialogAnswer};
use super::prompts::PromptAnswer;
use super::{Explorer, perform, prompts};
use crate::app::actions::state;
use crate::app::actions::table::Action;
use crate::app::canvas::Tracking;
use crate::app::capture::command_line::{RenderSubject, render_command};
use crate::app::files::clipboard::ClipboardUse;
use crate::app::files::new_dialog::NewWorld;
use crate::app::files::opening::TabChoice;
use crate::app::files::path_purpose::PathPurpose;
use crate::app::widgets::controls::{ActionState, Controls};
use crate::document::{Command, Status};
use crate::format::{Place, PlaceKind};

fn is_full_screen(context: &Context) -> bool {
    context.input(|input| input.viewport().fullscreen == Some(true))
}

impl Explorer {
    pub(super) fn state_of(&self, action: Action, status: &Status, context: &Context) -> ActionState {
        match action {
            Action::NextTab | Action::PreviousTab if self.tabs.all().len() == 1 => ActionState::Unavailable,
            Action::Split => ActionState::Switch(self.tabs.other().is_some()),
            Action::LinkViews => ActionState::Switch(self.tabs.is_linked),
            Action::Record | Action::RecordGif => ActionState::Switch(self.pictures.recorded_time().is_some()),
            Action::FullScreen => ActionState::Switch(is_full_screen(context)),
            Action::HideInterface => ActionState::Switch(!self.shows_interface),
            _ => state::state_of(action, self.tabs.current(), &self.environment.settings, status),
        }
    }

    pub(super) fn perform(&mut self, action: Action, context: &Context) {
        use Action::*;
        if perform::perform(action, context, self.tabs.current_mut(), &mut self.environment) {
            return;
        }
        let Self { environment, tabs, files, clipboard, pictures, .. } = self;
        let workspace = tabs.current();
        match action {
            Open => files.ask_for(PathPurpose::Open, workspace, environment),
            OpenInTab => files.ask_for(PathPurpose::OpenInTab, workspace, environment),
            OpenClipboard => clipboard.ask_for_text(context, ClipboardUse::Open),
            Save => files.save(workspace, environment),
            SaveAs => files.ask_for(PathPurpose::Save, workspace, environment),
            Quit => self.quit(),
            Cut | Copy => clipboard.copy(action == Cut, workspace, environment),
            CopyLink => clipboard.copy_link(workspace, environment),
            Paste => clipboard.ask_for_text(context, ClipboardUse::Paste),
            Text => self.begin_stencil(None),
            Picture => files.ask_for(PathPurpose::Picture, workspace, environment),
            Cancel => self.cancel(context),

            NewSoup => self.open_new_soup(),
            NewTab => files.open_empty(TabChoice::NewTab, tabs, environment),
            DuplicateTab => self.duplicate_tab(TabChoice::NewTab),
            CloseTab => files.close_tab(tabs, environment),
            NextTab | PreviousTab => tabs.select_next(action == NextTab),
            Split => self.toggle_split(),
            SplitWithCopy => self.duplicate_tab(TabChoice::Beside),
            LinkViews => tabs.is_linked ^= true,

            Screenshot => pictures.wants_screenshot = true,
            Record | RecordGif | RecordFlight if pictures.stop_recording() => {}
            Record | RecordGif | RecordFlight => {
                if pictures.start_recording(action == RecordGif || !Record.is_offered(), workspace, environment)
                    && action == RecordFlight
                {
                    pictures.records_flight = true;
                    tabs.current_mut().play_flight(true);
                }
            }
            CopyCommand | CopyFlightCommand => {
                let subject = if action == CopyCommand { RenderSubject::View } else { RenderSubject::Flight };
                match render_command(workspace, &environment.settings, subject) {
                    Ok(line) => {
                        environment.notices.tell(format_args!("Copied: {line}"));
                        context.copy_text(line);
                    }
                    Err(error) => environment.notices.tell(error),
                }
            }
            FullScreen => context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full_screen(context))),
            HideInterface => {
                self.shows_interface ^= true;
                if !self.shows_interface {
                    environment
                        .notices
                        .tell(format_args!("{} brings the interface back", action.description().plain_key()));
                }
            }
            _ => self.dialog = self.dialog_for(action),
        }
    }

    fn dialog_for(&self, action: Action) -> Option<Dialog> {
        let (workspace, config) = (self.tabs.current(), self.status().frame.config);
        let view = workspace.canvas.place(config.spec.topology);
        Some(match action {
            Action::New => {
                let form = NewWorld::new(config, &workspace.world_panel.rule_folders, &self.environment.settings);
                Dialog::New(Box::new(form))
            }
            Action::Advance => Dialog::Prompt(prompts::advance()),
            Action::GoTo => Dialog::Prompt(prompts::go_to_generation()),
            Action::GoToCell => Dialog::Prompt(prompts::go_to_cell(&view)),
            Action::FollowVelocity => Dialog::Prompt(prompts::velocity()),
            Action::AddBookmark => {
                let name = format!("Place {}", workspace.places.bookmarks.len() + 1);
                Dialog::Prompt(prompts::name(PlaceKind::Bookmark, Place { name, ..view }, None))
            }
            Action::AddLabel => {
                let clicked = workspace.pointer.menu.map(|(position, _)| workspace.canvas.cell_at(position));
                let cell = clicked
                    .or(workspace.canvas.cell_under_pointer())
                    .map_or(view.cell.clone(), |cell| config.spec.topology.original(&cell));
                Dialog::Prompt(prompts::name(PlaceKind::Label, Place { cell, ..view }, None))
            }
            Action::Commands => Dialog::Commands(Default::default()),
            Action::Help => Dialog::Help(Default::default()),
            _ => return None,
        })
    }

    pub(super) fn show_dialog(&mut self, ui: &Ui, controls: &mut Controls) {
        let answer = Dialog::show(&mut self.dialog, ui, controls, &self.environment.setup);
        match answer.and_then(|answer| self.environment.notices.checked(answer)) {
            Some(DialogAnswer::Make(recipe)) => self.make(recipe),
            Some(DialogAnswer::Perform(action)) => controls.chosen.push(action),
            Some(DialogAnswer::Prompted(answer)) => self.apply_answer(answer),
            None => {}
        }
    }

    fn apply_answer(&mut self, answer: PromptAnswer) {
        let (generation, workspace) = (self.status().frame.generation.clone(), self.tabs.current_mut());
        match answer {
            PromptAnswer::Seek(target) => workspace.playback.send(Command::Seek(target)),
            PromptAnswer::FlyTo(place) => workspace.fly_to_place(&place),
            PromptAnswer::Follow(velocity) => workspace.canvas.tracking = Tracking::Typed(velocity, generation),
            PromptAnswer::Keep(kind, place, comment) => {
                let (written, notices) = (
                    workspace.places.write(kind, &place, comment, &mut workspace.info.metadata),
                    &mut self.environment.notices,
                );
                if notices.checked(written).is_some() && kind == PlaceKind::Bookmark && comment.is_none() {
                    let [next, play] =
                        [Action::NextBookmark, Action::PlayFlight].map(|own| own.description().plain_key());
                    notices
                        .tell(format_args!("Bookmarked. {next} goes to the next, and {play} flies through them all"));
                }
                self.environment.settings.labels |= kind == PlaceKind::Label;
            }
        }
    }

    /// Esc drops the paste or the figure; failing that, gives up a job; failing that, stops the run and any flight;
    /// failing that, dismisses the errors; failing that, deselects; failing that, brings back the usual window.
    fn cancel(&mut self, context: &Context) {
        let (status, workspace) = (self.status(), self.tabs.current_mut());
        if workspace.editor.drop_paste()
            || workspace.pointer.drop_figure()
            || self.files.opener.give_up()
            || workspace.identify.give_up()
            || workspace.census.counting.take().is_some()
        {
            return;
        }
        // Whether or not the status shows it yet, there may be a step in progress.
        workspace.playback.send(Command::Stop);
        if status.is_running || status.seek.is_some() || workspace.canvas.is_flying() {
            if workspace.canvas.is_flying() {
                workspace.canvas.tracking = Tracking::None;
            }
        } else if let Some(behind) = self.tabs.follower().filter(|own| own.playback.status().seek.is_some()) {
            behind.playback.send(Command::Stop);
        } else if !self.environment.notices.dismiss_errors()
            && self.tabs.current_mut().editor.selection.take().is_none()
        {
            self.shows_interface = true;
            if is_full_screen(context) {
                context.send_viewport_cmd(ViewportCommand::Fullscreen(false));
            }
        }
    }
}
