//! Tests of building, combining and clipping trees against plain sets of cells, and at sizes beyond any machine word.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;

use super::quadtree::Quadtree;
use super::row_builder::RowBuilder;
use super::scatter_builder::ScatterBuilder;
use super::square::RootSquare;
use crate::cells::geometry::{Point, Rect, power_of_two};
use crate::memory::Budget;
use crate::testing::{CellSet, cells_of, seeded};

fn tree_of(cells: &CellSet, origin: (i64, i64)) -> Arc<Quadtree> {
    let mut builder = ScatterBuilder::new(Budget::default());
    cells.iter().for_each(|&(x, y)| builder.add(x - origin.0, y - origin.1, 1).unwrap());
    Arc::new(builder.finish(&Point::new(origin.0, origin.1)).unwrap())
}

fn cells() -> impl Strategy<Value = CellSet> {
    prop::collection::btree_set((-90..90i64, -90..90i64), 0..400)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn set_operations_match_those_on_cell_lists(a in cells(), b in cells(), origin in (-200..200i64, -200..200i64)) {
        let budget = Budget::default();
        let (first, second) = (tree_of(&a, (0, 0)), tree_of(&b, origin));
        prop_assert_eq!(second.population(), b.len().into());
        prop_assert_eq!(cells_of(&first.union(&second, budget).unwrap()), &a | &b);
        prop_assert_eq!(cells_of(&first.difference(&second, budget).unwrap()), &a - &b);
    }

    #[test]
    fn clipping_keeps_the_cells_inside(all in cells(), x in -100..60i64, y in -100..60i64, w in 1..150i64, h in 1..150i64) {
        let clipped = tree_of(&all, (3, -7)).clipped(&Rect::new(Point::new(x, y), w, h), Budget::default()).unwrap();
        let inside: CellSet = all.into_iter().filter(|c| (x..x + w).contains(&c.0) && (y..y + h).contains(&c.1)).collect();
        prop_assert_eq!(cells_of(&clipped), inside);
    }

    #[test]
    fn runs_build_the_cells_that_they_cover(runs in prop::collection::vec((0..40i64, 0..100i64, 1..200i64), 0..60)) {
        let (mut builder, mut expected) = (RowBuilder::new(Budget::default()), BTreeSet::new());
        let (mut x, mut y) = (0, 0);
        for (down, gap, length) in runs {
            (x, y) = if down > 25 { (gap, y + down - 25) } else { (x + gap, y) };
            builder.add(x, y, length).unwrap();
            expected.extend((x..x + length).map(|x| (x, y)));
            x += length;
        }
        prop_assert_eq!(cells_of(&builder.finish().unwrap()), expected);
    }
}

#[test]
fn a_run_of_any_length_takes_little_memory() {
    let mut builder = RowBuilder::new(Budget::new(100_000));
    builder.add(5, 1 << 50, 1 << 59).unwrap();
    let tree = builder.finish().unwrap();
    assert_eq!(tree.population(), (1u64 << 59).into());
    assert_eq!(tree.bounds(), Some(Rect::new(Point::new(5, 1i64 << 50), 1i64 << 59, 1)));
}

#[test]
fn a_population_can_pass_any_machine_word() {
    let area = Rect::new(Point::new(3, 9), power_of_two(300) + 1, power_of_two(200));
    let tree =
        Quadtree::filled(&area, &RootSquare { origin: Point::default(), level: 301 }, Budget::default()).unwrap();
    assert_eq!(&tree.population(), (&area.width * &area.height).magnitude());
    assert_eq!(tree.bounds(), Some(area));
}
