//! Tests of random worlds: their symmetry, their density, and how they are added to a base world.

use super::{Soups, World};
use crate::cells::{Grid, Symmetry};
use crate::rule::Rule;
use crate::testing::{CellSet, contents};

type CellMap = fn((i64, i64)) -> (i64, i64);

#[test]
fn a_symmetric_soup_has_its_symmetry_and_no_more_and_keeps_its_density() {
    // `maps` are rotations and reflections of positions, which are measured in half cells from the centre. In `groups`,
    // the binary digits stand for the maps from left to right, and a 1 means that the map leaves the soup unchanged.
    let maps: [CellMap; 5] = [|(x, y)| (-x, -y), |(x, y)| (-y, x), |(x, y)| (x, -y), |(x, y)| (-x, y), |(x, y)| (y, x)];
    let groups = [
        ("C1", 0b00000),
        ("C2", 0b10000),
        ("C4", 0b11000),
        ("D2_+", 0b00100),
        ("D2_x", 0b00001),
        ("D4_+", 0b10110),
        ("D4_x", 0b10001),
        ("D8", 0b11111),
    ];
    for (symmetry, grid) in
        Symmetry::ALL.into_iter().flat_map(|own| [(own, Grid::new(64, 71)), (own, Grid::new(67, 62))])
    {
        let cells = |density| {
            let soups = Soups::new(World::default(), grid.clone().unwrap(), density).unwrap();
            contents(&soups.with_symmetry(symmetry).world(3).unwrap()).live
        };
        let (full, soup) = (cells(1.0), cells(0.3));
        let (first, last) = (*full.first().unwrap(), *full.last().unwrap());
        let (width, height) = (last.0 - first.0 + 1, last.1 - first.1 + 1);
        assert!(full.len() as i64 == width * height && width.min(height) >= 61, "{symmetry:?}");
        assert!((soup.len() as f64 / full.len() as f64 - 0.3).abs() < 0.06, "{symmetry:?}");
        let centred: CellSet = soup.iter().map(|(x, y)| (2 * x - first.0 - last.0, 2 * y - first.1 - last.1)).collect();
        let held = maps
            .iter()
            .fold(0, |held, map| 2 * held + u32::from(centred.iter().all(|&cell| centred.contains(&map(cell)))));
        assert_eq!(
            Some(held),
            groups.iter().find(|group| symmetry.to_string().starts_with(group.0)).map(|group| group.1),
            "{symmetry:?}"
        );
        // The last digit of a symmetry's name is the number of cells at the centre, or of rows along a single mirror.
        let [across, down] = [width, height].map(|side| 2 - side % 2);
        match symmetry.to_string().split_at(symmetry.to_string().len() - 1) {
            ("C", _) | (_, "x") => {}
            ("D2_+", rows) => assert_eq!(rows, down.to_string()),
            (_, cells) => assert_eq!(cells, (across * down).to_string(), "{symmetry:?}"),
        }
    }
}

#[test]
fn a_soup_is_added_to_its_base_and_matches_the_plain_one() {
    let (area, far) = (Grid::new(40, 9).unwrap(), (100, 100));
    let soups = Soups::new(World::default().with_cells([far]).unwrap(), area, 0.4).unwrap();
    let plain = World::default().with_soup(area, 0.4, 5).unwrap().with_random_obstacles(area, 0.1, 5).unwrap();
    let mut expected = contents(&plain);
    expected.live.insert(far);
    assert_eq!(contents(&soups.with_random_obstacles(0.1).unwrap().world(5).unwrap()), expected);
    assert!(Soups::new(World::default(), area, f64::NAN).is_err());
}

#[test]
fn a_soup_wider_than_its_tube_is_still_symmetric() {
    let tube = World::new(Rule::default(), "T0,12".parse().unwrap());
    let soups = Soups::new(tube, Grid::new(50, 50).unwrap(), 0.5).unwrap().with_symmetry("D2_x".parse().unwrap());
    let cells = contents(&soups.world(1).unwrap()).live;
    assert!(cells.len() > 40 && cells.iter().all(|&(x, y)| cells.contains(&(y, x))));
}

#[test]
fn an_inflated_soup_fills_its_area_with_blocks() {
    let soups = |density| Soups::new(World::default(), Grid::new(128, 128).unwrap(), density).unwrap();
    let cells = |density| contents(&soups(density).with_symmetry("iiC2_4".parse().unwrap()).world(3).unwrap()).live;
    assert_eq!(cells(1.0), contents(&soups(1.0).world(3).unwrap()).live);
    let soup = cells(0.5);
    assert!((7000..9400).contains(&soup.len()));
    assert!(soup.iter().all(|&(x, y)| {
        [(x ^ 1, y), (x ^ 2, y), (x, y ^ 1), (x, y ^ 2), (!x, !y)].iter().all(|cell| soup.contains(cell))
    }));
}
