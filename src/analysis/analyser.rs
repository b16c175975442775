//! [`Analyser`], the public entry point for identifying a pattern and for taking a census of its objects.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use num_bigint::BigUint;

use super::batch::for_each_seed;
use super::census_taker::CensusTaker;
use super::identify::{describe, search};
use super::identity::{Cycle, Identity};
use super::marks::{rule_of_objects, without_marks};
use super::objects::{Classifier, ObjectCensus, ObjectCount};
use super::pastes::after_last_paste;
use super::runner::{Runner, saturated};
use crate::cells::geometry::Point;
use crate::engine::{Options, Purpose, Setup, Simulation};
use crate::error::Result;
use crate::platform::threads;
use crate::world::{Soups, World};

/// The default limit on the generations within which a world must settle to be identified.
pub(crate) const IDENTIFY_GENERATIONS: u64 = 20_000;
/// The default limit on the generations within which a world must settle to have its objects counted.
pub(crate) const CENSUS_GENERATIONS: u64 = 100_000;

/// Converts the generations stepped so far to a fraction from 0 to 1, for a progress bar. A search usually ends far
/// short of its limit, so the scale is logarithmic.
pub(crate) fn share_of_search(stepped: u64, max_generations: u64) -> f64 {
    /// The most generations stepped, as a multiple of the limit: a search may run to twice the limit, and replay it
    /// all.
    const MOST_STEPS: f64 = 4.0;
    ((stepped as f64).ln_1p() / (MOST_STEPS * max_generations.max(1) as f64).ln_1p()).min(1.0)
}

/// Identifies worlds and counts their objects. [`World::identify`] and [`World::object_census`] use the default one.
///
/// ```
/// use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
///
/// use lifescope::{Analyser, ErrorKind, Options, World};
///
/// let r_pentomino = World::default().with_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
/// let (cancel, progress) = (AtomicBool::new(false), AtomicU64::new(0));
/// let analyser = Analyser::new(&Options::default()).cancelled_by(&cancel).reporting_to(&progress);
/// assert_eq!(analyser.clone().max_generations(500).identify(&r_pentomino)?.fate, None);
/// assert!(progress.load(Ordering::Relaxed) >= 500);
///
/// cancel.store(true, Ordering::Relaxed);
/// assert_eq!(analyser.identify(&r_pentomino).unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Clone)]
pub struct Analyser<'a> {
    setup: Setup,
    max_generations: Option<u64>,
    census_after: Option<BigUint>,
    cancel: &'a AtomicBool,
    progress: Option<&'a AtomicU64>,
}

impl<'a> Analyser<'a> {
    /// Creates an analyser whose simulations use these options.
    pub fn new(options: &Options) -> Self {
        Self::with_setup(Setup::new(options))
    }

    pub(crate) fn with_setup(setup: Setup) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { setup, max_generations: None, census_after: None, cancel: &NEVER, progress: None }
    }

    /// Sets the generations within which a world must settle. The defaults are 20,000 for identification and 100,000
    /// for a census.
    pub fn max_generations(self, most: u64) -> Self {
        Self { max_generations: Some(most), ..self }
    }

    /// Makes a census count the objects after exactly this many generations, whether or not the world has settled.
    ///
    /// ```
    /// use lifescope::{Analyser, World};
    ///
    /// let r_pentomino = World::default().with_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
    /// let census = Analyser::default().census_after(0u32).census(&r_pentomino)?;
    /// assert_eq!((census.total(), census.unresolved), (0, 1));
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn census_after(self, generations: impl Into<BigUint>) -> Self {
        Self { census_after: Some(generations.into()), ..self }
    }

    /// Sets a flag that cancels the work. Soon after it becomes true, the work ends with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancelled_by(self, cancel: &'a AtomicBool) -> Self {
        Self { cancel, ..self }
    }

    /// Sets a counter of progress. A census of soups adds the soups that it finishes, and other work adds the
    /// generations that it steps. A search steps some generations twice.
    pub fn reporting_to(self, progress: &'a AtomicU64) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Finds what a world is, and what becomes of it. A world with [pastes to come](World::next_paste) is first run to
    /// the last of them, as it is for a census. That fails if they do not end within the limit on generations.
    pub fn identify(&self, world: &World) -> Result<Identity> {
        let most = self.max_generations.unwrap_or(IDENTIFY_GENERATIONS);
        self.run(|runner| {
            let plain = without_marks(&runner, &after_last_paste(&runner, world, most)?)?;
            let skipped = saturated(&(plain.generation() - world.generation()));
            let mut classifier = Classifier::new(rule_of_objects(&plain), &runner.setup);
            let found = search(&runner, &plain, most.saturating_sub(skipped), classifier.as_mut())?;
            let mut identity = describe(&runner, &plain, most, classifier.as_ref(), found)?;
            identity.cycle.iter_mut().for_each(|cycle| cycle.settles_after += skipped);
            identity.fate.iter_mut().for_each(|fate| fate.settles_after += skipped);
            Ok(identity)
        })
    }

    /// Returns the cycle of the whole world, or `None` unless the world is already in that cycle.
    pub(super) fn cycle(&self, world: &World) -> Result<Option<Cycle>> {
        let most = self.max_generations.unwrap_or(IDENTIFY_GENERATIONS);
        self.run(|runner| {
            let plain = without_marks(&runner, world)?;
            let cycle = search(&runner, &plain, most, None)?.cycle;
            Ok(cycle.filter(|cycle| cycle.settles_after == 0 && plain.generation() == world.generation()))
        })
    }

    /// Runs a world until it settles, and counts its objects. The rule must have two states, or be a Generations rule.
    ///
    /// ```
    /// use lifescope::{Analyser, World};
    ///
    /// let row = World::default().with_cells((0..10).map(|x| (x, 0)))?;
    /// let census = Analyser::default().census(&row)?;
    /// assert_eq!(census.get("xp15_4r4z4r4").and_then(|object| object.name), Some("pentadecathlon"));
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn census(&self, world: &World) -> Result<ObjectCensus> {
        self.run(|runner| self.census_by(&mut CensusTaker::new(runner.clone()), &runner, world))
    }

    /// Takes a census of the soup of each seed, on all cores, and returns the sum.
    ///
    /// ```
    /// use lifescope::{Analyser, Grid, Soups, World};
    ///
    /// let soups = Soups::new(World::default(), Grid::new(16, 16)?, 0.5)?;
    /// let census = Analyser::default().census_of_soups(&soups, 0..20)?;
    /// let rarest = census.objects().next_back().expect("soups leave ash");
    /// let soup = soups.world(rarest.seed.expect("each object of a soup has a seed"))?;
    /// assert!(soup.object_census()?.get(&rarest.apgcode).is_some());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn census_of_soups(&self, soups: &Soups, seeds: Range<u64>) -> Result<ObjectCensus> {
        let mut sum = ObjectCensus::default();
        self.add_soups(soups, seeds, &mut sum).map(|()| sum)
    }

    /// Adds the census of each seed's soup to `sum`. After an error, `sum` holds every soup before some seed, and no
    /// other.
    pub(crate) fn add_soups(&self, soups: &Soups, seeds: Range<u64>, sum: &mut ObjectCensus) -> Result<()> {
        let start = |setup: Setup| {
            let runner = Runner::new(&setup, self.cancel, None);
            let mut taker = CensusTaker::for_soups(runner.clone());
            move |seed| Ok(self.census_by(&mut taker, &runner, &soups.world(seed)?)?.with_seed(seed))
        };
        let loan = self.setup.budget.with_borrowed_ledger();
        for_each_seed(seeds, &Setup { budget: loan.budget, ..self.setup.clone() }, start, |_, census| {
            sum.merge(census);
            if let Some(progress) = self.progress {
                progress.fetch_add(1, Ordering::Relaxed);
            }
            Ok(())
        })
    }

    /// Finds the object at `cell`, or just beside it, and the generation in which it has the cells that are given.
    pub(crate) fn object_at(&self, world: &World, cell: &Point) -> Result<Option<(ObjectCount, BigUint)>> {
        self.run(|runner| CensusTaker::new(runner).object_at(&world.clone().without_pastes(), cell))
    }

    /// Takes one world's census, once the world has settled or else after the generations given to `census_after`.
    fn census_by(&self, taker: &mut CensusTaker, runner: &Runner, world: &World) -> Result<ObjectCensus> {
        let Some(generations) = &self.census_after else {
            let most = self.max_generations.unwrap_or(CENSUS_GENERATIONS);
            let pasted = after_last_paste(runner, world, most)?;
            return taker.count_when_settled(&pasted, most - saturated(&(pasted.generation() - world.generation())));
        };
        if *generations == BigUint::ZERO {
            return taker.count_now(&world.clone().without_pastes());
        }
        taker.check_rule(world)?;
        let mut simulation = Simulation::with_setup(world, &Setup { purpose: Purpose::Run, ..runner.setup.clone() })?;
        runner.advance_reporting(&mut simulation, generations)?;
        taker.count_now(&simulation.into_world()?.without_pastes())
    }

    /// Runs all of `work` inside a thread pool. An analysis makes many short steps, and handing each to the pool
    /// separately would cost more than the step.
    fn run<T: Send>(&self, work: impl FnOnce(Runner) -> Result<T> + Send) -> Result<T> {
        let loan = self.setup.budget.with_borrowed_ledger();
        let work =
            || work(Runner::new(&Setup { budget: loan.budget, ..self.setup.clone() }, self.cancel, self.progress));
        match (self.setup.threads, rayon::current_thread_index()) {
            (None, Some(_)) => work(),
            (threads, _) => threads::pool(threads)?.install(work),
        }
    }
}

impl Default for Analyser<'_> {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}

impl std::fmt::Debug for Analyser<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analyser").field("max_generations", &self.max_generations).finish_non_exhaustive()
    }
}

impl World {
    /// Finds what this world is, and what becomes of it. [`Analyser`] has the options, and [`Identity`] an example.
    pub fn identify(&self) -> Result<Identity> {
        Analyser::default().identify(self)
    }

    /// Counts the objects that this world settles into. [`Analyser`] has the options, and [`ObjectCensus`] an example.
    pub fn object_census(&self) -> Result<ObjectCensus> {
        Analyser::default().census(self)
    }
}
