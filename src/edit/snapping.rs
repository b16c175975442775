//! Where moved and turned cells land, so that they run as they did before.
//!
//! Under a Margolus or triangular rule, a cell's neighbours depend on whether its x and y are odd. So cells move two at
//! a time, and are turned about a point that takes blocks to blocks, or triangles to triangles.

use crate::cells::Rect;
use crate::cells::geometry::{Parity, Point};
use crate::cells::tree::Turn;
use crate::rule::Rule;

/// Rounds an offset down to one by which cells can be moved under `rule`.
pub(crate) fn snapped(offset: &Point, rule: Rule) -> Point {
    if rule.moves_in_twos() { offset.rounded_down_to(Parity::default()) } else { offset.clone() }
}

/// The rectangle that `area` covers once it is turned about its middle, or as near to its middle as `rule` allows. Four
/// equal turns restore it exactly.
pub(crate) fn turned_area(area: &Rect, turn: Turn, rule: Rule) -> Rect {
    let about_middle = |area: &Rect| turn.of(area).centred_on(&area.middle());
    if !rule.moves_in_twos() {
        return about_middle(area);
    }
    let (first, end) =
        (snapped(&area.first(), rule), area.first().plus(&Point::new(area.width.clone(), area.height.clone())));
    if rule.is_triangular() && turn == Turn::LeftToRight {
        // The mirror is half way between two even columns, so each triangle lands on one that points the same way.
        let x = &first.x + snapped(&end, rule).x - (&end.x - 1);
        return Rect { x, ..area.clone() };
    }
    let size = snapped(&end.plus(&Point::new(1, 1)), rule).minus(&first);
    let frame = Rect::new(first, size.x.magnitude().clone(), size.y.magnitude().clone());
    let blocks = Rect { x: &frame.x >> 1, y: &frame.y >> 1, width: &frame.width >> 1, height: &frame.height >> 1 };
    let block = about_middle(&blocks).first();
    turn.of(area).moved_by(&block.plus(&block).minus(&turn.of(&frame).first()))
}

#[test]
fn turned_cells_run_as_the_turned_result() {
    use super::Clip;
    use crate::memory::Budget;
    use crate::world::{Spec, Topology, World};

    let (flips, quarters) = ([Turn::LeftToRight, Turn::TopToBottom], [Turn::Clockwise, Turn::Anticlockwise]);
    // Both rules are symmetrical, so a turn that keeps the lattice changes no population.
    for (rule, turns) in [("Critters", [flips, quarters].concat()), ("B456/S34L", flips.to_vec())] {
        let (rule, mut random) = (rule.parse().unwrap(), fastrand::Rng::with_seed(1));
        for (case, &turn) in (0..32u8).zip(turns.iter().cycle()) {
            let (x, y, width, height) = (random.i64(-9..9), random.i64(-9..9), random.i64(6..10), random.i64(6..10));
            let cells = (0..40).map(|_| (x + random.i64(0..width), y + random.i64(0..height)));
            let world = World::new(rule, Topology::Unbounded).with_cells(cells).unwrap();
            let clip = Clip::around(world.cells().to_trees(Budget::UNLIMITED).unwrap(), rule).unwrap();
            let turned = clip.turned(turn).trees.into_planes();
            let turned = World::from_cells(Spec { rule, topology: Topology::Unbounded }, &turned, Budget::UNLIMITED);
            let outcome = |world: World| {
                let census = world.with_generation((case / 4 % 2).into()).advanced(12u32).unwrap().census().unwrap();
                (census.population, census.bounds.map(|bounds| bounds.width * bounds.height))
            };
            assert_eq!(outcome(turned.unwrap()), outcome(world), "{rule} {turn:?}");
            assert_eq!((0..4).fold(clip.area.clone(), |area, _| turned_area(&area, turn, rule)), clip.area);
        }
    }
}
