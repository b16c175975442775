//! Tests each kind of edit against the same change made one cell at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::cells::geometry::Point;
use crate::cells::{Grid, Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::testing::{CellSet, cells_of, contents, seeded};
use crate::world::{Topology, World};

type Cell = (i64, i64);

const SIDES: [Cell; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const AROUND: [Cell; 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];

fn point((x, y): Cell) -> Point {
    Point::new(x, y)
}

fn edited(world: &World, edit: &Edit) -> Result<Planes<CellSet>> {
    let (budget, mut trees) = (Budget::default(), world.cells().to_trees(Budget::default())?);
    let patch =
        edit.patch(world.spec(), budget, &mut |mask| trees.as_ref().try_map(|tree| tree.intersection(mask, budget)))?;
    patch.apply_to(&mut trees)?;
    Ok(trees.map(|tree| cells_of(&tree)))
}

/// A plain flood fill that moves by `steps`. `original` wraps a position onto the grid, or returns `None` where the
/// fill may not go.
fn reached(start: Cell, steps: &[Cell], original: impl Fn(Cell) -> Option<Cell>) -> CellSet {
    let (mut reached, mut waiting) = (CellSet::new(), Vec::from_iter(original(start)));
    while let Some((x, y)) = waiting.pop() {
        if reached.insert((x, y)) {
            waiting.extend(steps.iter().filter_map(|(across, down)| original((x + across, y + down))));
        }
    }
    reached
}

fn drawn(kind: FigureKind, to: Cell, size: u32, is_filled: bool, watertight: bool) -> CellSet {
    let figure = Figure { kind, stroke: Stroke { from: Point::default(), to: point(to), size }, is_filled };
    cells_of(&figure.cells(Topology::Unbounded, watertight, Budget::default()).unwrap())
}

fn soup(topology: Topology, grid: Grid, density: f64, seed: u64) -> World {
    let world = World::new(Default::default(), topology).with_soup(grid, density, seed).unwrap();
    world.with_random_obstacles(grid, 0.03, seed).unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_outline_is_the_rim_of_its_figure_and_a_wall_has_no_diagonal_gap(
        is_round: bool, to in (-50..50i64, -50..50i64), size in 1..5u32, watertight: bool,
    ) {
        let kind = if is_round { FigureKind::Ellipse } else { FigureKind::Rectangle };
        let (filled, (width, height)) = (drawn(kind, to, size, true, watertight), (to.0.abs() + 1, to.1.abs() + 1));
        prop_assert!(filled.iter().all(|&(x, y)| filled.contains(&(to.0 - x, y)) && filled.contains(&(x, to.1 - y))));
        prop_assert_eq!(BTreeSet::from_iter(filled.iter().map(|cell| cell.0)).len() as i64, width);
        prop_assert_eq!(BTreeSet::from_iter(filled.iter().map(|cell| cell.1)).len() as i64, height);
        let area = (width * height) as f64 * if is_round { std::f64::consts::FRAC_PI_4 } else { 1.0 };
        prop_assert!((filled.len() as f64 - area).abs() <= f64::from(u8::from(is_round)) * (width + height) as f64 / 2.0);

        let steps: &[Cell] = if watertight || size > 1 { &AROUND } else { &SIDES };
        let eroded = |cells: CellSet| {
            cells.iter().copied().filter(|(x, y)| steps.iter().all(|step| cells.contains(&(x + step.0, y + step.1)))).collect()
        };
        let inside = (0..size).fold(filled.clone(), |cells, _| eroded(cells));
        prop_assert_eq!(drawn(kind, to, size, false, watertight), &filled - &inside);
    }

    #[test]
    fn a_flood_reaches_the_cells_that_are_alike_and_joined(
        edges in 0..3, size in (1..200u64, 1..150u64), density in 0.1..0.6f64, seed: u64, start in (-60..60i64, -60..60i64),
    ) {
        let grid = Grid::new(size.0, size.1).unwrap();
        let world = soup([Topology::Torus(grid), Topology::Bounded(grid), Topology::Unbounded][edges as usize], grid, density, seed);
        let (before, within) = (contents(&world), (edges == 2).then(|| Rect::new(Point::new(-70, -70), 141, 141)));
        let (width, height) = (size.0 as i64, size.1 as i64);
        let wrapped = |(x, y): Cell| ((x + width / 2).rem_euclid(width) - width / 2, (y + height / 2).rem_euclid(height) - height / 2);
        let original = |cell: Cell| match edges {
            0 => Some(wrapped(cell)),
            1 => Some(cell).filter(|&cell| wrapped(cell) == cell),
            _ => Some(cell).filter(|cell| cell.0.abs().max(cell.1.abs()) <= 70),
        };
        let kind = |cell: Cell| (before.live.contains(&cell), before.obstacles.contains(&cell));
        let own = original(start).map(kind);
        let steps: &[Cell] = if own == Some((false, false)) { &SIDES } else { &AROUND };
        let flooded = reached(start, steps, |cell| original(cell).filter(|&cell| Some(kind(cell)) == own));
        let after = edited(&world, &Edit::Flood(point(start), within, Ink::Obstacle)).unwrap();
        prop_assert_eq!(after, Planes::new(&before.live - &flooded, &before.obstacles | &flooded));
    }

    #[test]
    fn each_paste_mode_and_a_move_give_the_cells_that_sets_do(seed in 0..1000u64, offset in (-30..30i64, -30..30i64)) {
        let (world, piece) = (soup(Topology::Unbounded, Grid::new(40, 40).unwrap(), 0.5, seed), soup(Topology::Unbounded, Grid::new(9, 7).unwrap(), 0.5, seed + 1));
        let (old, area) = (contents(&world), Grid::new(9, 7).unwrap().rect());
        let clip = Clip { trees: piece.cells().to_trees(Budget::default()).unwrap(), area: area.clone(), rule: Default::default() };
        let (new, rectangle) = (contents(&piece), CellSet::from_iter((0..63).map(|at| (at % 9 - 4, at / 9 - 3))));
        let expected = |combine: &dyn Fn(&CellSet, &CellSet) -> CellSet| {
            let obstacles = combine(&old.obstacles, &new.obstacles);
            Planes::new(&combine(&old.live, &new.live) - &obstacles, obstacles)
        };
        let pasted = |mode| edited(&world, &Edit::Paste(clip.clone(), mode)).unwrap();
        prop_assert_eq!(pasted(PasteMode::Or), expected(&|old, new| old | new));
        prop_assert_eq!(pasted(PasteMode::Copy), expected(&|old, new| &(old - &rectangle) | new));
        prop_assert_eq!(pasted(PasteMode::Xor), expected(&|old, new| old ^ new));
        let moved = |old: &CellSet, _: &CellSet| {
            (old & &rectangle).iter().map(|(x, y)| (x + offset.0, y + offset.1)).chain(old - &rectangle).collect()
        };
        prop_assert_eq!(edited(&world, &Edit::Move { selection: area.into(), offset: point(offset), instead: None }).unwrap(), expected(&moved));
    }
}

#[test]
fn a_flood_that_leaks_onto_the_plane_is_refused() {
    let error = edited(&World::default(), &Edit::Flood(Point::default(), None, Ink::State(1))).unwrap_err();
    assert!(error.to_string().contains("not enclosed"), "{error}");
}

#[test]
fn a_stencil_is_exact_at_its_own_size_and_keeps_its_shape_at_others() {
    let is_in_disc = |x: f64, y: f64| (x - 0.5).hypot(y - 0.25) < 0.2;
    let shade = |x, y| 255 * u8::from(is_in_disc((f64::from(x) + 0.5) / 100.0, (f64::from(y) + 0.5) / 100.0));
    let stencil = Stencil(image::GrayImage::from_fn(100, 50, |x, y| image::Luma([shade(x, y)])));
    for (width, tolerance) in [(100, 0.0), (40, 0.01), (700, 0.01)] {
        let [cells, inverse] = [false, true]
            .map(|inverts| cells_of(&Arc::new(stencil.cells(width, 127, inverts, Budget::default()).unwrap())));
        let all = CellSet::from_iter(
            (0..i64::from(width * width / 2)).map(|at| (at % i64::from(width), at / i64::from(width))),
        );
        let place = |cell: i64| (cell as f64 + 0.5) / f64::from(width);
        let wrong = all.iter().filter(|&&(x, y)| cells.contains(&(x, y)) != is_in_disc(place(x), place(y))).count();
        assert!(wrong as f64 <= tolerance * all.len() as f64, "{wrong} cells at width {width}");
        assert_eq!(inverse, &all - &cells);
    }
    assert!(stencil.cells(Stencil::LONGEST_SIDE + 1, 127, false, Budget::default()).is_err());
}

#[test]
fn a_flood_goes_round_a_tube_between_two_rings() {
    for width in [100, 301] {
        let rings = (0..width).flat_map(|x| [(x - width / 2, -3), (x - width / 2, 200)]);
        let world =
            World::new(Default::default(), format!("T{width},0").parse().unwrap()).with_obstacles(rings).unwrap();
        let flooded = |y: i64| edited(&world, &Edit::Flood(Point::new(40, y), None, Ink::State(1)));
        assert_eq!(flooded(0).unwrap().live.len() as i64, 202 * width);
        assert!(flooded(-4).is_err());
    }
}

#[test]
fn a_flood_of_triangles_crosses_their_sides_if_they_are_empty_and_otherwise_their_corners_too() {
    let mut random = fastrand::Rng::with_seed(1);
    // Larger than Life counts triangles from the grid's corner, which is at (-71, -20) here.
    for (rule, grid, shift) in [("B4/S34L", "T140,40", 0), ("R1,C2,S3-4,B4,NL", "P142,40", 1)] {
        let (rule, topology): (_, Topology) = (rule.parse().unwrap(), grid.parse().unwrap());
        let corners = |(x, y): Cell| match (x + y + shift).rem_euclid(2) {
            0 => [(x - 1, y), (x + 1, y), (x, y + 1)],
            _ => [(x - 1, y + 1), (x + 1, y + 1), (x, y)],
        };
        let original = |(x, y): Cell| match shift {
            0 => Some(((x + 70).rem_euclid(140) - 70, (y + 20).rem_euclid(40) - 20)),
            _ => Some((x, y)).filter(|_| (-71..71).contains(&x) && (-20..20).contains(&y)),
        };
        for seed in 0..12 {
            let world = World::new(rule, topology).with_soup(topology.grid().unwrap(), 0.3, seed).unwrap();
            let (live, mut start) = (contents(&world).live, (random.i64(-60..60), random.i64(-20..20)));
            let is_live = seed % 2 == 0;
            while live.contains(&start) != is_live {
                start = original((start.0 + 1, start.1)).unwrap();
            }
            let (mut flooded, mut waiting) = (CellSet::new(), vec![start]);
            while let Some(cell @ (x, y)) = waiting.pop() {
                let shared =
                    |other: Cell| corners(other).iter().filter(|corner| corners(cell).contains(corner)).count();
                if live.contains(&cell) == is_live && flooded.insert(cell) {
                    let near = (x - 2..=x + 2).flat_map(|x| (y - 1..=y + 1).map(move |y| (x, y)));
                    waiting.extend(near.filter(|&other| shared(other) > usize::from(!is_live)).filter_map(original));
                }
            }
            let after = edited(&world, &Edit::Flood(point(start), None, Ink::Obstacle)).unwrap();
            assert_eq!(after.obstacles, flooded, "{rule} {seed}");
        }
    }
    // Triangles that are two columns apart lead on past the first window that is searched.
    for first in [0, 1] {
        let dots: CellSet = (0..100).map(|nth| (2 * nth - first, 0)).collect();
        let world = World::new("B4/S34L".parse().unwrap(), Topology::Unbounded).with_cells(dots.clone()).unwrap();
        assert_eq!(edited(&world, &Edit::Flood(point((-first, 0)), None, Ink::Obstacle)).unwrap().obstacles, dots);
    }
}
