//! Finds the hexagon or triangle under a pixel, for the processor's renderer. It follows `shaders/tiling.wgsl` function
//! for function. Every function but [`unsheared`] takes a point in the view of squares.

use super::blending::{Colour, mix};
use super::view_params::ViewParams;
use crate::view::{self, ROW_SPACING, SMALLEST_POLYGON, TRIANGLE_HEIGHT, Tiling, TrianglePlace};

pub(super) fn has_square_cells(view: &ViewParams) -> bool {
    view.is_hexagonal == 0 && view.is_triangular == 0
}

/// Maps a point on the screen to the view of squares.
pub(super) fn unsheared(view: &ViewParams, pixel: [f32; 2]) -> [f32; 2] {
    if has_square_cells(view) {
        return pixel;
    }
    let tiling = if view.is_hexagonal != 0 { Tiling::Hexagons } else { Tiling::Triangles { origin_points_up: false } };
    let [x, y] = tiling.unsheared([pixel[0] - view.middle_x, pixel[1] - view.middle_y].map(f64::from));
    [view.square_middle_x + x as f32, view.square_middle_y + y as f32]
}

fn in_cells(view: &ViewParams, pixel: [f32; 2]) -> [f32; 2] {
    [pixel[0] - view.tenth_x, pixel[1] - view.tenth_y].map(|offset| offset / view.cell_pixels)
}

fn middle_of(view: &ViewParams, [x, y]: [f32; 2]) -> [f32; 2] {
    [view.tenth_x + (x + 0.5) * view.cell_pixels, view.tenth_y + (y + 0.5) * view.cell_pixels]
}

/// Returns the middle of the triangle at a point, and the point's place in it, with the inset in pixels.
fn triangle_at(view: &ViewParams, pixel: [f32; 2]) -> ([f32; 2], TrianglePlace) {
    let place = view::triangle_at(in_cells(view, pixel), view.tenth_points_up != 0);
    (middle_of(view, place.cell), TrianglePlace { inset: place.inset * view.cell_pixels, ..place })
}

/// Returns the colour of the cells at a point. `colour_at` gives the colour of a pixel of the view of squares.
pub(super) fn cells_at(view: &ViewParams, pixel: [f32; 2], colour_at: impl Fn([usize; 2]) -> Colour) -> Colour {
    let colour_at = |place: [f32; 2]| colour_at(place.map(|along| along as usize));
    if has_square_cells(view) || view.cell_pixels < SMALLEST_POLYGON {
        return colour_at(pixel);
    }
    if view.is_hexagonal != 0 {
        return colour_at(middle_of(view, view::hexagon_at(in_cells(view, pixel)).0));
    }
    let ([x, y], place) = triangle_at(view, pixel);
    match 0.5 - place.inset * ROW_SPACING as f32 {
        ..=0.0 => colour_at([x, y]),
        share => mix(colour_at([x, y]), colour_at([x + place.side * view.cell_pixels, y]), share),
    }
}

/// The distance on the screen from a point to the outline of its hexagon or triangle.
pub(super) fn to_outline(view: &ViewParams, pixel: [f32; 2]) -> f32 {
    if view.is_hexagonal != 0 {
        return view::hexagon_at(in_cells(view, pixel)).1 * view.cell_pixels;
    }
    let ([_, y], place) = triangle_at(view, pixel);
    (place.inset * ROW_SPACING as f32).min((0.5 * view.cell_pixels - (pixel[1] - y).abs()) * TRIANGLE_HEIGHT as f32)
}

/// Moves a point along its row, so that the slanted edges of triangles come to lie on the edges of their squares. The
/// sides of a grid then follow its triangles.
pub(super) fn straightened(view: &ViewParams, pixel: [f32; 2]) -> [f32; 2] {
    if view.is_triangular == 0 || view.cell_pixels < SMALLEST_POLYGON {
        return pixel;
    }
    let ([x, _], place) = triangle_at(view, pixel);
    [x + place.side * (0.5 * view.cell_pixels - place.inset).max(0.0), pixel[1]]
}

/// Scales a point of the view of squares so that vertical distances are as long as they are on the screen.
pub(super) fn stretched(view: &ViewParams, [x, y]: [f32; 2]) -> [f32; 2] {
    if view.is_triangular == 0 { [x, y] } else { [x, y * TRIANGLE_HEIGHT as f32] }
}
