//! Lays out the parts of the window, and passes what one asks for to another. It needs no real window, so it is
//! tested without one.

#[cfg(test)]
mod tests;

use egui::{Context, FocusDirection, Panel, Popup, Ui};

use super::action::Action;
use super::clipboard::{Clipboard, ClipboardUse};
use super::controls::Controls;
use super::dialogs::{CountDialog, CountKind, NewWorld};
use super::environment::Environment;
use super::files::Files;
use super::job::Waker;
use super::modal::{Dialog, DialogAnswer};
use super::panels::{self, LibraryPanel, PanelRequest};
use super::pictures::Pictures;
use super::source::WorldSource;
use super::startup::Startup;
use super::status_bar::StatusBar;
use super::workspace::Workspace;
use super::{perform, text, theme, timeline, toolbar};
use crate::document::{Command, SeekTarget, Status};
use crate::engine::Setup;
use crate::error::Result;
use crate::numbers::abridged;
use crate::platform::folders::UserFolders;
use crate::render::Renderer;

const WELCOME: &str =
    "What glows is alive. Scroll to zoom, Q flies to the action, right-drag draws, and F1 lists the keys.";

pub(super) struct Explorer {
    environment: Environment,
    workspace: Workspace,
    files: Files,
    clipboard: Clipboard,
    pictures: Pictures,
    library: LibraryPanel,
    dialog: Option<Dialog>,
}

impl Explorer {
    pub(super) fn new(startup: Startup, setup: Setup, folders: UserFolders, waker: Waker) -> Result<Self> {
        let mut workspace = Workspace::new(startup.world, &startup.title, setup.clone(), waker.clone())?;
        let (mut environment, mut files) =
            (Environment::new(setup, folders, startup.rule_folders, waker), Files::default());
        files.offer_recovery(&environment);
        startup.file.iter().for_each(|file| environment.settings.add_recent(file));
        workspace.start_showing(startup.file.as_deref(), &environment);
        if startup.is_demonstration {
            environment.notices.tell(WELCOME);
            // From afar, the usual speed would look like standing still.
            workspace.playback.send(Command::Faster);
        }
        if startup.plays {
            workspace.playback.send(Command::Run);
        }
        let (clipboard, pictures, library) =
            (Default::default(), Default::default(), LibraryPanel::new(&environment.rule_folders));
        Ok(Self { environment, workspace, files, clipboard, pictures, library, dialog: None })
    }

    fn status(&self) -> Status {
        self.workspace.playback.status()
    }

    pub(super) fn title(&self) -> String {
        let (status, info) = (self.status(), &self.workspace.info);
        let state = match &status {
            Status { is_running: true, .. } => "running".into(),
            Status { seek: Some(_), .. } => "stepping".into(),
            Status { frame, .. } => format!("generation {}", abridged(frame.generation.clone())),
        };
        format!("{}{} - {state} - lifescope", if info.has_unsaved_edits(&status) { "*" } else { "" }, info.name())
    }

    /// Asks about any unsaved edits first.
    pub(super) fn quit(&mut self) {
        self.dialog = None;
        self.files.quit(&mut self.workspace, &mut self.environment);
    }

    pub(super) fn wants_to_quit(&self) -> bool {
        self.files.wants_to_quit()
    }

    /// For a window that is going without the user's having been asked. It blocks until the files are written.
    pub(super) fn keep_unsaved_edits(&mut self) -> Result<()> {
        if self.wants_to_quit() {
            return Ok(());
        }
        self.files.finish_saving(&mut self.workspace, &mut self.environment);
        self.workspace.recovery.flush(&self.workspace.playback, &self.workspace.info, &self.environment)
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        theme::follow_palette(ui, self.environment.settings.palette());
        let takes_clicks = !self.has_dialog() && !Popup::is_any_open(ui);
        let takes_keys = takes_clicks && !ui.text_edit_focused();
        if takes_keys {
            // Tab, Space, Enter and the arrows are ours, so egui must not move among its buttons with them.
            ui.memory_mut(|memory| {
                memory.move_focus(FocusDirection::None);
                memory.focused().into_iter().for_each(|id| memory.surrender_focus(id));
            });
        }
        let pasted = self.clipboard.poll(ui, &mut self.workspace, &mut self.environment);
        self.open(pasted);
        text::refuse_long_input(ui).into_iter().for_each(|refusal| self.environment.notices.tell(refusal));
        // This may replace the workspace, so it comes before anything is read from that.
        self.files.update(ui, self.dialog.is_some(), &mut self.workspace, &mut self.environment);
        self.show_dialog(ui);
        if self.wants_to_quit() {
            return;
        }

        let status = self.status();
        self.workspace.poll(ui, &status, &mut self.environment);
        self.pictures.poll(&mut self.environment.notices);
        let mut controls =
            Controls::new(|action| perform::state_of(action, &self.workspace, &self.environment.settings, &status));
        if takes_clicks {
            controls.chosen = ui.input(Action::typed);
            controls.chosen.retain(|action| takes_keys || action.works_while_typing());
        }
        self.show_bars(ui, &mut controls, &status);
        self.show_panels(ui, &mut controls, &status);
        self.workspace.show_canvas(ui, &status, &self.environment.settings, takes_clicks, takes_keys);
        self.show_notices(ui);
        for action in controls.chosen {
            // What is typed after the key for a dialog is not meant for the world.
            if !self.has_dialog() {
                self.perform(action, ui);
            }
            ui.request_repaint();
        }
        self.environment.save_changed_settings(ui);
        self.pictures.frame = Some((status.frame, status.activity));
    }

    /// See [`Pictures::prepare`].
    pub(super) fn prepare(&mut self, context: &Context, renderers: &mut [Renderer; 2]) -> Result<[bool; 2]> {
        self.pictures.prepare(context, renderers, &self.workspace, &self.environment)
    }

    fn has_dialog(&self) -> bool {
        self.dialog.is_some() || self.files.has_dialog()
    }

    fn open(&mut self, source: Option<WorldSource>) {
        source.into_iter().for_each(|source| self.files.open(source, &self.environment));
    }

    fn show_dialog(&mut self, ui: &Ui) {
        let answer = Dialog::show(&mut self.dialog, ui, &self.environment.setup);
        match answer.and_then(|answer| self.environment.notices.checked(answer)) {
            Some(DialogAnswer::Open(source)) => self.open(Some(source)),
            Some(DialogAnswer::Seek(target)) => self.workspace.playback.send(Command::Seek(target)),
            None => {}
        }
    }

    fn show_bars(&mut self, ui: &mut Ui, controls: &mut Controls, status: &Status) {
        let (frame, settings) = (theme::bar(ui), &mut self.environment.settings);
        let recent = Panel::top("toolbar").frame(frame).show(ui, |ui| toolbar::show(ui, controls, settings, status));
        self.open(recent.inner.map(WorldSource::File));
        Panel::bottom("status").frame(frame).show(ui, |ui| {
            if let Some(generation) = timeline::show(ui, controls, status) {
                self.workspace.playback.send(Command::Seek(SeekTarget::Scrub(generation)));
            }
            let device = self.environment.setup.gpu.device.as_deref();
            StatusBar { status, canvas: &self.workspace.canvas, device }.show(ui);
        });
    }

    fn show_panels(&mut self, ui: &mut Ui, controls: &mut Controls, status: &Status) {
        let (Environment { settings, setup, waker, .. }, workspace) = (&mut self.environment, &mut self.workspace);
        let mut request = None;
        settings.library &= settings.panel.is_none() || panels::have_room_for_two(ui);
        if settings.library {
            request = panels::side(Panel::left("library"), ui, |ui| self.library.show(ui, controls, settings, waker));
        }
        if settings.panel.is_some() {
            let tabs = |ui: &mut Ui| panels::show_tabs(ui, controls, settings, workspace, status);
            request = panels::side(Panel::right("tabs"), ui, tabs).or(request);
        }
        match request {
            Some(PanelRequest::Open(source)) => self.open(Some(source)),
            Some(PanelRequest::ChooseFolder) => self.files.choose_pattern_folder(&self.environment),
            Some(PanelRequest::Compare) => workspace.compare_panel.start(&workspace.playback, setup, waker),
            Some(PanelRequest::SearchLonger(generations)) => workspace.identify(generations, setup, waker),
            None => return,
        }
        ui.request_repaint();
    }

    fn show_notices(&mut self, ui: &Ui) {
        let mut source = None;
        self.environment.notices.show(ui, self.workspace.canvas.area, |ui| {
            self.files.show_progress(ui);
            self.workspace.identify.show_progress(ui);
            source = self.clipboard.show_cards(ui, &mut self.workspace.editor);
        });
        self.open(source);
    }

    fn perform(&mut self, action: Action, context: &Context) {
        let Self { environment, workspace, files, clipboard, .. } = self;
        if perform::perform(action, context, workspace, environment) {
            return;
        }
        match action {
            Action::New => {
                self.dialog = Some(Dialog::New(Box::new(NewWorld::new(
                    workspace.playback.status().frame.config,
                    &workspace.world_panel.rule_folders,
                ))))
            }
            Action::Open => files.choose_file_to_open(environment),
            Action::OpenClipboard => clipboard.ask_for_text(context, ClipboardUse::Open),
            Action::Save => files.save(workspace, environment),
            Action::SaveAs => files.save_as(workspace, environment),
            Action::Screenshot => self.pictures.wants_screenshot = true,
            Action::Quit => self.quit(),
            Action::Cut | Action::Copy => clipboard.copy(action == Action::Cut, workspace, environment),
            Action::Paste => clipboard.ask_for_text(context, ClipboardUse::Paste),
            Action::Cancel => self.cancel(),
            Action::Advance => self.dialog = Some(Dialog::Count(CountDialog::new(CountKind::Ahead))),
            Action::GoTo => self.dialog = Some(Dialog::Count(CountDialog::new(CountKind::Generation))),
            Action::Help => self.dialog = Some(Dialog::Help),
            _ => {}
        }
    }

    /// Esc drops the paste; failing that, gives up a job; failing that, stops the run; failing that, dismisses the
    /// errors; failing that, deselects.
    fn cancel(&mut self) {
        let (status, workspace) = (self.status(), &mut self.workspace);
        if workspace.editor.floating.take().is_some() || self.files.give_up_opening() || workspace.identify.give_up() {
            return;
        }
        // Whether or not the status shows it yet, there may be a step in progress.
        workspace.playback.send(Command::Stop);
        if !status.is_running && status.seek.is_none() && !self.environment.notices.dismiss_errors() {
            workspace.editor.selection = None;
        }
    }
}
