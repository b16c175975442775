//! `lifescope census`: counts the objects of a world or of many soups, and prints them as a table or as JSON.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::sync::atomic::AtomicU64;

use anyhow::Result;
use clap::Args;
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::engine_args::EngineArgs;
use super::interrupt::{self, CANCEL};
use super::output::{Stdout, tell, warn};
use super::progress::Progress;
use super::seeds::{self, SeedArgs};
use super::values;
use super::world_args::WorldArgs;
use crate::analysis::{Analyser, CENSUS_GENERATIONS, ObjectCensus, ObjectCount, why_unresolved};
use crate::numbers::{abridged, counted, grouped, parse_count, percentage};

#[derive(Args)]
pub(super) struct CensusArgs {
    /// Count what there is after just this many steps [default: run until it settles]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: Option<BigUint>,
    /// Give up on a world that has not settled within this many
    #[arg(long, value_name = "N", default_value_t = CENSUS_GENERATIONS, value_parser = values::modest_count,
          conflicts_with = "generations")]
    max_generations: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    seeds: SeedArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn census(args: &CensusArgs) -> Result<ExitCode> {
    let setup = args.engine.setup();
    let analyser = Analyser::with_setup(setup.clone()).max_generations(args.max_generations).cancelled_by(&CANCEL);
    let analyser = args.generations.iter().cloned().fold(analyser, Analyser::census_after);
    let (mut census, mut limit) = (ObjectCensus::default(), BigUint::from(args.max_generations));
    let reasons;
    if let Some(seeds) = args.seeds.seeds.clone() {
        let soups = seeds::soups(&args.world, setup.budget)?;
        interrupt::catch(|| {})?;
        let outcome = Progress::during("soup", seeds.end - seeds.start, |done| {
            analyser.reporting_to(done).add_soups(&soups, seeds.clone(), &mut census)
        });
        if interrupt::unless_interrupted(outcome.map_err(Into::into))?.is_none() {
            tell(format_args!("stopped before seed {}", seeds.start + census.soups));
        }
        reasons = (census.unresolved > 0).then(|| why_unresolved(&soups.world(seeds.start)?, setup.budget));
    } else {
        let world = args.world.require(setup.budget)?;
        interrupt::catch(|| {})?;
        let count = |done: &AtomicU64| analyser.reporting_to(done).census(&world);
        let outcome = match &args.generations {
            Some(generations) => Progress::during("generation", generations.try_into().unwrap_or(u64::MAX), count),
            None => Progress::during_search(args.max_generations, count),
        };
        let Some(taken) = interrupt::unless_interrupted(outcome.map_err(Into::into))? else {
            return Ok(interrupt::exit_code());
        };
        (census, limit) = (taken, limit + world.generation());
        reasons = (census.unresolved > 0).then(|| why_unresolved(&world, setup.budget));
    }
    warn_of_gaps(&census, &limit);
    if let Some(reasons) = reasons.transpose()? {
        warn(format_args!("{} of cells went uncounted: {reasons}", counted(census.unresolved, "group")));
    }
    if args.json {
        writeln!(Stdout, "{}", json(&census))?;
    } else {
        write_table(&census, BufWriter::new(Stdout))?;
    }
    Ok(interrupt::exit_code())
}

/// Warns about the worlds that went uncounted. `limit` is the generation by which a single world
/// had to settle.
fn warn_of_gaps(census: &ObjectCensus, limit: &BigUint) {
    let advice = "give -n N to count what there is in generation N";
    match (census.unsettled, &census.generation) {
        (0, _) => {}
        (_, Some(generation)) if generation < limit => warn(format_args!(
            "it was growing too large by generation {}, so nothing was counted; {advice}",
            abridged(generation.clone())
        )),
        (_, Some(generation)) => warn(format_args!(
            "it had not settled by generation {}, so nothing was counted; raise --max-generations, or {advice}",
            abridged(generation.clone())
        )),
        (soups, None) => {
            let seeds: Vec<_> = census.unsettled_seeds.iter().map(u64::to_string).collect();
            let (seeds, more) = (seeds.join(", "), if soups > seeds.len() as u64 { ", ..." } else { "" });
            warn(format_args!(
                "{} exploded or did not settle within --max-generations, and went uncounted (--seed {seeds}{more}); {advice}",
                counted(soups, "soup")
            ));
        }
    }
}

fn json(census: &ObjectCensus) -> Value {
    let by_apgcode = |value: fn(&ObjectCount) -> Option<String>| {
        Value::from_iter(census.objects().filter_map(|object| Some((object.apgcode.clone(), value(object)?))))
    };
    json!({
        "soups": census.soups.to_string(),
        "objects": by_apgcode(|object| Some(object.count.to_string())),
        "names": by_apgcode(|object| object.name.map(String::from)),
        "seeds": by_apgcode(|object| object.seed.map(|seed| seed.to_string())),
        "unsettled": census.unsettled.to_string(),
        "unsettled_seeds": Value::from_iter(census.unsettled_seeds.iter().map(u64::to_string)),
        "unresolved": census.unresolved.to_string(),
        "generation": census.generation.as_ref().map(BigUint::to_string),
    })
}

fn write_table(census: &ObjectCensus, mut out: impl Write) -> io::Result<()> {
    let total = census.total();
    match &census.generation {
        Some(generation) => {
            writeln!(out, "{} in generation {}", counted(total, "object"), abridged(generation.clone()))?
        }
        None => writeln!(out, "{} in {}", counted(total, "object"), counted(census.soups, "soup"))?,
    }
    let has_seeds = census.objects().any(|object| object.seed.is_some());
    let heading = ["count", "share", if has_seeds { "seed" } else { "" }, "name", "apgcode"].map(String::from);
    let row = |object: &ObjectCount| {
        let (share, seed) = (percentage(object.count, total), object.seed.map(|seed| seed.to_string()));
        [grouped(object.count), share, seed.unwrap_or_default(), object.title(), object.apgcode.clone()]
    };
    let rows: Vec<_> = (total > 0).then_some(heading).into_iter().chain(census.objects().map(row)).collect();
    let [counts, shares, seeds, names] = [0, 1, 2, 3].map(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
    let seeds = if has_seeds { seeds + 2 } else { 0 };
    for [count, share, seed, name, apgcode] in rows {
        writeln!(out, "{count:>counts$}  {share:>shares$}{seed:>seeds$}  {name:<names$}  {apgcode}")?;
    }
    out.flush()
}
