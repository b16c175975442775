//! Tests of triangular cells: which way they point, that the pointer finds them, and that both renderers agree.

use super::*;
use crate::cells::geometry::Point;
use crate::view::Tiling;

const RULE: &str = "R1,C0,S3-4,B4-6,NL";

fn camera_on(world: &World, scale: f64) -> Camera {
    Camera::at(&Point::default(), scale, Tiling::of(world.spec()))
}

/// Under this rule a cell is born if it is the neighbour of a live one. A triangle has five neighbours along its base
/// and three at its tip, so one step shows which way the engines take it to point.
#[test]
fn a_triangle_is_drawn_pointing_as_the_rule_takes_it_to() {
    for topology in ["", ":T40,40", ":T42,40", ":P41,43"] {
        let text = format!("#CXRLE Pos=0,0\nx = 1, y = 1, rule = R1,C0,S,B1,NL{topology}\no!");
        let world = crate::format::read(text.as_bytes(), "test", &Default::default()).unwrap().world;
        let born = contents(&world.advanced(1u32).unwrap()).live;
        let points_up = born.iter().filter(|cell| cell.1 == 1).count() == 5;
        let pixels = Scene::new(&shared_device(), &world, EngineKind::Auto).render(&camera_on(&world, -5.0));
        let lit = |y: u32| (0..SIDE).filter(|x| pixels[(y * SIDE + x) as usize] == DARK.full).count();
        // The cell is 64 pixels wide at its base, and 55 high.
        let [upper, lower] = [lit(SIDE / 2 - 20), lit(SIDE / 2 + 20)];
        let [tip, base] = if points_up { [upper, lower] } else { [lower, upper] };
        assert!((4..=10).contains(&tip) && (50..=57).contains(&base), "{upper} and {lower} pixels on {topology:?}");
    }
}

#[test]
fn the_pointer_finds_the_triangle_that_is_drawn_under_it() {
    for topology in ["P150,100", "T152,100"] {
        let empty = World::new(RULE.parse().unwrap(), topology.parse().unwrap());
        let world = empty.with_soup(Grid::new(30, 30).unwrap(), 0.5, 1).unwrap();
        let (live, camera) = (contents(&world).live, camera_on(&world, -3.6));
        let pixels = Scene::new(&shared_device(), &world, EngineKind::Cpu).render(&camera);
        let mut checked = [0; 2];
        for (nth, &colour) in (0..).zip(&pixels).filter(|pair| [DARK.full, DARK.background].contains(pair.1)) {
            let offset = [nth % SIDE, nth / SIDE].map(|place| f64::from(place) + 0.5 - f64::from(SIDE / 2));
            let cell = camera.cell_at(offset, world.topology());
            let is_live = live.contains(&(cell.x.try_into().unwrap(), cell.y.try_into().unwrap()));
            assert_eq!(is_live, colour == DARK.full, "{offset:?} on {topology}");
            checked[usize::from(is_live)] += 1;
        }
        assert!(checked.iter().all(|&count| count > 1000), "{checked:?}");
    }
}

#[test]
fn triangles_look_the_same_with_and_without_a_driver() {
    for (rule, topology) in [(RULE, "T150,100"), ("R1,C4,S3-4,B4-6,NL", "P150,102")] {
        let world = world_of_states(rule, topology);
        let mut scene = Scene::new(&shared_device(), &world, EngineKind::Cpu);
        for scale in [-4.3, -2.0, -1.0, 0.7] {
            let camera = Camera::at(&Point::new(-73, 47), scale, Tiling::of(world.spec()));
            let painted = scene.draw_by(&camera, |_, request| OffscreenRenderer::default().render(request).unwrap());
            let different = differences(&painted, &scene.render(&camera));
            assert!(different < 40, "{different} pixels of {rule} at scale {scale}");
        }
    }
}
