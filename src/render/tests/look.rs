//! Tests of the look of a picture: its hues, its afterglow and clouds, its grid lines, and the copies of a torus.

use std::collections::HashSet;

use super::{DARK, SIDE, Scene, ash_and_glider, camera, differences, world_of_states};
use crate::cells::Grid;
use crate::engine_kind::EngineKind;
use crate::render::blending::{Colour, colour};
use crate::render::{OffscreenRenderer, Palette, ViewMode};
use crate::rule::Rule;
use crate::testing::shared_device;
use crate::view::Camera;
use crate::world::{Topology, World};

impl Scene {
    fn blended(world: &World, engine: EngineKind) -> Self {
        Self { view_mode: ViewMode::Blended, ..Self::new(&shared_device(), world, engine) }
    }

    /// Draws the world on the device and on the processor, and returns the picture if the two agree.
    #[track_caller]
    fn render_both_ways(&mut self, camera: &Camera) -> Vec<u32> {
        let painted = self.draw_by(camera, |_, request| OffscreenRenderer::default().render(request).unwrap());
        assert_eq!(differences(&painted, &self.render(camera)), 0, "the renderers differ at {}", camera.scale());
        painted
    }
}

fn soup(topology: Topology, side: u64) -> World {
    World::new(Rule::default(), topology).with_soup(Grid::new(side, side).unwrap(), 0.35, 1).unwrap()
}

/// Returns a colour's hue in degrees, or `None` if it is too grey to have one.
fn hue(packed: u32) -> Option<f32> {
    let [red, green, blue] = colour(packed);
    let (x, y) = (red - (green + blue) / 2.0, (green - blue) * 3f32.sqrt() / 2.0);
    (x.hypot(y) > 35.0).then(|| y.atan2(x).to_degrees())
}

fn degrees_apart(first: f32, second: f32) -> f32 {
    ((first - second + 180.0).rem_euclid(360.0) - 180.0).abs()
}

#[test]
fn life_and_walls_each_keep_one_hue_at_every_zoom_in_every_palette_and_view() {
    let cross = (-2000..2000).flat_map(|along| (0..3).flat_map(move |across| [(along, across), (across, along)]));
    let walls = World::default().with_obstacles(cross).unwrap();
    let mut scenes = [soup(Topology::Unbounded, 400), walls].map(|world| Scene::blended(&world, EngineKind::Tiles));
    scenes[0].run(12);
    for (palette, view_mode) in Palette::ALL.into_iter().flat_map(|palette| ViewMode::ALL.map(|mode| (palette, mode))) {
        let hues = [palette.middle, palette.obstacle].map(|colour| hue(colour).unwrap());
        assert!(degrees_apart(hues[0], hues[1]) > 150.0, "{}", palette.name);
        for (scene, wanted) in scenes.iter_mut().zip(hues) {
            (scene.palette, scene.view_mode) = (palette, view_mode);
            for scale in [-4.0, -2.0, -0.5, 0.6, 2.0, 4.5] {
                let pixels: HashSet<u32> = scene.render(&camera(scale)).into_iter().collect();
                let furthest =
                    pixels.into_iter().filter_map(hue).map(|hue| degrees_apart(hue, wanted)).reduce(f32::max);
                assert!(
                    furthest.is_some_and(|degrees| degrees < 25.0),
                    "{furthest:?} degrees from {wanted} in {} and {view_mode:?}, at scale {scale}",
                    palette.name
                );
            }
        }
    }
}

/// Returns a colour as it looks with protanopia and with deuteranopia, by the method of Viénot, Brettel and Mollon.
fn without_red_or_green(packed: u32) -> [Colour; 2] {
    let [red, green, blue] = colour(packed).map(|channel| (channel / 255.0).powf(2.2));
    [(0.1124, 0.004), (0.2928, -0.0223)].map(|(of_red, into_blue)| {
        let yellow = of_red * red + (1.0 - of_red) * green;
        [yellow, yellow, blue + into_blue * (red - green)].map(|light: f32| 255.0 * light.max(0.0).powf(1.0 / 2.2))
    })
}

#[track_caller]
fn assert_distinct_without_red_or_green(first: u32, second: u32, least: f32) {
    for (ours, theirs) in without_red_or_green(first).into_iter().zip(without_red_or_green(second)) {
        let distance = ours.into_iter().zip(theirs).fold(0f32, |sum, (ours, theirs)| sum.hypot(ours - theirs));
        assert!(distance > least, "{first:06x} and {second:06x} are {distance} apart");
    }
}

#[test]
fn the_colours_of_every_palette_differ_for_people_with_colour_blindness() {
    for palette in Palette::ALL {
        let &Palette { background, sparse, middle, full, settled, faint, vivid, fading, obstacle, .. } = palette;
        for life in [sparse, middle, full, settled, faint, vivid] {
            assert_distinct_without_red_or_green(life, obstacle, 110.0);
        }
        for (first, second) in [(full, settled), (settled, fading), (settled, background)] {
            assert_distinct_without_red_or_green(first, second, 110.0);
        }
        let mut history = palette.state_colours("LifeHistory".parse().unwrap()).unwrap();
        history.push(obstacle);
        for (nth, &first) in history.iter().enumerate() {
            history[..nth].iter().for_each(|&second| assert_distinct_without_red_or_green(first, second, 40.0));
        }
    }
}

#[test]
fn history_and_dying_states_follow_the_palette_unless_gollys_colours_are_chosen() {
    for palette in Palette::ALL {
        for rule in ["LifeHistory", "345/2/4", "R2,C5,S2,B3,NM"] {
            let colours = palette.state_colours(rule.parse().unwrap()).unwrap();
            let hues: Vec<f32> = colours[1..3].iter().copied().filter_map(hue).collect();
            let is_of_life = |&own: &f32| degrees_apart(own, hue(palette.middle).unwrap()) < 25.0;
            assert!(!hues.is_empty() && hues.iter().all(is_of_life), "{rule} in {}", palette.name);
        }
        let wire_world = |palette: &Palette| palette.state_colours("WireWorld".parse().unwrap());
        assert_eq!(wire_world(palette), wire_world(palette.with_golly_colours(true)));
        assert_eq!(palette.with_golly_colours(true).with_golly_colours(false), palette);
    }
    let mut scene = Scene::blended(&world_of_states("LifeHistory", "T150,100"), EngineKind::Cpu);
    let has_gollys = |scene: &mut Scene| {
        let pixels = scene.render_both_ways(&camera(-2.0));
        [0x00ff00, 0x000080].map(|colour| pixels.contains(&colour))
    };
    assert_eq!(has_gollys(&mut scene), [false; 2]);
    scene.palette = DARK.with_golly_colours(true);
    assert_eq!(has_gollys(&mut scene), [true; 2]);
}

#[test]
fn close_up_a_glider_is_brighter_than_ash_and_its_wake_fades() {
    let world = ash_and_glider(Topology::Bounded(Grid::new(99, 99).unwrap()));
    for &engine in crate::engine::plan::engines_for(world.spec()) {
        let mut scene = Scene::blended(&world, engine);
        scene.run(40);
        let [glider, block, blinker, just_died, died_earlier, died_long_ago] =
            scene.colours_of([(2, 2), (10, -10), (-10, 10), (-2, -2), (-3, -3), (-9, -9)]);
        assert_eq!([glider, block, blinker, died_long_ago], [DARK.full, DARK.settled, DARK.settled, DARK.background]);
        let blues = [DARK.settled, just_died, died_earlier, DARK.background].map(|pixel| pixel & 0xff);
        assert!(blues.is_sorted_by(|brighter, dimmer| brighter > dimmer), "{blues:?} on {engine}");
        scene.render_both_ways(&camera(-2.3));
        scene.view_mode = ViewMode::Density;
        assert_eq!(scene.colours_of([(10, -10), (-2, -2)]), [DARK.full, DARK.background]);
    }
}

#[test]
fn a_young_soup_is_smooth_from_afar_but_not_flat() {
    let mut scene = Scene::blended(&soup(Topology::Torus(Grid::new(2048, 2048).unwrap()), 2048), EngineKind::Cpu);
    scene.run(1);
    for _ in 0..2 {
        let greens: Vec<u32> = scene.render_both_ways(&camera(3.0)).iter().map(|pixel| pixel >> 8 & 0xff).collect();
        let difference_at = |apart: usize| {
            let sum: u32 = greens.iter().zip(&greens[apart..]).map(|(left, right)| left.abs_diff(*right)).sum();
            sum as f32 / greens.len() as f32
        };
        // Noise differs as much between neighbouring pixels as between distant ones.
        let (near, far) = (difference_at(1), difference_at(9));
        assert!(far > 3.0 && near < 0.6 * far, "{near} and {far}");
        scene.run(30);
    }
}

#[test]
fn every_grid_line_is_one_pixel_wide_at_any_zoom_and_position() {
    let mut scene = Scene::new(&shared_device(), &World::default(), EngineKind::Tiles);
    for (cell_pixels, shift) in [(16.0, 0.0), (16.0, 0.5), (10.7, 0.3), (23.3, 7.9)] {
        let mut camera = camera(-f64::log2(cell_pixels));
        camera.pan([shift; 2]);
        let pixels = scene.render_both_ways(&camera);
        assert!(pixels.iter().all(|pixel| [DARK.background, DARK.line, DARK.tenth_line].contains(pixel)));
        let row = pixels.chunks(SIDE as usize).find(|row| row.contains(&DARK.background)).unwrap();
        let lines: Vec<usize> = (0..row.len()).filter(|&x| row[x] != DARK.background).collect();
        let is_a_cell_apart = |pair: &[usize]| ((pair[1] - pair[0]) as f64 - cell_pixels).abs() < 1.0;
        assert!(lines.len() >= 5 && lines.windows(2).all(is_a_cell_apart), "{lines:?} at {cell_pixels}");
    }
}

#[test]
fn the_copies_of_a_torus_are_hidden_while_it_fits_and_come_back_when_it_is_panned_or_zoomed() {
    let grid = Grid::new(20, 60).unwrap();
    let full = World::new(Rule::default(), Topology::Torus(grid)).with_soup(grid, 1.0, 1).unwrap();
    let mut scene = Scene::new(&shared_device(), &full, EngineKind::Cpu);
    let mut beside_the_grid = |scale: f64, pan: f64| {
        let mut camera = camera(scale);
        camera.pan([0.0, pan]);
        scene.render_both_ways(&camera)[(SIDE * (SIDE / 2 + 9) + 9) as usize]
    };
    assert_eq!(beside_the_grid(-1.0, 0.0), DARK.outside);
    assert_eq!(beside_the_grid(-1.0, 58.0), DARK.full);
    assert_eq!(beside_the_grid(-2.0, 0.0), DARK.full);
}

#[test]
fn the_major_lines_of_a_paused_margolus_world_mark_its_next_blocks() {
    let world = World::new("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15".parse().unwrap(), Topology::Unbounded);
    let mut scene = Scene::new(&shared_device(), &world, EngineKind::Tiles);
    for generation in [4u32, 7] {
        let pixels = scene.draw_by(&camera(-4.0), |renderer, request| {
            let paused = super::RenderRequest { paused_at: Some(&generation.into()), ..*request };
            renderer.prepare(&paused).and_then(|()| renderer.image()).unwrap()
        });
        // The left edge of the cell with x = 0 is in the middle of the view, and a cell is 16 pixels wide.
        let lines = [0, 1, 2, 3].map(|x| pixels[(8 * SIDE + SIDE / 2 + 16 * x) as usize]);
        assert_eq!(lines, [0, 1, 2, 3].map(|x| if (x + generation) % 2 == 0 { DARK.tenth_line } else { DARK.line }));
    }
}
