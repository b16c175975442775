//! Worlds that are kept along the way, so that going back need not start from the beginning.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::edit_history::Moment;
use crate::cells::Plane;
use crate::engine::{PendingWorld, Polled};
use crate::error::{ErrorKind, Result};
use crate::numbers::distance;
use crate::platform::Clock;
use crate::world::World;

/// The most checkpoints that are kept, however small they are.
const MOST_CHECKPOINTS: usize = 128;
/// The least time spent stepping between two checkpoints.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(40);
/// Keeps checkpoints from slowing the run. The stepping time between two is at least
/// `the time to take one * STEPPING_RATIO`.
const STEPPING_RATIO: u32 = 16;
/// A rough rate of filling new memory, which is used to estimate what a checkpoint costs. A checkpoint that shares the
/// engine's planes seems free, but the engine must later allocate new ones.
const BYTES_A_SECOND: f64 = 2e9;

pub(super) struct Checkpoints {
    /// The checkpoints, in order of time. The first is the start of the run, which is never dropped to save memory.
    kept: Vec<(Moment, World)>,
    /// The world with which the run began, if running backward has since moved the start to an earlier one.
    first_start: Option<World>,
    /// The checkpoint that will become the start of the run when the oldest edits have to be forgotten. It is never
    /// dropped to save memory.
    next_start: Option<Moment>,
    /// The time that it would take to get from the last checkpoint to the present.
    work: Duration,
    /// The amount of `work` after which the next checkpoint is due.
    interval: Duration,
    /// A checkpoint that is on its way from a graphics device, and the time that this thread has spent on it.
    arriving: Option<(Moment, PendingWorld, Duration)>,
}

impl Checkpoints {
    pub(super) fn new(start: World) -> Self {
        let moment = Moment { generation: start.generation().clone(), edits: 0 };
        Self {
            kept: vec![(moment, start)],
            first_start: None,
            next_start: None,
            work: Duration::ZERO,
            interval: SHORTEST_INTERVAL,
            arriving: None,
        }
    }

    pub(super) fn start(&self) -> &BigUint {
        &self.kept[0].0.generation
    }

    /// The world with which the run began.
    pub(super) fn start_world(&self) -> &World {
        self.first_start.as_ref().unwrap_or(&self.kept[0].1)
    }

    /// Makes `world`, which leads to the start of the run, the new start.
    pub(super) fn move_start_back(&mut self, world: World) {
        let moment = Moment { generation: world.generation().clone(), edits: 0 };
        let (old_moment, old) = std::mem::replace(&mut self.kept[0], (moment, world));
        if self.first_start.is_none() || self.next_start.as_ref() == Some(&old_moment) {
            self.insert(old_moment, old.clone());
            self.first_start.get_or_insert(old);
        }
    }

    /// Returns the last checkpoint that is not after `moment`, or else the start.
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

    /// Starts a checkpoint of the present, if enough work has been done since the last. `copy` returns `None` if the
    /// copy would not fit in `allowance` bytes.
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
            self.interval = self.interval.max(clock.since(started) * STEPPING_RATIO);
        }
        self.poll(allowance, &now.generation, clock)
    }

    pub(super) fn is_copying(&self) -> bool {
        self.arriving.is_some()
    }

    /// Carries on with the checkpoint that is on its way. Once it has arrived, the checkpoints are thinned to
    /// `allowance` bytes.
    pub(super) fn poll(&mut self, allowance: u64, now: &BigUint, clock: &Clock) -> Result<()> {
        let Some((moment, mut pending, cost)) = self.arriving.take() else { return Ok(()) };
        let started = clock.now();
        let arrived = match pending.poll() {
            // The copy is lost with its device. If the present is lost too, the document finds that out by itself.
            Err(error) if error.kind() == ErrorKind::Device => return Ok(()),
            outcome => outcome?,
        };
        let cost = cost + clock.since(started);
        let Polled::Ready(world) = arrived else {
            self.arriving = Some((moment, pending, cost));
            return Ok(());
        };
        let cost = cost + Duration::from_secs_f64(bytes_of(&world) as f64 / BYTES_A_SECOND);
        self.interval = SHORTEST_INTERVAL.max(cost * STEPPING_RATIO);
        self.insert(moment, world);
        self.thin(allowance, now);
        Ok(())
    }

    /// Drops the least useful checkpoints, until those that may be dropped fit in `allowance` bytes.
    pub(super) fn thin(&mut self, allowance: u64, now: &BigUint) {
        self.arriving.take_if(|_| allowance == 0);
        let droppable_bytes = |all: &Self| all.droppable().map(|at| bytes_of(&all.kept[at].1)).sum::<u64>();
        while (self.kept.len() > MOST_CHECKPOINTS || droppable_bytes(self) > allowance)
            && let Some(at) = self.least_useful(now)
        {
            self.kept.remove(at);
        }
    }

    /// The bytes of the worlds that cannot be dropped to save memory: the start, `first_start` and `next_start`.
    pub(super) fn fixed_bytes(&self) -> u64 {
        let next_start = self.next_start.iter().map(|moment| self.latest_up_to(moment));
        self.kept[..1].iter().chain(next_start).map(|(_, world)| world).chain(&self.first_start).map(bytes_of).sum()
    }

    pub(super) fn has_next_start(&self) -> bool {
        self.next_start.is_some()
    }

    pub(super) fn set_next_start(&mut self, moment: Moment, world: World) {
        self.next_start = Some(moment.clone());
        self.insert(moment, world);
    }

    /// Makes the checkpoint at `next_start` the start of the run, and drops those before it. The count of edits in each
    /// remaining moment is then reduced to count from there. Returns the new start's moment as it was before that.
    pub(super) fn advance_start(&mut self) -> Option<Moment> {
        let start = self.next_start.take()?;
        (self.arriving, self.first_start) = (None, None);
        self.kept.retain(|(kept, _)| *kept >= start);
        self.kept.iter_mut().for_each(|(kept, _)| kept.edits -= start.edits);
        Some(start)
    }

    pub(super) fn insert(&mut self, moment: Moment, world: World) {
        if let Err(at) = self.kept.binary_search_by(|(kept, _)| kept.cmp(&moment)) {
            self.kept.insert(at, (moment, world));
        }
    }

    /// Lists the indices of the checkpoints that thinning may drop.
    fn droppable(&self) -> impl Iterator<Item = usize> {
        (1..self.kept.len()).filter(|&at| self.next_start.as_ref() != Some(&self.kept[at].0))
    }

    /// Returns the index of the checkpoint that is best dropped: the one with the least
    /// `gap that it would leave / distance from the present`. Checkpoints thus stay close together near the present,
    /// and are sparse far from it.
    fn least_useful(&self, now: &BigUint) -> Option<usize> {
        let apart = |a: &BigUint, b: &BigUint| distance(a, b).to_f64().unwrap_or(f64::MAX).min(f64::MAX);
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
