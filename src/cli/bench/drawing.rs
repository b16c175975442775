//! What the rasters of a 1920 by 1080 picture cost. Colouring them is one pass over the screen, whatever the world.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use super::BenchArgs;
use super::results::median;
use crate::cli::output::Results;
use crate::engine::{EngineKind, Setup, Simulation, Version};
use crate::format;
use crate::render::{Palette, Renderer, Shot};
use crate::view::{self, Camera, Extent, Framing, Pixels};
use crate::world::geometry::{Point, power_of_two};
use crate::world::tree::{LEAF_LEVEL, Quadtree};
use crate::world::{Grid, Rect};

const SIZE: [u32; 2] = [1920, 1080];
const VIEW: Pixels = [SIZE[0] as f64, SIZE[1] as f64];

fn milliseconds(rounds: u32, mut work: impl FnMut() -> crate::Result<()>) -> Result<f64> {
    let mut samples = Vec::new();
    for _ in 0..rounds {
        let started = Instant::now();
        work()?;
        samples.push(started.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(&samples))
}

/// The slowest raster of a pattern, over every zoom at which its blocks are one pixel, which is when there are most.
pub(super) fn pattern(args: &BenchArgs, path: &Path, setup: &Setup) -> Result<()> {
    let live = format::open(path, &Default::default())?.world.layers.live;
    let tree = live.to_tree(setup.budget)?;
    let bounds = tree.bounds().context("the pattern is empty")?;
    let whole = Camera::fitted(&bounds, VIEW, 0.0);
    let extent = Extent { area: tree.frame().rect(), wraps: false };
    let mut slowest = (0.0, 0);
    for mut camera in [whole.clone(), Camera::fitted(&Rect::new(densest_leaf(&tree), 1, 1), VIEW, 0.0)] {
        for level in 0..=whole.scale().ceil() as u32 {
            camera.zoom(level.into(), [0.0; 2]);
            let region = Framing::new(&camera, VIEW, &extent).region(0);
            let time = milliseconds(args.rounds, || {
                view::raster(&live, &region).map(|shades| drop(std::hint::black_box(shades)))
            })?;
            slowest = if time > slowest.0 { (time, level) } else { slowest };
        }
    }
    Ok(writeln!(
        Results,
        "{}: the slowest raster takes {:.1} ms, at 2^{} cells a pixel",
        path.display(),
        slowest.0,
        slowest.1
    )?)
}

fn densest_leaf(tree: &Quadtree) -> Point {
    let (mut id, mut corner, densities) = (tree.root(), tree.frame().origin.clone(), tree.densities());
    for level in (LEAF_LEVEL..tree.frame().level).rev() {
        let occupied = (0..4).zip(tree.quarters(id)).filter(|(_, id)| !id.is_empty());
        let (at, densest) = occupied.max_by(|a, b| densities[a.1].total_cmp(&densities[b.1])).unwrap_or_default();
        (id, corner) =
            (densest, corner.plus(&Point::new(power_of_two(level) * (at % 2), power_of_two(level) * (at / 2))));
    }
    corner
}

/// A whole torus in view: a single generation, beside the raster of a new generation and that of a pan.
pub(super) fn grid(args: &BenchArgs, grid: Grid, setup: &Setup) -> Result<()> {
    let (world, device) = (args.torus(grid)?, setup.gpu.device()?);
    for engine in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut simulation = Simulation::with_setup(&world, &Setup { engine, ..setup.clone() })?;
        simulation.advance(1u32)?;
        let step = milliseconds(args.rounds, || simulation.advance(1u32))?;
        let shown = &simulation.scene()?;
        let mut renderer = Renderer::new(&device, wgpu::TextureFormat::Rgba8Unorm);
        let (mut camera, mut versions) = (Camera::fitted(&grid.rect(), VIEW, 0.0), <[Version; 2]>::default());
        let mut draw = |is_new: bool| {
            if is_new {
                versions[0] = Version::default();
            }
            camera.pan([7.0, 3.0]);
            let shot = Shot::filling(SIZE, shown, &versions, world.topology, &camera, &Palette::DARK);
            renderer.prepare(&shot, None).and_then(|()| device.execute(|_| {}))
        };
        draw(true)?;
        let (fresh, panned) = (milliseconds(args.rounds, || draw(true))?, milliseconds(args.rounds, || draw(false))?);
        let ratio = fresh / step;
        writeln!(
            Results,
            "{grid} on {engine}: a generation {step:.2} ms, its raster {fresh:.2} ms ({ratio:.1} x), a pan {panned:.2} ms"
        )?;
    }
    Ok(())
}
