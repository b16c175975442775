//! What is drawn over the cells while editing: the selection, the brush and the preview of a paste.

use std::sync::Arc;

use egui::epaint::Vertex;
use egui::{
    Color32, ColorImage, CursorIcon, Mesh, Painter, Pos2, Shape, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui,
    pos2,
};
use num_bigint::BigInt;

use super::canvas::Canvas;
use super::editor::{Editor, Tool};
use super::theme;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::cells::{Layer, Planes, Rect};
use crate::edit::Clip;
use crate::render::Palette;
use crate::view::{self, Extent, Framing, Region};
use crate::world::Topology;

/// The picture of a layer of a paste, kept while the same blocks of it are in view.
struct PastePreview {
    tree: Arc<Quadtree>,
    region: Region,
    texture: TextureHandle,
}

#[derive(Default)]
pub(super) struct Overlay {
    previews: Planes<Option<PastePreview>>,
}

impl Overlay {
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        editor: &Editor,
        (topology, brush, palette): (Topology, u32, &Palette),
    ) {
        let (painter, middle) = (ui.painter_at(canvas.area), canvas.cell_at(canvas.area.center()));
        if let Some(selection) = &editor.selection {
            // On a torus, the copy that is nearest to the middle of the view.
            let nearest = middle.plus(&topology.original(&selection.middle().minus(&middle)));
            outline(&painter, canvas.corners_of(&selection.centred_on(&nearest)), 0.14);
        }
        let (pointer, (tool, is_drag)) = (canvas.cell_under_pointer(), editor.tool_in_use());
        match (&editor.floating, &pointer, tool) {
            (Some(clip), ..) => return self.show_paste(&painter, canvas, clip, &pointer.unwrap_or(middle), palette),
            (None, Some(cell), Tool::Paint(_)) => {
                outline(&painter, canvas.corners_of(&Rect::new(Point::default(), brush, brush).centred_on(cell)), 0.0);
                ui.set_cursor_icon(CursorIcon::Crosshair);
            }
            (None, Some(_), Tool::Select) => ui.set_cursor_icon(CursorIcon::Cell),
            (None, _, Tool::Pan) if is_drag => ui.set_cursor_icon(CursorIcon::Grabbing),
            _ => {}
        }
        self.previews = Planes::default();
    }

    fn show_paste(&mut self, painter: &Painter, canvas: &Canvas, clip: &Clip, middle: &Point, palette: &Palette) {
        let area = clip.area.centred_on(middle);
        outline(painter, canvas.corners_of(&area), 0.08);
        // Cells that are only marks are fainter than live ones.
        let faint = vec![theme::MARK.gamma_multiply(0.3); clip.trees.higher.len()];
        let inks = Planes { higher: faint, ..Planes::new(theme::MARK, theme::colour(palette.obstacle)) };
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
            let PastePreview { texture, .. } = preview.get_or_insert_with(|| {
                let own = Extent::new(tree.root_square().rect(), Topology::Unbounded);
                let shades = view::raster(&Layer::Tree(tree.clone()), &own, &region).unwrap_or_default();
                let pixels =
                    shades.iter().map(|&shade| Color32::from_white_alpha(if shade == 0 { 0 } else { shade.max(110) }));
                let image = ColorImage::new(region.size.map(|side| side as usize), pixels.collect());
                let texture = painter.ctx().load_texture("paste", image, TextureOptions::NEAREST);
                PastePreview { tree: tree.clone(), region: region.clone(), texture }
            });
            let ([x, y], [width, height]) = (
                region.first.map(|first| first << region.level),
                region.size.map(|side| BigInt::from(side) << region.level),
            );
            let place = canvas.corners_of(&Rect::new(stored.first().plus(&Point::new(x, y)), width, height));
            let mut mesh = Mesh::with_texture(texture.id());
            let corners = place.into_iter().zip([pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)]);
            mesh.vertices.extend(corners.map(|(pos, uv)| Vertex { pos, uv, color: ink }));
            mesh.indices.extend([0, 1, 2, 0, 2, 3]);
            painter.add(mesh);
        }
    }
}

fn outline(painter: &Painter, corners: [Pos2; 4], tint: f32) {
    let (fill, stroke) = (theme::MARK.gamma_multiply(tint), Stroke::new(1.5, theme::MARK));
    let place = egui::Rect::from_min_max(corners[0], corners[2]).intersect(painter.clip_rect().expand(8.0));
    if corners[0].x != corners[3].x {
        painter.add(Shape::convex_polygon(corners.into(), fill, stroke));
    } else if !place.is_negative() {
        painter.rect(place, 0.0, fill, stroke, StrokeKind::Outside);
    }
}
