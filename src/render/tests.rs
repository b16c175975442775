use super::palette::DARK;
use super::*;
use crate::engine::gpu::{Choice, texture_descriptor};
use crate::engine::{EngineKind, Setup, Simulation};
use crate::testing::contents;
use crate::world::{Grid, Rule, World};

const SIDE: u32 = 128;

struct Studio {
    device: Arc<Device>,
    renderer: Renderer,
    scene: Scene,
    census: Census,
    topology: Topology,
}

impl Studio {
    fn new(device: &Arc<Device>, world: &World, engine: EngineKind) -> Self {
        let setup =
            Setup { gpu: Choice { device: Some(device.clone()), ..Default::default() }, ..Setup::new(&engine.into()) };
        let (scene, census) = Simulation::with_setup(world, &setup).unwrap().scene().unwrap();
        Self {
            device: device.clone(),
            renderer: Renderer::new(device, wgpu::TextureFormat::Rgba8Unorm),
            scene,
            census,
            topology: world.topology,
        }
    }

    /// The colour of each pixel, row by row.
    fn shoot(&mut self, camera: &Camera) -> Vec<u32> {
        let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = self.device.raw.create_texture(&texture_descriptor(size, wgpu::TextureFormat::Rgba8Unorm, usage));
        let shot = Shot {
            scene: &self.scene,
            version: 0,
            census: &self.census,
            topology: self.topology,
            camera,
            corner: [0; 2],
            size: [SIDE; 2],
            pixel_ratio: 1.0,
            palette: &DARK,
        };
        let bytes = self.device.read_back(u64::from(4 * SIDE * SIDE), |encoder, buffer| {
            self.renderer.draw(&shot, &mut begin_pass(encoder, &target.create_view(&Default::default()))).unwrap();
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
            encoder.copy_texture_to_buffer(target.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
        });
        bytes.unwrap().as_chunks().0.iter().map(|&pixel| u32::from_be_bytes(pixel) >> 8).collect()
    }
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
    let device = Choice::default().device().unwrap();
    for world in
        [world(Topology::Torus, 201, 11), world(Topology::Bounded, 25, 19), world(|_| Topology::Unbounded, 90, 70)]
    {
        let [live, obstacles] = contents(&world);
        for &engine in crate::engine::engines_for(world.topology) {
            let (mut studio, mut camera) = (Studio::new(&device, &world, engine), Camera::default());
            camera.zoom(-3.0, [0.0; 2]);
            for _ in 0..30 {
                let pixels = studio.shoot(&camera);
                for (x, y) in (4..SIDE).step_by(8).flat_map(|x| (4..SIDE).step_by(8).map(move |y| (x, y))) {
                    let cell =
                        camera.cell_at([x, y].map(|place| f64::from(place) - f64::from(SIDE / 2)), world.topology);
                    let is_outside = world
                        .topology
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
    let (device, world) = (Choice::default().device().unwrap(), world(Topology::Torus, 3001, 1777));
    let mut studios = [EngineKind::Gpu, EngineKind::Cpu].map(|engine| Studio::new(&device, &world, engine));
    for scale in 0..10 {
        let mut camera = Camera::default();
        camera.zoom(f64::from(scale) - 0.3, [400.0, 300.0]);
        let [gpu, cpu] = studios.each_mut().map(|studio| studio.shoot(&camera));
        let differs =
            |(a, b): (&u32, &u32)| a.to_le_bytes().iter().zip(b.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 8);
        assert!(!gpu.iter().zip(&cpu).any(differs), "at scale {scale}");
        assert!(gpu.iter().any(|&pixel| pixel != gpu[0]));
    }
}
