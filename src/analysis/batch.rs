//! Runs a batch of small worlds, one for each seed, on all cores, and delivers the results in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Barrier, Mutex, mpsc};

use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::platform::threads;

/// Does the same work for each seed, in parallel, and stops at the first error.
///
/// Each thread calls `start` once, with its share of the memory, to make the function that works on a seed. `take` is
/// given the results in the order of their seeds, on the calling thread.
pub(crate) fn for_each_seed<T: Send, W: FnMut(u64) -> Result<T>, E: From<Error>>(
    seeds: Range<u64>,
    setup: &Setup,
    start: impl Fn(Setup) -> W + Sync,
    mut take: impl FnMut(u64, T) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    /// Bounds the memory of results that wait for an earlier seed or for `take`. About
    /// `memory limit / BYTES_PER_WAITING` of them may wait at once.
    const BYTES_PER_WAITING: u64 = 256 << 10;
    let (pool, count) = (threads::pool(setup.threads)?, seeds.end.saturating_sub(seeds.start));
    let workers = count.clamp(1, pool.current_num_threads() as u64);
    let budget = setup.budget.with_limit(setup.budget.limit() / workers);
    let most_ahead = (setup.budget.limit() / BYTES_PER_WAITING).clamp(1, 1 << 16) + 2 * workers;
    let ((orders, ordered), is_over) = (mpsc::channel(), AtomicBool::new(false));
    let (ordered, all_started) = (Mutex::new(ordered), Barrier::new(pool.current_num_threads()));
    pool.in_place_scope(|scope| {
        let (results, received) = mpsc::channel();
        let (start, ordered, all_started, is_over) = (&start, &ordered, &all_started, &is_over);
        // A thread that has run out of seeds helps to step the worlds of the others.
        scope.spawn_broadcast(move |_, _| {
            // All workers start before any takes a seed. Otherwise a thread could start its worker in the middle of
            // helping another thread, and then wait for ever for the seed whose work it has interrupted.
            all_started.wait();
            let mut work = start(Setup { threads: None, budget, ..setup.clone() });
            let next = || ordered.lock().ok()?.recv().ok().filter(|_| !is_over.load(Ordering::Relaxed));
            while let Some(seed) = next()
                && results.send((seed, catch_unwind(AssertUnwindSafe(|| work(seed))))).is_ok()
            {}
        });
        let (mut early, mut unordered, mut orders) = (BTreeMap::new(), seeds.clone(), Some(orders));
        let outcome = seeds.into_iter().try_for_each(|seed| {
            while unordered.start - seed < most_ahead && orders.is_some() {
                orders = orders.take().filter(|orders| unordered.next().is_some_and(|seed| orders.send(seed).is_ok()));
            }
            loop {
                if let Some(result) = early.remove(&seed) {
                    break take(seed, Result::map_err(result, |error: Error| error.at(format_args!("seed {seed}")))?);
                }
                // A worker's panic is caught and resumed here. Otherwise this thread would wait for ever for that seed.
                let (done, result) = received.recv().map_err(|_| Error::invalid("a thread has failed"))?;
                early.insert(done, result.unwrap_or_else(|panic| resume_unwind(panic)));
            }
        });
        is_over.store(true, Ordering::Relaxed);
        outcome
    })
}

#[test]
fn few_results_wait_behind_a_slow_seed() {
    use std::sync::atomic::AtomicU64;
    let options = crate::Options { threads: 3.try_into().ok(), memory: Some(1 << 20), ..Default::default() };
    let (latest, mut taken) = (&AtomicU64::new(0), Vec::new());
    let work = move |seed| {
        std::thread::sleep(std::time::Duration::from_millis(if seed == 0 { 100 } else { 0 }));
        Ok(latest.fetch_max(seed, Ordering::Relaxed))
    };
    let take = |seed, latest| {
        taken.push((seed, latest));
        Ok::<_, Error>(())
    };
    for_each_seed(0..1000, &Setup::new(&options), |_| work, take).unwrap();
    assert!(taken.iter().map(|&(seed, _)| seed).eq(0..1000) && taken.iter().all(|&(seed, latest)| latest < seed + 10));
}
