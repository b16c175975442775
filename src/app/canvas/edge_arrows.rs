//! Draws arrows along the edges of a grid such as a Klein bottle, to show how its edges are joined. Edges of the same
//! colour are joined, in such a way that their arrows line up.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Ui};

use super::Canvas;
use crate::app::widgets::theme;
use crate::world::{GluedGrid, Gluing};

const COLOURS: [Color32; 2] = [theme::colour(0xf0883e), theme::colour(0xb083f0)];
/// Half the length of an arrowhead, in points.
const ARROW: f32 = 9.0;
/// Sets the spacing of the arrows, in points. Zooming in doubles the number of arrows on an edge whenever they would
/// then still be at least twice this far apart.
const LEAST_SPACING: f32 = 260.0;

pub(crate) fn show(ui: &Ui, canvas: &Canvas, GluedGrid { grid, gluing }: GluedGrid) {
    let (painter, [top_left, top_right, bottom_right, bottom_left]) =
        (ui.painter_at(canvas.area), canvas.corners_of(&grid.rect()));
    let (top, left) = ([top_left, top_right], [top_left, bottom_left]);
    let (mut bottom, mut right) = ([bottom_left, bottom_right], [top_right, bottom_right]);
    // On a shifted torus, the arrows of the top or the left edge are moved along that edge by this many points.
    let mut shifts = [0.0; 2];
    match gluing {
        Gluing::ShiftedTorus { axis, shift } => shifts[axis] = shift as f32 * canvas.points_per_cell() as f32,
        Gluing::KleinBottle { axis, .. } => [&mut bottom, &mut right][axis].reverse(),
        Gluing::CrossSurface => [&mut bottom, &mut right].into_iter().for_each(|edge| edge.reverse()),
        Gluing::Sphere => {}
    }
    let pairs = if gluing == Gluing::Sphere { [[top, left], [right, bottom]] } else { [[top, bottom], [left, right]] };
    for (([first, second], colour), shift) in pairs.into_iter().zip(COLOURS).zip(shifts) {
        edge(&painter, first, shift, colour);
        edge(&painter, second, 0.0, colour);
    }
}

/// Draws the visible part of one edge. Its arrows are evenly spaced, and close enough that one is always in view.
fn edge(painter: &Painter, [from, to]: [Pos2; 2], shift: f32, colour: Color32) {
    let (length, along) = (from.distance(to), (to - from).normalized());
    let (middle, reach) = ((painter.clip_rect().center() - from).dot(along), painter.clip_rect().size().length() / 2.0);
    let (start, end) = ((middle - reach).clamp(0.0, length), (middle + reach).clamp(0.0, length));
    painter.line_segment([from + along * start, from + along * end], Stroke::new(2.5, colour));
    let spacing = length / (length / LEAST_SPACING / 2.0).max(1.0).log2().floor().exp2();
    let first = start + (spacing / 2.0 + shift - start).rem_euclid(spacing);
    for place in (0..64).map(|nth| first + nth as f32 * spacing).take_while(|&place| place < end) {
        let (middle, across) = (from + along * place, along.rot90() * ARROW * 0.8);
        let corners = vec![middle + along * ARROW, middle - along * ARROW - across, middle - along * ARROW + across];
        painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }
}
