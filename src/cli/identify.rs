//! `lifescope identify`.

use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::interrupt::{self, CANCEL};
use super::output::{Progress, Stdout};
use super::values;
use super::world_args::{EngineArgs, WorldArgs};
use crate::analysis::{self, Identity, PatternKind};
use crate::numbers::grouped;

#[derive(Args)]
pub(super) struct IdentifyArgs {
    /// Say "unknown" if it has neither died nor repeated itself within this many
    #[arg(long, value_name = "N", default_value_t = analysis::DEFAULT_GENERATIONS, value_parser = values::modest_count)]
    max_generations: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn identify(args: &IdentifyArgs) -> Result<ExitCode> {
    const REDRAW: Duration = Duration::from_millis(100);
    let (setup, most) = (args.engine.setup(), args.max_generations);
    let world = args.world.require(setup.budget)?;
    interrupt::catch(|| {})?;
    let (searched, (running, ended)) = (&AtomicU64::new(0), mpsc::channel::<()>());
    let identity = std::thread::scope(|scope| {
        scope.spawn(move || {
            let progress = Progress::new("generation", &BigUint::ZERO, &most.into());
            while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                progress.show(&searched.load(Ordering::Relaxed).min(most).into());
            }
        });
        let _until_done = running;
        analysis::identify(&world, most, &setup, &CANCEL, searched)
    })?;
    match identity {
        _ if interrupt::is_requested() => {}
        identity if args.json => writeln!(Stdout, "{}", json(identity.as_ref(), world.generation()))?,
        Some(identity) => writeln!(Stdout, "{identity}")?,
        None => writeln!(Stdout, "Unknown: it neither dies nor repeats itself within {} generations", grouped(most))?,
    }
    Ok(interrupt::exit_code())
}

fn json(identity: Option<&Identity>, start: &BigUint) -> Value {
    let cycle = identity.filter(|identity| identity.kind != PatternKind::Dies);
    json!({
        "kind": match identity.map(|identity| identity.kind) {
            Some(PatternKind::Dies) => "dies",
            Some(PatternKind::StillLife) => "still-life",
            Some(PatternKind::Oscillator) => "oscillator",
            Some(PatternKind::Spaceship) => "spaceship",
            None => "unknown",
        },
        "period": cycle.map(|cycle| cycle.period.to_string()),
        "dx": cycle.map(|cycle| cycle.displacement.x.to_string()),
        "dy": cycle.map(|cycle| cycle.displacement.y.to_string()),
        "settles_at": identity.map(|identity| (start + identity.settles_after).to_string()),
    })
}
