use std::sync::Arc;

use super::afterglow::Effects;
use super::image::Image;
use super::offscreen::OffscreenRenderer;
use super::palette::Palette;
use super::renderer::Renderer;
use super::request::RenderRequest;
use crate::cells::patch::Patch;
use crate::cells::{Grid, Planes};
use crate::engine::{EditableSimulation, Setup};
use crate::engine_kind::EngineKind;
use crate::gpu::{Device, GpuOptions};
use crate::memory::Budget;
use crate::platform::Instant;
use crate::rule::Rule;
use crate::testing::contents;
use crate::view::Camera;
use crate::world::{Topology, World};

const SIDE: u32 = 128;
const DARK: Palette = Palette::DARK;

struct Stage {
    renderer: Renderer,
    world: EditableSimulation,
}

impl Stage {
    fn new(device: &Arc<Device>, world: &World, engine: EngineKind) -> Self {
        let setup = Setup {
            gpu: GpuOptions { device: Some(device.clone()), ..Default::default() },
            ..Setup::new(&engine.into())
        };
        Self {
            renderer: Renderer::new(device, wgpu::TextureFormat::Rgba8Unorm),
            world: EditableSimulation::new(world, setup).unwrap(),
        }
    }

    /// The colour of each pixel, row by row.
    fn take(&mut self, camera: &Camera, by: impl FnOnce(&mut Renderer, &RenderRequest) -> Image) -> Vec<u32> {
        let shown = &self.world.drawables().unwrap().clone();
        let request = RenderRequest::filling(
            [SIDE; 2],
            shown,
            self.world.versions(),
            self.world.simulation().spec().topology,
            camera,
            &DARK,
        );
        by(&mut self.renderer, &request)
            .pixels
            .iter()
            .map(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]))
            .collect()
    }

    fn render_with(&mut self, camera: &Camera, effects: Option<&Effects>) -> Vec<u32> {
        self.take(camera, |renderer, request| {
            renderer.prepare_with(request, effects).and_then(|()| renderer.image()).unwrap()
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

/// The pixels that differ by more than rounding explains.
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
    let device = GpuOptions::default().device().unwrap();
    for world in
        [world(Topology::Torus, 201, 11), world(Topology::Bounded, 25, 19), world(|_| Topology::Unbounded, 90, 70)]
    {
        let Planes { live, obstacles, .. } = contents(&world);
        for &engine in crate::engine::plan::engines_for(world.spec()) {
            let (mut stage, mut camera) = (Stage::new(&device, &world, engine), Camera::default());
            camera.zoom(-3.0, [0.0; 2]);
            for _ in 0..30 {
                let pixels = stage.render(&camera);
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
    let (device, world) = (GpuOptions::default().device().unwrap(), world(Topology::Torus, 3001, 1777));
    let mut stages = [EngineKind::Gpu, EngineKind::Cpu].map(|engine| Stage::new(&device, &world, engine));
    for scale in 0..10 {
        let mut camera = Camera::default();
        camera.zoom(f64::from(scale) - 0.3, [400.0, 300.0]);
        let [gpu, cpu] = stages.each_mut().map(|stage| stage.render(&camera));
        assert_eq!(differences(&gpu, &cpu), 0, "at scale {scale}");
        assert!(gpu.iter().any(|&pixel| pixel != gpu[0]));
    }
}

#[test]
fn a_picture_made_without_a_driver_is_the_windows() {
    let device = GpuOptions::default().device().unwrap();
    for world in
        [world(Topology::Torus, 301, 177), world(Topology::Bounded, 9, 500), world(|_| Topology::Unbounded, 900, 700)]
    {
        let mut stage = Stage::new(&device, &world, EngineKind::Auto);
        for scale in [-4.0, -3.0, -1.0, 0.0, 0.7, 2.0, 3.4] {
            let painted =
                stage.take(&camera(scale), |_, request| OffscreenRenderer::default().render(request).unwrap());
            assert_eq!(differences(&painted, &stage.render(&camera(scale))), 0, "{world:?} at scale {scale}");
        }
    }
}

#[test]
fn a_picture_that_is_mended_after_an_edit_is_like_a_new_one() {
    let device = GpuOptions::default().device().unwrap();
    let cells = |world: World| world.cells().to_trees(Budget::default()).unwrap();
    for world in [world(Topology::Torus, 500, 300), world(Topology::Bounded, 500, 300)] {
        for (&engine, scale) in
            crate::engine::plan::engines_for(world.spec()).iter().flat_map(|engine| [(engine, -1.0), (engine, 2.5)])
        {
            let mut stage = Stage::new(&device, &world, engine);
            let before = stage.render(&camera(scale));
            let mask = cells(World::default().with_soup(Grid::new(40, 25).unwrap(), 1.0, 0).unwrap()).live;
            let flips = stage.world.intersection(&mask).unwrap();
            stage.world.toggle(&Patch { flips }).unwrap();
            let fresh = Stage::new(&device, &stage.world.simulation().world().unwrap(), engine).render(&camera(scale));
            assert!(
                stage.render(&camera(scale)) == fresh && differences(&fresh, &before) > 0,
                "{engine} at scale {scale}"
            );
        }
    }
}

#[test]
fn trails_and_calm_mode_remember_a_cell_that_has_died() {
    let (device, middle) =
        (GpuOptions::default().device().unwrap(), (SIDE * SIDE / 2 + SIDE / 2 + 4 * SIDE + 4) as usize);
    for (has_trails, freshness, is_remembered) in [(true, 1.0, true), (false, 0.5, true), (false, 1.0, false)] {
        let mut stage = Stage::new(&device, &World::default().with_cells([(0, 0)]).unwrap(), EngineKind::Tiles);
        let effects = |generation: u32| Effects { has_trails, freshness, generation: generation.into() };
        stage.render_with(&camera(-3.0), Some(&effects(0)));
        stage.render_with(&camera(-3.0), Some(&effects(1)));
        stage
            .world
            .advance_until(&1u32.into(), &Default::default(), Instant::now() + std::time::Duration::from_secs(60))
            .unwrap();
        let pixel = stage.render_with(&camera(-3.0), Some(&effects(2)))[middle];
        assert!(pixel != DARK.full && (differences(&[pixel], &[DARK.background]) > 0) == is_remembered, "{pixel:x}");
    }
}

#[test]
fn a_thin_wall_shows_in_a_soup_from_afar() {
    let world = world(Topology::Torus, 2000, 2000).with_obstacles((-900..900).map(|x| (x, 3))).unwrap();
    let pixels = Stage::new(&GpuOptions::default().device().unwrap(), &world, EngineKind::Cpu).render(&camera(4.0));
    let is_orange = |pixel: &&u32| (*pixel >> 16) > (*pixel & 0xff) + 40;
    assert!((100..300).contains(&pixels.iter().filter(is_orange).count()));
}
