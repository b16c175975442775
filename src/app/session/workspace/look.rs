//! How a tab's world looks, where the LifeViewer script in its comments has a say: its colours and its annotations.

use egui::Ui;

use super::Workspace;
use crate::app::canvas::annotations;
use crate::app::session::settings::Settings;
use crate::document::{Command, Frame, Status};
use crate::format::ScriptSection;
use crate::render::movie::animation;
use crate::render::{AnnotationView, Palette, ViewMode};

impl Workspace {
    /// The palette that the world is drawn in: the user's, with the script's look unless that has been turned off.
    pub(crate) fn palette(&self, settings: &Settings) -> Palette {
        let played = self.script_run.script.section_at(self.script_run.seconds);
        let point = self.places.visited.filter(|_| self.places.bookmarks.is_empty());
        self.palette_in(point.map_or(played, |nth| ScriptSection::Point(nth + 1)), settings)
    }

    fn palette_in(&self, section: ScriptSection, settings: &Settings) -> Palette {
        let own = settings.palette();
        if self.follows_script_look {
            own.scripted(&self.script_run.script.look, section, self.spec().rule)
        } else {
            *own
        }
    }

    /// The table of colours for a GIF of this world.
    pub(crate) fn gif_colours(&self, settings: &Settings) -> Vec<[u8; 3]> {
        let (look, rule) = (&self.script_run.script.look, self.spec().rule);
        let palettes = look.sections().map(|section| self.palette_in(section, settings));
        animation::colour_table(
            palettes,
            &look.inks(!self.places.labels.is_empty() || self.script_run.script.camera.waypoints.has_captions()),
            rule,
            settings.view_mode(),
        )
    }

    /// Has the playback keep the ages of single cells for just as long as they are shown.
    pub(super) fn request_cell_ages(&mut self, status: &Status, settings: &Settings, palette: &Palette) {
        let is_wanted = palette.shows_cell_ages() && settings.view_mode() == ViewMode::Blended;
        if is_wanted == status.keeps_cell_ages {
            self.cell_ages_request = None;
        } else if self.cell_ages_request.replace(is_wanted) != Some(is_wanted) {
            self.playback.send(Command::KeepCellAges(is_wanted));
        }
    }

    /// Draws the labels, arrows and polygons, unless the settings hide them, and keeps their shapes for pictures.
    pub(super) fn show_annotations(&mut self, ui: &Ui, frame: &Frame, settings: &Settings, palette: &Palette) {
        let (area, spec) = (self.canvas.area, frame.config.spec);
        let (script, size) = (&self.script_run.script, [area.width(), area.height()].map(f64::from));
        let view = AnnotationView {
            camera: &self.canvas.camera.drawable_on(spec.topology),
            size,
            pixel_ratio: ui.pixels_per_point().into(),
            zoom_reduction: script.camera.zoom_reduction(size),
            spec,
            generation: &frame.generation,
            elapsed: script.elapsed(&frame.generation),
            population: &frame.census.population,
            background: palette.background,
        };
        let mut placed = Vec::new();
        if settings.labels {
            placed = view.shapes(&script.look, &self.places.labels);
            let caption = script.camera.waypoints.caption_at(self.script_run.seconds);
            placed.extend(caption.map(|text| view.caption(text, &script.look)));
        }
        self.labels = annotations::shapes(ui, placed, area.min);
        ui.painter_at(area).extend(self.labels.clone());
    }
}
