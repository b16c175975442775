//! The stepping thread. It works in short slices, so that it is never long from the next command.

mod cells;

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::history::Direction;
use super::pace::Pace;
use super::publisher::Publisher;
use super::timeline::Timeline;
use super::{Command, Errand, News, Status, Target};
use crate::error::{Error, Result};
use crate::numbers::abridged;

const SLICE: Duration = Duration::from_millis(30);
/// An errand that is over within this time is one jump: nothing is shown or edited on the way.
const BLINK: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// The generations of one tick, while running.
    Tick,
    Step,
    /// The way to it lies through generations that the person did not ask to see.
    Return,
}

pub(super) struct Stepper {
    timeline: Timeline,
    publisher: Publisher,
    pace: Pace,
    is_running: bool,
    errand: Option<(Errand, Purpose)>,
    announces: bool,
    /// Commands that wait for the errand, because they are meant for where it ends.
    waiting: VecDeque<Command>,
}

impl Stepper {
    pub(super) fn new(timeline: Timeline, publisher: Publisher) -> Self {
        Self {
            timeline,
            publisher,
            pace: Pace::new(),
            is_running: false,
            errand: None,
            announces: false,
            waiting: VecDeque::new(),
        }
    }

    pub(super) fn serve(mut self, inbox: &Receiver<Command>) {
        loop {
            let patience = match (&self.errand, self.is_running) {
                (Some(_), _) => Duration::ZERO,
                (None, true) => self.pace.next_tick.saturating_duration_since(Instant::now()),
                (None, false) => Duration::MAX,
            };
            match inbox.recv_timeout(patience) {
                Err(RecvTimeoutError::Disconnected) => return,
                Ok(Command::Stop) => self.stop(),
                Ok(command) => self.waiting.push_back(command),
                Err(RecvTimeoutError::Timeout) => self.attempt(Self::work),
            }
            while let Some(next) = self.waiting.front()
                && !(next.needs_cells() && self.is_in_between())
                && let Some(command) = self.waiting.pop_front()
            {
                self.take(command);
            }
        }
    }

    /// Whether the present is only on the way to where the person takes the world to be.
    fn is_in_between(&self) -> bool {
        self.errand.as_ref().is_some_and(|(errand, purpose)| match purpose {
            Purpose::Tick => false,
            Purpose::Step => errand.started.elapsed() < BLINK,
            Purpose::Return => true,
        })
    }

    /// After an error the world stops where it is.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        let engine = self.timeline.chosen_engine();
        let outcome = work(self);
        if engine != self.timeline.chosen_engine() {
            self.publisher.tell(News::EngineReplaced(engine));
        }
        if let Err(error) = outcome {
            self.halt();
            // The last good generation is worth showing, but a lost device has none.
            let _ = self.publisher.show(&mut self.timeline);
            self.publisher.tell(News::Stopped(error));
            self.report_with(|status| status.is_running = false);
        }
    }

    fn take(&mut self, command: Command) {
        let edits = command.edits();
        if let Err(error) = self.obey(command) {
            self.publisher.tell(News::Refused(error));
        }
        if self.errand.as_ref().is_none_or(|(_, purpose)| edits && *purpose != Purpose::Return) {
            self.attempt(|stepper| stepper.publisher.show(&mut stepper.timeline));
        }
        self.report_with(|status| status.edits_to_come -= u32::from(edits));
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Run => {
                self.is_running = true;
                self.pace.restart();
            }
            Command::Stop => self.publisher.shared.cancel.store(false, Ordering::Relaxed),
            Command::Go(target) => self.go(target)?,
            Command::Faster => self.repace(|pace| pace.choose(pace.speed().faster())),
            Command::Slower => self.repace(|pace| pace.choose(pace.speed().slower())),
            Command::Hyperspeed(is_on) => self.repace(|pace| pace.set_hyper(is_on)),
            Command::Edit(edit, gesture) => self.edit(&edit, gesture)?,
            Command::Reshape(shape) => {
                self.publisher.withdraw();
                self.timeline.reshape(shape)?;
                self.forget_populations_after(&self.timeline.history.end);
            }
            Command::Undo => self.switch(Direction::Undo),
            Command::Redo => self.switch(Direction::Redo),
            Command::Read(part, reply) => drop(reply.send(self.read(part))),
        }
        Ok(())
    }

    /// What waited for the end of a return is dropped with it, or it would happen at a generation that nobody saw.
    fn stop(&mut self) {
        let is_astray = self.errand.as_ref().is_some_and(|(_, purpose)| *purpose == Purpose::Return);
        self.halt();
        let edits = |waiting: &VecDeque<Command>| waiting.iter().filter(|command| command.edits()).count() as u32;
        let before = edits(&self.waiting);
        self.waiting.retain(|command| {
            !(matches!(command, Command::Run | Command::Go(_)) || (is_astray && command.needs_cells()))
        });
        let dropped = before - edits(&self.waiting);
        if dropped > 0 {
            self.publisher
                .tell(News::Refused(Error::invalid("the edits that were waiting for that step have been dropped")));
            self.report_with(|status| status.edits_to_come -= dropped);
        }
        self.waiting.push_front(Command::Stop);
    }

    fn halt(&mut self) {
        (self.is_running, self.errand) = (false, None);
    }

    /// What was due at the old pace lapses.
    fn repace(&mut self, change: impl FnOnce(&mut Pace)) {
        self.errand.take_if(|(_, purpose)| *purpose == Purpose::Tick);
        change(&mut self.pace);
    }

    fn go(&mut self, target: Target) -> Result<()> {
        let (start, now) = (self.timeline.start().clone(), self.timeline.generation().clone());
        let pending = self.errand.as_ref().filter(|(_, purpose)| *purpose != Purpose::Tick);
        // Back is from the generation that is shown, which is not the goal of a long step.
        let pending = pending.filter(|_| !matches!(target, Target::Back) || self.is_in_between());
        let base = pending.map_or(now, |(errand, _)| errand.goal.clone());
        self.is_running = false;
        let announces = matches!(target, Target::Ahead(_) | Target::Generation(_));
        let goal = match target {
            Target::Step => base + 1u32,
            Target::BigStep => base + self.pace.speed().big_step(),
            Target::Ahead(generations) => base + generations,
            Target::Back => base.max(&start + 1u32) - 1u32,
            Target::Generation(early) if early < start => {
                self.halt();
                return Err(Error::invalid(format!("this run starts at generation {}", abridged(start))));
            }
            Target::Generation(goal) | Target::Scrub(goal) => goal.max(start),
            Target::Reset => return self.reset(),
        };
        self.set_out(goal, Purpose::Step);
        self.announces = announces;
        Ok(())
    }

    fn set_out(&mut self, goal: BigUint, purpose: Purpose) {
        let from = self.timeline.generation().clone();
        let was_returning = self.errand.as_ref().is_some_and(|(_, purpose)| *purpose == Purpose::Return);
        let purpose = if goal < from || was_returning { Purpose::Return } else { purpose };
        if purpose != Purpose::Tick {
            self.pace.restart();
        }
        self.announces = false;
        self.errand = Some((Errand { reached: from.clone(), from, goal, started: Instant::now() }, purpose));
    }

    fn reset(&mut self) -> Result<()> {
        self.halt();
        let start = self.timeline.start().clone();
        self.timeline.jump_toward(&start)?;
        self.timeline.advance_toward(&start, &self.publisher.shared.cancel, SLICE)?;
        self.timeline.forget_later_edits();
        self.forget_populations_after(&self.timeline.history.end);
        self.pace.set_hyper(self.pace.is_hyper());
        Ok(())
    }

    fn work(&mut self) -> Result<()> {
        if self.errand.is_none() {
            let goal = self.timeline.generation() + self.pace.tick();
            self.set_out(goal, Purpose::Tick);
        }
        let Some((errand, purpose)) = &mut self.errand else { return Ok(()) };
        if *purpose != Purpose::Tick {
            self.timeline.jump_toward(&errand.goal)?;
        }
        let before = self.timeline.generation().clone();
        self.timeline.advance_toward(&errand.goal, &self.publisher.shared.cancel, SLICE)?;
        if *purpose != Purpose::Return {
            self.pace.count(self.timeline.generation() - &before);
        }
        (errand.from, errand.reached) = (before.min(errand.from.clone()), self.timeline.generation().clone());

        let has_arrived = self.timeline.is_at(&errand.goal);
        let done = self.errand.take_if(|_| has_arrived);
        if has_arrived || (!self.is_in_between() && Instant::now() >= self.publisher.next_showing) {
            self.publisher.show(&mut self.timeline)?;
        }
        if let Some((errand, _)) = done.filter(|_| self.announces) {
            self.publisher.tell(News::Arrived(errand.goal, errand.started.elapsed()));
        }
        // While running, the wait for the next tick is part of the time.
        let end = if self.is_running && has_arrived { self.pace.next_tick.max(Instant::now()) } else { Instant::now() };
        let rate = self.pace.take_rate(end, has_arrived && !self.is_running);
        self.report_with(|status| status.rate = rate.or(status.rate));
        Ok(())
    }

    fn report_with(&self, change: impl FnOnce(&mut Status)) {
        self.publisher.report(&self.timeline, |status| {
            status.errand =
                self.errand.clone().filter(|(_, purpose)| *purpose != Purpose::Tick).map(|(errand, _)| errand);
            (status.speed, status.is_hyper) = (self.pace.speed(), self.pace.is_hyper());
            change(status);
        });
    }
}
