//! Tests of drawing in the themes of LifeViewer scripts.

use super::*;
use crate::format::{ScriptSection, ViewerScript};
use crate::world::Metadata;

fn themed(world: &World, engine: EngineKind, commands: &str) -> Scene {
    let metadata = Metadata { comments: vec![format!("[[ {commands} ]]")], ..Metadata::default() };
    let palette =
        DARK.scripted(&ViewerScript::of(&metadata, world.spec().rule).look, ScriptSection::Opening, world.spec().rule);
    let mut scene = Scene::new(&shared_device(), world, engine);
    (scene.palette, scene.view_mode) = (Box::leak(Box::new(palette)), ViewMode::Blended);
    scene.history.keep_cell_ages(true);
    scene
}

#[test]
fn a_cell_goes_through_the_ramps_with_its_age() {
    // A block, a blinker, and a lone cell that dies at once.
    let world = World::default().with_cells([(0, 0), (1, 0), (0, 1), (1, 1), (5, 0), (6, 0), (7, 0), (0, 9)]).unwrap();
    let commands = "COLOR BACKGROUND 9 9 9 COLOR ALIVE 0 0 0 COLOR ALIVERAMP 0 0 252 COLOR DEAD 0 100 0 \
                    COLOR DEADRAMP 0 224 0";
    for engine in [EngineKind::Hashlife, EngineKind::Tiles] {
        let mut scene = themed(&world, engine, commands);
        let cells = [(0, 0), (6, 0), (6, 1), (5, 0), (0, 9), (9, 9)];
        scene.run(11);
        assert_eq!(scene.colours_of(cells), [44, 44, 0, 100 << 8, 120 << 8, 0x090909]);
        scene.run(200);
        assert_eq!(scene.colours_of(cells), [252, 252, 0, 100 << 8, 224 << 8, 0x090909]);
    }
}

#[test]
fn a_trail_does_not_run_ahead_after_going_back() {
    let glider = World::default().with_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    let mut scene = themed(&glider, EngineKind::Hashlife, "THEME Red");
    scene.run(40);
    assert_eq!(scene.colours_of([(1, 0), (6, 6)]), [0xa00000; 2]);
    let mut again = Scene { history: scene.history, ..themed(&glider, EngineKind::Hashlife, "THEME Red") };
    assert_eq!(again.colours_of([(1, 0), (6, 6)]), [0xf0f0f0, 0]);
}

#[test]
fn grid_lines_follow_the_script() {
    let line_colours = |commands: &str| {
        let pixels = themed(&World::default(), EngineKind::Hashlife, commands).render(&camera(-2.0));
        let middle = SIDE as usize / 2;
        [0, 1, 3].map(|x| pixels[(middle + 2) * SIDE as usize + middle + 4 * x])
    };
    assert_eq!(line_colours("THEME Mono"), [0; 3]);
    assert_eq!(line_colours("THEME Mono GRID GRIDMAJOR 3"), [0x707070, 0x505050, 0x707070]);
    assert_eq!(line_colours("GRID GRIDMAJOR 0 COLOR GRID 1 2 3"), [0x010203; 3]);
}

#[test]
fn the_processor_draws_a_theme_as_the_device_does() {
    for world in [world(Topology::Torus, 90, 70), world_of_states("345/2/4", "P150,100")] {
        let mut scene = themed(&world, EngineKind::Cpu, "THEME Fire GRID GRIDMAJOR 4");
        scene.run(20);
        for (scale, has_trails) in [(-3.0, false), (-1.0, true), (0.7, false), (2.0, false)] {
            scene.has_trails = has_trails;
            let painted =
                scene.draw_by(&camera(scale), |_, request| OffscreenRenderer::default().render(request).unwrap());
            assert_eq!(differences(&painted, &scene.render(&camera(scale))), 0, "{world:?} at scale {scale}");
        }
    }
}
