//! Worlds that are kept along the way, so that going back need not start from the beginning.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::history::Moment;
use crate::cells::Plane;
use crate::engine::{PendingWorld, Polled};
use crate::error::{ErrorKind, Result};
use crate::platform::Clock;
use crate::world::World;

const MOST: usize = 128;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(40);
/// Between checkpoints it steps at least this many times as long as one takes.
const STEPPING_PARTS: u32 = 16;
/// An engine that lends its plane pays later, when it fills new memory at about this rate.
const BYTES_A_SECOND: f64 = 2e9;

pub(super) struct Checkpoints {
    /// In order. The first is the start, which thinning never drops.
    kept: Vec<(Moment, World)>,
    /// The one that is to become the start when the oldest edits have to go. Thinning keeps it too.
    next_start: Option<Moment>,
    /// What it would take to get back to the present from the last one.
    work: Duration,
    interval: Duration,
    /// One that is on its way from a graphics device, and the time that it has taken of this thread.
    arriving: Option<(Moment, PendingWorld, Duration)>,
}

impl Checkpoints {
    pub(super) fn new(start: World) -> Self {
        let moment = Moment { generation: start.generation().clone(), edits: 0 };
        Self {
            kept: vec![(moment, start)],
            next_start: None,
            work: Duration::ZERO,
            interval: SHORTEST_INTERVAL,
            arriving: None,
        }
    }

    pub(super) fn start(&self) -> &BigUint {
        &self.kept[0].0.generation
    }

    pub(super) fn latest_up_to(&self, moment: &Moment) -> &(Moment, World) {
        &self.kept[self.kept.partition_point(|(kept, _)| kept <= moment).saturating_sub(1)]
    }

    pub(super) fn cut_after(&mut self, moment: &Moment) {
        self.kept.retain(|(kept, _)| kept <= moment);
        self.next_start.take_if(|next| *next > *moment);
        self.arriving.take_if(|(arriving, ..)| *arriving > *moment);
    }

    pub(super) fn add_work(&mut self, time: Duration) {
        self.work += time;
    }

    pub(super) fn forget_work(&mut self) {
        self.work = Duration::ZERO;
    }

    /// Starts to keep the present if enough work has gone into it. `copy` declines if that would not fit `allowance`.
    pub(super) fn offer(
        &mut self,
        now: Moment,
        allowance: u64,
        clock: &Clock,
        copy: impl FnOnce() -> Result<Option<PendingWorld>>,
    ) -> Result<()> {
        if allowance > 0 && !self.is_copying() && self.work >= self.interval && self.latest_up_to(&now).0 != now {
            let started = clock.now();
            self.arriving = copy()?.map(|world| (now.clone(), world, clock.since(started)));
            self.work = Duration::ZERO;
            self.interval = self.interval.max(clock.since(started) * STEPPING_PARTS);
        }
        self.poll(allowance, &now.generation, clock)
    }

    pub(super) fn is_copying(&self) -> bool {
        self.arriving.is_some()
    }

    /// Carries on with the one that is on its way. Once it has arrived, they are all thinned to `allowance`.
    pub(super) fn poll(&mut self, allowance: u64, now: &BigUint, clock: &Clock) -> Result<()> {
        let Some((moment, mut pending, cost)) = self.arriving.take() else { return Ok(()) };
        let started = clock.now();
        let arrived = match pending.poll() {
            // Only this copy went with the device. If the present did too, the document finds that out by itself.
            Err(error) if error.kind() == ErrorKind::Device => return Ok(()),
            outcome => outcome?,
        };
        let cost = cost + clock.since(started);
        let Polled::Ready(world) = arrived else {
            self.arriving = Some((moment, pending, cost));
            return Ok(());
        };
        let cost = cost + Duration::from_secs_f64(bytes_of(&world) as f64 / BYTES_A_SECOND);
        self.interval = SHORTEST_INTERVAL.max(cost * STEPPING_PARTS);
        self.insert(moment, world);
        self.thin(allowance, now);
        Ok(())
    }

    /// Drops the least useful until those that can be dropped fit in `allowance` bytes.
    pub(super) fn thin(&mut self, allowance: u64, now: &BigUint) {
        self.arriving.take_if(|_| allowance == 0);
        let droppable_bytes = |all: &Self| all.droppable().map(|at| bytes_of(&all.kept[at].1)).sum::<u64>();
        while (self.kept.len() > MOST || droppable_bytes(self) > allowance)
            && let Some(at) = self.least_useful(now)
        {
            self.kept.remove(at);
        }
    }

    /// The bytes of the start and the next start.
    pub(super) fn fixed_bytes(&self) -> u64 {
        let next_start = self.next_start.iter().map(|moment| self.latest_up_to(moment));
        self.kept[..1].iter().chain(next_start).map(|(_, world)| bytes_of(world)).sum()
    }

    pub(super) fn has_next_start(&self) -> bool {
        self.next_start.is_some()
    }

    pub(super) fn set_next_start(&mut self, moment: Moment, world: World) {
        self.next_start = Some(moment.clone());
        self.insert(moment, world);
    }

    /// Makes the next start the start, and returns its moment as it was. Moments then count their edits from there.
    pub(super) fn advance_start(&mut self) -> Option<Moment> {
        let start = self.next_start.take()?;
        self.arriving = None;
        self.kept.retain(|(kept, _)| *kept >= start);
        self.kept.iter_mut().for_each(|(kept, _)| kept.edits -= start.edits);
        Some(start)
    }

    fn insert(&mut self, moment: Moment, world: World) {
        if let Err(at) = self.kept.binary_search_by(|(kept, _)| kept.cmp(&moment)) {
            self.kept.insert(at, (moment, world));
        }
    }

    fn droppable(&self) -> impl Iterator<Item = usize> {
        (1..self.kept.len()).filter(|&at| self.next_start.as_ref() != Some(&self.kept[at].0))
    }

    /// The one that leaves the smallest gap for its distance from the present, so that gaps grow with that distance.
    fn least_useful(&self, now: &BigUint) -> Option<usize> {
        let apart = |a: &BigUint, b: &BigUint| (a.max(b) - a.min(b)).to_f64().unwrap_or(f64::MAX).min(f64::MAX);
        let generation = |at: usize| &self.kept[at.min(self.kept.len() - 1)].0.generation;
        let worth = |&at: &usize| apart(generation(at - 1), generation(at + 1)) / (1.0 + apart(generation(at), now));
        self.droppable().min_by(|a, b| worth(a).total_cmp(&worth(b)))
    }
}

fn bytes_of(world: &World) -> u64 {
    world.cells().iter().map(Plane::bytes).sum()
}

#[test]
fn checkpoints_stay_within_their_allowance_and_are_closest_together_near_the_present() {
    let world = World::default().with_cells([(0, 0)]).unwrap();
    let mut simulation =
        crate::engine::EditableSimulation::new(&world, crate::engine::Setup::new(&Default::default())).unwrap();
    let world = simulation.world().unwrap();
    let mut checkpoints = Checkpoints::new(world.clone());
    let at = |generation: u32| Moment { generation: generation.into(), edits: 0 };
    for generation in 1..=1000 {
        checkpoints.add_work(Duration::from_secs(1000));
        let copy = || simulation.start_copy(u64::MAX);
        checkpoints.offer(at(generation), 20 * bytes_of(&world), &Clock::manual(), copy).unwrap();
    }
    assert_eq!(checkpoints.kept.len(), 21);
    for back in [0, 1, 10, 100, 1000] {
        assert!(checkpoints.latest_up_to(&at(1000 - back)).0 >= at(1000u32.saturating_sub(3 * back)), "{back} back");
    }
}
