//! Steps a *clip*, a piece of pattern that has been copied out of a world, forward or backward in time, alone on the
//! unbounded plane.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::analyser::Analyser;
use super::identity::PatternKind;
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::edit::Clip;
use crate::engine::{Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::world::{Spec, Topology, World};

/// Returns a clip, taken in `generation`, as it is `steps` generations later, or `None` if it has died out. Negative
/// steps need a clip that repeats itself, because no other has a past that can be known.
pub(crate) fn stepped(
    clip: &Clip,
    generation: &BigUint,
    steps: i64,
    setup: &Setup,
    cancel: &AtomicBool,
) -> Result<Option<Clip>> {
    let setup = Setup { engine: EngineKind::Auto, ..setup.clone() };
    // A clip with no marks is stepped under the two-state rule. Under History it would leave a trail of a past that
    // never happened in the world.
    let is_plain = clip.rule.suffix().is_some() && clip.trees.higher.iter().all(|plane| plane.is_empty());
    let spec =
        Spec { rule: if is_plain { clip.rule.without_suffix() } else { clip.rule }, topology: Topology::Unbounded };
    let world =
        World::from_cells(spec, &clip.trees.clone().into_planes(), setup.budget)?.with_generation(generation.clone());
    let (mut ahead, mut offset) = (steps.unsigned_abs(), Point::default());
    if steps < 0 {
        let cycle = Analyser::with_setup(setup.clone())
            .cancelled_by(cancel)
            .cycle(&world)?
            .filter(|found| found.kind != PatternKind::Dies)
            .ok_or_else(|| Error::invalid("only cells that repeat themselves can step back from where they began"))?;
        let laps = ahead.div_ceil(cycle.period);
        ahead = laps * cycle.period - ahead;
        offset = Point::new(-cycle.dx * laps, -cycle.dy * laps);
    }
    let mut simulation = Simulation::with_setup(&world, &setup)?;
    simulation.advance_with(ahead, cancel, |_| {})?;
    let mut trees = simulation.world()?.cells().to_trees(setup.budget)?;
    // Obstacles do not travel with the ship.
    let obstacles = std::mem::take(&mut trees.obstacles);
    let moved = Clip::around(trees, clip.rule).map(|clip| clip.moved_by(&offset).trees);
    let trees = Planes { obstacles, ..moved.unwrap_or_default().resized(clip.rule.planes()) };
    Ok(Clip::around(trees, clip.rule))
}

#[test]
fn a_ship_steps_back_to_where_it_came_from_and_a_methuselah_cannot() {
    use crate::testing::{cells_of, contents, setup_of, stepped_by_cell};
    let setup = setup_of(EngineKind::Auto);
    let step = |world: &World, steps| {
        let clip = Clip::around(world.cells().to_trees(setup.budget).unwrap(), world.rule()).unwrap();
        stepped(&clip, &BigUint::ZERO, steps, &setup, &AtomicBool::new(false))
    };
    let pattern = |name| crate::format::library::find(name).unwrap().world().unwrap();
    for (ship, steps) in
        [("glider", 1), ("glider", 4), ("loafer", 23), ("pulsar", 2)].map(|(name, steps)| (pattern(name), steps))
    {
        let [later, earlier] = [steps, -steps].map(|steps| cells_of(&step(&ship, steps).unwrap().unwrap().trees.live));
        assert_eq!(later, stepped_by_cell(&ship, steps as u32));
        assert_eq!(stepped_by_cell(&World::default().with_cells(earlier).unwrap(), steps as u32), contents(&ship).live);
    }
    assert!(step(&pattern("diehard"), -1).is_err() && step(&pattern("diehard"), 130).unwrap().is_none());
    let traced = step(&pattern("glider").with_rule("LifeHistory".parse().unwrap()), 3).unwrap().unwrap();
    assert!(traced.trees.higher.len() == 2 && traced.trees.higher.iter().all(|plane| plane.is_empty()));
}
