//! The labels of a viewer script. Each shows from a quarter of its own zoom to four times that.

use egui::{Align, FontId, Ui, vec2};

use super::canvas::Canvas;
use crate::cells::geometry::Point;
use crate::format::ScriptLabel;

/// Their places count from `origin`.
pub(super) fn show(ui: &Ui, canvas: &Canvas, labels: &[ScriptLabel], origin: &Point) {
    let painter = ui.painter_at(canvas.area);
    for label in labels {
        let doublings = (canvas.points_per_cell() / label.zoom).log2();
        let [x, y] = label.place.map(|cells| cells.round() as i64);
        let (place, opacity) =
            (canvas.place_of(&origin.plus(&Point::new(x, y))), (2.0 - doublings.abs()).min(1.0) * label.opacity);
        if opacity <= 0.0 || !canvas.area.expand(400.0).contains(place) {
            continue;
        }
        // Whole sizes keep the atlas of glyphs small.
        let font = FontId::proportional((label.size * doublings.exp2()).clamp(9.0, 40.0).round() as f32);
        let [ink, ground] = [ui.visuals().strong_text_color(), ui.visuals().extreme_bg_color]
            .map(|colour| colour.gamma_multiply(opacity as f32));
        let mut job = egui::text::LayoutJob::simple(label.text.clone(), font, ink, f32::INFINITY);
        job.halign = Align::Center;
        let galley = painter.layout_job(job);
        let top = place - vec2(0.0, galley.size().y / 2.0);
        painter.rect_filled(galley.rect.translate(top.to_vec2()).expand(4.0), 4.0, ground.gamma_multiply(0.75));
        painter.galley(top, galley, ink);
    }
}
