//! One open world, with all that the window knows about it.

use std::path::PathBuf;

use super::canvas::Canvas;
use super::editor::Editor;
use super::finding::Finding;
use super::job::Waker;
use super::minimap::Minimap;
use super::panels::{Comparison, WorldPanel};
use crate::analysis::DEFAULT_GENERATIONS;
use crate::engine::Setup;
use crate::error::Result;
use crate::format::EXTENSIONS;
use crate::playback::{Frame, Playback, Status};
use crate::view::Camera;
use crate::world::{Metadata, Rect, World};

/// A state of the edits, with the name and comments at that time.
pub(super) type Edition = (u64, Metadata);

pub(super) struct Document {
    pub(super) playback: Playback,
    pub(super) name: String,
    pub(super) metadata: Metadata,
    /// Where it was saved. A file that was only opened is not written over without asking.
    pub(super) path: Option<PathBuf>,
    /// The edition that is safe in a file, or can be made again.
    pub(super) saved_edition: Option<Edition>,
    pub(super) canvas: Canvas,
    pub(super) editor: Editor,
    pub(super) minimap: Minimap,
    pub(super) world_panel: WorldPanel,
    pub(super) finding: Finding,
    pub(super) comparison: Comparison,
    /// The grid, or the obstacles on the plane, and the version of the obstacles that this was found for.
    fixed_area: (Option<Rect>, Option<(u64, usize)>),
}

impl Document {
    /// Takes as long as loading the world into its engine does.
    pub(super) fn new(world: World, name: &str, setup: Setup, waker: Waker) -> Result<Self> {
        let (metadata, playback) = (world.metadata.clone(), Playback::new(world, setup, move || waker())?);
        let mut document = Self {
            playback,
            name: String::new(),
            saved_edition: Some((0, metadata.clone())),
            metadata,
            path: None,
            canvas: Canvas::default(),
            editor: Editor::default(),
            minimap: Minimap::default(),
            world_panel: WorldPanel::default(),
            finding: Finding::default(),
            comparison: Comparison::default(),
            fixed_area: (None, None),
        };
        document.rename(name);
        document.look_at(&document.playback.status().frame);
        Ok(document)
    }

    /// The name goes into the window's title, so it is kept short and plain.
    pub(super) fn rename(&mut self, name: &str) {
        const LONGEST: usize = 80;
        self.name = name.chars().filter(|c| !c.is_control()).take(LONGEST).collect();
    }

    /// The name as part of a file's, without what a file system or a shell would take for something else.
    pub(super) fn file_stem(&self) -> String {
        let mut name = self.name.as_str();
        while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension)) {
            name = stem;
        }
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "pattern".into() } else { words.join("-").chars().take(50).collect() }
    }

    /// The selection, or else the world.
    pub(super) fn identify(&mut self, generations: u64, setup: &Setup, waker: &Waker) {
        self.finding.search(&self.playback, self.editor.selection.clone(), generations, setup, waker);
    }

    /// Identifies it first if that has not been done.
    pub(super) fn follow(&mut self, status: &Status, setup: &Setup, waker: &Waker) {
        let is_known = self
            .finding
            .found
            .as_ref()
            .is_some_and(|found| self.editor.selection.is_none() || found.selection == self.editor.selection);
        if !(is_known && self.finding.follow(&mut self.canvas, status)) {
            self.identify(DEFAULT_GENERATIONS, setup, waker);
            self.finding.will_follow = true;
        }
    }

    pub(super) fn has_unsaved_edits(&self, status: &Status) -> bool {
        !self.is_at(self.saved_edition.as_ref(), status) || status.edits_to_come > 0
    }

    pub(super) fn is_at(&self, edition: Option<&Edition>, status: &Status) -> bool {
        edition.is_some_and(|(edits, metadata)| *edits == status.edition && *metadata == self.metadata)
    }

    pub(super) fn look_at(&mut self, frame: &Frame) {
        let version = Some((frame.versions[1].epoch, frame.versions[1].touched.len()));
        if let Some(scene) = frame.scene.as_ref().filter(|_| version != self.fixed_area.1) {
            self.fixed_area = (scene.fixed_area(frame.shape.topology), version);
        }
    }

    /// The grid, or all that there is on the plane.
    pub(super) fn whole_area(&self, frame: &Frame) -> Option<Rect> {
        Rect::around([frame.census.bounds.clone(), self.fixed_area.0.clone()])
    }

    pub(super) fn area_to_fit(&self, frame: &Frame) -> Rect {
        Camera::subject(frame.census.bounds.clone(), self.fixed_area.0.clone())
    }

    pub(super) fn fit(&mut self, frame: &Frame) {
        self.canvas.fit(self.area_to_fit(frame));
    }
}
