//! Opening, saving and leaving, in such an order that no edit is lost.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::Ui;

use super::Explorer;
use super::asking::Dialog;
use crate::app::dialogs::{PathDialog, PathRequest, Purpose};
use crate::app::document::{Document, Edition};
use crate::app::job::Job;
use crate::app::recovery::Recovery;
use crate::app::source::Source;
use crate::format::Destination;
use crate::playback::Part;

/// A system without file dialogs answers as if one had been cancelled, but sooner than anybody could have.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
/// With more cells than this, a compressed macrocell is much the smaller file.
const MOST_FOR_RLE: u32 = 1_000_000;

pub(super) struct Opened {
    document: Document,
    warnings: Vec<String>,
    source: Source,
}

/// What takes the place of the document.
pub(super) enum Next {
    Document(Box<Opened>),
    Quit,
}

struct Saved {
    path: PathBuf,
    /// Absent unless the file has every edit.
    edition: Option<Edition>,
    warnings: Vec<String>,
}

#[derive(Default)]
pub(super) struct Files {
    opening: Option<Job<Opened>>,
    saving: Option<Job<Saved>>,
    /// The system's own dialog, and the time that it was open for.
    choosing: Option<Job<(PathRequest, Option<PathBuf>, Duration)>>,
    pub(super) after_saving: Option<Next>,
}

impl Files {
    pub(super) fn show_progress(&mut self, ui: &mut Ui) {
        Job::show_card(&mut self.opening, ui, "Opening", true);
        Job::show_card(&mut self.saving, ui, "Saving", false);
    }

    /// Returns whether a file was being opened.
    pub(super) fn give_up(&mut self) -> bool {
        self.opening.take().is_some()
    }
}

impl Explorer {
    /// The document stays as it is until the new one is ready, so that an error costs nothing.
    pub(super) fn open(&mut self, source: Source) {
        let (setup, waker) = (self.setup.clone(), self.waker.clone());
        self.files.opening = Some(Job::start(&self.waker, move |control| {
            let loaded = source.read(setup.budget, control)?;
            let name = loaded.world.metadata.name.clone().unwrap_or_else(|| source.name());
            let setup = source.setup_for(&loaded.world, setup);
            Ok(Opened {
                document: Document::new(loaded.world, &name, setup, waker)?,
                warnings: loaded.warnings,
                source,
            })
        }));
    }

    pub(in crate::app) fn quit(&mut self) {
        self.leave(Next::Quit);
    }

    fn leave(&mut self, next: Next) {
        if self.files.saving.is_some() {
            self.files.after_saving = Some(next);
        } else if self.document.has_unsaved_edits(&self.status()) {
            self.dialog = Some(Dialog::Unsaved(next));
        } else {
            self.go_on_to(next);
        }
    }

    /// Whatever is unsaved is given up.
    pub(super) fn go_on_to(&mut self, next: Next) {
        self.recovery.discard();
        let Next::Document(opened) = next else {
            self.wants_to_quit = true;
            return;
        };
        let Opened { mut document, warnings, source } = *opened;
        document.editor.tool = self.document.editor.tool;
        match source {
            Source::File(path) => self.settings.add_recent(&path),
            Source::Recovered(refuge) => {
                (self.recovery, document.saved_edition) = (Recovery::from_refuge(refuge, &document), None)
            }
            _ => {}
        }
        document.fit(&document.playback.status().frame);
        self.notices.clear();
        warnings.into_iter().for_each(|warning| self.notices.fail(warning));
        // Stopping a large engine and freeing its memory can take a while.
        let old = std::mem::replace(&mut self.document, document);
        let _ = std::thread::Builder::new().spawn(move || drop(old));
    }

    pub(super) fn save(&mut self) {
        // A generation that lacks some edits must not replace a file that may have them without a question.
        match self.document.path.clone().filter(|_| !self.status().is_before_edits()) {
            Some(path) => self.save_to(path),
            None => self.choose_file_to_save(),
        }
    }

    fn save_to(&mut self, path: PathBuf) {
        if self.files.saving.is_some() {
            return self.notices.tell("The last save has not finished yet");
        }
        let (reading, metadata, budget) =
            (self.document.playback.read(Part::Whole), self.document.metadata.clone(), self.setup.budget);
        self.files.saving = Some(Job::start(&self.waker, move |_| {
            let (destination, snapshot) = (Destination::new(&path)?, reading.wait()?);
            let warnings = destination.save(&snapshot.world.with_metadata(metadata.clone()), budget)?;
            Ok(Saved { path, edition: snapshot.has_every_edit.then_some((snapshot.edition, metadata)), warnings })
        }));
    }

    fn note_saved(&mut self, Saved { path, edition, warnings }: Saved) {
        self.notices.tell(format_args!("Saved to {}", path.display()));
        self.settings.add_recent(&path);
        let document = &mut self.document;
        if edition.is_some() && warnings.is_empty() {
            if document.metadata.name.is_none() {
                document.rename(&path.file_name().unwrap_or_default().to_string_lossy());
            }
            (document.saved_edition, document.path) = (edition, Some(path));
        } else {
            if document.path.take_if(|own| *own == path).is_some() {
                document.saved_edition = None;
            }
            let lacks =
                edition.is_none().then(|| "The edits that were made at later generations are not in the file".into());
            warnings.into_iter().chain(lacks).for_each(|warning| self.notices.fail(warning));
        }
        self.files.after_saving.take().into_iter().for_each(|next| self.leave(next));
    }

    pub(super) fn choose_file_to_open(&mut self) {
        self.choose(Purpose::Open, String::new());
    }

    pub(super) fn choose_folder(&mut self) {
        self.choose(Purpose::Folder, String::new());
    }

    pub(super) fn choose_file_to_save(&mut self) {
        let census = self.status().frame.census.clone();
        let extension = if census.population + census.obstacles > MOST_FOR_RLE.into() { "mc.gz" } else { "rle" };
        self.choose(Purpose::Save, format!("{}.{extension}", self.document.file_stem()));
    }

    fn choose(&mut self, purpose: Purpose, name: String) {
        let last = self.settings.recent.first().and_then(|path| path.parent()).filter(|folder| folder.is_dir());
        let folder = last.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
        let request = PathRequest { purpose, folder, name };
        if !self.settings.native_dialogs {
            self.dialog = Some(Dialog::Path(PathDialog::new(request)));
        } else if self.files.choosing.is_none() {
            self.files.choosing = Some(Job::start(&self.waker, move |_| {
                let (started, path) = (Instant::now(), request.ask_the_system());
                Ok((request, path, started.elapsed()))
            }));
        }
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: Option<PathBuf>) {
        match (purpose, path) {
            (Purpose::Open, Some(path)) => self.open(Source::File(path)),
            (Purpose::Save, Some(path)) => self.save_to(path),
            (Purpose::Folder, Some(path)) => self.settings.pattern_folder = Some(path),
            (_, None) => self.files.after_saving = None,
        }
    }

    pub(super) fn attend_to_files(&mut self, ui: &Ui) {
        if let Some(path) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.open(Source::File(path));
        }
        match Job::finished(&mut self.files.saving) {
            Some(Ok(saved)) => self.note_saved(saved),
            Some(Err(error)) => {
                self.files.after_saving = None;
                self.notices.fail(error);
            }
            None => {}
        }
        // These may have a question to ask.
        if self.dialog.is_some() {
            return;
        }
        if let Some((request, path, took)) = Job::succeeded(&mut self.files.choosing, &mut self.notices) {
            match path {
                None if took < QUICKEST_CANCEL => self.dialog = Some(Dialog::Path(PathDialog::new(request))),
                path => self.use_path(request.purpose, path),
            }
        } else if let Some(opened) = Job::succeeded(&mut self.files.opening, &mut self.notices) {
            self.leave(Next::Document(Box::new(opened)));
        }
    }
}
