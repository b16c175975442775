//! Times the making of rasters for a 1920 by 1080 picture. A raster gives the density of cells in each square block
//! that is in view. Colouring it is not timed, because that is one pass over the screen whatever the world.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::args::BenchArgs;
use super::results::median;
use crate::cells::Rect;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::{LEAF_LEVEL, Quadtree};
use crate::cli::output::Stdout;
use crate::engine::Setup;
use crate::format;
use crate::platform::Instant;
use crate::view::{self, Camera, Extent, Framing, Pixels, Tiling};
use crate::world::Topology;

pub(super) const SIZE: [u32; 2] = [1920, 1080];
pub(super) const VIEW: Pixels = [SIZE[0] as f64, SIZE[1] as f64];

/// Runs `work` this many times, and returns its median time in milliseconds.
pub(super) fn milliseconds(rounds: u32, mut work: impl FnMut() -> crate::Result<()>) -> Result<f64> {
    let mut samples = Vec::new();
    for _ in 0..rounds {
        let started = Instant::now();
        work()?;
        samples.push(started.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(&samples))
}

/// Prints the longest time that a pattern's raster takes to make. It tries each zoom with a power of two cells to a
/// pixel, where rasters are largest, over both the middle of the pattern and its densest part.
pub(super) fn pattern(args: &BenchArgs, path: &Path, setup: &Setup) -> Result<()> {
    let live = format::open(path, &Default::default())?.world.cells().live.clone();
    let tree = live.to_tree(setup.budget)?;
    let bounds = tree.bounds().context("the pattern is empty")?;
    let whole = Camera::fitted(&bounds, VIEW, 0.0, Tiling::Squares);
    let extent = Extent::new(tree.root_square().rect(), Topology::Unbounded);
    let mut slowest = (0.0, 0);
    for mut camera in [whole.clone(), Camera::fitted(&Rect::new(densest_leaf(&tree), 1, 1), VIEW, 0.0, Tiling::Squares)]
    {
        for level in 0..=whole.scale().ceil() as u32 {
            camera.zoom(level.into(), [0.0; 2]);
            let region = Framing::new(&camera, VIEW, &extent).region(0);
            let time = milliseconds(args.rounds, || {
                view::raster(&live, &extent, &region).map(|shades| drop(std::hint::black_box(shades)))
            })?;
            slowest = if time > slowest.0 { (time, level) } else { slowest };
        }
    }
    Ok(writeln!(
        Stdout,
        "{}: the slowest raster takes {:.1} ms, at 2^{} cells a pixel",
        path.display(),
        slowest.0,
        slowest.1
    )?)
}

/// Returns the corner of the leaf that is reached by always descending into the densest quarter.
fn densest_leaf(tree: &Quadtree) -> Point {
    let (mut id, mut corner, densities) = (tree.root(), tree.root_square().origin.clone(), tree.densities());
    for level in (LEAF_LEVEL..tree.root_square().level).rev() {
        let occupied = (0..4).zip(tree.quarters(id)).filter(|(_, id)| !id.is_empty());
        let (at, densest) = occupied.max_by(|a, b| densities[a.1].total_cmp(&densities[b.1])).unwrap_or_default();
        (id, corner) =
            (densest, corner.plus(&Point::new(power_of_two(level) * (at % 2), power_of_two(level) * (at / 2))));
    }
    corner
}
