//! Steps a world on a thread of its own, at a chosen pace, and shows the last finished generation to whoever asks.
//! Nothing here waits for a step, and nothing here knows of a window.

mod speed;
mod stepper;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;

use num_bigint::BigUint;

pub(crate) use self::speed::Speed;
use self::stepper::Stepper;
use crate::engine::{EngineKind, Scene, Setup};
use crate::error::{Error, Result};
use crate::world::{Census, World};

/// One finished generation.
pub(crate) struct Frame {
    /// Different for every frame of a playback.
    pub(crate) serial: u64,
    pub(crate) scene: Scene,
    pub(crate) census: Census,
    pub(crate) generation: BigUint,
    pub(crate) engine: EngineKind,
    pub(crate) adapter: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Status {
    /// Held only while it is drawn: a dense engine cannot reuse its memory until then.
    pub(crate) frame: Arc<Frame>,
    pub(crate) is_running: bool,
    /// The generation at which the single steps that were asked for will end.
    pub(crate) goal: Option<BigUint>,
    /// Generations a second, as measured over the last moments of stepping.
    pub(crate) rate: Option<f64>,
    /// Why stepping stopped, until it is next tried.
    pub(crate) error: Option<Error>,
}

enum Command {
    Run,
    Stop,
    Step(BigUint),
    SetSpeed(Speed),
    Reset,
    Quit,
}

struct Shared {
    status: Mutex<Status>,
    /// Set with a command that ends the step in hand, and cleared when that command is taken.
    cancel: AtomicBool,
}

impl Shared {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Playback {
    shared: Arc<Shared>,
    commands: mpsc::Sender<Command>,
    thread: Option<JoinHandle<()>>,
    speed: Speed,
}

impl Playback {
    /// Loads the world, paused. `changed` is called from the other thread whenever there is a new status.
    pub(crate) fn new(world: World, setup: Setup, changed: impl Fn() + Send + 'static) -> Result<Self> {
        let stepper = Stepper::new(world, Setup { is_watched: true, ..setup }, Box::new(changed))?;
        let (shared, (commands, inbox)) = (stepper.shared(), mpsc::channel());
        let thread = std::thread::Builder::new().name("stepper".into()).spawn(move || stepper.serve(&inbox))?;
        Ok(Self { shared, commands, thread: Some(thread), speed: Speed::default() })
    }

    pub(crate) fn status(&self) -> Status {
        self.shared.status().clone()
    }

    pub(crate) fn speed(&self) -> Speed {
        self.speed
    }

    pub(crate) fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.send(Command::SetSpeed(speed));
    }

    pub(crate) fn run(&self) {
        self.shared.status().is_running = true;
        self.send(Command::Run);
    }

    /// Stops running, and gives up any step in hand at the generation that it has reached.
    pub(crate) fn stop(&self) {
        self.interrupt(Command::Stop);
    }

    /// Stops running, and makes this many generations after any that are still to be made.
    pub(crate) fn step(&self, generations: BigUint) {
        self.shared.status().is_running = false;
        self.send(Command::Step(generations));
    }

    /// Returns to the world as it was loaded, paused.
    pub(crate) fn reset(&self) {
        self.interrupt(Command::Reset);
    }

    fn interrupt(&self, command: Command) {
        self.shared.status().is_running = false;
        self.shared.cancel.store(true, Ordering::Relaxed);
        self.send(command);
    }

    fn send(&self, command: Command) {
        // The thread listens until it is told to quit.
        let _ = self.commands.send(command);
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.interrupt(Command::Quit);
        self.thread.take().map(JoinHandle::join);
    }
}
