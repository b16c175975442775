//! `lifescope bench --report`: one Markdown page about a machine, for its owner to send.
//!
//! The report runs on hardware that the authors have never seen, so any part of it may fail or be slow. A failure
//! becomes a line of the page. Each section has a share of the time, after which it leaves its remaining rows out and
//! says so.

#[cfg(feature = "gpu")]
mod frame_times;
mod hardware;
#[cfg(feature = "gpu")]
mod kernels;
mod scaling;
mod section;

use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use self::section::{Section, SectionContext, attempt, command_line};
use super::args::BenchArgs;
use crate::cli::output::{Stdout, tell};
use crate::engine::Setup;
use crate::platform::Instant;

/// The report's sections: each one's title, its function and its deadline, in seconds from the start of the report.
/// After its deadline, a section starts no more rows.
const SECTIONS: &[(&str, Section, u64)] = &[
    ("Hardware", hardware::describe, 5),
    #[cfg(feature = "gpu")]
    ("Cells and compile times", kernels::check_families, 35),
    #[cfg(feature = "gpu")]
    ("Life with each kernel", kernels::compare_variants, 50),
    #[cfg(feature = "gpu")]
    ("gpu beside cpu", kernels::compare_families, 85),
    #[cfg(feature = "gpu")]
    ("A frame", frame_times::time, 95),
    ("Threads", scaling::time, 110),
];

pub(super) fn report(args: &BenchArgs, setup: &Setup) -> Result<()> {
    let started = Instant::now();
    #[cfg(feature = "gpu")]
    let setup = &Setup {
        gpu: crate::gpu::GpuOptions { device: setup.gpu.device().ok(), ..setup.gpu.clone() },
        ..setup.clone()
    };
    writeln!(Stdout, "# lifescope report\n\nMade by this command:\n\n    {}", command_line())?;
    for &(title, section, seconds) in SECTIONS {
        tell(format_args!("{title}..."));
        let context = SectionContext { args, setup, deadline: started + Duration::from_secs(seconds) };
        let text = attempt(|| section(&context)).unwrap_or_else(|failure| failure + "\n");
        write!(Stdout, "\n## {title}\n\n{text}")?;
    }
    Ok(writeln!(Stdout, "\nThe report took {:.0} s.", started.elapsed().as_secs_f64())?)
}
