//! Everything in the window, and its layout. It needs no real window, so it is tested without one.

mod asking;
mod clipboard;
mod files;
mod perform;
mod pictures;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use egui::{CentralPanel, FocusDirection, Panel, Popup, Ui};

use self::asking::Dialog;
use self::clipboard::Clipboard;
use self::files::Files;
use self::pictures::Screenshot;
use super::action::Action;
use super::controls::Controls;
use super::document::Document;
use super::editor::Bench;
use super::job::Waker;
use super::notices::Notices;
use super::overlay::Overlay;
use super::panels::{self, Library, Wish};
use super::recovery::{Recovery, Refuge};
use super::settings::{Home, Settings};
use super::source::Source;
use super::status_bar::StatusBar;
use super::{Opening, theme, timeline, toolbar};
use crate::engine::Setup;
use crate::error::Result;
use crate::numbers::{abridged, rounded};
use crate::playback::{Command, Frame, News, Status, Target};

const WELCOME: &str = "Drag to pan, scroll to zoom, right-drag to draw. L opens the library, and F1 lists the keys.";

pub(super) struct Explorer {
    document: Document,
    setup: Setup,
    waker: Waker,
    home: Home,
    settings: Settings,
    /// As they are on disk.
    kept_settings: Settings,
    /// The adapter that draws.
    adapter: String,
    notices: Notices,
    overlay: Overlay,
    library: Library,
    dialog: Option<Dialog>,
    files: Files,
    clipboard: Clipboard,
    screenshot: Screenshot,
    recovery: Recovery,
    /// What the controls were last laid out for, until it has been drawn.
    shown: Option<Arc<Frame>>,
    wants_to_quit: bool,
}

impl Explorer {
    pub(super) fn new(opening: Opening, setup: Setup, home: Home, waker: Waker) -> Result<Self> {
        let mut notices = Notices::default();
        let settings = Settings::load(&home.settings).map_err(|error| notices.fail(error)).unwrap_or_default();
        let mut explorer = Self {
            document: Document::new(opening.world, &opening.title, setup.clone(), waker.clone())?,
            adapter: setup.gpu.device.as_ref().map(|device| device.name()).unwrap_or_default(),
            dialog: Refuge::abandoned(&home.recovery).pop().map(Dialog::Recover),
            kept_settings: settings.clone(),
            settings,
            setup,
            waker,
            home,
            notices,
            overlay: Overlay::default(),
            library: Library::default(),
            files: Files::default(),
            clipboard: Clipboard::default(),
            screenshot: Screenshot::default(),
            recovery: Recovery::default(),
            shown: None,
            wants_to_quit: false,
        };
        opening.file.iter().for_each(|file| explorer.settings.add_recent(file));
        if opening.is_demonstration {
            explorer.notices.tell(WELCOME);
        } else {
            explorer.document.fit(&explorer.status().frame);
        }
        if opening.plays {
            explorer.document.playback.send(Command::Run);
        }
        Ok(explorer)
    }

    fn status(&self) -> Status {
        self.document.playback.status()
    }

    pub(super) fn wants_to_quit(&self) -> bool {
        self.wants_to_quit
    }

    pub(super) fn title(&self) -> String {
        let status = self.status();
        let state = match &status {
            Status { is_running: true, .. } => "running".into(),
            Status { errand: Some(_), .. } => "stepping".into(),
            Status { frame, .. } => format!("generation {}", abridged(frame.generation.clone())),
        };
        let mark = if self.document.has_unsaved_edits(&status) { "*" } else { "" };
        format!("{mark}{} - {state} - lifescope", self.document.name)
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        theme::suit(ui, self.settings.palette());
        let is_free = self.dialog.is_none() && !Popup::is_any_open(ui);
        let takes_keys = is_free && !ui.text_edit_focused();
        if takes_keys {
            // Tab, Space, Enter and the arrows are ours, so egui must not move among its buttons with them.
            ui.memory_mut(|memory| {
                memory.move_focus(FocusDirection::None);
                memory.focused().into_iter().for_each(|id| memory.surrender_focus(id));
            });
        }
        // These may replace the document, so they come before anything is read from it.
        self.attend_to_files(ui);
        self.attend_to_clipboard(ui);
        self.show_dialog(ui);
        if self.wants_to_quit {
            return;
        }

        let status = self.status();
        self.attend_to_world(ui, &status);
        let mut controls = Controls::new(|action| self.state_of(action, &status));
        if is_free {
            controls.chosen = ui.input(Action::typed);
            controls.chosen.retain(|action| takes_keys || action.works_while_typing());
        }
        self.show_bars(ui, &mut controls, &status);
        self.show_panels(ui, &mut controls, &status);
        self.show_canvas(ui, &status, is_free, takes_keys);
        self.show_notices(ui);
        for action in controls.chosen {
            // What is typed after the key for a dialog is not meant for the world.
            if self.dialog.is_none() {
                self.perform(action, ui);
            }
            ui.request_repaint();
        }
        self.keep_settings(ui);
        self.shown = Some(status.frame);
    }

    fn attend_to_world(&mut self, ui: &Ui, status: &Status) {
        self.document.look_at(&status.frame);
        for news in self.document.playback.take_news() {
            match news {
                News::Stopped(error) => self.notices.fail(format_args!("Stopped: {error}")),
                News::Refused(error) => self.notices.fail(error),
                News::Arrived(generation, took) => {
                    let took = if took.as_secs() == 0 {
                        format!("{} ms", took.as_millis())
                    } else {
                        rounded(took.as_secs_f64()) + " s"
                    };
                    self.notices.tell(format_args!("Reached generation {} in {took}", abridged(generation)));
                }
                News::EngineReplaced(engine) => {
                    self.notices.tell(format_args!(
                        "The {engine} engine cannot run the world as it was then, so the engine is now auto"
                    ));
                }
            }
        }
        let Document { finding, canvas, comparison, .. } = &mut self.document;
        finding.attend(canvas, status, &mut self.notices);
        comparison.attend(&mut self.notices);
        self.screenshot.attend(&mut self.notices);
        match self.recovery.tend(&self.document, status, &self.home.recovery, &self.waker) {
            Ok(wait) => wait.into_iter().for_each(|wait| ui.request_repaint_after(wait)),
            Err(error) => self.notices.fail(format_args!("The edits could not be kept for recovery: {error}")),
        }
    }

    fn show_bars(&mut self, ui: &mut Ui, controls: &mut Controls, status: &Status) {
        let frame = theme::bar(ui);
        let recent =
            Panel::top("toolbar").frame(frame).show(ui, |ui| toolbar::show(ui, controls, &mut self.settings, status));
        if let Some(path) = recent.inner {
            self.open(Source::File(path));
        }
        Panel::bottom("status").frame(frame).show(ui, |ui| {
            if let Some(generation) = timeline::show(ui, controls, status) {
                self.document.playback.send(Command::Go(Target::Scrub(generation)));
            }
            StatusBar { status, canvas: &self.document.canvas, adapter: &self.adapter }.show(ui);
        });
    }

    fn show_panels(&mut self, ui: &mut Ui, controls: &mut Controls, status: &Status) {
        let mut wish = None;
        self.settings.library &= self.settings.panel.is_none() || panels::have_room_for_two(ui);
        if self.settings.library {
            wish = panels::side(Panel::left("library"), ui, |ui| {
                self.library.show(ui, controls, &self.settings, &self.waker)
            });
        }
        if self.settings.panel.is_some() {
            let tabs = |ui: &mut Ui| panels::show_tabs(ui, controls, &mut self.settings, &mut self.document, status);
            wish = panels::side(Panel::right("tabs"), ui, tabs).or(wish);
        }
        let document = &mut self.document;
        match wish {
            Some(Wish::Open(source)) => self.open(source),
            Some(Wish::ChooseFolder) => self.choose_folder(),
            Some(Wish::Compare) => document.comparison.start(&document.playback, &self.setup, &self.waker),
            Some(Wish::SearchLonger(generations)) => document.identify(generations, &self.setup, &self.waker),
            None => return,
        }
        ui.request_repaint();
    }

    fn show_canvas(&mut self, ui: &mut Ui, status: &Status, is_free: bool, takes_keys: bool) {
        let (frame, shape, brush) = (&status.frame, status.frame.shape, self.settings.brush);
        let (subject, whole) = (self.document.area_to_fit(frame), self.document.whole_area(frame));
        let Document { canvas, editor, playback, minimap, .. } = &mut self.document;
        CentralPanel::no_frame().show(ui, |ui| {
            canvas.show(ui, frame, &subject, takes_keys);
            editor.follow_pointer(ui, &mut Bench { canvas, playback, shape, brush }, is_free);
            self.overlay.show(ui, canvas, editor, (shape.topology, brush, self.settings.palette()));
            minimap.show(ui, canvas, whole.filter(|_| self.settings.minimap && canvas.is_aimed()), status);
        });
    }

    fn show_notices(&mut self, ui: &Ui) {
        let (mut notices, area) = (std::mem::take(&mut self.notices), self.document.canvas.area);
        notices.show(ui, area, |ui| {
            self.files.show_progress(ui);
            self.document.finding.show_progress(ui);
            self.show_clipboard_cards(ui);
        });
        self.notices = notices;
    }

    /// Not in the middle of a drag, which changes them with every frame.
    fn keep_settings(&mut self, ui: &Ui) {
        if self.settings != self.kept_settings && !ui.input(|input| input.pointer.any_down()) {
            self.kept_settings = self.settings.clone();
            if let Err(error) = self.settings.save(&self.home.settings) {
                self.notices.tell(format_args!("The settings will not be remembered: {error}"));
            }
        }
    }
}
