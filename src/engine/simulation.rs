//! A world in motion.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Drawable, Engine, EngineKind, Options, Run, Scene, Setup, choose};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::STEP_EXPONENT;
use crate::memory::Budget;
use crate::world::{Census, Layers, World};

/// A world and the engine that steps it.
///
/// ```
/// use lifescope::{Options, Simulation, World};
///
/// let r_pentomino = World::default().with_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
/// let mut simulation = Simulation::new(&r_pentomino, &Options::default())?;
/// simulation.advance(1103u32)?;
/// assert_eq!(simulation.census()?.population, 116u32.into());
/// # Ok::<(), lifescope::Error>(())
/// ```
pub struct Simulation {
    pub(super) engine: Box<dyn Engine>,
    /// All but the cells.
    pub(super) world: World,
    /// Only where a number of threads was asked for.
    pool: Option<ThreadPool>,
}

impl Simulation {
    /// Loads a world into an engine. To change engines during a run, start another from [`Self::world`].
    pub fn new(world: &World, options: &Options) -> Result<Self> {
        Self::with_setup(world, &Setup::new(options))
    }

    pub(crate) fn with_setup(world: &World, setup: &Setup) -> Result<Self> {
        let pool = setup.threads.map(|threads| ThreadPoolBuilder::new().num_threads(threads.get()).build()).transpose();
        let pool = pool.map_err(|error| Error::new(ErrorKind::Io, format!("cannot start the threads: {error}")))?;
        let engine = within(pool.as_ref(), || choose::start(world, setup))?;
        Ok(Self { engine, world: World { layers: Layers::default(), ..world.clone() }, pool })
    }

    /// The engine that holds the world now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// The generation counter.
    pub fn generation(&self) -> &BigUint {
        &self.world.generation
    }

    /// Steps exactly this many generations, up to 2^1024. After an error the world is at its last good generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<()> {
        self.advance_with(generations, &AtomicBool::new(false), |_| {})
    }

    /// Like [`Self::advance`], but gives `progress` the generation reached several times a second, and returns
    /// early, at some whole generation, once `cancel` is set.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        cancel: &AtomicBool,
        mut progress: impl FnMut(&BigUint),
    ) -> Result<()> {
        let generations = generations.into();
        if generations > BigUint::from(1u32) << STEP_EXPONENT {
            return Err(Error::too_large(format!(
                "the number of generations is too large: the limit is 2^{STEP_EXPONENT}"
            )));
        }
        let target = self.generation() + generations;
        while *self.generation() < target && !cancel.load(Ordering::Relaxed) {
            self.advance_for(&(&target - self.generation()), cancel, Duration::from_millis(100))?;
            progress(self.generation());
        }
        Ok(())
    }

    /// Works toward `generations`, which is not zero, for about `time`. Hashlife may have nothing to show for it yet.
    pub(crate) fn advance_for(&mut self, generations: &BigUint, cancel: &AtomicBool, time: Duration) -> Result<()> {
        let mut run = Run::new(generations.clone(), cancel, Instant::now() + time);
        let outcome = within(self.pool.as_ref(), || self.engine.advance(&mut run));
        self.world.generation += generations - run.remaining();
        outcome
    }

    /// Counts the cells where the engine keeps them.
    pub fn census(&self) -> Result<Census> {
        within(self.pool.as_ref(), || self.engine.census())
    }

    /// The current generation, to keep, save or give to another engine.
    pub fn world(&self) -> Result<World> {
        Ok(World { layers: self.engine.layers()?, ..self.world.clone() })
    }

    /// The current generation, to draw, with its counts.
    pub(crate) fn scene(&self) -> Result<(Scene, Census)> {
        within(self.pool.as_ref(), || {
            let scene = self.engine.scene()?;
            // A sparse engine has just made a tree, which is quicker to count than to make again.
            let census = match scene.clone() {
                Scene { live: Drawable::Host(live), obstacles: Drawable::Host(obstacles) } => {
                    Layers { live, obstacles }.census(Budget::UNLIMITED)?
                }
                #[cfg(feature = "gpu")]
                _ => self.engine.census()?,
            };
            Ok((scene, census))
        })
    }

    /// The graphics adapter that steps the world, if one does.
    pub(crate) fn adapter(&self) -> Option<String> {
        self.engine.adapter()
    }
}

fn within<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation({}, {:?})", self.engine(), self.world)
    }
}
