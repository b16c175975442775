//! How the threads of a leap share out work, and stop.
//!
//! A thread with nothing to do says so in its mailbox. A thread that has just claimed a batch of nodes, to work out
//! their futures, then leaves half of the batch in that mailbox. Each future is stored in its node, so a task is only a
//! list of nodes, and needs no reply.
//!
//! A thread that is waiting for the futures of nodes of some level takes tasks of that level or below, from any
//! mailbox. So the nodes that it has left unfinished are always of higher levels than those that it waits for, which
//! rules out deadlock.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crossbeam_utils::CachePadded;

use crate::cells::tree::Id;

/// The reason why a leap was left unfinished. Every future that it had found is still remembered.
#[derive(Clone, Copy)]
pub(super) enum Interruption {
    /// A table has no room for another square.
    Full,
    /// The run's deadline has passed, the run was cancelled, or one of the leap's threads has finished or panicked.
    Interrupted,
}

/// Claimed nodes of one level, which one thread has handed to another to work out.
pub(super) struct SharedTask {
    pub(super) level: u32,
    pub(super) ids: Vec<Id>,
}

#[derive(Default)]
struct Mailbox {
    /// The highest level of task that the mailbox's thread would take now, or 0 if that thread is busy.
    wanted_level: AtomicU32,
    /// The lowest level among the tasks in this mailbox, or 0 if it has none.
    offered_level: AtomicU32,
    tasks: Mutex<Vec<SharedTask>>,
}

impl Mailbox {
    fn change_tasks<T>(&self, change: impl FnOnce(&mut Vec<SharedTask>) -> T) -> T {
        let mut tasks: MutexGuard<_> = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = change(&mut tasks);
        self.offered_level.store(tasks.iter().map(|task| task.level).min().unwrap_or(0), Relaxed);
        outcome
    }
}

pub(super) struct Team {
    mailboxes: Vec<CachePadded<Mailbox>>,
    /// The number of threads that are asking for a task.
    idle: CachePadded<AtomicUsize>,
    interruption: OnceLock<Interruption>,
}

impl Team {
    pub(super) fn new(threads: usize) -> Self {
        let mailboxes = (0..threads).map(|_| CachePadded::default()).collect();
        Self { mailboxes, idle: CachePadded::default(), interruption: OnceLock::new() }
    }

    pub(super) fn threads(&self) -> usize {
        self.mailboxes.len()
    }

    /// Stops every thread. Returns the first reason that was given.
    pub(super) fn stop(&self, reason: Interruption) -> Interruption {
        *self.interruption.get_or_init(|| reason)
    }

    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Interruption> {
        self.interruption.get().copied().map_or(Ok(()), Err)
    }

    /// Shares out `claimed`, the nodes of `level` that thread `giver` is about to work on. Each idle thread in turn
    /// gets half of those that remain, as long as both sides get at least `least` nodes.
    #[inline(always)]
    pub(super) fn share(&self, giver: usize, level: u32, claimed: &mut Vec<Id>, least: usize) {
        if claimed.len() < 2 * least || self.idle.load(Relaxed) == 0 {
            return;
        }
        for mailbox in self.mailboxes[giver + 1..].iter().chain(&self.mailboxes[..giver]) {
            let wanted = mailbox.wanted_level.load(Relaxed);
            if claimed.len() >= 2 * least
                && wanted >= level
                && mailbox.wanted_level.compare_exchange(wanted, 0, Relaxed, Relaxed).is_ok()
            {
                self.idle.fetch_sub(1, Relaxed);
                let ids = claimed.split_off(claimed.len() / 2);
                mailbox.change_tasks(|tasks| tasks.push(SharedTask { level, ids }));
            }
        }
    }

    /// Announces that `thread` would take a task of `level` or below. A level of 0 announces that it is busy.
    pub(super) fn ask(&self, thread: usize, level: u32) {
        let wanted = &self.mailboxes[thread].wanted_level;
        if wanted.load(Relaxed) != level {
            match (wanted.swap(level, Relaxed), level) {
                (0, 1..) => self.idle.fetch_add(1, Relaxed),
                (1.., 0) => self.idle.fetch_sub(1, Relaxed),
                _ => 0,
            };
        }
    }

    /// Takes a task of `level` or below from the thread's own mailbox, or from any mailbox if `may_steal` is set.
    pub(super) fn take(&self, thread: usize, level: u32, may_steal: bool) -> Option<SharedTask> {
        let mailboxes = self.mailboxes[thread..].iter().chain(&self.mailboxes[..thread]);
        let mailboxes = mailboxes.take(if may_steal { self.mailboxes.len() } else { 1 });
        mailboxes.filter(|mailbox| (1..=level).contains(&mailbox.offered_level.load(Relaxed))).find_map(|mailbox| {
            mailbox.change_tasks(|tasks| tasks.iter().position(|task| task.level <= level).map(|at| tasks.remove(at)))
        })
    }
}
