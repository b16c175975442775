//! Lays out the labels on the canvas: the user's own, and those of a LifeViewer script in the pattern's comments.

use egui::emath::Rot2;
use egui::epaint::TextShape;
use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Pos2, Shape, Stroke, Ui, Vec2, vec2};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::bookmarks::Places;
use crate::app::canvas::Canvas;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::format::{Place, ScriptLabel};
use crate::world::Topology;

/// Half the greatest width of a label, in points. A label whose middle is further than this outside the canvas is not
/// drawn.
const REACH: f32 = 400.0;

/// A label as it appears in this frame.
struct ShownLabel<'a> {
    text: &'a str,
    middle: Pos2,
    size: f64,
    opacity: f64,
    colour: Option<[u8; 3]>,
    degrees: f64,
}

/// The shapes of all the labels that are visible at this view and generation.
pub(crate) fn shapes(
    ui: &Ui,
    canvas: &Canvas,
    places: &Places,
    generation: &BigUint,
    topology: Topology,
) -> Vec<Shape> {
    let generation = generation.to_f64().unwrap_or(f64::MAX);
    let scripted = places.script_labels.iter().map(|label| of_script(label, canvas, &places.corner, generation));
    let labels = scripted.chain(places.labels.iter().map(|(_, place)| of_user(place, canvas, topology)));
    let shown = labels.filter(|label| label.opacity > 0.0 && canvas.area.expand(REACH).contains(label.middle));
    shown.flat_map(|label| label.shapes(ui)).collect()
}

/// Places one of the user's labels. The label fades as the user zooms out: it is solid down to a quarter of the zoom at
/// which it was written, and gone at an eighth.
fn of_user<'a>(place: &'a Place, canvas: &Canvas, topology: Topology) -> ShownLabel<'a> {
    let cell = topology.copy_nearest(&Rect::new(place.cell.clone(), 1, 1), &canvas.middle_cell());
    let (doublings, [corner, _, opposite, _]) =
        (canvas.points_per_cell().log2() + place.scale, canvas.corners_of(&cell));
    let opacity = (3.0 + doublings).min(1.0);
    ShownLabel {
        text: &place.name,
        middle: corner.lerp(opposite, 0.5),
        size: 16.0,
        opacity,
        colour: None,
        degrees: 0.0,
    }
}

/// Places a script's label. Unless the script gives it a range of zooms, it shows from a quarter of its own zoom to
/// four times that zoom.
fn of_script<'a>(label: &'a ScriptLabel, canvas: &Canvas, corner: &Point, generation: f64) -> ShownLabel<'a> {
    let (zoom, own) = (canvas.points_per_cell().log2(), label.zoom.log2());
    let in_zoom = match label.zoom_range.map(|range| range.map(f64::log2)) {
        Some([least, most]) => 1.0 + 4.0 * (zoom - least).min(most - zoom),
        None => 2.0 - (zoom - own).abs(),
    };
    let [first, last, fade] = label.times.unwrap_or([0.0, f64::INFINITY, 0.0]);
    // A label that shows from generation 0 does not fade in, or it would be missing when the file is opened.
    let since_first = if first > 0.0 { generation - first } else { f64::INFINITY };
    let in_time = (since_first.min(last - generation) + 1.0) / fade.max(1.0);
    let [x, y] = [0, 1].map(|axis| label.place[axis] + label.velocity[axis] * (generation - first));
    let within = vec2(x.rem_euclid(1.0) as f32, y.rem_euclid(1.0) as f32) * canvas.points_per_cell() as f32;
    ShownLabel {
        text: &label.text,
        middle: canvas.position_of(&corner.plus(&Point::new(x.floor() as i64, y.floor() as i64))) + within,
        size: if label.is_size_fixed { label.size } else { label.size * (zoom - own).exp2() },
        opacity: in_zoom.clamp(0.0, 1.0) * in_time.clamp(0.0, 1.0) * label.opacity,
        colour: label.colour,
        degrees: label.degrees,
    }
}

impl ShownLabel<'_> {
    /// The label's backing plate and its text. Scripts choose their colours for a dark background, so the plate is dark
    /// in every palette, unless the text is dark too.
    fn shapes(&self, ui: &Ui) -> [Shape; 2] {
        let ([red, green, blue], opacity) = (self.colour.unwrap_or([255; 3]), self.opacity.sqrt() as f32);
        let ink = Color32::from_rgb(red, green, blue);
        let plate = if ink.intensity() < 0.2 { Color32::WHITE } else { Color32::from_rgb(11, 16, 24) };
        // Font sizes are rounded to whole numbers, to keep egui's atlas of glyphs small.
        let font = FontId::proportional(self.size.clamp(9.0, 40.0).round() as f32);
        let job = LayoutJob { halign: Align::Center, ..LayoutJob::simple(self.text.into(), font, ink, 2.0 * REACH) };
        let (galley, angle) = (ui.painter().layout_job(job), self.degrees.to_radians() as f32);
        let (half, turn) = (galley.size() / 2.0, Rot2::from_angle(angle));
        let (padded, fill) = (half + vec2(6.0, 3.0), plate.gamma_multiply(0.8 * opacity));
        let plate = if angle == 0.0 {
            Shape::rect_filled(egui::Rect::from_center_size(self.middle, 2.0 * padded), 4.0, fill)
        } else {
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            Shape::convex_polygon(
                corners.map(|signs| self.middle + turn * (padded * Vec2::from(signs))).into(),
                fill,
                Stroke::NONE,
            )
        };
        let text = TextShape::new(self.middle - turn * vec2(0.0, half.y), galley, ink);
        [plate, text.with_angle(angle).with_opacity_factor(opacity).into()]
    }
}
