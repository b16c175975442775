//! Decides which annotations and labels are visible in a view, and where, how large and how opaque each is.

use std::f64::consts::PI;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::clipping::clipped;
use super::shapes::{PlacedShape, PlacedText, TextBacking};
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::format::{Annotation, AnnotationKind, Place, ScriptLook};
use crate::numbers::abridged;
use crate::render::blending::luminance;
use crate::view::{Camera, Pixels};
use crate::world::{Spec, Topology};

/// The sizes in points between which a label is drawn. A smaller one is left out, and a larger one grows no more.
const TEXT_SIZES: [f64; 2] = [2.0, 512.0];
/// The least and the greatest width of a line, in points.
const LINE_WIDTHS: [f64; 2] = [0.5, 512.0];
/// The work that the shapes of one picture may take, as a number of times that the whole picture could be filled.
/// Shapes beyond that are left out.
const MOST_FILLINGS: f64 = 40.0;
/// A picture is allowed the work of one with at least this area, in square points.
const LEAST_AREA: f64 = 1e6;
/// The work of one letter or corner, apart from its area, as an area in square points.
const PIECE_WORK: f64 = 1000.0;

/// A view of a world at one generation, for which annotations are laid out.
#[derive(Clone, Copy)]
pub(crate) struct AnnotationView<'a> {
    pub(crate) camera: &'a Camera,
    /// The picture's width and height, in points.
    pub(crate) size: Pixels,
    /// The number of the camera's pixels to a point.
    pub(crate) pixel_ratio: f64,
    /// The factor by which the script's zooms are reduced in this view. The zooms at which its annotations show are
    /// reduced alike, or they would be missing from a small view.
    pub(crate) zoom_reduction: f64,
    pub(crate) spec: Spec,
    pub(crate) generation: &'a BigUint,
    /// The generations since the start of the script, which its times count.
    pub(crate) elapsed: f64,
    pub(crate) population: &'a BigUint,
    /// The colour of an empty cell.
    pub(crate) background: u32,
}

impl AnnotationView<'_> {
    /// The visible shapes of a script's annotations and of the user's `labels`, in the order in which to draw them.
    pub(crate) fn shapes(&self, look: &ScriptLook, labels: &[(usize, Place)]) -> Vec<PlacedShape> {
        let middle = self.camera.cell_at([0.0; 2], Topology::Unbounded);
        let nearest = |cell: Point| self.spec.topology.copy_nearest(&Rect::new(cell, 1, 1), &middle).first();
        let of_middle = self.camera.tiling.unsheared(self.camera.pixel_of(&middle));
        // The offset in cells from the middle of the view to the middle of a cell.
        let offset_of = |cell: Point| {
            let Point { x, y } = nearest(cell).minus(&middle);
            let whole = [x, y].map(|cells| cells.to_f64().unwrap_or(f64::INFINITY));
            [0, 1].map(|axis| whole[axis] + 0.5 + of_middle[axis] * self.camera.scale().exp2())
        };
        let (world_origin, corner) = (offset_of(Point::default()), look.origin_on(self.spec.topology));
        let origin = [0, 1].map(|axis| world_origin[axis] + corner[axis]);
        let own = labels.iter().rev().filter_map(|(_, place)| self.user_label(place, offset_of(place.cell.clone())));
        let scripted = look.annotations.iter().rev().flat_map(|own| self.annotation(own, origin, look.camera_velocity));
        // The shapes are taken from the top down, so that those which are left out are the ones most likely hidden.
        let mut work_left = MOST_FILLINGS * (self.size[0] * self.size[1]).max(LEAST_AREA);
        let is_affordable = |shape: &PlacedShape| {
            work_left -= self.work_of(shape);
            work_left >= 0.0
        };
        let mut shapes: Vec<_> = own.chain(scripted).take_while(is_affordable).collect();
        shapes.reverse();
        shapes
    }

    /// The shape of a waypoint's caption.
    pub(crate) fn caption(&self, text: &str, look: &ScriptLook) -> PlacedShape {
        let size = self.size.map(|side| side as f32);
        PlacedShape::Text(PlacedText::caption(&self.with_figures(text), size, look.text_colour))
    }

    /// The zoom, in points per cell.
    fn zoom(&self) -> f64 {
        (-self.camera.scale()).exp2() / self.pixel_ratio
    }

    /// Converts a distance in cells to one on the screen, in points.
    fn on_screen(&self, cells: Pixels) -> Pixels {
        self.camera.tiling.sheared(cells.map(|length| length * self.zoom()))
    }

    /// The position in the picture of the place that is `offset` cells from the middle of the view.
    fn position_of(&self, offset: Pixels) -> Pixels {
        let points = self.on_screen(offset);
        [0, 1].map(|axis| self.size[axis] / 2.0 + points[axis])
    }

    /// Places one of the user's labels. The label fades as the user zooms out: it is solid down to a quarter of the
    /// zoom at which it was written, and gone at an eighth.
    fn user_label(&self, place: &Place, offset: Pixels) -> Option<PlacedShape> {
        let opacity = (3.0 + self.zoom().log2() + place.scale).clamp(0.0, 1.0).sqrt() as f32;
        let anchor = self.position_of(offset).map(|place| place as f32);
        self.if_in_view(PlacedText { opacity, ..PlacedText::on_plate(&place.name, anchor, 16.0, None) })
            .map(PlacedShape::Text)
    }

    /// The shapes of one annotation, with its shadow last. `origin` is the offset to the look's origin, in cells.
    fn annotation(&self, annotation: &Annotation, origin: Pixels, camera_velocity: Pixels) -> Vec<PlacedShape> {
        let Annotation { kind, points, style, .. } = annotation;
        let carried = if annotation.is_position_fixed { 0.0 } else { self.elapsed };
        let start = [0, 1].map(|axis| origin[axis] + points[0][axis] + camera_velocity[axis] * carried);
        let opacity = self.opacity_of(annotation, start[0].hypot(start[1])) as f32;
        let shown_for = self.elapsed - style.times.map_or(0.0, |[first, ..]| first);
        let anchor = self.position_of([0, 1].map(|axis| start[axis] + style.velocity[axis] * shown_for));
        if opacity.is_nan() || opacity <= 0.0 || !anchor.iter().all(|place| place.is_finite()) {
            return Vec::new();
        }
        let size = if style.is_size_fixed { style.size } else { style.size * self.zoom() / annotation.zoom };
        let colour = style.colour.unwrap_or(if luminance(self.background) > 0.5 { 0x101418 } else { 0xf0ffff });
        if let AnnotationKind::Label(text) = kind {
            let size = size.min(TEXT_SIZES[1]) as f32;
            let text = PlacedText {
                text: text.clone(),
                anchor: anchor.map(|place| place as f32),
                anchor_depth: 0.0,
                size,
                line_height: size,
                wrap_width: f32::INFINITY,
                alignment: style.alignment,
                radians: style.degrees.to_radians() as f32,
                colour,
                opacity,
                backing: if style.has_shadow {
                    TextBacking::Outline(self.outline_for(colour))
                } else {
                    TextBacking::None
                },
            };
            let filled_in =
                |text: PlacedText| PlacedShape::Text(PlacedText { text: self.with_figures(&text.text), ..text });
            return self.if_in_view(text).map(filled_in).into_iter().collect();
        }
        let placed = |point: &Pixels| {
            let [x, y] =
                turned(self.on_screen([0, 1].map(|axis| point[axis] - points[0][axis])), style.degrees / 180.0);
            [anchor[0] + x, anchor[1] + y]
        };
        let mut paths = vec![points.iter().map(placed).collect::<Vec<_>>()];
        if let (AnnotationKind::Arrow, &[tail, tip], true) = (kind, &paths[0][..], style.head > 0.0) {
            let barb = |half_turns: f64| {
                let way = turned([0, 1].map(|axis| (tip[axis] - tail[axis]) * style.head), half_turns);
                [tip[0] + way[0], tip[1] + way[1]]
            };
            paths.push(vec![barb(0.85), tip, barb(-0.85)]);
        }
        let width = (*kind != AnnotationKind::Polygon).then(|| size.clamp(LINE_WIDTHS[0], LINE_WIDTHS[1]));
        let drop = (1.0 + (size / 24.0).floor()).min(3.0);
        let shade = if self.stands_out(colour) { self.background } else { 0 };
        let shadow = style.has_shadow.then(|| self.figure(&paths, drop, width, shade, opacity));
        self.figure(&paths, 0.0, width, colour, opacity).into_iter().chain(shadow.flatten()).collect()
    }

    /// The opacity of an annotation whose first point is `distance` cells from the middle of the view. An annotation
    /// fades over the outer quarters of its range of zooms, and over the last quarter of its view distance.
    fn opacity_of(&self, annotation: &Annotation, distance: f64) -> f64 {
        let (style, zoom) = (&annotation.style, (self.zoom() / self.zoom_reduction).log2());
        let [least, most] = style.zoom_range.unwrap_or([annotation.zoom / 4.0, annotation.zoom * 4.0]).map(f64::log2);
        let in_zoom = match most - least {
            0.0 => f64::from((zoom - least).abs() < 1e-9),
            range => 4.0 * (zoom - least).min(most - zoom) / range,
        };
        let in_time = style.times.map_or(1.0, |[first, last, fade]| {
            // One that shows from the start does not fade in, or it would be missing when the file is opened.
            let since_first = if first > 0.0 { self.elapsed - first } else { f64::INFINITY };
            (since_first.min(last - self.elapsed) + 1.0) / fade.max(1.0)
        });
        let in_reach = style.view_distance.map_or(1.0, |reach| 4.0 * (1.0 - distance / reach.max(1e-9)));
        [in_zoom, in_time, in_reach].map(|share| share.clamp(0.0, 1.0)).iter().product::<f64>() * style.opacity
    }

    /// Whether a colour is easy to see on the background. Its outline or shadow then has the background's colour, and
    /// so shows only over cells and lines.
    fn stands_out(&self, colour: u32) -> bool {
        (luminance(colour) - luminance(self.background)).abs() > 0.2
    }

    /// The colour of the outline around letters of this `colour`.
    fn outline_for(&self, colour: u32) -> u32 {
        match luminance(colour) {
            _ if self.stands_out(colour) => self.background,
            ..0.08 => 0xb0b0b0,
            _ => 0,
        }
    }

    /// Puts the present figures in place of the codes in a label, such as the generation for `#G`.
    fn with_figures(&self, text: &str) -> String {
        /// The most codes that are replaced in one label.
        const MOST_CODES: usize = 16;
        const LONGEST_RULE: usize = 100;
        let (mut rest, mut result) = (text, String::new());
        for _ in 0..MOST_CODES {
            let Some((before, after)) = rest.split_once('#') else { break };
            let figure = match after.bytes().next() {
                Some(b'G' | b'H') => Some(abridged(self.elapsed as u128)),
                Some(b'I' | b'J') => Some(abridged(self.generation.clone())),
                Some(b'P') => Some(abridged(self.population.clone())),
                Some(b'R' | b'A') => Some(self.spec.rule.to_string().chars().take(LONGEST_RULE).collect()),
                Some(b'#') => Some("#".into()),
                _ => None,
            };
            result.extend([before, figure.as_deref().unwrap_or("#")]);
            rest = &after[usize::from(figure.is_some())..];
        }
        result + rest
    }

    /// Returns a text, unless it is too faint, too small or too far away to be seen.
    fn if_in_view(&self, text: PlacedText) -> Option<PlacedText> {
        /// The letters that are allowed for each code that a figure will replace.
        const FIGURE_LETTERS: usize = 10;
        // No letter is much wider or higher than the text's size.
        let letters = text.text.chars().count() + FIGURE_LETTERS * text.text.matches('#').count();
        let reach = f64::from(text.size) * 1.5 * letters as f64;
        let is_near = (0..2).all(|axis| (-reach..self.size[axis] + reach).contains(&text.anchor[axis].into()));
        (is_near && text.opacity > 0.0 && f64::from(text.size) >= TEXT_SIZES[0]).then_some(text)
    }

    /// Returns the visible part of some lines of this `width`, or with no width of a polygon, moved by `drop` points
    /// down and to the right.
    fn figure(
        &self,
        paths: &[Vec<Pixels>],
        drop: f64,
        width: Option<f64>,
        colour: u32,
        opacity: f32,
    ) -> Option<PlacedShape> {
        let margin = width.unwrap_or(0.0) + 2.0;
        let visible = |path: &Vec<Pixels>| {
            let moved = path.iter().map(|point| point.map(|place| place + drop)).collect();
            let kept = clipped(moved, width.is_none(), [-margin; 2], self.size.map(|side| side + margin));
            let is_drawn = kept.len() > 1 && kept.as_flattened().iter().all(|place| place.is_finite());
            is_drawn.then(|| kept.into_iter().map(|point| point.map(|place| place as f32)).collect::<Vec<_>>())
        };
        let mut paths: Vec<_> = paths.iter().filter_map(visible).collect();
        match width {
            None => Some(PlacedShape::Fill { corners: paths.pop()?, colour, opacity }),
            Some(width) => {
                (!paths.is_empty()).then_some(PlacedShape::Lines { paths, width: width as f32, colour, opacity })
            }
        }
    }

    /// Estimates the work of drawing a shape, as an area in square points.
    fn work_of(&self, shape: &PlacedShape) -> f64 {
        /// The width in points that the work of smoothing an edge is equal to.
        const EDGE_WIDTH: f32 = 16.0;
        let length = |path: &[[f32; 2]]| -> f32 {
            path.windows(2).map(|ends| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1])).sum()
        };
        let (pieces, area) = match shape {
            PlacedShape::Fill { corners, .. } => {
                let [width, height] = [0, 1].map(|axis| {
                    let places = || corners.iter().map(|corner| corner[axis]);
                    places().fold(f32::MIN, f32::max) - places().fold(f32::MAX, f32::min)
                });
                (corners.len(), width * height + length(corners) * EDGE_WIDTH)
            }
            PlacedShape::Lines { paths, width, .. } => {
                let area = |path: &Vec<_>| length(path) * (width + EDGE_WIDTH) + path.len() as f32 * width * width;
                (paths.iter().map(Vec::len).sum(), paths.iter().map(area).sum())
            }
            PlacedShape::Text(text) => {
                let letters = text.text.chars().count();
                let whole = (self.size[0] * self.size[1]) as f32;
                (3 * letters, 2.0 * (letters as f32 * text.size * text.size).min(whole))
            }
        };
        pieces as f64 * PIECE_WORK + f64::from(area)
    }
}

/// Turns a vector clockwise on the screen, by this many half turns.
fn turned([x, y]: Pixels, half_turns: f64) -> Pixels {
    let (sine, cosine) = (half_turns * PI).sin_cos();
    [x * cosine - y * sine, x * sine + y * cosine]
}
