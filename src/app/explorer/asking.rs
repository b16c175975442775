//! The one dialog that is open, and what comes of its answer.

use std::time::SystemTime;

use egui::{Id, Margin, Modal, Ui};

use super::Explorer;
use super::files::Next;
use crate::app::action::Action;
use crate::app::dialogs::{CountDialog, NewWorld, PathDialog, Reply, replies};
use crate::app::help;
use crate::app::recovery::Refuge;
use crate::app::source::Source;
use crate::playback::Command;

pub(super) enum Dialog {
    New(NewWorld),
    Path(PathDialog),
    Count(CountDialog),
    Unsaved(Next),
    Recover(Refuge),
    Help,
}

impl Explorer {
    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = Modal::new(Id::unique(std::mem::discriminant(&dialog)))
            .frame(egui::Frame::popup(ui.style()).inner_margin(Margin::same(16)));
        let shown = modal.show(ui, |ui| self.show_question(ui, &mut dialog));
        // A stray click must not throw a half-filled form away.
        let is_dismissed =
            (matches!(dialog, Dialog::Help) || !shown.backdrop_response.clicked()) && shown.should_close();
        match shown.inner.or(is_dismissed.then_some(Reply::Cancel)) {
            Some(reply) => {
                self.answer(dialog, reply);
                ui.request_repaint();
            }
            None => self.dialog = Some(dialog),
        }
    }

    fn show_question(&self, ui: &mut Ui, dialog: &mut Dialog) -> Option<Reply> {
        ui.set_max_width(440f32.min(ui.content_rect().width() - 40.0));
        match dialog {
            Dialog::New(form) => form.show(ui, &self.setup),
            Dialog::Path(form) => form.show(ui),
            Dialog::Count(form) => form.show(ui),
            Dialog::Unsaved(_) => {
                ui.heading("Save your edits?");
                ui.label(format!("{} has edits that would be lost.", self.document.name));
                replies(ui, ("Save", true), Some("Discard"), "Cancel")
            }
            Dialog::Recover(refuge) => {
                ui.heading("Recover your edits?");
                ui.label(format!(
                    "A window ended without saving them. They were last copied {}.",
                    ago(refuge.saved_at())
                ));
                replies(ui, ("Recover", true), Some("Discard"), "Later")
            }
            Dialog::Help => {
                ui.heading("Keys and mouse");
                help::show(ui);
                let is_toggled = ui.input(Action::typed).contains(&Action::Help);
                (ui.button("Close").clicked() || is_toggled).then_some(Reply::Cancel)
            }
        }
    }

    fn answer(&mut self, dialog: Dialog, reply: Reply) {
        match (dialog, reply) {
            (Dialog::New(form), Reply::Yes) => match form.source() {
                Ok(source) => self.open(source),
                Err(error) => self.notices.fail(error),
            },
            (Dialog::Path(form), _) => self.use_path(form.purpose, (reply == Reply::Yes).then(|| form.path())),
            (Dialog::Count(form), Reply::Yes) => {
                form.target().into_iter().for_each(|target| self.document.playback.send(Command::Go(target)))
            }
            (Dialog::Unsaved(next), Reply::Yes) => {
                self.files.after_saving = Some(next);
                self.save();
            }
            (Dialog::Unsaved(next), Reply::No) => self.go_on_to(next),
            (Dialog::Recover(refuge), Reply::Yes) => self.open(Source::Recovered(refuge)),
            (Dialog::Recover(refuge), Reply::No) => {
                refuge.remove();
                self.dialog = Refuge::abandoned(&self.home.recovery).pop().map(Dialog::Recover);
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
