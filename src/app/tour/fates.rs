//! Marks what the next generation will do to each cell, and why, for the tour's lesson on the rules.

use egui::{Align2, Color32, FontId, Painter, Pos2, Sense, Ui, Vec2};

use crate::app::canvas::Canvas;
use crate::app::widgets::theme::colour;
use crate::cells::geometry::Point;
use crate::cells::{Plane, Rect};
use crate::document::Frame;
use crate::world::Spec;

/// The side of the square of cells that is read around the middle of the view. A row of it is one word.
const SIDE: usize = 64;
/// The side, in points, of the smallest cell on which a mark can be read.
const SMALLEST_CELL: f32 = 14.0;

/// What becomes of a cell that is alive now or in the next generation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum CellFate {
    Born,
    Survives,
    Dies,
}

impl CellFate {
    fn of(is_live: bool, neighbours: u32) -> Option<Self> {
        match (is_live, neighbours) {
            (true, 2 | 3) => Some(Self::Survives),
            (true, _) => Some(Self::Dies),
            (false, 3) => Some(Self::Born),
            (false, _) => None,
        }
    }

    /// Paints the mark with `count` on it. Each fate has its own shape, so that they do not differ only in colour.
    fn paint(self, painter: &Painter, middle: Pos2, radius: f32, count: &str) {
        match self {
            Self::Born => drop(painter.circle_filled(middle, radius, colour(0x1d8a44))),
            Self::Survives => {
                let square = egui::Rect::from_center_size(middle, Vec2::splat(1.8 * radius));
                painter.rect_filled(square, radius / 5.0, colour(0x2f66c4));
            }
            Self::Dies => {
                let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| middle + 1.25 * radius * way);
                painter.add(egui::Shape::convex_polygon(corners.into(), colour(0xc8372d), egui::Stroke::NONE));
            }
        }
        let font = FontId::proportional((1.25 * radius).round());
        painter.text(middle, Align2::CENTER_CENTER, count, font, Color32::WHITE);
    }
}

#[derive(Debug, PartialEq)]
struct MarkedCell {
    cell: Point,
    fate: CellFate,
    neighbours: u32,
}

/// The fates of the cells near `middle`, under Life.
fn fates_around(middle: &Point, live: &Plane, obstacles: &Plane) -> Vec<MarkedCell> {
    let corner = Rect::new(Point::default(), SIDE, SIDE).centred_on(middle).first();
    let [live, obstacles] = [live, obstacles].map(|plane| {
        let mut rows = [0; SIDE];
        plane.read_rows(&corner, &mut rows, 1);
        rows
    });
    let inner = (1..SIDE - 1).flat_map(|y| (1..SIDE - 1).map(move |x| (x, y)));
    let fate_at = |(x, y): (usize, usize)| {
        let is_live = live[y] >> x & 1 == 1;
        let block: u32 = live[y - 1..=y + 1].iter().map(|row| (row >> (x - 1) & 0b111).count_ones()).sum();
        let neighbours = block - u32::from(is_live);
        let fate = CellFate::of(is_live, neighbours).filter(|_| obstacles[y] >> x & 1 == 0)?;
        Some(MarkedCell { cell: corner.plus(&Point::new(x, y)), fate, neighbours })
    };
    inner.filter_map(fate_at).collect()
}

/// Marks the fates on the canvas. Nothing is marked if the cells are too small, or if the user has changed the rule or
/// the edges, because the marks would then be wrong.
pub(super) fn mark(ui: &Ui, canvas: &Canvas, frame: &Frame) {
    let side = canvas.points_per_cell() as f32;
    let cells = frame.cells.as_ref().filter(|_| side >= SMALLEST_CELL && frame.config.spec == Spec::default());
    let Some(planes) = cells.and_then(|cells| cells.planes.on_host()) else { return };
    let painter = ui.painter_at(canvas.area);
    for MarkedCell { cell, fate, neighbours } in fates_around(&canvas.middle_cell(), &planes.live, &planes.obstacles) {
        let middle = canvas.position_of(&cell) + Vec2::splat(side / 2.0);
        fate.paint(&painter, middle, 0.3 * side, &neighbours.to_string());
    }
}

/// Draws the rules, each beside its mark.
pub(super) fn show_key(ui: &mut Ui) {
    let rules = [
        (CellFate::Born, "An empty cell with 3 is born."),
        (CellFate::Survives, "A live cell with 2 or 3 survives."),
        (CellFate::Dies, "With fewer or more, it dies."),
    ];
    for (fate, rule) in rules {
        ui.horizontal(|ui| {
            let (place, _) = ui.allocate_exact_size(Vec2::splat(18.0), Sense::hover());
            fate.paint(ui.painter(), place.center(), 8.0, "");
            ui.strong(rule);
        });
    }
}

#[test]
fn the_marks_foretell_the_next_generation() {
    use crate::cells::Grid;
    use crate::testing::contents;
    let area = Grid::new(40, 40).unwrap();
    let world = crate::World::default().with_soup(area, 0.4, 1).unwrap().with_random_obstacles(area, 0.1, 2).unwrap();
    let world = world.advanced(1u32).unwrap();
    let middle = world.area().unwrap().unwrap().middle();
    let fates = fates_around(&middle, &world.cells().live, &world.cells().obstacles);
    let without = |left_out: CellFate| -> crate::testing::CellSet {
        let cells = fates.iter().filter(|own| own.fate != left_out).map(|own| own.cell.clone());
        cells.map(|Point { x, y }| (x.try_into().unwrap(), y.try_into().unwrap())).collect()
    };
    assert_eq!(without(CellFate::Born), contents(&world).live);
    assert_eq!(without(CellFate::Dies), contents(&world.advanced(1u32).unwrap()).live);
}
