//! The minimap, which shows the whole world in a corner of the canvas with the view marked on it. The renderer draws
//! its cells, and this file places and frames it.

use std::time::Duration;

use egui::{Area, Id, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::app::canvas::Canvas;
use crate::app::canvas::compositor::MinimapCells;
use crate::cells::geometry::Point;
use crate::cells::{Planes, Rect};
use crate::document::Status;
use crate::engine::Version;
use crate::platform::Instant;
use crate::view::Camera;

pub(crate) const SIZE: Vec2 = vec2(176.0, 120.0);
const MARGIN: f32 = 12.0;

#[derive(Default)]
pub(crate) struct Minimap {
    /// The minimap's place in the window, in points, and its camera. It is `None` while the minimap is hidden, as when
    /// the whole world is in view.
    pub(crate) view: Option<(egui::Rect, Camera)>,
    /// The version of the cells that the minimap shows. The renderer makes a new picture only when this changes. It
    /// lags behind a running world, because each new picture reads all the cells.
    pub(crate) versions: Planes<Version>,
    pub(crate) activity_version: Version,
    next_renewal: Option<Instant>,
}

impl Minimap {
    /// Shows the minimap of the area `whole` if part of that is out of view. A click or a drag on the minimap moves the
    /// canvas's camera.
    pub(crate) fn show(&mut self, ui: &Ui, canvas: &mut Canvas, whole: Option<Rect>, status: &Status) {
        let (topology, visible) = (status.frame.config.spec.topology, canvas.camera.visible_area(canvas.size()));
        // Along an axis on which the world wraps round, the minimap is not needed if one whole copy of the world would
        // fit in the view, wherever the view is.
        let is_beyond_view = |whole: &Rect| {
            let middle =
                [0, 1].map(|axis| if topology.periods()[axis].is_some() { visible.middle() } else { whole.middle() });
            !visible.contains(&whole.centred_on(&Point::new(middle[0].x.clone(), middle[1].y.clone())))
        };
        let has_room = canvas.area.width() > 2.5 * SIZE.x && canvas.area.height() > 2.5 * SIZE.y;
        let Some(whole) = whole.filter(|whole| has_room && is_beyond_view(whole)) else {
            self.view = None;
            return;
        };
        self.renew(status);
        let ratio = f64::from(ui.pixels_per_point());
        let place = egui::Rect::from_min_size(canvas.area.max - SIZE - Vec2::splat(MARGIN), SIZE);
        let camera = Camera::fitted(
            &whole,
            [SIZE.x, SIZE.y].map(|side| f64::from(side) * ratio),
            -(4.0 * ratio).log2(),
            canvas.camera.tiling,
        );
        Area::new(Id::unique("minimap")).fixed_pos(place.min).fade_in(false).show(ui, |ui| {
            let response = ui.allocate_response(SIZE, Sense::CLICK | Sense::DRAG);
            ui.painter().add(MinimapCells::at(place));
            if let Some(pointer) = response.interact_pointer_pos() {
                let offset = place.clamp(pointer) - place.center();
                canvas.camera.centre_on(&camera, [offset.x, offset.y].map(|points| f64::from(points) * ratio));
                canvas.end_fit_or_flight();
                ui.request_repaint();
            }
            let middle = camera.pixel_of(&topology.original(&visible.middle()));
            let middle = place.center() + Vec2::from(middle.map(|pixels| (pixels / ratio) as f32));
            let half = canvas.area.size() / 2.0 * (canvas.camera.scale() - camera.scale()).min(40.0).exp2() as f32;
            // A view that is outside the minimap is marked at the nearest edge.
            let inner = place.shrink(3.0);
            let mark = egui::Rect::from_min_max(inner.clamp(middle - half), inner.clamp(middle + half));
            // The mark has two colours, so that it stands out against both a soup and empty space.
            for (margin, width, colour) in
                [(0.0, 4.0, ui.visuals().extreme_bg_color), (1.0, 2.0, ui.visuals().strong_text_color())]
            {
                ui.painter().rect_stroke(mark.expand(margin), 0.0, Stroke::new(width, colour), StrokeKind::Outside);
            }
            ui.painter().rect_stroke(place, 0.0, Stroke::new(1.5, ui.visuals().weak_text_color()), StrokeKind::Outside);
        });
        self.view = Some((place, camera));
    }

    /// Updates `versions`, so that the minimap is drawn again from the present cells. That happens at once if the world
    /// is paused. During a run it happens at intervals, which are longer for a larger grid.
    fn renew(&mut self, status: &Status) {
        const CELLS_A_SECOND: f64 = 1e9;
        let is_still = !status.is_running && status.seek.is_none();
        if is_still || self.next_renewal.is_none_or(|due| due <= Instant::now()) {
            let cells = status.frame.config.spec.topology.grid().map_or(0, |grid| grid.cells());
            self.next_renewal =
                Some(Instant::now() + Duration::from_secs_f64((cells as f64 / CELLS_A_SECOND).clamp(0.2, 10.0)));
            self.versions = status.frame.versions.clone();
            status.activity.iter().for_each(|activity| self.activity_version = activity.version.clone());
        }
    }
}
