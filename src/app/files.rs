//! Opening, saving and leaving, in such an order that no edit is lost.

use std::path::PathBuf;
use std::time::SystemTime;

use egui::Ui;

use super::dialogs::{PathPurpose, Reply, replies, show_modal};
use super::environment::Environment;
use super::job::Job;
use super::opening::{self, OpenOutcome, OpenedWorld};
use super::path_chooser::{ChosenPath, PathChooser};
use super::progress;
use super::recovery_dir::RecoveryDir;
use super::saving::{self, SavedFile};
use super::source::WorldSource;
use super::workspace::Workspace;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{Command, SnapshotScope};

/// What takes the place of the open world.
enum Successor {
    World(Box<OpenedWorld>),
    Quit,
}

enum Question {
    SaveEdits(Successor),
    Recover(RecoveryDir),
}

#[derive(Default)]
pub(super) struct Files {
    opening: Option<Job<OpenOutcome>>,
    /// Whether the open world has already made room for the one that is being opened.
    has_made_room: bool,
    saving: Option<Job<SavedFile>>,
    after_saving: Option<Successor>,
    chooser: PathChooser,
    question: Option<Question>,
    wants_to_quit: bool,
}

impl Files {
    /// Asks about the newest copy that a window has left behind, if there is any.
    pub(super) fn offer_recovery(&mut self, environment: &Environment) {
        self.question = RecoveryDir::abandoned(&environment.folders.recovery).pop().map(Question::Recover);
    }

    pub(super) fn has_dialog(&self) -> bool {
        self.question.is_some() || self.chooser.is_showing()
    }

    pub(super) fn wants_to_quit(&self) -> bool {
        self.wants_to_quit
    }

    pub(super) fn open(&mut self, source: WorldSource, environment: &Environment) {
        (self.opening, self.has_made_room) = (Some(opening::start(source, None, environment)), false);
    }

    /// Returns whether a world was being opened.
    pub(super) fn give_up_opening(&mut self) -> bool {
        self.opening.take().is_some()
    }

    pub(super) fn choose_file_to_open(&mut self, environment: &Environment) {
        self.chooser.ask(PathPurpose::Open, String::new(), environment);
    }

    pub(super) fn choose_pattern_folder(&mut self, environment: &Environment) {
        self.chooser.ask(PathPurpose::Folder, String::new(), environment);
    }

    pub(super) fn save(&mut self, workspace: &Workspace, environment: &mut Environment) {
        // A generation that lacks some edits must not replace a file that may have them without a question.
        match workspace.info.path.clone().filter(|_| !workspace.playback.status().is_before_edits()) {
            Some(path) => self.save_to(path, workspace, environment),
            None => self.save_as(workspace, environment),
        }
    }

    pub(super) fn save_as(&mut self, workspace: &Workspace, environment: &Environment) {
        self.chooser.ask(PathPurpose::Save, saving::suggested_name(workspace), environment);
    }

    pub(super) fn quit(&mut self, workspace: &mut Workspace, environment: &mut Environment) {
        self.leave_for(Successor::Quit, workspace, environment);
    }

    /// Blocks until a save in progress has ended, because the window is about to go.
    pub(super) fn finish_saving(&mut self, workspace: &mut Workspace, environment: &mut Environment) {
        if let Some(Ok(saved)) = self.saving.take().map(Job::wait) {
            saved.record(&mut workspace.info, environment);
        }
    }

    /// Deals with finished work and shows any question. This may replace the workspace.
    /// `is_busy` is true while the user is filling in some other dialog.
    pub(super) fn update(&mut self, ui: &Ui, is_busy: bool, workspace: &mut Workspace, environment: &mut Environment) {
        if let Some(path) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.open(WorldSource::File(path), environment);
        }
        if let Some(outcome) = Job::finished(&mut self.saving) {
            let successor = self.after_saving.take();
            if let Some(saved) = environment.notices.checked(outcome) {
                saved.record(&mut workspace.info, environment);
                successor.into_iter().for_each(|successor| self.leave_for(successor, workspace, environment));
            }
        }
        if !is_busy && !self.has_dialog() {
            self.poll_opening(workspace, environment);
        }
        if self.question.is_some() {
            self.show_question(ui, workspace, environment);
        } else if (!is_busy || self.chooser.is_showing())
            && let Some(chosen) = self.chooser.show(ui, &mut environment.notices)
        {
            self.use_path(chosen, workspace, environment);
        }
    }

    pub(super) fn show_progress(&mut self, ui: &mut Ui) {
        progress::show_card(&mut self.opening, ui, "Opening", true);
        progress::show_card(&mut self.saving, ui, "Saving", false);
    }

    fn poll_opening(&mut self, workspace: &mut Workspace, environment: &mut Environment) {
        match Job::finished(&mut self.opening).and_then(|outcome| environment.notices.checked(outcome)) {
            Some(OpenOutcome::Opened(opened)) => self.leave_for(Successor::World(opened), workspace, environment),
            Some(OpenOutcome::NoRoom(source, _)) if !self.has_made_room => {
                [Command::Stop, Command::FreeSpareMemory]
                    .into_iter()
                    .for_each(|command| workspace.playback.send(command));
                // Commands are carried out in order, so this arrives once the memory is free.
                let freed = workspace.playback.read(SnapshotScope::Area(Rect::new(Point::default(), 1, 1)));
                (self.opening, self.has_made_room) = (Some(opening::start(source, Some(freed), environment)), true);
            }
            Some(OpenOutcome::NoRoom(_, error)) => {
                environment.notices.fail(&error);
                environment.notices.tell("The open world takes memory too. New… makes an empty one in its place.");
            }
            None => {}
        }
    }

    fn save_to(&mut self, path: PathBuf, workspace: &Workspace, environment: &mut Environment) {
        match self.saving {
            Some(_) => environment.notices.tell("The last save has not finished yet"),
            None => self.saving = Some(saving::start(path, workspace, environment)),
        }
    }

    fn use_path(&mut self, chosen: ChosenPath, workspace: &Workspace, environment: &mut Environment) {
        match chosen {
            (PathPurpose::Open, Some(path)) => self.open(WorldSource::File(path), environment),
            (PathPurpose::Save, Some(path)) => self.save_to(path, workspace, environment),
            (PathPurpose::Folder, Some(path)) => environment.settings.pattern_folder = Some(path),
            (_, None) => self.after_saving = None,
        }
    }

    /// Waits for a save, or asks about unsaved edits, first.
    fn leave_for(&mut self, successor: Successor, workspace: &mut Workspace, environment: &mut Environment) {
        if self.saving.is_some() {
            self.after_saving = Some(successor);
        } else if workspace.info.has_unsaved_edits(&workspace.playback.status()) {
            self.question = Some(Question::SaveEdits(successor));
        } else {
            self.discard_for(successor, workspace, environment);
        }
    }

    fn discard_for(&mut self, successor: Successor, workspace: &mut Workspace, environment: &mut Environment) {
        workspace.recovery.discard();
        match successor {
            Successor::World(opened) => opened.replace(workspace, environment),
            Successor::Quit => self.wants_to_quit = true,
        }
    }

    fn show_question(&mut self, ui: &Ui, workspace: &mut Workspace, environment: &mut Environment) {
        let (title, text, yes, cancel) = match &self.question {
            Some(Question::SaveEdits(_)) => (
                "Save your edits?",
                format!("{} has edits that would be lost.", workspace.info.name()),
                "Save",
                "Cancel",
            ),
            Some(Question::Recover(directory)) => {
                let text =
                    format!("A window ended without saving them. They were last copied {}.", ago(directory.saved_at()));
                ("Recover your edits?", text, "Recover", "Later")
            }
            None => return,
        };
        let contents = |ui: &mut Ui| {
            ui.heading(title);
            ui.label(text);
            replies(ui, (yes, true), Some("Discard"), cancel)
        };
        let Some(reply) = show_modal(ui, title, false, contents) else { return };
        match (self.question.take(), reply) {
            (Some(Question::SaveEdits(successor)), Reply::Yes) => {
                self.after_saving = Some(successor);
                self.save(workspace, environment);
            }
            (Some(Question::SaveEdits(successor)), Reply::No) => self.discard_for(successor, workspace, environment),
            (Some(Question::Recover(directory)), Reply::Yes) => {
                self.open(WorldSource::Recovered(directory), environment)
            }
            (Some(Question::Recover(directory)), Reply::No) => {
                directory.remove();
                self.offer_recovery(environment);
            }
            _ => {}
        }
    }
}

fn ago(time: Option<SystemTime>) -> String {
    let minutes = time.and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs() / 60;
    match minutes {
        ..2 => "a moment ago".into(),
        2..120 => format!("{minutes} minutes ago"),
        120..2880 => format!("{} hours ago", minutes / 60),
        _ => format!("{} days ago", minutes / 1440),
    }
}
