//! The recursion that finds the future of a square's centre.
//!
//! The textbook recursion takes one node at a time, and waits for each cache miss before it can know the next. This
//! one takes a batch of nodes of one level through each stage together, so that dozens of misses overlap.
//!
//! A thread *claims* each node before it works on it, by marking the node's future as in progress, so no future is
//! worked out twice. Threads share the work by handing each other parts of their batches.

mod changes;

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use rayon::Scope;

use super::base_case::{BaseCase, QuadBatch};
use super::node::{Future, Leap, NodeKey, key_of};
use super::store::{LeafQuads, Store, StoreView};
use super::table::{Full, Interner};
use super::team::{Interruption, SharedTask, Team};
use crate::cells::tree::{Id, quad_at, sixteenths};
use crate::engine::run::RunControl;

impl From<Full> for Interruption {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// The most nodes in a batch. With many more, prefetched memory leaves the cache before it is used.
const BATCH: usize = 256;
/// The fewest nodes that are worth handing to another thread. `LEAST_BASE_CASES` is the same for nodes whose quarters
/// are leaves, which are quicker to solve.
const LEAST_NODES: usize = 4;
const LEAST_BASE_CASES: usize = 16;
/// How many nodes a thread finishes between checks of the deadline and the cancel flag. Only finished nodes count, so
/// that a step makes progress however often it is interrupted.
const NODES_BETWEEN_POLLS: usize = 1024;

/// The state that all the threads of one leap share.
struct LeapContext<'a> {
    store: &'a Store,
    base_case: &'a BaseCase,
    leap: Leap,
    run: &'a RunControl<'a>,
    team: Team,
}

/// Returns the centre of the square `id` after a leap, or after the longest that it can make if that is less.
///
/// `changed` is for History rules: it covers the same area as the centre, and holds the cells that have changed so far.
/// It is returned as the second result, with the cells that change in this leap added if the store's format
/// `has_changes`.
pub(super) fn future_of(
    store: &mut Store,
    base_case: &BaseCase,
    [id, changed]: [Id; 2],
    level: u32,
    leap: Leap,
    run: &RunControl,
) -> Result<[Id; 2], Interruption> {
    let team = Team::new(rayon::current_num_threads());
    store.admit_threads(team.threads());
    let (context, mut ids) = (&LeapContext { store, base_case, leap, run, team }, [id]);
    let _release = ReleaseOnPanic(context.store);
    let outcome = rayon::in_place_scope(|scope| {
        let _stop = StopOnDrop(&context.team);
        let spawn = || spawn_helpers(scope, context);
        let spawn_helpers = (context.team.threads() > 1).then_some(&spawn as &dyn Fn());
        Recursion { spawn_helpers, ..Recursion::new(context, 0) }.futures(&mut ids, level)
    });
    while let Some(task) = context.team.take(0, u32::MAX, true) {
        context.release(&task.ids);
    }
    outcome?;
    if !store.format.has_changes {
        return Ok([ids[0], changed]);
    }
    Ok(Recursion::new(context, 0).unpack(ids[0], changed, level - 1)?)
}

/// Tells all the threads of a leap to stop as soon as one of them finishes or panics.
struct StopOnDrop<'a>(&'a Team);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop(Interruption::Interrupted);
    }
}

/// After a panic, clears the claims (the marks that a future is in progress) on all nodes. The next leap would
/// otherwise wait for those futures for ever. It is dropped after every thread has stopped.
struct ReleaseOnPanic<'a>(&'a Store);

impl Drop for ReleaseOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.release_claims();
        }
    }
}

fn spawn_helpers<'a>(scope: &Scope<'a>, context: &'a LeapContext) {
    for thread in 1..context.team.threads() {
        scope.spawn(move |_| {
            let (_stop, mut recursion) = (StopOnDrop(&context.team), Recursion::new(context, thread));
            recursion.interner.is_shared = true;
            _ = recursion.help_until(u32::MAX, || false);
        });
    }
}

impl LeapContext<'_> {
    /// Returns the longest leap that a node of `level` can make, in which a change crosses a quarter of its width.
    #[inline(always)]
    fn longest_at(&self, level: u32) -> Leap {
        Leap::power_of_two(level - 2 - self.store.format.reach_level)
    }

    /// Returns the length of leap with which the futures of nodes of `level` are labelled, which is the lesser of their
    /// longest and the whole leap. It is tagged with the parity of the starting generation.
    #[inline(always)]
    fn leap_at(&self, level: u32) -> Leap {
        self.leap.min(self.longest_at(level)).starting(self.run.is_odd())
    }

    fn release(&self, claimed: &[Id]) {
        claimed.iter().for_each(|&id| self.store.squares().future(id).store(Future::UNKNOWN.0, Release));
    }
}

/// A batch of nodes of one level whose futures a thread is working out, with its scratch space.
#[derive(Default)]
struct NodeBatch {
    claimed: Vec<Id>,
    /// The squares that the current stage has made. Each claimed node has the same number of them, in order.
    squares: Vec<Id>,
    /// The indices of the input squares whose futures were unknown. Another thread may be working some of them out.
    awaited: Vec<u32>,
    /// For each of `squares`, the cells that have changed so far in the leap. Only History rules use this.
    changes: Vec<Id>,
    /// The cells that change in the second half of the leap, before they are added to `changes`.
    later_changes: Vec<Id>,
}

/// One thread's part in the recursion, with buffers that it reuses from batch to batch.
struct Recursion<'a> {
    context: &'a LeapContext<'a>,
    squares: StoreView<'a>,
    interner: Interner,
    /// Starts the other threads. It is not called until `NODES_BETWEEN_POLLS` nodes are finished, because a short leap
    /// is quicker on one thread.
    spawn_helpers: Option<&'a dyn Fn()>,
    finished_since_poll: usize,
    spare_batches: Vec<NodeBatch>,
    /// Scratch space in which `claim` lists the indices of the squares whose futures are unknown.
    unknown: Vec<u32>,
    /// The keys of the nodes that are about to be interned.
    nodes: Vec<NodeKey>,
    /// The words of the leaves that are about to be interned.
    leaves: Vec<u64>,
}

impl<'a> Recursion<'a> {
    fn new(context: &'a LeapContext<'a>, thread: usize) -> Self {
        let (spare_batches, nodes, leaves, mut interner): (_, _, _, Interner) = Default::default();
        interner.thread = thread;
        Self {
            context,
            squares: context.store.squares(),
            interner,
            spawn_helpers: None,
            finished_since_poll: 0,
            spare_batches,
            unknown: vec![0; BATCH],
            nodes,
            leaves,
        }
    }

    /// Replaces each square in `ids`, all of which are of `level`, with its future.
    fn futures(&mut self, ids: &mut [Id], level: u32) -> Result<(), Interruption> {
        let (claim, squares, mut done) = (Future::claimed(self.context.leap_at(level)), self.squares, 0);
        let mut batch = self.spare_batches.pop().unwrap_or_default();
        while done < ids.len() {
            done = self.claim(ids, done, level, &mut batch);
            if !batch.claimed.is_empty() {
                self.work_on(&mut batch, level)?;
            }
            batch.awaited.retain(|&at| {
                let (id, future) = (ids[at as usize], Future(squares.future(ids[at as usize]).load(Acquire)));
                ids[at as usize] = if future == claim { id } else { future.result() };
                future == claim
            });
            // If the threads have been told to stop, another thread may have given up a node without finding its
            // future, so `ids` cannot be trusted.
            self.context.team.check()?;
        }
        for at in batch.awaited.drain(..) {
            let future = squares.future(ids[at as usize]);
            self.help_until(level, || Future(future.load(Acquire)) != claim)?;
            ids[at as usize] = Future(future.load(Acquire)).result();
        }
        self.spare_batches.push(batch);
        Ok(())
    }

    /// Works on other threads' tasks of `level` or below until `is_done` returns true.
    fn help_until(&mut self, level: u32, is_done: impl Fn() -> bool) -> Result<(), Interruption> {
        /// A waiting thread spins until round `SPINS`, yields until round `YIELDS`, and then sleeps between rounds.
        const SPINS: u32 = 200;
        const YIELDS: u32 = 4000;
        let (team, thread, mut rounds) = (&self.context.team, self.interner.thread, 0u32);
        while !is_done() {
            team.check()?;
            if let Some(SharedTask { level, ids }) = team.take(thread, level, rounds % 8 == 0) {
                team.ask(thread, 0);
                let mut batch = NodeBatch { claimed: ids, ..self.spare_batches.pop().unwrap_or_default() };
                batch.claimed.iter().for_each(|id| self.squares.nodes.prefetch(id.index()));
                batch.claimed.iter().for_each(|&id| self.squares.prefetch(self.squares.quarters(id), level));
                self.work_on(&mut batch, level)?;
                self.spare_batches.push(batch);
                rounds = 0;
                continue;
            }
            team.ask(thread, level);
            match rounds {
                ..SPINS => std::hint::spin_loop(),
                SPINS..YIELDS => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(50)),
            }
            rounds = rounds.wrapping_add(1);
        }
        team.ask(thread, 0);
        team.check()
    }

    /// From index `first` on, replaces each square of `ids` with its future if that is known. Up to one batch of the
    /// rest are listed in `batch.awaited`, and those that no thread is working on are claimed for this one, in
    /// `batch.claimed`. Returns the index of the first square that it did not look at.
    #[inline(never)]
    fn claim(&mut self, ids: &mut [Id], first: usize, level: u32, batch: &mut NodeBatch) -> usize {
        let (leap, squares, is_shared) = (self.context.leap_at(level), self.squares, self.interner.is_shared);
        let (claim, NodeBatch { claimed, awaited, .. }) = (Future::claimed(leap).0, batch);
        // The processor cannot predict whether a future is known, so this first loop does not branch on it.
        let (unknown, mut count, mut seen) = (&mut self.unknown[..BATCH], 0, first);
        while seen < ids.len() && count < BATCH {
            let (id, future) = (ids[seen], Future(squares.future(ids[seen]).load(Acquire)));
            let is_unknown = !future.is_known_for(leap) & !id.is_empty();
            (ids[seen], unknown[count]) = (select_unpredictable(is_unknown, id, future.result()), seen as u32);
            (count, seen) = (count + usize::from(is_unknown), seen + 1);
        }
        awaited.extend_from_slice(&unknown[..count]);
        claimed.clear();
        for id in unknown[..count].iter().map(|&at| ids[at as usize]) {
            let future = squares.future(id);
            let known = future.load(Relaxed);
            if Future(known).leap() == leap {
                continue;
            }
            if !is_shared {
                future.store(claim, Relaxed);
            } else if future.compare_exchange(known, claim, Relaxed, Relaxed).is_err() {
                continue;
            }
            squares.prefetch(squares.quarters(id), level);
            claimed.push(id);
        }
        if cfg!(browser) {
            self.nodes.clear();
            self.nodes.extend(claimed.iter().map(|&id| key_of(squares.quarters(id))));
            squares.touch(bytemuck::cast_slice(&self.nodes), level);
        }
        seen
    }

    /// Works out and publishes the futures of the claimed nodes, after offering some of them to idle threads.
    fn work_on(&mut self, batch: &mut NodeBatch, level: u32) -> Result<(), Interruption> {
        let least = if level == self.squares.base_level { LEAST_BASE_CASES } else { LEAST_NODES };
        self.context.team.share(self.interner.thread, level, &mut batch.claimed, least);
        let outcome = match self.context.store.format.has_changes {
            true => self.solve_with_changes(batch, level),
            false => self.solve(batch, level),
        };
        self.publish(batch, level, outcome)
    }

    /// Works out the future of each claimed node, and leaves the results in `batch.squares`.
    fn solve(&mut self, batch: &mut NodeBatch, level: u32) -> Result<(), Interruption> {
        let LeapContext { leap, store, .. } = *self.context;
        self.nodes.clear();
        if level == self.squares.base_level {
            self.nodes.extend(batch.claimed.iter().map(|&id| key_of(self.squares.quarters(id))));
            return Ok(self.step_leaves(leap.up_to(store.format.base_generations()), &mut batch.squares)?);
        }
        self.split_in_nine(batch)?;
        self.futures(&mut batch.squares, level - 1)?;
        self.group_in_four(&batch.squares);
        if leap >= self.context.longest_at(level) {
            self.join_nodes(&mut batch.squares)?;
            self.futures(&mut batch.squares, level - 1)?;
        } else {
            self.take_centres(level - 1, &mut batch.squares)?;
        }
        Ok(self.join_quarters(&mut batch.squares)?)
    }

    /// Groups each 3 by 3 array of squares into its four overlapping 2 by 2 nodes, and puts their keys in `self.nodes`.
    #[inline(always)]
    fn group_in_four(&mut self, squares: &[Id]) {
        self.nodes.clear();
        for &[nw, n, ne, w, c, e, sw, s, se] in squares.as_chunks().0 {
            self.nodes.extend([[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]].map(key_of));
        }
    }

    /// Replaces each group of four squares with the node that has them as its quarters.
    #[inline(always)]
    fn join_quarters(&mut self, squares: &mut Vec<Id>) -> Result<(), Full> {
        self.nodes.clear();
        self.nodes.extend(squares.as_chunks().0.iter().copied().map(key_of));
        self.join_nodes(squares)
    }

    /// Stores the futures of a batch in its nodes, or releases the claims if the batch failed. Now and then it checks
    /// whether the run should return, and the first check starts the helper threads.
    #[inline(never)]
    fn publish(
        &mut self,
        batch: &NodeBatch,
        level: u32,
        outcome: Result<(), Interruption>,
    ) -> Result<(), Interruption> {
        let LeapContext { team, run, .. } = self.context;
        if let Err(reason) = outcome {
            // Tell the threads to stop before giving up the nodes. A thread that was waiting for one of them then sees
            // that it must stop, and does not mistake the cleared future for a result.
            let reason = team.stop(reason);
            self.context.release(&batch.claimed);
            return Err(reason);
        }
        let (leap, squares) = (self.context.leap_at(level), self.squares);
        for (&id, &result) in batch.claimed.iter().zip(&batch.squares) {
            squares.future(id).store(Future::new(leap, result).0, Release);
        }
        self.finished_since_poll += batch.claimed.len();
        if self.finished_since_poll >= NODES_BETWEEN_POLLS {
            self.finished_since_poll = 0;
            if run.should_return() {
                return Err(team.stop(Interruption::Interrupted));
            }
            if let Some(spawn) = self.spawn_helpers.take() {
                self.interner.is_shared = true;
                spawn();
            }
        }
        Ok(())
    }

    /// Splits each claimed node into its nine overlapping squares of half the width, and leaves them in `batch.squares`
    /// in reading order.
    #[inline(never)]
    fn split_in_nine(&mut self, batch: &mut NodeBatch) -> Result<(), Full> {
        let squares = self.squares;
        self.nodes.extend(batch.claimed.iter().flat_map(|&id| {
            let table = sixteenths(squares.quarters_of_all(squares.quarters(id)));
            let between = |row, column| key_of(quad_at(&table, row, column));
            [between(0, 1), between(1, 0), between(1, 1), between(1, 2), between(2, 1)]
        }));
        self.join_nodes(&mut batch.squares)?;
        // Expand in place from the back, so that each node's five new squares are read before its nine overwrite them.
        batch.squares.resize(9 * batch.claimed.len(), Id::EMPTY);
        for (at, &id) in batch.claimed.iter().enumerate().rev() {
            let ([n, w, c, e, s], [nw, ne, sw, se]) = (batch.squares.as_chunks().0[at], squares.quarters(id));
            batch.squares.as_chunks_mut().0[at] = [nw, n, ne, w, c, e, sw, s, se];
        }
        Ok(())
    }

    /// Interns the keys in `self.nodes`, and writes their ids to `joined`.
    fn join_nodes(&mut self, joined: &mut Vec<Id>) -> Result<(), Full> {
        self.context.store.nodes.intern_all(&mut self.interner, self.nodes.as_flattened(), joined)
    }

    /// Writes to `centres` the central half of each square whose key is in `self.nodes`, without stepping it. Those
    /// squares are of `level`.
    #[inline(never)]
    fn take_centres(&mut self, level: u32, centres: &mut Vec<Id>) -> Result<(), Full> {
        let quads: &mut [[Id; 4]] = bytemuck::cast_slice_mut(&mut self.nodes);
        quads.iter().for_each(|&quad| self.squares.prefetch(quad, level));
        self.squares.touch(quads, level);
        if level == self.squares.base_level {
            return self.step_leaves(0, centres);
        }
        for quad in quads {
            *quad = quad_at(&sixteenths(self.squares.quarters_of_all(*quad)), 1, 1);
        }
        self.join_nodes(centres)
    }

    /// Steps each quad of leaves in `self.nodes` by `generations`, and writes the id of its central leaf to `centres`.
    #[inline(never)]
    fn step_leaves(&mut self, generations: u32, centres: &mut Vec<Id>) -> Result<(), Full> {
        let LeapContext { store, base_case, run, .. } = *self.context;
        let words = self.nodes.len() * store.format.results(generations as usize) * store.leaves.items.key_words();
        self.leaves.resize(words.max(self.leaves.len()), 0);
        // SAFETY: every id in the recursion was interned by this thread, loaded from a future with `Acquire`, or read
        // from the key of such a node. So its leaf is completely written, and no thread writes it again.
        #[allow(unsafe_code)]
        let quads = unsafe { LeafQuads::new(self.squares, bytemuck::cast_slice(&self.nodes)) };
        let leaves = &mut self.leaves[..words];
        let batch = QuadBatch { format: store.format, quads, generations: generations as usize, is_odd: run.is_odd() };
        base_case.solve(batch, leaves);
        store.leaves.intern_all(&mut self.interner, leaves, centres)
    }
}
