//! Turns the labels, arrows and polygons that have been laid out for a canvas into egui's shapes.

use egui::emath::{Rot2, TSTransform};
use egui::epaint::TextShape;
use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};

use super::polygon_mesh::{self, MOST_CROSSINGS};
use crate::app::widgets::theme;
use crate::format::TextAlignment;
use crate::render::{PlacedShape, PlacedText, TextBacking};

/// The largest size at which letters are made. A larger text is magnified, to keep egui's atlas of glyphs small.
const LARGEST_FONT: f32 = 96.0;

/// Converts shapes whose positions count from `corner`.
pub(crate) fn shapes(ui: &Ui, placed: Vec<PlacedShape>, corner: Pos2) -> Vec<Shape> {
    let (mut shapes, mut crossings_left) = (Vec::new(), MOST_CROSSINGS);
    let on_canvas = |path: &[[f32; 2]]| path.iter().map(|&point| corner + Vec2::from(point)).collect::<Vec<_>>();
    for shape in placed {
        match shape {
            PlacedShape::Fill { corners, colour, opacity } => {
                let colour = theme::colour(colour).gamma_multiply(opacity);
                shapes.push(polygon_mesh::filled(&on_canvas(&corners), colour, &mut crossings_left).into());
                // A mesh has jagged edges, which a thin line smooths.
                let smoothing = Stroke::new(0.5 / ui.pixels_per_point(), colour);
                let mut outline = on_canvas(&corners);
                outline.extend(outline.first().copied());
                shapes.extend(outline.windows(2).map(|ends| Shape::line(ends.into(), smoothing)));
            }
            PlacedShape::Lines { paths, width, colour, opacity } => {
                let stroke = Stroke::new(width, theme::colour(colour).gamma_multiply(opacity));
                paths.iter().for_each(|path| add_line(on_canvas(path), stroke, &mut shapes));
            }
            PlacedShape::Text(text) => add_text(ui, &text, corner + Vec2::from(text.anchor), &mut shapes),
        }
    }
    shapes
}

/// Adds a line with round ends and corners. egui's own are square, so a solid line is made of segments and discs. Those
/// would show where they overlap in a translucent line, which gets only a half disc at each end.
fn add_line(mut points: Vec<Pos2>, stroke: Stroke, shapes: &mut Vec<Shape>) {
    const CAP_STEPS: u8 = 8;
    points.dedup();
    if stroke.color.is_opaque() || points.len() == 1 {
        shapes.extend(points.windows(2).map(|ends| Shape::line(ends.into(), stroke)));
        shapes.extend(points.iter().map(|&point| Shape::circle_filled(point, stroke.width / 2.0, stroke.color)));
    } else if let [first, .., last] = points[..]
        && first == last
    {
        shapes.push(Shape::closed_line(points[1..].into(), stroke));
    } else {
        for [end, inner] in [[0, 1], [points.len() - 1, points.len() - 2]].map(|pair| pair.map(|at| points[at])) {
            let rim = |step: u8| {
                let angle =
                    (end - inner).angle() + std::f32::consts::PI * (f32::from(step) / f32::from(CAP_STEPS) - 0.5);
                end + Vec2::angled(angle) * stroke.width / 2.0
            };
            shapes.push(Shape::convex_polygon((0..=CAP_STEPS).map(rim).collect(), stroke.color, Stroke::NONE));
        }
        shapes.push(Shape::line(points, stroke));
    }
}

fn add_text(ui: &Ui, text: &PlacedText, anchor: Pos2, shapes: &mut Vec<Shape>) {
    // Letters are made in whole sizes. Large ones are made in fewer sizes, and are scaled, which would blur small ones.
    let step = (text.size / 16.0).floor().clamp(1.0, 8.0);
    let font_size = ((text.size / step).round() * step).clamp(4.0, LARGEST_FONT);
    let (scaling, ink) = (if step > 1.0 { text.size / font_size } else { 1.0 }, theme::colour(text.colour));
    let mut job = LayoutJob::simple(text.text.clone(), FontId::proportional(font_size), ink, text.wrap_width / scaling);
    job.sections.iter_mut().for_each(|section| section.format.line_height = Some(text.line_height / scaling));
    job.halign = match text.alignment {
        TextAlignment::Left => Align::Min,
        TextAlignment::Centre => Align::Center,
        TextAlignment::Right => Align::Max,
    };
    // egui sets letters at the top of their line, so they are lifted by half of the height that the line lacks.
    let usual_height = ui.fonts_mut(|fonts| fonts.row_height(&FontId::proportional(font_size))) * scaling;
    let lift = vec2(0.0, (usual_height - text.line_height) / 2.0);
    let mut letters = TextShape::new(Pos2::ZERO, ui.painter().layout_job(job), ink);
    if scaling != 1.0 {
        letters.transform(TSTransform::from_scaling(scaling));
    }
    let (block, turn) = (letters.galley.rect, Rot2::from_angle(text.radians));
    let to_anchor = vec2(block.center().x, text.anchor_height(block.height()));
    (letters.pos, letters.angle) = (anchor - turn * (to_anchor + lift), text.radians);
    match text.backing {
        TextBacking::None => {}
        TextBacking::Outline(colour) => {
            // The rim is made of copies around the text, about three of which cover each place.
            let opacity = 1.0 - (1.0 - text.opacity).cbrt();
            let copies = (0..8u8).map(|eighth| {
                let shift = Vec2::angled(f32::from(eighth) * std::f32::consts::FRAC_PI_4) * text.outline_width();
                let copy = TextShape { pos: letters.pos + shift, ..letters.clone() };
                copy.with_override_text_color(theme::colour(colour)).with_opacity_factor(opacity).into()
            });
            shapes.push(Shape::Vec(copies.collect()));
        }
        TextBacking::Plate(colour) => {
            let plate: Rect = block.translate(anchor.to_vec2() - to_anchor).expand2(text.padding().into());
            let fill: Color32 = theme::colour(colour).gamma_multiply(PlacedText::PLATE_OPACITY * text.opacity);
            shapes.push(Shape::rect_filled(plate, 4.0, fill));
        }
    }
    shapes.push(letters.with_opacity_factor(text.opacity).into());
}
