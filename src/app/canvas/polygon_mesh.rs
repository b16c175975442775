//! Fills a polygon of any form, even one that crosses itself. egui fills only convex ones.
//!
//! The polygon is cut into level strips in which no two of its edges meet. Within a strip, the filled parts are the
//! trapeziums between the edges around which the outline has wound.

use egui::{Color32, Mesh, Pos2, pos2};

/// The most times that an edge may cross a strip, in all the polygons of one frame.
pub(super) const MOST_CROSSINGS: usize = 100_000;
/// A strip that is thinner than this many points is not cut again.
const THINNEST_STRIP: f32 = 0.5;

/// Returns the mesh that fills a polygon, or as much of it as `crossings_left` allows.
pub(super) fn filled(corners: &[Pos2], colour: Color32, crossings_left: &mut usize) -> Mesh {
    let mut levels: Vec<f32> = corners.iter().map(|corner| corner.y).collect();
    levels.sort_by(f32::total_cmp);
    levels.dedup();
    let mut strips: Vec<[f32; 2]> = levels.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    let mut mesh = Mesh::default();
    while let Some([top, bottom]) = strips.pop().filter(|_| *crossings_left > 0) {
        // Each edge that crosses the strip, as its x at the top and at the bottom, and the way that it runs.
        let crossing = |(from, to): (&Pos2, &Pos2)| {
            let x_at = |y: f32| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let way = if from.y < to.y { 1 } else { -1 };
            (from.y.min(to.y) <= top && from.y.max(to.y) >= bottom).then(|| ([x_at(top), x_at(bottom)], way))
        };
        let mut edges: Vec<_> = corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(crossing).collect();
        edges.sort_by(|(one, _), (other, _)| (one[0] + one[1]).total_cmp(&(other[0] + other[1])));
        *crossings_left = crossings_left.saturating_sub(edges.len() + corners.len() / 64);
        let do_meet = edges.windows(2).any(|pair| (0..2).any(|end| pair[0].0[end] > pair[1].0[end] + 0.01));
        if do_meet && bottom - top > THINNEST_STRIP {
            strips.extend([[top, top.midpoint(bottom)], [top.midpoint(bottom), bottom]]);
            continue;
        }
        let mut winding = 0;
        for pair in edges.windows(2) {
            let ((left, way), (right, _)) = (pair[0], pair[1]);
            winding += way;
            if winding != 0 {
                let first = mesh.vertices.len() as u32;
                for corner in [pos2(left[0], top), pos2(right[0], top), pos2(right[1], bottom), pos2(left[1], bottom)] {
                    mesh.colored_vertex(corner, colour);
                }
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|nth| first + nth));
            }
        }
    }
    mesh
}

#[test]
fn a_polygon_that_is_hollow_or_crosses_itself_has_its_true_area() {
    let area_of = |corners: &[[f32; 2]]| {
        let corners: Vec<Pos2> = corners.iter().map(|&corner| corner.into()).collect();
        let mesh = filled(&corners, Color32::RED, &mut { MOST_CROSSINGS });
        let of_triangle = |indices: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|nth| mesh.vertices[indices[nth] as usize].pos);
            (b - a).rot90().dot(c - a).abs() / 2.0
        };
        mesh.indices.chunks(3).map(of_triangle).sum::<f32>().round()
    };
    let cup =
        [[0.0, 0.0], [10.0, 0.0], [10.0, 20.0], [20.0, 20.0], [20.0, 0.0], [30.0, 0.0], [30.0, 30.0], [0.0, 30.0]];
    let bow = [[0.0, 0.0], [30.0, 30.0], [0.0, 30.0], [60.0, 0.0]];
    assert_eq!([area_of(&cup), area_of(&bow)], [700.0, 750.0]);
}
