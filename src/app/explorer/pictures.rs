//! What the renderers are to draw under the controls, and screenshots of it.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use egui::Context;

use super::Explorer;
use crate::app::job::Job;
use crate::app::notices::Notices;
use crate::error::{Error, Result};
use crate::numbers::abridged;
use crate::render::{Effects, Image, Renderer, Shot};

/// Seconds in which calm mode forgets about two thirds of a picture.
const CALM_MEMORY: f32 = 0.25;

#[derive(Default)]
pub(super) struct Screenshot {
    pub(super) is_wanted: bool,
    saving: Option<Job<PathBuf>>,
}

impl Screenshot {
    pub(super) fn attend(&mut self, notices: &mut Notices) {
        match Job::finished(&mut self.saving) {
            Some(Ok(path)) => notices.tell(format_args!("Saved the picture to {}", path.display())),
            Some(Err(error)) => notices.fail(error.at("cannot save the picture")),
            None => {}
        }
    }
}

impl Explorer {
    /// Hands the canvas and the minimap to their renderers, and lets go of the cells. Returns which of the two are
    /// to be drawn. While an edit has the cells, the renderers keep their last pictures.
    pub(in crate::app) fn prepare(&mut self, context: &Context, [world, map]: &mut [Renderer; 2]) -> Result<[bool; 2]> {
        let (canvas, minimap) = (&self.document.canvas, &self.document.minimap);
        let pixel_ratio = context.pixels_per_point();
        let in_pixels = |area: egui::Rect| {
            let area = area.intersect(context.content_rect());
            let [corner, end] =
                [area.min, area.max].map(|point| [point.x, point.y].map(|place| (place * pixel_ratio).round() as u32));
            Some((corner, [0, 1].map(|axis| end[axis].saturating_sub(corner[axis]))))
                .filter(|(_, size)| !size.contains(&0))
        };
        let Some((corner, size)) = in_pixels(canvas.area).filter(|_| canvas.is_aimed()) else {
            self.shown = None;
            return Ok([false; 2]);
        };
        let map_view = minimap.view.as_ref().and_then(|(area, camera)| Some((in_pixels(*area)?, camera)));
        if let Some(frame) = self.shown.take()
            && let Some(scene) = &frame.scene
        {
            let (versions, census, topology, palette) =
                (&frame.versions, &frame.census, frame.shape.topology, self.settings.palette());
            let shot =
                Shot { scene, versions, census, topology, camera: &canvas.camera, corner, size, pixel_ratio, palette };
            let seconds = if self.settings.calm && self.status().is_running {
                context.input(|input| input.unstable_dt.min(0.1))
            } else {
                f32::INFINITY
            };
            let effects = (self.settings.trails || self.settings.calm).then(|| Effects {
                has_trails: self.settings.trails,
                freshness: 1.0 - (-seconds / CALM_MEMORY).exp(),
                generation: frame.generation.clone(),
            });
            world.prepare(&shot, effects.as_ref())?;
            if let Some(((corner, size), camera)) = map_view {
                map.prepare(&Shot { versions: &minimap.versions, camera, corner, size, ..shot }, None)?;
            }
        }
        let has_map = map_view.is_some();
        if std::mem::take(&mut self.screenshot.is_wanted) {
            self.save_picture(world.image());
        }
        Ok([true, has_map])
    }

    fn save_picture(&mut self, image: Result<Image>) {
        let generation = abridged(self.status().frame.generation.clone()).replace(',', "");
        let (folder, stem) = (self.home.pictures.clone(), format!("{}-{generation}", self.document.file_stem()));
        self.screenshot.saving = Some(Job::start(&self.waker, move |_| {
            let named =
                |nth: u32| folder.join(if nth == 1 { format!("{stem}.png") } else { format!("{stem}-{nth}.png") });
            let (image, path) = (image?, (1..).map(named).find(|path| !path.exists()).unwrap_or_default());
            let mut file =
                BufWriter::new(File::create_new(&path).map_err(|error| Error::from(error).at(path.display()))?);
            image.write_png(&mut file)?;
            file.flush()?;
            Ok(std::path::absolute(&path)?)
        }));
    }
}
