//! The explorer's ways to get new worlds and cells: opening, new soups, copies of tabs, and texts and pictures.

use std::path::PathBuf;

use super::Explorer;
use crate::app::editing::{StencilPaste, Tool};
use crate::app::files::opening::{OpenRequest, TabChoice};
use crate::app::files::soup_recipe::{SoupRecipe, fresh_seed, soup_area};
use crate::app::files::source::WorldSource;
use crate::app::session::workspace::Workspace;
use crate::cells::Rect;
use crate::document::{Command, SeekTarget, SnapshotScope, WorldConfig};
use crate::edit::Ink;
use crate::engine::plan;
use crate::rule::{Rule, SoupSettings};
use crate::world::{Metadata, Spec};

/// The least width and height, in cells, that a text or a picture is given room for. In fewer cells it would be too
/// coarse to make out.
const LEGIBLE_ROOM: [u32; 2] = [120, 60];

/// The cells that are in view on each side of a new soup that is only a patch.
const PATCH_ROOM: u32 = 100;

impl Explorer {
    /// Opens a world in the current tab.
    pub(super) fn open(&mut self, source: WorldSource) {
        self.files.open(source, TabChoice::Replace(self.tabs.current().id), &self.environment);
    }

    /// Opens a new world. If it is a soup, its density and symmetry become the settings for later ones.
    pub(super) fn open_new_world(&mut self, recipe: SoupRecipe) {
        if let (Some(density), settings) = (recipe.density, &mut self.environment.settings) {
            let (rule, percent) = (recipe.config.spec.rule, (density * 1e4).round() / 100.0);
            settings.choose_soup(SoupSettings { percent, ..settings.soup_for(rule) }, rule);
            settings.symmetry = recipe.symmetry.to_string();
        }
        self.open(WorldSource::Soup(recipe));
    }

    /// Opens a new soup under `rule`, with the current world's edges, speed and density of random obstacles. The soup
    /// runs if the current world is running.
    pub(super) fn open_new_soup(&mut self, rule: Rule) {
        let (workspace, settings, status) = (self.tabs.current(), &self.environment.settings, self.status());
        let spec = Spec { rule, ..status.frame.config.spec };
        let config = WorldConfig { spec, engine: plan::chosen_or_auto(status.frame.config.engine, spec) };
        let soup = settings.soup_for(rule);
        let recipe = SoupRecipe {
            config,
            area: soup_area(soup, spec.topology),
            density: Some(soup.percent / 100.0),
            obstacle_density: workspace.recipe.map_or(0.0, |recipe| recipe.obstacle_density),
            symmetry: settings.symmetry(),
            seed: fresh_seed(),
        };
        let is_alike = workspace.recipe.is_some_and(|last| last.density.is_some() && last.area == recipe.area);
        let (view, speed, runs) = (is_alike.then(|| workspace.canvas.camera.clone()), status.speed, status.is_running);
        let is_hyper = status.is_hyper;
        // A patch is shown with the room that it will soon grow into.
        let room = soup.is_patch.then(|| recipe.area.rect().widened(&PATCH_ROOM.into()));
        let request = OpenRequest::new(WorldSource::Soup(recipe), TabChoice::ReplaceWithSoup(workspace.id));
        let set_up = move |soup: &mut Workspace| {
            match &view {
                Some(view) => soup.canvas.start_from(view),
                None => room.into_iter().for_each(|room| soup.canvas.fit(room)),
            }
            soup.playback.send(if is_hyper { Command::Hyperspeed(true) } else { Command::SetSpeed(speed) });
            soup.will_resume = runs;
        };
        self.files.opener.open(request.then(set_up), &self.environment);
    }

    /// Opens a copy of the current world. The copy can be rewound as far as the last edit, and starts with nothing to
    /// undo.
    pub(super) fn duplicate_tab(&mut self, choice: TabChoice) {
        let (workspace, status) = (self.tabs.current(), self.status());
        let (pending, engine) = (workspace.playback.read(SnapshotScope::RunStart), status.frame.config.engine);
        let name = format!("{} copy", workspace.info.name());
        let metadata = Metadata {
            name: workspace.info.metadata.name.as_ref().map(|_| name.clone()),
            ..workspace.info.metadata.clone()
        };
        let source = move || {
            Ok(WorldSource::InMemory { world: Box::new(pending.wait()?.world.with_metadata(metadata)), name, engine })
        };
        let (view, is_unsaved) = (workspace.canvas.camera.clone(), workspace.has_unsaved_edits());
        let (generation, speed, rule_folders) =
            (status.frame.generation.clone(), status.speed, workspace.rule_folders.clone());
        let link_recipe = workspace.link_recipe.clone().filter(|_| status.edition == 0 && status.pending_edits == 0);
        let set_up = move |copy: &mut Workspace| {
            copy.link_recipe = link_recipe;
            copy.canvas.start_from(&view);
            copy.info.saved_edition.take_if(|_| is_unsaved);
            copy.rule_folders = rule_folders;
            [Command::SetSpeed(speed), Command::Seek(SeekTarget::Scrub(generation))]
                .into_iter()
                .for_each(|command| copy.playback.send(command));
        };
        self.files.opener.open(OpenRequest::waiting(source, choice).then(set_up), &self.environment);
    }

    /// Ends the split view, or starts one with the tab that was shown last. If there is no other tab, a copy of this
    /// world is opened beside it.
    pub(super) fn toggle_split(&mut self) {
        match (self.tabs.other(), self.tabs.neighbour()) {
            (Some(_), _) => self.tabs.split_with(None),
            (None, None) => self.duplicate_tab(TabChoice::Beside),
            (None, neighbour) => self.tabs.split_with(neighbour),
        }
    }

    /// Starts a paste made from a picture `file`, or with `None` from a text that the user will type. The paste is at
    /// first sized to fit the view.
    pub(super) fn begin_stencil(&mut self, file: Option<PathBuf>) {
        let workspace = self.tabs.current_mut();
        let (sides, canvas) = (workspace.spec().topology.sides(), &mut workspace.canvas);
        let visible = canvas.camera.visible_area(canvas.size());
        let [width, height] = [(&visible.width, 0), (&visible.height, 1)].map(|(length, axis)| {
            let length = length.clone().max(LEGIBLE_ROOM[axis].into());
            sides[axis].map_or(length.clone(), |side| length.min(side.into()))
        });
        let room = Rect::new(visible.first(), width, height).centred_on(&visible.middle());
        if !visible.contains(&room) {
            canvas.fit(room.clone());
        }
        let is_obstacle = workspace.editor.toolset.tool == Tool::Paint(Ink::Obstacle);
        workspace.editor.begin_stencil(StencilPaste::new(file, &room, is_obstacle));
    }
}
