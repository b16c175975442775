//! The view, speed and generation at which a world opens, as its script, its gallery entry or its link gives them.

use std::path::Path;

use super::Workspace;
use crate::app::canvas::Tracking;
use crate::app::files::file_info::{CommandOrigin, Edition};
use crate::app::files::link::Link;
use crate::app::session::environment::Environment;
use crate::app::travel::Places;
use crate::document::{Command, SeekTarget, Speed};
use crate::format::{Bookmark, ReadOptions, ViewerScript};
use crate::gallery::{GalleryEntry, RemotePattern};
use crate::render::script_origin;
use crate::world::Topology;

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
        let script = ViewerScript::of(&metadata);
        self.info.origin = arguments.map(|arguments| CommandOrigin {
            arguments,
            generation: frame.generation.clone(),
            edition: Edition::unedited(metadata),
        });
        self.fit(&frame);
        let is_plane = frame.config.spec.topology == Topology::Unbounded;
        let Some(pattern) = (if is_plane { self.whole_area(&frame) } else { frame.census.bounds.clone() }) else {
            return;
        };
        self.places = Places::new(script_origin(frame.config.spec.topology), pattern.middle());
        if script.zoom.is_some() || script.offset != [None; 2] {
            self.canvas.start_at(pattern, &script);
        }
        script.rate().into_iter().for_each(|rate| self.playback.send(Command::SetSpeed(Speed::new(rate))));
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

    /// Goes to the view and the generation given by the link that this world was opened from.
    pub(crate) fn follow_link(&mut self, link: &Link) {
        self.recipe = link.recipe(self.playback.status().frame.config);
        link.remote().and_then(RemotePattern::entry).into_iter().for_each(|entry| self.show_entry(entry));
        link.view.clone().into_iter().for_each(|place| self.canvas.start_at_place(place, None));
        let generation = self.playback.status().frame.generation.clone();
        if let Some(goal) = link.generation.clone().filter(|goal| *goal != generation) {
            self.playback.send(Command::Seek(SeekTarget::Generation(goal)));
            if link.view.is_none() {
                self.canvas.tracking = Tracking::Fit(None);
            }
        }
    }
}
