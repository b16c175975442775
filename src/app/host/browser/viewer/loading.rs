//! Reads a viewer's pattern, and makes the workspace that shows it. All of this runs in a job.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::attributes::{LoopChoice, ViewerAttributes};
use crate::app::files::link::Link;
use crate::app::session::job::Waker;
use crate::app::session::workspace::Workspace;
use crate::engine::{Purpose, Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::numbers::abridged;
use crate::platform::Instant;
use crate::platform::files::{self, File};
use crate::world::World;

/// What a viewer opens with, and what Reset goes back to.
pub(super) struct ViewerStart {
    pub(super) world: World,
    pub(super) link: Link,
    pub(super) attributes: ViewerAttributes,
    pub(super) setup: Setup,
}

impl ViewerStart {
    /// Steps `world` to the link's generation, or as far as it gets before `stop` is set. That is done here instead of
    /// on the playback thread, because the page's later calls must find the world already there.
    pub(super) fn new(
        mut world: World,
        mut link: Link,
        attributes: ViewerAttributes,
        setup: Setup,
        stop: &AtomicBool,
    ) -> Result<Arc<Self>> {
        let setup = Setup { engine: link.engine.unwrap_or(EngineKind::Auto), ..setup };
        let too_early = |name: &str, start: &BigUint| {
            Error::invalid(format!("{name}: the pattern starts at generation {}", abridged(start.clone())))
        };
        let goal = link.generation.take();
        let start = goal.as_ref().unwrap_or(world.generation());
        if matches!(&attributes.looping, Some(LoopChoice::At(end)) if end <= start) {
            return Err(too_early("loop", start));
        }
        if let Some(goal) = goal {
            let ahead = goal.checked_sub(world.generation());
            let (ahead, metadata) =
                (ahead.ok_or_else(|| too_early("generation", world.generation()))?, world.metadata().clone());
            world = advanced(world, ahead, &setup, stop)?.0.into_world()?.with_metadata(metadata);
            // The link keeps a generation, so that a script's `STARTFROM` gives way to it.
            link.generation = Some(world.generation().clone());
        }
        Ok(Arc::new(Self { world, link, attributes, setup }))
    }

    pub(super) fn workspace(&self, waker: Waker) -> Result<Workspace> {
        let name = self.world.metadata().name.clone().unwrap_or_else(|| self.link.name());
        Workspace::new(self.world.clone(), &name, self.setup.clone(), waker)
    }
}

/// Steps a world as `lifescope run` does, and returns the time that took. Stepping on the playback thread would also
/// draw frames and keep checkpoints on the way.
pub(super) fn advanced(
    world: World,
    generations: BigUint,
    setup: &Setup,
    stop: &AtomicBool,
) -> Result<(Simulation, Duration)> {
    let setup = Setup { purpose: Purpose::Run, expected_generations: generations.to_f64(), ..setup.clone() };
    let mut simulation = Simulation::with_setup(&world, &setup)?;
    drop(world);
    let started = Instant::now();
    simulation.advance_with(generations, stop, |_| {})?;
    Ok((simulation, started.elapsed()))
}

/// Reads a fetched file, and removes it from the worker's file system.
pub(super) fn take_file(path: &Path, setup: &Setup) -> Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    files::remove(path);
    setup.budget.with_limit(setup.budget.limit() / 4).require(files::length_of(&file), "the file")?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
