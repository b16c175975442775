//! What the renderers are to draw under the controls, and screenshots of it.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;

use super::environment::Environment;
use super::job::Job;
use super::notices::Notices;
use super::workspace::Workspace;
use crate::analysis::Activity;
use crate::document::{Frame, LentCells};
use crate::error::{Error, Result};
use crate::numbers::abridged;
use crate::render::{Image, RenderRequest, Renderer};

/// Seconds in which calm mode forgets about two thirds of a picture.
const CALM_MEMORY: f32 = 0.25;

#[derive(Default)]
pub(super) struct Pictures {
    /// What the controls were last laid out for, until it has been drawn.
    pub(super) frame: Option<(Arc<Frame>, Option<Arc<Activity>>)>,
    pub(super) wants_screenshot: bool,
    screenshot: Option<Job<PathBuf>>,
}

impl Pictures {
    pub(super) fn poll(&mut self, notices: &mut Notices) {
        match Job::finished(&mut self.screenshot) {
            Some(Ok(path)) => notices.tell(format_args!("Saved the picture to {}", path.display())),
            Some(Err(error)) => notices.fail(&error.at("cannot save the picture")),
            None => {}
        }
    }

    /// Hands the canvas and the minimap to their renderers, and lets go of the cells. Returns which of the two are
    /// to be drawn. While an edit has the cells, the renderers keep their last pictures.
    pub(super) fn prepare(
        &mut self,
        context: &Context,
        [world, map]: &mut [Renderer; 2],
        workspace: &Workspace,
        environment: &Environment,
    ) -> Result<[bool; 2]> {
        let (canvas, minimap, settings) = (&workspace.canvas, &workspace.minimap, &environment.settings);
        let pixel_ratio = context.pixels_per_point();
        let in_pixels = |area: egui::Rect| {
            let area = area.intersect(context.content_rect());
            let [corner, end] =
                [area.min, area.max].map(|point| [point.x, point.y].map(|place| (place * pixel_ratio).round() as u32));
            Some((corner, [0, 1].map(|axis| end[axis].saturating_sub(corner[axis]))))
                .filter(|(_, size)| !size.contains(&0))
        };
        let Some((corner, size)) = in_pixels(canvas.area).filter(|_| canvas.has_camera()) else {
            self.frame = None;
            return Ok([false; 2]);
        };
        let map_view = minimap.view.as_ref().and_then(|(area, camera)| Some((in_pixels(*area)?, camera)));
        if let Some((frame, activity)) = self.frame.take()
            && let Some(LentCells { planes: cells, .. }) = &frame.cells
        {
            let (versions, census, topology, palette) =
                (&frame.versions, &frame.census, frame.config.spec.topology, settings.palette());
            let request = RenderRequest {
                cells,
                versions,
                census,
                rule: frame.config.spec.rule,
                topology,
                camera: &canvas.camera,
                corner,
                size,
                pixel_ratio,
                palette,
                look: settings.look(),
                has_trails: settings.trails,
                activity: activity.as_deref(),
                activity_version: None,
            };
            let seconds = if settings.calm && workspace.playback.status().is_running {
                context.input(|input| input.unstable_dt.min(0.1))
            } else {
                f32::INFINITY
            };
            world.prepare_calm(&request, settings.calm.then(|| 1.0 - (-seconds / CALM_MEMORY).exp()))?;
            if let Some(((corner, size), camera)) = map_view {
                let (versions, activity_version) = (&minimap.versions, Some(&minimap.activity_version));
                map.prepare(&RenderRequest {
                    versions,
                    activity_version,
                    has_trails: false,
                    camera,
                    corner,
                    size,
                    ..request
                })?;
            }
        }
        let has_map = map_view.is_some();
        if std::mem::take(&mut self.wants_screenshot) {
            self.save_screenshot(world.image(), workspace, environment);
        }
        Ok([true, has_map])
    }

    fn save_screenshot(&mut self, image: Result<Image>, workspace: &Workspace, environment: &Environment) {
        let generation = abridged(workspace.playback.status().frame.generation.clone()).replace(',', "");
        let (folder, stem) =
            (environment.folders.pictures.clone(), format!("{}-{generation}", workspace.info.file_stem()));
        self.screenshot = Some(Job::start(&environment.waker, move |_| {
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
