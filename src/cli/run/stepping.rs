//! Steps a world to its goal, and writes the rows of `--csv` on the way.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::args::RunArgs;
use super::csv::CsvWriter;
use crate::cli::interrupt::{self, CANCEL};
use crate::cli::progress::Progress;
use crate::engine::Simulation;
use crate::error::Result;
use crate::platform::Instant;

/// Whether the CSV's reader has closed the pipe and the run has no other output, so that there is no reason to go on.
pub(super) fn is_only_output_closed(args: &RunArgs, csv: Option<&CsvWriter>) -> bool {
    csv.is_some_and(CsvWriter::is_closed) && args.output.is_none() && args.ascii.is_none() && !args.json
}

/// Steps to the goal, or until interrupted. Only the time spent stepping is added to `time`, not that of counting or
/// writing.
pub(super) fn step(
    simulation: &mut Simulation,
    args: &RunArgs,
    mut csv: Option<&mut CsvWriter>,
    time: &mut Duration,
) -> Result<()> {
    if args.backward {
        return step_backward(simulation, &args.generations, time);
    }
    let progress = Progress::new("generation", simulation.generation(), &args.generations);
    let goal = simulation.generation() + &args.generations;
    csv.iter_mut().try_for_each(|csv| csv.record(simulation))?;
    while *simulation.generation() < goal && !interrupt::is_requested() && !is_only_output_closed(args, csv.as_deref())
    {
        if let Some(csv) = csv.as_mut().filter(|csv| !csv.is_closed())
            && step_counting(simulation, &goal, &args.every, csv, time)?
        {
            progress.show(simulation.generation());
            continue;
        }
        let stride = if csv.as_ref().is_some_and(|csv| !csv.is_closed()) { &args.every } else { &args.generations };
        let (before, started, mut written) = (simulation.generation().clone(), Instant::now(), Ok(()));
        let outcome = simulation.advance_with((&goal - &before).min(stride.clone()), &CANCEL, |generation| {
            progress.show(generation);
            written = written.clone().and(csv.iter_mut().try_for_each(|csv| csv.flush_now_and_then()));
        });
        *time += started.elapsed();
        outcome.and(written)?;
        csv.iter_mut().filter(|_| *simulation.generation() > before).try_for_each(|csv| csv.record(simulation))?;
    }
    csv.map_or(Ok(()), CsvWriter::flush)
}

fn step_backward(simulation: &mut Simulation, generations: &BigUint, time: &mut Duration) -> Result<()> {
    let (progress, start) = (Progress::new("step", &BigUint::ZERO, generations), simulation.generation().clone());
    let started = Instant::now();
    let outcome = simulation.retreat_with(generations.clone(), &CANCEL, |reached| progress.show(&(&start - reached)));
    *time += started.elapsed();
    outcome
}

/// Steps a batch of generations and writes their rows, if rows are close together and the engine can count populations
/// as it steps. Otherwise it does nothing and returns false.
fn step_counting(
    simulation: &mut Simulation,
    goal: &BigUint,
    every: &BigUint,
    csv: &mut CsvWriter,
    time: &mut Duration,
) -> Result<bool> {
    const MOST_GENERATIONS: u32 = 60_000;
    const PERIOD: Duration = Duration::from_millis(50);
    let (Some(first), Some(goal), Some(every @ ..=6)) =
        (simulation.generation().to_u64(), goal.to_u64(), every.to_usize())
    else {
        return Ok(false);
    };
    let (mut populations, started, mut outcome) = (Vec::new(), Instant::now(), Ok(()));
    let mut wanted = (goal - first).min(MOST_GENERATIONS.into()) as usize;
    while populations.len() < wanted && outcome.is_ok() && !interrupt::is_requested() {
        let Some(made) = simulation.advance_counting((wanted - populations.len()) as u32, &CANCEL, started + PERIOD)
        else {
            // The simulation may have switched, partway through the batch, to an engine that cannot count as it steps.
            // The rest of the batch is then stepped without counting.
            if populations.is_empty() {
                return Ok(false);
            }
            let rest = wanted - populations.len();
            outcome = simulation.advance_with(rest, &CANCEL, |_| {});
            break;
        };
        populations.extend(made.0);
        // If the deadline cut the call short, the batch is shortened to end at the next generation that gets a CSV row.
        (wanted, outcome) = (wanted.min(populations.len().next_multiple_of(every)), made.1);
    }
    *time += started.elapsed();
    csv.record_all(
        first.saturating_add(every as u64),
        every,
        populations.iter().copied().skip(every - 1).step_by(every),
    )?;
    if *simulation.generation() != (first + (populations.len() / every * every) as u64).into() {
        csv.record(simulation)?;
    }
    outcome.map(|()| true)
}
