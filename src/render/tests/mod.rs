//! Tests of drawing. They check the colours of known cells, and that the device and the processor draw the same
//! picture.

mod icons;
mod look;
mod themes;
mod triangles;

use std::sync::Arc;
use std::time::Duration;

use super::image::Image;
use super::offscreen::OffscreenRenderer;
use super::palette::Palette;
use super::renderer::Renderer;
use super::request::RenderRequest;
use super::view_mode::ViewMode;

use crate::analysis::{Activity, ActivityHistory};
use crate::cells::patch::Patch;
use crate::cells::{Grid, Planes};
use crate::engine::{EditableSimulation, Setup, wait_for};
use crate::engine_kind::EngineKind;
use crate::gpu::{Device, GpuOptions};
use crate::memory::Budget;
use crate::platform::Instant;
use crate::rule::Rule;
use crate::testing::{CellSet, contents, shared_device, states_of, stepped_by_cell};
use crate::view::Camera;
use crate::world::{Topology, World};

const SIDE: u32 = 128;
const DARK: Palette = Palette::DARK;

/// A world on one engine, with a renderer and the settings that it is drawn with.
struct Scene {
    renderer: Renderer,
    world: EditableSimulation,
    palette: &'static Palette,
    view_mode: ViewMode,
    has_trails: bool,
    history: ActivityHistory,
}

impl Scene {
    fn new(device: &Arc<Device>, world: &World, engine: EngineKind) -> Self {
        let setup = Setup {
            gpu: GpuOptions { device: Some(device.clone()), ..Default::default() },
            ..Setup::new(&engine.into())
        };
        Self {
            renderer: Renderer::new(device, wgpu::TextureFormat::Rgba8Unorm),
            world: EditableSimulation::new(world, setup).unwrap(),
            palette: &DARK,
            view_mode: ViewMode::Density,
            has_trails: false,
            history: ActivityHistory::default(),
        }
    }

    fn activity(&mut self) -> Activity {
        let simulation = self.world.simulation_mut();
        let (shown, topology) = (simulation.drawables().unwrap().0, simulation.spec().topology);
        let changes = simulation.active_cells(&shown, &Default::default()).unwrap().unwrap();
        Activity::new(simulation.generation(), changes, &shown, topology, &mut self.history, Budget::default()).unwrap()
    }

    /// Steps the world one generation at a time, and records its activity before each, as a window does.
    fn run(&mut self, generations: u32) {
        for _ in 0..generations {
            self.activity();
            let deadline = Instant::now() + Duration::from_secs(60);
            wait_for(|| self.world.poll_advance(&1u32.into(), &Default::default(), deadline)).unwrap();
        }
    }

    /// Returns the colour in which each of `cells` is drawn, in a view of 4 pixels to a cell with the origin in its
    /// middle.
    fn colours_of<const N: usize>(&mut self, cells: [(i32, i32); N]) -> [u32; N] {
        let pixels = self.render(&camera(-2.0));
        cells.map(|(x, y)| pixels[((SIDE as i32 / 2 + 4 * y + 2) * SIDE as i32 + SIDE as i32 / 2 + 4 * x + 2) as usize])
    }

    /// Draws the world with the function `by`, and returns the colour of each pixel as 0xRRGGBB, row by row.
    fn draw_by(&mut self, camera: &Camera, by: impl FnOnce(&mut Renderer, &RenderRequest) -> Image) -> Vec<u32> {
        let activity = (self.view_mode != ViewMode::Density || self.has_trails).then(|| self.activity());
        let (cells, latest) = self.world.drawables().unwrap().clone();

        let request = RenderRequest::filling(
            [SIDE; 2],
            &cells,
            &latest.census,
            self.world.versions(),
            self.world.simulation().spec(),
            camera,
            self.palette,
        );
        by(
            &mut self.renderer,
            &RenderRequest {
                view_mode: self.view_mode,
                has_trails: self.has_trails,
                has_afterglow: true,
                activity: activity.as_ref(),
                ..request
            },
        )
        .pixels
        .iter()
        .map(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]))
        .collect()
    }

    fn render_with(&mut self, camera: &Camera, freshness: Option<f32>) -> Vec<u32> {
        self.draw_by(camera, |renderer, request| {
            renderer.prepare_calm(request, freshness).and_then(|()| renderer.image()).unwrap()
        })
    }

    fn render(&mut self, camera: &Camera) -> Vec<u32> {
        self.render_with(camera, None)
    }
}

fn camera(scale: f64) -> Camera {
    let mut camera = Camera::default();
    camera.zoom(scale, [0.0; 2]);
    camera
}

/// Counts the pixels in which two pictures differ by more than rounding explains.
fn differences(ours: &[u32], theirs: &[u32]) -> usize {
    let differs = |(a, b): &(&u32, &u32)| a.to_le_bytes().iter().zip(b.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 8);
    ours.iter().zip(theirs).filter(differs).count()
}

fn world(topology: fn(Grid) -> Topology, width: u64, height: u64) -> World {
    let grid = Grid::new(width, height).unwrap();
    World::new(Rule::default(), topology(grid))
        .with_soup(grid, 0.3, 1)
        .unwrap()
        .with_random_obstacles(grid, 0.1, 1)
        .unwrap()
}

#[test]
fn every_engine_shows_each_cell_in_its_colour_while_panning() {
    let device = shared_device();
    for world in
        [world(Topology::Torus, 201, 11), world(Topology::Bounded, 25, 19), world(|_| Topology::Unbounded, 90, 70)]
    {
        let Planes { live, obstacles, .. } = contents(&world);
        for &engine in crate::engine::plan::engines_for(world.spec()) {
            let (mut scene, mut camera) = (Scene::new(&device, &world, engine), Camera::default());
            camera.zoom(-3.0, [0.0; 2]);
            for _ in 0..30 {
                let pixels = scene.render(&camera);
                for (x, y) in (4..SIDE).step_by(8).flat_map(|x| (4..SIDE).step_by(8).map(move |y| (x, y))) {
                    let cell =
                        camera.cell_at([x, y].map(|place| f64::from(place) - f64::from(SIDE / 2)), world.topology());
                    let is_outside = world
                        .topology()
                        .grid()
                        .is_some_and(|grid| !grid.rect().contains(&crate::Rect::new(cell.clone(), 1, 1)));
                    let cell = (cell.x.try_into().unwrap(), cell.y.try_into().unwrap());
                    let colours = [
                        (is_outside, DARK.outside),
                        (live.contains(&cell), DARK.full),
                        (obstacles.contains(&cell), DARK.obstacle),
                    ];
                    let expected =
                        colours.into_iter().find(|(applies, _)| *applies).map_or(DARK.background, |(_, colour)| colour);
                    assert_eq!(pixels[(y * SIDE + x) as usize], expected, "{engine} at {cell:?} of {world:?}");
                }
                camera.pan([-40.0, 8.0]);
            }
        }
    }
}

#[test]
fn the_device_shades_a_grid_as_the_processor_does() {
    let (device, world) = (shared_device(), world(Topology::Torus, 3001, 1777));
    let mut scenes = [EngineKind::Gpu, EngineKind::Cpu]
        .map(|engine| Scene { view_mode: ViewMode::Blended, ..Scene::new(&device, &world, engine) });
    for scale in 0..10 {
        let mut camera = Camera::default();
        camera.zoom(f64::from(scale) - 0.3, [400.0, 300.0]);
        let [gpu, cpu] = scenes.each_mut().map(|scene| scene.render(&camera));
        assert_eq!(differences(&gpu, &cpu), 0, "at scale {scale}");
        assert!(gpu.iter().any(|&pixel| pixel != gpu[0]));
    }
}

#[test]
fn a_picture_made_without_a_driver_is_the_windows() {
    let device = shared_device();
    for world in
        [world(Topology::Torus, 301, 177), world(Topology::Bounded, 9, 500), world(|_| Topology::Unbounded, 900, 700)]
    {
        let mut scene = Scene::new(&device, &world, EngineKind::Auto);
        scene.run(20);
        for (scale, view_mode) in [-4.0, -3.0, -1.0, 0.0, 0.7, 2.0, 3.4]
            .into_iter()
            .flat_map(|scale| ViewMode::ALL.map(|view_mode| (scale, view_mode)))
        {
            (scene.view_mode, scene.has_trails) = (view_mode, view_mode == ViewMode::Blended && scale != -3.0);
            let painted =
                scene.draw_by(&camera(scale), |_, request| OffscreenRenderer::default().render(request).unwrap());
            assert_eq!(
                differences(&painted, &scene.render(&camera(scale))),
                0,
                "{view_mode:?} of {world:?} at scale {scale}"
            );
        }
    }
}

#[test]
fn a_picture_is_the_same_in_bands_as_in_one_piece() {
    let in_bands = |_: &mut Renderer, request: &RenderRequest| {
        let (mut pixels, mut bands) = (Vec::new(), 0);
        let add = |band: &[[u8; 3]]| {
            pixels.extend_from_slice(band);
            bands += 1;
            Ok(())
        };
        // This budget has room for the trees, but only for the thinnest bands of the picture.
        super::software::paint_bands(request, Budget::new(96 << 10), add).unwrap();
        assert_eq!(bands, 4);
        Image { size: request.size, pixels }
    };
    for (world, engine) in [
        (world(Topology::Torus, 301, 177), EngineKind::Cpu),
        (world(Topology::Torus, 45, 21), EngineKind::Hashlife),
        (world(|_| Topology::Unbounded, 200, 300), EngineKind::Tiles),
        (world_of_states("345/2/4", "T150,100"), EngineKind::Hashlife),
        (world_of_states("B2/S34HHistory", "T150,100"), EngineKind::Cpu),
        (world_of_states("R1,C0,S3-4,B4-6,NL", "T150,100"), EngineKind::Cpu),
    ] {
        let mut scene = Scene::new(&shared_device(), &world, engine);
        scene.run(9);
        for (scale, view_mode) in
            [-6.0, -2.3, 0.0, 0.7, 2.0].into_iter().flat_map(|scale| ViewMode::ALL.map(|view_mode| (scale, view_mode)))
        {
            let mut camera = camera(scale);
            camera.tiling = crate::view::Tiling::of(world.spec());
            (scene.view_mode, scene.has_trails) = (view_mode, view_mode == ViewMode::Blended);
            let whole = scene.draw_by(&camera, |_, request| OffscreenRenderer::default().render(request).unwrap());
            assert!(scene.draw_by(&camera, in_bands) == whole, "{view_mode:?} of {world:?} at scale {scale}");
        }
    }
}

fn world_of_states(rule: &str, topology: &str) -> World {
    let soup =
        World::new(rule.parse().unwrap(), topology.parse().unwrap()).with_soup(Grid::new(150, 100).unwrap(), 0.4, 1);
    let mut simulation = crate::Simulation::new(&soup.unwrap(), &EngineKind::Cpu.into()).unwrap();
    simulation.advance(5u32).unwrap();
    simulation.world().unwrap()
}

#[test]
fn every_engine_shows_each_state_in_the_rules_colour() {
    for world in [world_of_states("345/2/4", "T150,100"), world_of_states("LifeHistory", "P150,100")] {
        let (states, colours) = (states_of(&world), DARK.state_colours(world.rule()).unwrap());
        let cells: [(i32, i32); 900] = std::array::from_fn(|at| (at as i32 % 30 - 15, at as i32 / 30 - 15));
        let colour = |state: &u8| colours[usize::from(*state)];
        let expected = cells.map(|(x, y)| states.get(&(x.into(), y.into())).map_or(DARK.background, colour));
        assert!(expected.contains(&colours[2]));
        for &engine in crate::engine::plan::engines_for(world.spec()) {
            assert_eq!(
                differences(&Scene::new(&shared_device(), &world, engine).colours_of(cells), &expected),
                0,
                "{engine}"
            );
        }
    }
}

#[test]
fn states_and_hexagons_look_the_same_with_and_without_a_driver() {
    for (rule, topology) in [("345/2/4", "T150,100"), ("B2/S34HHistory", "P150,100"), ("B2/S34H", "K150*,100")] {
        let world = world_of_states(rule, topology);
        for (engine, scale) in [EngineKind::Gpu, EngineKind::Cpu]
            .into_iter()
            .flat_map(|engine| [-3.0, 0.0, 0.7, 2.0].map(|scale| (engine, scale)))
        {
            let mut scene = Scene::new(&shared_device(), &world, engine);
            let mut camera = camera(scale);
            camera.tiling = crate::view::Tiling::of(world.spec());
            let painted = scene.draw_by(&camera, |_, request| OffscreenRenderer::default().render(request).unwrap());
            // A pixel on the very edge of a hexagon may round to either cell.
            let different = differences(&painted, &scene.render(&camera));
            assert!(different < 40, "{different} pixels of {rule} on {engine} at scale {scale}");
        }
    }
}

#[test]
fn a_picture_that_is_mended_after_an_edit_is_like_a_new_one() {
    let device = shared_device();
    let cells = |world: World| world.cells().to_trees(Budget::default()).unwrap();
    for world in [world(Topology::Torus, 500, 300), world(Topology::Bounded, 500, 300)] {
        for (&engine, scale) in
            crate::engine::plan::engines_for(world.spec()).iter().flat_map(|engine| [(engine, -1.0), (engine, 2.5)])
        {
            let mut scene = Scene::new(&device, &world, engine);
            let before = scene.render(&camera(scale));
            let mask = cells(World::default().with_soup(Grid::new(40, 25).unwrap(), 1.0, 0).unwrap()).live;
            let flips = wait_for(|| scene.world.reading(|read| read(&mask))).unwrap();
            scene.world.toggle(&Patch { flips }).unwrap();
            let fresh = Scene::new(&device, &scene.world.simulation().world().unwrap(), engine).render(&camera(scale));
            assert!(
                scene.render(&camera(scale)) == fresh && differences(&fresh, &before) > 0,
                "{engine} at scale {scale}"
            );
        }
    }
}

#[test]
fn calm_mode_remembers_a_cell_that_has_died() {
    let (device, middle) = (shared_device(), (SIDE * SIDE / 2 + SIDE / 2 + 4 * SIDE + 4) as usize);
    for (freshness, is_remembered) in [(0.5, true), (1.0, false)] {
        let mut scene = Scene::new(&device, &World::default().with_cells([(0, 0)]).unwrap(), EngineKind::Tiles);
        scene.render_with(&camera(-3.0), Some(freshness));
        scene.run(1);
        let pixel = scene.render_with(&camera(-3.0), Some(freshness))[middle];
        assert!(pixel != DARK.full && (differences(&[pixel], &[DARK.background]) > 0) == is_remembered, "{pixel:x}");
    }
}

/// Returns a world with a block, a blinker, and a glider that sets out from (-9, -9) toward the origin.
fn ash_and_glider(topology: Topology) -> World {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (x - 10, y - 10));
    let ash = [(10, -10), (11, -10), (10, -9), (11, -9), (-11, 10), (-10, 10), (-9, 10)];
    World::new(Rule::default(), topology).with_cells(glider.into_iter().chain(ash)).unwrap()
}

/// Whether a pixel in the dark palette is brighter than settled cells ever are in the activity view.
fn is_lit(pixel: u32) -> bool {
    (pixel & 0xff) > (DARK.sparse & 0xff) + 40
}

#[test]
fn activity_lights_a_glider_and_leaves_ash_dim_on_every_engine_and_at_every_zoom() {
    let (device, grid) = (shared_device(), Grid::new(4000, 4000).unwrap());
    for world in [Topology::Torus(grid), Topology::Unbounded].map(ash_and_glider) {
        let ash = world.clone().with_cells(contents(&world).live.into_iter().filter(|&(x, y)| x + y > -5)).unwrap();
        for &engine in crate::engine::plan::engines_for(world.spec()) {
            let [mut alive, mut settled] = [&world, &ash]
                .map(|world| Scene { view_mode: ViewMode::Activity, ..Scene::new(&device, world, engine) });
            let [glider, block, blinker, empty] = alive.colours_of([(-9, -8), (10, -10), (-10, 10), (-7, -7)]);
            assert!(
                is_lit(glider) && [block, blinker, empty] == [DARK.sparse, DARK.sparse, DARK.background],
                "{engine}"
            );
            for scale in [0.0, 1.5, 3.0, 5.0] {
                let [alive, settled] =
                    [&mut alive, &mut settled].map(|scene| scene.render(&camera(scale)).into_iter().any(is_lit));
                assert!(alive && !settled, "{engine} at scale {scale}");
            }
        }
    }
}

#[test]
fn trails_mark_only_cells_that_have_lived_and_outlast_a_zoom_and_a_step_back() {
    let (device, world) = (shared_device(), ash_and_glider(Topology::Bounded(Grid::new(99, 99).unwrap())));
    let visited: CellSet = (0..=40).flat_map(|generation| stepped_by_cell(&world, generation)).collect();
    for &engine in crate::engine::plan::engines_for(world.spec()) {
        let mut scene = Scene { has_trails: true, ..Scene::new(&device, &world, engine) };
        scene.run(39);
        let earlier = scene.world.world().unwrap();
        scene.run(1);
        scene.render(&camera(3.0));
        scene.world.restore(&earlier, engine).unwrap();
        let cells: [(i32, i32); 900] = std::array::from_fn(|at| (at as i32 % 30 - 15, at as i32 / 30 - 15));
        let coloured = cells.into_iter().zip(scene.colours_of(cells)).filter(|&(_, colour)| colour != DARK.background);
        let coloured: CellSet = coloured.map(|((x, y), _)| (x.into(), y.into())).collect();
        assert!(
            coloured.is_subset(&visited) && coloured.contains(&(-9, -10)) && coloured.contains(&(-5, -5)),
            "{engine}"
        );
    }
}

#[test]
fn the_longer_ago_a_still_life_formed_the_dimmer_it_is() {
    let (device, pre_block) = (shared_device(), |x: i64| [(x, 0), (x + 1, 0), (x, 1)]);
    let old = [(-12, 0), (-11, 0), (-12, 1), (-11, 1)];
    let world = World::default().with_cells(old.into_iter().chain(pre_block(0))).unwrap();
    let mut scene = Scene { view_mode: ViewMode::Age, ..Scene::new(&device, &world, EngineKind::Tiles) };
    scene.run(100);
    let flips = World::default().with_cells(pre_block(12)).unwrap().cells().to_trees(Budget::default()).unwrap();
    scene.world.toggle(&Patch { flips }).unwrap();
    scene.run(10);
    let [never, long_ago, lately] = scene.colours_of([(-12, 0), (0, 0), (12, 0)]);
    let light = |pixel: u32| pixel.to_le_bytes().map(u32::from).iter().sum::<u32>();
    assert!(
        never == DARK.sparse && light(never) < light(long_ago) && light(long_ago) < light(lately),
        "{long_ago:x} {lately:x}"
    );
}

#[test]
fn a_thin_wall_shows_in_a_soup_from_afar_also_among_scattered_obstacles() {
    let (device, grid) = (shared_device(), Grid::new(2048, 2048).unwrap());
    let wall = World::default()
        .with_obstacles((-900..900).map(|x| (x, 3)))
        .unwrap()
        .cells()
        .to_trees(Budget::default())
        .unwrap();
    for (density, view_mode, scale) in [
        (0.0, ViewMode::Density, 4.0),
        (0.01, ViewMode::Density, 4.0),
        (0.01, ViewMode::Blended, 4.0),
        (0.01, ViewMode::Age, 2.0),
    ] {
        let soup = world(Topology::Torus, 2048, 2048).with_random_obstacles(grid, density, 1).unwrap();
        let mut trees = soup.cells().to_trees(Budget::default()).unwrap();
        trees.obstacles = trees.obstacles.union(&wall.obstacles, Budget::default()).unwrap();
        let walled = soup.with_planes(&trees.into_planes(), Budget::default()).unwrap();
        let is_wall = |pixel: &u32| {
            pixel.to_le_bytes().iter().zip(DARK.obstacle.to_le_bytes()).all(|(ours, wanted)| ours.abs_diff(wanted) < 40)
        };
        let [without, with] = [&soup, &walled].map(|world| {
            Scene { view_mode, ..Scene::new(&device, world, EngineKind::Cpu) }
                .render(&camera(scale))
                .into_iter()
                .filter(is_wall)
                .count()
        });
        assert!(without < 10 && (100..300).contains(&with), "{view_mode:?} among {density}: {without} and {with}");
    }
}

#[test]
fn every_shader_translates_to_msl_and_hlsl() {
    use naga::back::{hlsl, msl};

    use crate::engine::gpu::{EngineShader, KernelSpec};

    let screen = include_str!("../../../shaders/screen.wgsl");
    let mut sources = vec![include_str!("../../../shaders/baseline.wgsl").to_owned()];
    sources.extend(
        [
            super::calm::CalmMemory::source(super::shader::ShaderParts::ALL),
            super::raster_texture::density_source(),
            super::raster_texture::colours_source(3, true),
        ]
        .map(|source| source + screen),
    );
    sources.extend(EngineShader::ALL.map(EngineShader::source));
    for (nth, variant) in ["binary-8x2-256", "ternary-4x2", "binary-16", "ternary-2-32"].into_iter().enumerate() {
        let rule = ["B3/S23", "B36/S23", "B2-a/S12"][nth % 3].parse().unwrap();
        let world = [world(Topology::Torus, 1001, 9), world(Topology::Bounded, 1000, 9).with_obstacles([]).unwrap()]
            [nth / 2]
            .clone();
        let spec = KernelSpec::of(&world.clone().with_rule(rule), world.topology().grid().unwrap());
        sources.push(spec.source(variant.parse().unwrap()));
    }
    let families =
        ["B03/S2", "345/2/4", "LifeSuper", "LifeInvestigator", "WireWorld", "Bugs", "R2,C3,S2,B3,NL", "B3/S23"];
    for (rule, topology) in
        families.into_iter().zip(["T90,70", "K90*,70", "P90,70", "S70", "T90+3,70", "T90,70", "P90,70", "C90,70"])
    {
        let world = World::new(rule.parse().unwrap(), topology.parse().unwrap());
        let spec = KernelSpec::of(&world, world.topology().grid().unwrap());
        sources.push(spec.source(spec.hardware_default()));
        sources.extend(spec.other_sources(spec.hardware_default()));
    }
    for source in sources {
        let module =
            naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
        let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let options = msl::Options { lang_version: (2, 0), fake_missing_bindings: true, ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(!metal.entry_point_names.is_empty() && metal.entry_point_names.iter().all(Result::is_ok));
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), hlsl::PipelineOptions::default());
        let direct3d = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(direct3d.entry_point_names.iter().all(Result::is_ok));
    }
}
