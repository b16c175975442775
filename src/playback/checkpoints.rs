//! Worlds that are kept along the way, so that going back need not start from the beginning.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::history::Moment;
use crate::error::Result;
use crate::world::World;

const MOST: usize = 128;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(40);
/// Checkpoints take one part of the time to this many of stepping.
const STEPPING_PARTS: u32 = 16;
/// An engine that lends its plane pays later, when it fills new memory at about this rate.
const BYTES_A_SECOND: f64 = 2e9;

pub(super) struct Checkpoints {
    /// In order. The first is the start, which is never dropped.
    kept: Vec<(Moment, World)>,
    /// What it would take to get back to the present from the last one.
    work: Duration,
    interval: Duration,
}

impl Checkpoints {
    pub(super) fn new(start: World) -> Self {
        let moment = Moment { generation: start.generation.clone(), events: 0 };
        Self { kept: vec![(moment, start)], work: Duration::ZERO, interval: SHORTEST_INTERVAL }
    }

    pub(super) fn start(&self) -> &BigUint {
        &self.kept[0].0.generation
    }

    pub(super) fn latest_up_to(&self, moment: &Moment) -> &(Moment, World) {
        &self.kept[self.kept.partition_point(|(kept, _)| kept <= moment).saturating_sub(1)]
    }

    pub(super) fn cut_after(&mut self, moment: &Moment) {
        self.kept.retain(|(kept, _)| kept <= moment);
    }

    pub(super) fn add_work(&mut self, time: Duration) {
        self.work += time;
    }

    pub(super) fn forget_work(&mut self) {
        self.work = Duration::ZERO;
    }

    /// Keeps the present if enough work has gone into it. All but the start then fit in `allowance` bytes.
    pub(super) fn offer(&mut self, now: Moment, allowance: u64, world: impl FnOnce() -> Result<World>) -> Result<()> {
        let (true, Err(at)) = (self.work >= self.interval, self.kept.binary_search_by(|(kept, _)| kept.cmp(&now)))
        else {
            return Ok(());
        };
        let started = Instant::now();
        let world = world()?;
        let cost = started.elapsed() + Duration::from_secs_f64(bytes(&world) as f64 / BYTES_A_SECOND);
        (self.work, self.interval) = (Duration::ZERO, SHORTEST_INTERVAL.max(cost * STEPPING_PARTS));
        self.kept.insert(at, (now.clone(), world));
        while self.kept.len() > MOST || self.bytes() > allowance {
            self.kept.remove(self.least_useful(&now.generation));
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.kept[1..].iter().map(|(_, world)| bytes(world)).sum()
    }

    /// The one that leaves the smallest gap for its distance from the present, so that gaps grow with that distance.
    fn least_useful(&self, now: &BigUint) -> usize {
        let apart = |a: &BigUint, b: &BigUint| (a.max(b) - a.min(b)).to_f64().unwrap_or(f64::MAX).min(f64::MAX);
        let generation = |at: usize| &self.kept[at.min(self.kept.len() - 1)].0.generation;
        let worth = |&at: &usize| apart(generation(at - 1), generation(at + 1)) / (1.0 + apart(generation(at), now));
        (1..self.kept.len()).min_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(1)
    }
}

fn bytes(world: &World) -> u64 {
    world.layers.live.bytes() + world.layers.obstacles.bytes()
}

#[test]
fn checkpoints_stay_within_their_allowance_and_are_closest_together_near_the_present() {
    let world = World::default().with_cells([(0, 0)]).unwrap();
    let mut checkpoints = Checkpoints::new(world.clone());
    let at = |generation: u32| Moment { generation: generation.into(), events: 0 };
    for generation in 1..=1000 {
        checkpoints.add_work(Duration::from_secs(1000));
        checkpoints.offer(at(generation), 20 * bytes(&world), || Ok(world.clone())).unwrap();
    }
    assert_eq!(checkpoints.kept.len(), 21);
    for back in [0, 1, 10, 100, 1000] {
        assert!(checkpoints.latest_up_to(&at(1000 - back)).0 >= at(1000u32.saturating_sub(3 * back)), "{back} back");
    }
}
