//! The stepping thread. It works in short slices, so that it is never long from the next command.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Command, Frame, Shared, Speed, Status};
use crate::engine::{Setup, Simulation};
use crate::error::Result;
use crate::world::World;

const SLICE: Duration = Duration::from_millis(30);
/// In the middle of a long step, showing generations takes at most one part of the time to this many.
const STEPPING_PARTS: u32 = 8;
const RATE_PERIOD: Duration = Duration::from_millis(500);

pub(super) struct Stepper {
    start: World,
    setup: Setup,
    /// Absent only if a reset has failed.
    simulation: Option<Simulation>,
    shared: Arc<Shared>,
    changed: Box<dyn Fn() + Send>,
    speed: Speed,
    is_running: bool,
    /// Generations that are due.
    pending: BigUint,
    next_tick: Instant,
    /// The earliest time to show a generation in the middle of a step.
    next_showing: Instant,
    /// The start of the stretch over which the rate is being measured, and the generations since.
    measure: (Instant, BigUint),
}

impl Stepper {
    pub(super) fn new(start: World, setup: Setup, changed: Box<dyn Fn() + Send>) -> Result<Self> {
        let simulation = Simulation::with_setup(&start, &setup)?;
        let status =
            Status { frame: frame_of(&simulation, 0)?, is_running: false, goal: None, rate: None, error: None };
        let now = Instant::now();
        Ok(Self {
            start,
            setup,
            simulation: Some(simulation),
            shared: Arc::new(Shared { status: Mutex::new(status), cancel: AtomicBool::new(false) }),
            changed,
            speed: Speed::default(),
            is_running: false,
            pending: BigUint::ZERO,
            next_tick: now,
            next_showing: now,
            measure: (now, BigUint::ZERO),
        })
    }

    pub(super) fn shared(&self) -> Arc<Shared> {
        self.shared.clone()
    }

    pub(super) fn serve(mut self, inbox: &Receiver<Command>) {
        loop {
            let patience = match (self.pending.is_zero(), self.is_running) {
                (false, _) => Duration::ZERO,
                (true, true) => self.next_tick.saturating_duration_since(Instant::now()),
                (true, false) => Duration::MAX,
            };
            let outcome = match inbox.recv_timeout(patience) {
                Ok(Command::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(command) => self.obey(command),
                Err(RecvTimeoutError::Timeout) => self.work(),
            };
            if let Err(error) = outcome {
                (self.is_running, self.pending) = (false, BigUint::ZERO);
                // The last good generation is worth showing, but a lost device has none.
                let _ = self.show();
                self.report(|status| (status.error, status.is_running) = (Some(error), false));
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let was_idle = !self.is_running && self.pending.is_zero();
        // What was due only because of the pace lapses with any command.
        if self.is_running || matches!(command, Command::Stop | Command::Reset) {
            self.pending = BigUint::ZERO;
        }
        if was_idle || matches!(command, Command::SetSpeed(_)) {
            (self.next_tick, self.measure) = (Instant::now(), (Instant::now(), BigUint::ZERO));
        }
        match command {
            Command::Run => self.is_running = true,
            Command::SetSpeed(speed) => self.speed = speed,
            Command::Step(generations) => (self.is_running, self.pending) = (false, &self.pending + generations),
            Command::Stop | Command::Quit => self.halt(),
            Command::Reset => {
                self.halt();
                // Dropped first, because two engines might not fit.
                self.simulation = None;
                self.simulation = Some(Simulation::with_setup(&self.start, &self.setup)?);
            }
        }
        self.show()?;
        self.report(|status| status.error = None);
        Ok(())
    }

    fn halt(&mut self) {
        self.is_running = false;
        self.shared.cancel.store(false, Ordering::Relaxed);
    }

    fn work(&mut self) -> Result<()> {
        if self.pending.is_zero() {
            self.pending = self.speed.generations_a_tick();
            // Ticks that were missed are not made up for.
            self.next_tick = (self.next_tick + self.speed.interval()).max(Instant::now());
        }
        let simulation = match &mut self.simulation {
            Some(simulation) => simulation,
            empty => empty.insert(Simulation::with_setup(&self.start, &self.setup)?),
        };
        let before = simulation.generation().clone();
        simulation.advance_for(&self.pending, &self.shared.cancel, SLICE)?;
        let made = simulation.generation() - before;
        self.pending -= &made;
        self.measure.1 += made;
        if self.pending.is_zero() || Instant::now() >= self.next_showing {
            self.show()?;
            let rate = self.take_rate();
            self.report(|status| status.rate = rate.or(status.rate));
        }
        Ok(())
    }

    fn take_rate(&mut self) -> Option<f64> {
        // While running, the wait for the next tick is part of the time.
        let end =
            if self.is_running && self.pending.is_zero() { self.next_tick.max(Instant::now()) } else { Instant::now() };
        let elapsed = end.saturating_duration_since(self.measure.0);
        let is_over = !self.is_running && self.pending.is_zero();
        (!self.measure.1.is_zero() && (is_over || elapsed >= RATE_PERIOD)).then(|| {
            let (_, generations) = std::mem::replace(&mut self.measure, (end, BigUint::ZERO));
            generations.to_f64().unwrap_or(f64::MAX) / elapsed.as_secs_f64()
        })
    }

    /// Makes the current generation the frame, unless it is already.
    fn show(&mut self) -> Result<()> {
        let Some(simulation) = &self.simulation else { return Ok(()) };
        let shown = self.shared.status().frame.clone();
        if shown.generation != *simulation.generation() {
            let started = Instant::now();
            let frame = frame_of(simulation, shown.serial + 1)?;
            self.shared.status().frame = frame;
            self.next_showing = Instant::now() + started.elapsed() * STEPPING_PARTS;
        }
        Ok(())
    }

    fn report(&self, change: impl FnOnce(&mut Status)) {
        let simulation = self.simulation.as_ref().filter(|_| !self.is_running && !self.pending.is_zero());
        let mut status = self.shared.status();
        status.goal = simulation.map(|simulation| simulation.generation() + &self.pending);
        change(&mut status);
        drop(status);
        (self.changed)();
    }
}

fn frame_of(simulation: &Simulation, serial: u64) -> Result<Arc<Frame>> {
    let (scene, census) = simulation.scene()?;
    let generation = simulation.generation().clone();
    Ok(Arc::new(Frame {
        serial,
        scene,
        census,
        generation,
        engine: simulation.engine(),
        adapter: simulation.adapter(),
    }))
}
