//! The view, speed and generation at which a world opens, as its script, its gallery entry or its link gives them.

use std::path::Path;

use super::Workspace;
use crate::app::canvas::Tracking;
use crate::app::files::file_info::{CommandOrigin, Edition};
use crate::app::files::link::{Link, Presentation};
use crate::app::session::environment::Environment;
use crate::app::travel::Places;
use crate::document::{Command, SeekTarget};
use crate::format::{Bookmark, ReadOptions, ViewerScript};
use crate::gallery::{GalleryEntry, RemotePattern};

impl Workspace {
    /// Sets the first view and speed, following the LifeViewer script in the pattern's comments if it has one.
    ///
    /// `file` is the pattern's file, whose folder is also searched for rule files. `arguments` give the same world on
    /// the command line.
    pub(crate) fn start_showing(
        &mut self,
        file: Option<&Path>,
        arguments: Option<Vec<String>>,
        environment: &Environment,
    ) {
        let options = ReadOptions { rule_folders: environment.rule_folders.clone(), ..ReadOptions::default() };
        self.rule_folders = file.map_or_else(|| options.clone(), |file| options.beside(file)).rule_folders;
        let (frame, metadata) = (self.playback.status().frame, self.info.metadata.clone());
        let script = ViewerScript::of(&metadata, frame.config.spec.rule);
        self.info.origin = arguments.map(|arguments| CommandOrigin {
            arguments,
            generation: frame.generation.clone(),
            edition: Edition::unedited(metadata),
        });
        self.fit(&frame);
        let origin = script.camera_origin(frame.config.spec.topology, self.whole_area(&frame).as_ref());
        self.places = Places::new(origin.clone(), frame.config.spec.topology);
        self.will_resume |= script.playback.starts;
        (self.script_run.script, self.script_run.opening) = (script, Some((origin, self.area_to_fit(&frame))));
        self.start_script();
    }

    /// Goes to the view and the speed that the gallery gives for this world, and shows the bar of its bookmarks.
    fn show_entry(&mut self, entry: &GalleryEntry) {
        // A link may already have taken the world to a later generation.
        entry
            .first_bookmark()
            .into_iter()
            .for_each(|first| self.go_to_bookmark(&Bookmark { generation: None, ..first }));
        (self.places.visited, self.places.shows_bar) = (Some(0), true);
    }

    /// Shows an entry that the user has chosen from the gallery, and runs it.
    pub(crate) fn play_entry(&mut self, entry: &GalleryEntry) {
        self.show_entry(entry);
        if entry.auto_fits {
            self.canvas.tracking = Tracking::Fit(None);
        }
        self.will_resume = true;
    }

    /// Goes to the view, the speed and the generation given by the link that this world was opened from.
    pub(crate) fn follow_link(&mut self, link: &Link) {
        self.recipe = link.recipe(self.playback.status().frame.config);
        link.remote().and_then(RemotePattern::entry).into_iter().for_each(|entry| self.show_entry(entry));
        let Presentation { view, speed, plays, auto_fits } = link.presentation.clone();
        let has_view = view.is_some();
        view.into_iter().for_each(|view| self.canvas.start_at_bookmark(view));
        speed.into_iter().for_each(|speed| self.playback.send(Command::SetSpeed(speed)));
        self.will_resume = plays.unwrap_or(self.will_resume);
        if auto_fits {
            self.canvas.tracking = Tracking::Fit(None);
        }
        let generation = self.playback.status().span.start;
        let starts_later = self.script_run.script.playback.start_from.is_some();
        if let Some(goal) = link.generation.clone().filter(|goal| *goal != generation || starts_later) {
            if goal != generation && !has_view && !self.canvas.is_scripted() {
                self.canvas.tracking = Tracking::Fit(None);
            }
            self.playback.send(Command::Seek(SeekTarget::Generation(goal)));
        }
    }
}
