//! Draws the editing marks over the cells: the selection, the brush, and the preview of a paste or of a line, rectangle
//! or ellipse that is being drawn.

use std::sync::Arc;

use egui::epaint::Vertex;
use egui::{
    Color32, ColorImage, CursorIcon, FontId, Mesh, Painter, Shape, Stroke, StrokeKind, TextureHandle, TextureOptions,
    Ui, pos2, vec2,
};
use num_bigint::BigInt;

use super::editor::PaintShape;
use super::pointer::{EditContext, Gesture, Pointer};
use super::triangles::{TriangleCorners, outline_triangles};
use crate::app::canvas::Canvas;
use crate::app::widgets::theme;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::cells::{Plane, Planes, Rect};
use crate::edit::{Clip, Figure, FigureKind, Ink, Selection};
use crate::memory::Budget;
use crate::numbers::abridged;
use crate::render::Palette;
use crate::rule::Rule;
use crate::view::{self, Extent, Framing, Region};
use crate::world::Topology;

/// The texture that previews one bit plane of a paste, such as its live cells or its obstacles. It is reused while the
/// same region of the paste is in view.
struct PastePreview {
    tree: Arc<Quadtree>,
    region: Region,
    shades: Vec<u8>,
    texture: TextureHandle,
}

#[derive(Default)]
pub(crate) struct Overlay {
    previews: Planes<Option<PastePreview>>,
    /// The line, rectangle or ellipse that is being dragged out, with its cells. The cells are `None` if there are too
    /// many to preview.
    figure: Option<(Figure, Option<Clip>)>,
}

impl Overlay {
    pub(crate) fn show(&mut self, ui: &Ui, context: &EditContext, pointer: &Pointer, palette: &Palette, rule: Rule) {
        let EditContext { editor, canvas, topology, brush, .. } = context;
        let (painter, middle) = (ui.painter_at(canvas.area), canvas.middle_cell());
        if let Some(selection) = &editor.selection {
            outline(&painter, canvas, &topology.copy_nearest(selection, &middle), 0.14);
        }
        let cell = canvas.cell_under_pointer();
        let wall = || theme::colour(palette.obstacle_under(rule));
        if let Some(floating) = &editor.floating {
            if let Some(clip) = floating.cells.clip() {
                let area =
                    clip.area.moved_by(&floating.offset_for(&cell.unwrap_or(middle), &context.playback.status().frame));
                outline(&painter, canvas, &area, 0.08);
                self.show_cells(&painter, canvas, clip, &area, wall());
            }
            return;
        }
        if let Some((figure, ink)) = pointer.figure(ui, context) {
            return self.show_figure(&painter, canvas, figure, ink, wall());
        }
        self.figure = None;
        match editor.selected(context.playback) {
            // The cells of a selected object are tinted, to tell them from any neighbour that is in its rectangle.
            Some(Selection { area, mask: Some(mask) }) => {
                let own_area = Rect::new(Point::default(), area.width.clone(), area.height.clone());
                let clip = Clip { trees: Planes::new(mask, Arc::default()), area: own_area, rule: Rule::default() };
                self.show_cells(&painter, canvas, &clip, &topology.copy_nearest(&area, &middle), theme::MARK);
            }
            _ => self.previews = Planes::default(),
        }
        let Some(cell) = cell else { return };
        ui.set_cursor_icon(match pointer.dragging().unwrap_or_else(|| context.gesture_at(&cell)) {
            Gesture::Paint(_, shape) => {
                let side = if matches!(shape, PaintShape::Freehand | PaintShape::Figure(FigureKind::Line)) {
                    *brush
                } else {
                    1
                };
                outline(&painter, canvas, &Rect::new(Point::default(), side, side).centred_on(&cell), 0.0);
                CursorIcon::Crosshair
            }
            Gesture::Select => CursorIcon::Cell,
            Gesture::SelectionMove => CursorIcon::Move,
            Gesture::Pan if pointer.dragging().is_some() => CursorIcon::Grabbing,
            Gesture::Pan => CursorIcon::Default,
        });
    }

    fn show_figure(&mut self, painter: &Painter, canvas: &Canvas, figure: Figure, ink: Ink, wall: Color32) {
        let span = Rect::between(&figure.stroke.from, &figure.stroke.to);
        let (_, clip) = self.figure.take().filter(|(shown, _)| *shown == figure).unwrap_or_else(|| {
            let cells = figure.cells(Topology::Unbounded, ink == Ink::Obstacle, Budget::default()).ok();
            let planes = |cells| ink.planes(cells, Rule::default());
            (figure.clone(), cells.and_then(|cells| Clip::around(planes(cells), Rule::default())))
        });
        match &clip {
            Some(clip) => self.show_cells(painter, canvas, clip, &clip.area, wall),
            None => outline(painter, canvas, &span, 0.0),
        }
        let size = format!("{} × {}", abridged(span.width), abridged(span.height));
        let galley = painter.layout_no_wrap(size, FontId::proportional(12.0), Color32::WHITE);
        let corner = painter.ctx().pointer_latest_pos().unwrap_or_default() + vec2(18.0, 18.0);
        painter.rect_filled(galley.rect.translate(corner.to_vec2()).expand(3.0), 3.0, Color32::from_black_alpha(190));
        painter.galley(corner, galley, Color32::WHITE);
        self.figure = Some((figure, clip));
    }

    /// Draws the cells of `clip` as if it lay in `area`. `wall` is the colour of obstacles.
    fn show_cells(&mut self, painter: &Painter, canvas: &Canvas, clip: &Clip, area: &Rect, wall: Color32) {
        // Under a rule with more than two states, the extra bit planes of the cells' states are drawn fainter than the
        // live cells.
        let faint = vec![theme::MARK.gamma_multiply(0.3); clip.trees.higher.len()];
        let inks = Planes { higher: faint, ..Planes::new(theme::MARK, wall) };
        self.previews = std::mem::take(&mut self.previews).resized(clip.rule.planes());
        for ((tree, preview), &ink) in clip.trees.iter().zip(self.previews.iter_mut()).zip(inks.iter()) {
            let stored = tree.root_square().rect().moved_by(&area.first().minus(&clip.area.first()));
            let mut region =
                Framing::new(&canvas.camera, canvas.size(), &Extent::new(stored.clone(), Topology::Unbounded))
                    .region(0);
            region.size = region.size.map(|side| side.min(painter.ctx().input(|input| input.max_texture_side) as u32));
            if tree.is_empty() || region.size.contains(&0) {
                continue;
            }
            preview.take_if(|preview| preview.region != region || !Arc::ptr_eq(&preview.tree, tree));
            let PastePreview { shades, texture, .. } = preview.get_or_insert_with(|| {
                let own = Extent::new(tree.root_square().rect(), Topology::Unbounded);
                let shades = view::raster(&Plane::Tree(tree.clone()), &own, &region).unwrap_or_default();
                let pixels =
                    shades.iter().map(|&shade| Color32::from_white_alpha(if shade == 0 { 0 } else { shade.max(110) }));
                let image = ColorImage::new(region.size.map(|side| side as usize), pixels.collect());
                let texture = painter.ctx().load_texture("paste", image, TextureOptions::NEAREST);
                PastePreview { tree: tree.clone(), region: region.clone(), shades, texture }
            });
            let ([x, y], [width, height]) = (
                region.first.map(|first| first << region.level),
                region.size.map(|side| BigInt::from(side) << region.level),
            );
            let first = stored.first().plus(&Point::new(x, y));
            if canvas.camera.shows_triangles() {
                TriangleCorners::new(canvas, &first).show_cells(painter, shades, region.size[0] as usize, ink);
                continue;
            }
            let place = canvas.corners_of(&Rect::new(first, width, height));
            let mut mesh = Mesh::with_texture(texture.id());
            let corners = place.into_iter().zip([pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)]);
            mesh.vertices.extend(corners.map(|(pos, uv)| Vertex { pos, uv, color: ink }));
            mesh.indices.extend([0, 1, 2, 0, 2, 3]);
            painter.add(mesh);
        }
    }
}

/// Draws the outline of a rectangle of cells, and fills it with an opacity of `tint`.
pub(crate) fn outline(painter: &Painter, canvas: &Canvas, cells: &Rect, tint: f32) {
    let (fill, stroke) = (theme::MARK.gamma_multiply(tint), Stroke::new(1.5, theme::MARK));
    if canvas.camera.shows_triangles() {
        return outline_triangles(painter, canvas, cells, fill, stroke);
    }
    let corners = canvas.corners_of(cells);
    let place = egui::Rect::from_min_max(corners[0], corners[2]).intersect(painter.clip_rect().expand(8.0));
    if corners[0].x != corners[3].x {
        painter.add(Shape::convex_polygon(corners.into(), fill, stroke));
    } else if !place.is_negative() {
        painter.rect(place, 0.0, fill, stroke, StrokeKind::Outside);
    }
}
