//! Tests that rasters show the cells under each pixel, and that the camera stays exact at any distance and zoom.

use std::sync::Arc;

use proptest::prelude::*;

use super::camera::{Camera, Pixels};
use super::framing::{Extent, Framing};
use super::*;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::{Grid, Plane, Rect};
use crate::memory::Budget;
use crate::rule::Rule;
use crate::testing::{CellSet, contents, seeded};
use crate::world::{Topology, World};

const VIEW: Pixels = [90.0, 50.0];

fn camera(scale: f64, pan: Pixels) -> Camera {
    let mut camera = Camera::default();
    camera.zoom(scale, [0.0; 2]);
    camera.pan(pan);
    camera
}

/// Maps every pixel into the raster as the shader does, and compares its shade with the cells of the block under it.
fn check_pixels(plane: &Plane, cells: &CellSet, extent: &Extent, camera: &Camera, topology: Topology, margin: u32) {
    let framing = Framing::new(camera, VIEW, extent);
    let region = framing.region(margin);
    assert!(framing.is_within(&region));
    let (shades, mappings, side) =
        (raster(plane, extent, &region).unwrap(), framing.mapping(&region), 1i64 << region.level);
    let [left, top, width, height] =
        [&extent.area.x, &extent.area.y, &extent.area.width, &extent.area.height].map(|n| i64::try_from(n).unwrap());
    let mut counts = std::collections::HashMap::new();
    cells.iter().for_each(|(x, y)| *counts.entry(((x - left) / side, (y - top) / side)).or_insert(0) += 1);
    for pixel in (0..90).flat_map(|x| (0..50).map(move |y| [f64::from(x) + 0.37, f64::from(y) + 0.37])) {
        let [column, row] = [0, 1].map(|axis| {
            let (mapping, place) =
                (mappings[axis], mappings[axis].start + pixel[axis] * camera.scale().exp2() / side as f64);
            (if place < mapping.seam { place } else { (place - mapping.seam) % mapping.period + mapping.restart })
                .floor() as i64
        });
        let [columns, rows] = region.size.map(i64::from);
        let drawn = if (0..columns).contains(&column) && (0..rows).contains(&row) {
            shades[(row * columns + column) as usize]
        } else {
            0
        };
        let cell = camera.cell_at([pixel[0] - VIEW[0] / 2.0, pixel[1] - VIEW[1] / 2.0], topology);
        let block = (
            (i64::try_from(cell.x).unwrap() - left).div_euclid(side),
            (i64::try_from(cell.y).unwrap() - top).div_euclid(side),
        );
        let count = counts.get(&block).copied().unwrap_or(0);
        assert_eq!(drawn > 0, count > 0, "at {pixel:?}");
        if side <= width && (block.1 + 1) * side <= height {
            assert!(drawn.abs_diff(shade(count as f32 / (side * side) as f32)) <= 1, "at {pixel:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn every_pixel_shows_the_density_under_it(
        size in (1..900u64, 1..500u64), scale in -3.0..8.0, pan in [-300.0..300.0, -200.0..200.0], wraps: bool, margin in 0..40u32
    ) {
        let grid = Grid::new(size.0, size.1).unwrap();
        let topology = if wraps { Topology::Torus(grid) } else { Topology::Bounded(grid) };
        let world = World::new(Rule::default(), topology).with_soup(grid, 0.04, 1).unwrap();
        let (cells, camera) = (&contents(&world).live, camera(scale, if wraps { pan } else { pan.map(|by| by / 8.0) }));
        let bitmap = Plane::Bitmap(Arc::new(world.cells().live.to_bitmap(grid, Budget::default()).unwrap()));
        check_pixels(&bitmap, cells, &Extent::new(grid.rect(), topology), &camera, topology, margin);
        let tree = world.cells().live.to_tree(Budget::default()).unwrap();
        let extent = Extent::new(tree.root_square().rect(), Topology::Unbounded);
        check_pixels(&Plane::Tree(tree), cells, &extent, &camera, Topology::Unbounded, margin);
    }
}

#[test]
fn far_from_the_origin_a_pixel_still_names_one_cell() {
    let far = Point::new(power_of_two(200) + 7, -power_of_two(190));
    let mut camera = Camera::fitted(&Rect::new(far.clone(), 1, 1), VIEW, -3.0, Tiling::default());
    camera.pan([80.0, 0.0]);
    assert_eq!(camera.cell_at([0.0, 0.0], Topology::Unbounded), far.plus(&Point::new(10, 0)));
    assert_eq!(camera.pixel_of(&far), [-84.0, -4.0]);
}

#[test]
fn zooming_out_and_back_returns_to_the_same_cell() {
    let (start, anchor) = (camera(-2.0, [123.0, -77.0]), [31.5, -12.25]);
    let mut camera = start.clone();
    for scale in (0..900).chain((0..900).rev()).map(|step| f64::from(step) * 0.31 - 2.0) {
        camera.zoom(scale, anchor);
    }
    assert_eq!(camera.cell_at(anchor, Topology::Unbounded), start.cell_at(anchor, Topology::Unbounded));
}

#[test]
fn a_lone_cell_is_visible_from_any_distance() {
    let tree = World::default().with_cells([(5, 5)]).unwrap().cells().live.to_tree(Budget::default()).unwrap();
    for scale in [3.0, 40.0, 1000.0] {
        let extent = Extent::new(tree.root_square().rect(), Topology::Unbounded);
        let framing = Framing::new(&camera(scale, [0.0; 2]), VIEW, &extent);
        let shades = raster(&Plane::Tree(tree.clone()), &extent, &framing.region(0)).unwrap();
        assert_eq!(shades.iter().filter(|&&shade| shade > 0).count(), 1);
    }
}
