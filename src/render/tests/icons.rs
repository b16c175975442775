//! Tests of drawing the icons of rule files.

use super::{DARK, SIDE, Scene, camera, differences};
use crate::cells::{Grid, Rect};
use crate::engine::plan::engines_for;
use crate::memory::Budget;
use crate::render::{OffscreenRenderer, RenderRequest};
use crate::rule::Rule;
use crate::testing::icons::{rule_with_icons, xpm};
use crate::testing::shared_device;
use crate::view::Tiling;
use crate::world::{Topology, World};

const GREYS: &[&str] = &[". c #000000", "a c #FFFFFF"];
const COLOURS: &[&str] = &[". c #000000", "a c #FF00FF", "b c #00FF80"];

/// A world with a row of cells from the origin, in `states`.
fn row_of(states: &[u8], rule: &str, topology: Topology) -> World {
    let rule = Rule::from_file(rule, None, Budget::default()).unwrap();
    World::new(rule, topology).with_states(&Rect::new(Default::default(), states.len(), 1), states).unwrap()
}

/// The colours of the top left and the bottom right quarter of cell `x` of the row, at 16 pixels to a cell.
fn quarters(pixels: &[u32], x: u32) -> [u32; 2] {
    [3, 12].map(|inset| pixels[((SIDE / 2 + inset) * SIDE + SIDE / 2 + 16 * x + inset) as usize])
}

#[test]
fn each_cell_has_its_states_icon_on_every_engine_and_with_both_renderers() {
    let (device, torus) = (shared_device(), Topology::Torus(Grid::new(64, 64).unwrap()));
    // The two states have one colour, so only their numbers can tell their icons apart.
    let coloured = format!("{}@COLORS\n1 255 0 0\n18 255 0 0\n", xpm(15, COLOURS, &["a", "b"]));
    let tinted = format!("{}@COLORS\n1 255 0 0\n2 0 128 255\n", xpm(31, GREYS, &["a"]));
    let cases = [
        (19, coloured, [1, 18], [0xff00ff, 0x00ff80]),
        (3, tinted, [1, 2], [0xff0000, 0x0080ff]),
        (2, xpm(7, GREYS, &["a"]), [1, 1], [DARK.full; 2]),
    ];
    for (count, icons, states, inks) in cases {
        let world = row_of(&states, &rule_with_icons(count, "Moore", &icons), torus);
        for &engine in engines_for(world.spec()) {
            let mut scene = Scene::new(&device, &world, engine);
            let painted =
                scene.draw_by(&camera(-4.0), |_, request| OffscreenRenderer::default().render(request).unwrap());
            for pixels in [painted, scene.render(&camera(-4.0)), scene.render_with(&camera(-4.0), Some(1.0))] {
                let expected = [[inks[0], DARK.background], [inks[1], DARK.background], [DARK.background; 2]];
                let found = [0, 1, 2].map(|x| quarters(&pixels, x));
                assert_eq!(differences(found.as_flattened(), expected.as_flattened()), 0, "{engine:?}: {found:06x?}");
            }
        }
    }
}

#[test]
fn cells_are_plain_from_afar_and_when_icons_are_turned_off() {
    let icons = format!("{}@COLORS\n1 255 0 0\n", xpm(15, COLOURS, &["a"]));
    let world = row_of(&[1], &rule_with_icons(3, "Moore", &icons), Topology::Unbounded);
    let mut scene = Scene::new(&shared_device(), &world, engines_for(world.spec())[0]);
    assert_eq!(scene.colours_of([(0, 0)]), [0xff0000]);
    let plain = scene.draw_by(&camera(-4.0), |renderer, request| {
        renderer.prepare(&RenderRequest { has_icons: false, ..*request }).and_then(|()| renderer.image()).unwrap()
    });
    assert_eq!(quarters(&plain, 0), [0xff0000; 2]);
}

#[test]
fn the_renderers_agree_on_icons_at_every_zoom_on_squares_and_hexagons() {
    let device = shared_device();
    for (neighbourhood, icons) in
        [("Moore", "triangles".into()), ("hexagonal", "circles".into()), ("hexagonal", xpm(31, COLOURS, &["a", "b"]))]
    {
        let topology = Topology::Torus(Grid::new(9, 7).unwrap());
        let world = row_of(&[1, 2, 3, 1], &rule_with_icons(4, neighbourhood, &icons), topology);
        let mut scene = Scene::new(&device, &world, crate::EngineKind::Cpu);
        for scale in [-2.6, -3.3, -4.5, -6.1] {
            let mut camera = camera(scale);
            camera.tiling = Tiling::of(world.spec());
            camera.pan([0.3, 0.2]);
            let painted = scene.draw_by(&camera, |_, request| OffscreenRenderer::default().render(request).unwrap());
            assert!(differences(&painted, &scene.render(&camera)) <= 8, "{neighbourhood} at {scale}");
        }
    }
}
