//! Does the same work for each of many seeds, on all cores.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc;

use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::platform::threads;

/// Each thread makes itself a worker with `start`, from its share of the memory. `take` is given the results in the order
/// of their seeds, on this thread. The first error ends it all.
pub(crate) fn for_each_seed<T: Send, W: FnMut(u64) -> Result<T>, E: From<Error>>(
    seeds: Range<u64>,
    setup: &Setup,
    start: impl Fn(Setup) -> W + Sync,
    mut take: impl FnMut(u64, T) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    /// Results that may wait for a slow reader.
    const WAITING: usize = 256;
    let (pool, count) = (threads::pool(setup.threads)?, seeds.end.saturating_sub(seeds.start));
    let workers = count.clamp(1, pool.current_num_threads() as u64);
    let budget = setup.budget.without_ledger().with_limit(setup.budget.limit() / workers);
    let (started, is_over) = (AtomicU64::new(0), AtomicBool::new(false));
    pool.in_place_scope(|scope| {
        let (results, received) = mpsc::sync_channel(WAITING);
        let (start, started, is_over, first) = (&start, &started, &is_over, seeds.start);
        // A thread that has run out of seeds helps to step the worlds of the others.
        scope.spawn_broadcast(move |_, _| {
            let mut work = start(Setup { threads: None, budget, ..setup.clone() });
            let next =
                || Some(started.fetch_add(1, Ordering::Relaxed)).filter(|&nth| nth < count).map(|nth| first + nth);
            while let Some(seed) = next().filter(|_| !is_over.load(Ordering::Relaxed))
                && results.send((seed, work(seed))).is_ok()
            {}
        });
        let mut early = BTreeMap::new();
        let outcome = seeds.into_iter().try_for_each(|seed| {
            loop {
                if let Some(result) = early.remove(&seed) {
                    break take(seed, Result::map_err(result, |error: Error| error.at(format_args!("seed {seed}")))?);
                }
                // The workers hang up early only by a panic, which the scope passes on.
                early.extend([received.recv().map_err(|_| Error::invalid("a thread has failed"))?]);
            }
        });
        is_over.store(true, Ordering::Relaxed);
        outcome
    })
}
