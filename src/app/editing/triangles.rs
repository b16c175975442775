//! Draws the editing marks over triangular cells, whose columns have zigzag edges.

use egui::{Color32, Mesh, Painter, Pos2, Shape, Stroke, vec2};
use num_traits::ToPrimitive;

use crate::app::canvas::Canvas;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::view::TRIANGLE_HEIGHT;

/// The corners of triangular cells on the screen, counted from one cell.
pub(super) struct TriangleCorners {
    /// The top left of the first cell's square.
    start: Pos2,
    cell_points: f32,
    first_points_up: bool,
}

impl TriangleCorners {
    pub(super) fn new(canvas: &Canvas, first: &Point) -> Self {
        let (start, cell_points) = (canvas.position_of(first), canvas.points_per_cell() as f32);
        Self { start, cell_points, first_points_up: canvas.camera.tiling.points_up(first) }
    }

    /// The upper end of the left edge of the cell at an offset from the first.
    fn at(&self, x: usize, y: usize) -> Pos2 {
        let aside = if self.first_points_up ^ ((x + y) % 2 == 1) { 0.5 } else { -0.5 };
        self.start + vec2(x as f32 + aside, y as f32 * TRIANGLE_HEIGHT as f32) * self.cell_points
    }

    /// Adds `length` cells of one row to a mesh, starting at the offset (x, y).
    fn add_run(&self, mesh: &mut Mesh, [x, y]: [usize; 2], length: usize, colour: Color32) {
        let first = mesh.vertices.len() as u32;
        for corner in [self.at(x, y), self.at(x + length, y), self.at(x + length, y + 1), self.at(x, y + 1)] {
            mesh.colored_vertex(corner, colour);
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    /// Draws the cells whose shades are not 0. The shades are in rows of `width`.
    pub(super) fn show_cells(&self, painter: &Painter, shades: &[u8], width: usize, ink: Color32) {
        let mut mesh = Mesh::default();
        for (y, row) in shades.chunks(width).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|left, right| left == right) {
                if run[0] > 0 {
                    self.add_run(&mut mesh, [x, y], run.len(), ink);
                }
                x += run.len();
            }
        }
        painter.add(mesh);
    }
}

/// Draws the outline of a rectangle of triangular cells, and fills it.
pub(super) fn outline_triangles(painter: &Painter, canvas: &Canvas, cells: &Rect, fill: Color32, stroke: Stroke) {
    // A selection can be far larger than the view, so it is cut off just outside it.
    let Some(shown) = cells.intersection(&canvas.camera.visible_area(canvas.size()).widened(&1.into())) else { return };
    let [width, height] = [&shown.width, &shown.height].map(|side| side.to_usize().unwrap_or(0));
    let (corners, mut mesh) = (TriangleCorners::new(canvas, &shown.first()), Mesh::default());
    (0..height).for_each(|y| corners.add_run(&mut mesh, [0, y], width, fill));
    painter.add(mesh);
    let (right, left) = ((0..=height).map(|y| corners.at(width, y)), (0..=height).rev().map(|y| corners.at(0, y)));
    let mut path: Vec<Pos2> = right.chain(left).collect();
    // The two sides of a single column meet at every other row.
    path.dedup();
    path.pop_if(|last| *last == corners.at(width, 0));
    painter.add(Shape::closed_line(path, stroke));
}
