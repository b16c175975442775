//! The commands that only print a listing or a script: `devices`, `patterns` and `completions`.

use std::io::Write;

use anyhow::Result;

use super::output::Stdout;
#[cfg(feature = "gpu")]
use super::wording;
use crate::analysis::Machine;
use crate::engine::{Options, Setup};
use crate::format::library;
use crate::gallery;
#[cfg(feature = "gpu")]
use crate::gpu::{self, adapter};
use crate::memory::{Budget, ByteSize};

pub(super) fn devices() -> Result<()> {
    writeln!(Stdout, "cpu  {}", Machine::of(&Setup::new(&Options::default())).processor)?;
    writeln!(Stdout, "     default --memory {}", ByteSize(Budget::default().limit()))?;
    adapters()
}

#[cfg(not(feature = "gpu"))]
fn adapters() -> Result<()> {
    Ok(writeln!(Stdout, "gpu  this build lacks the gpu feature")?)
}

#[cfg(feature = "gpu")]
fn adapters() -> Result<()> {
    let (_, adapters) = adapter::adapters();
    for adapter in &adapters {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        writeln!(Stdout, "gpu  {}", gpu::describe(&info))?;
        let driver = format!("{} {}", info.driver, info.driver_info);
        let (side, layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
        writeln!(Stdout, "     {}; textures to {side} a side, {layers} layers", driver.trim())?;
    }
    match adapter::select(adapters, None) {
        Ok(best) if gpu::is_software(&best.get_info()) => {
            writeln!(
                Stdout,
                "There is no hardware GPU. Software is slower than the cpu engine, so auto takes cpu for grids."
            )?;
        }
        Ok(best) => writeln!(Stdout, "For large grids, auto times {} against the processor.", best.get_info().name)?,
        Err(error) => writeln!(Stdout, "gpu  {}", wording::of_library_error(&error))?,
    }
    Ok(())
}

pub(super) fn patterns() -> Result<()> {
    let width = library::PATTERNS.iter().map(|pattern| pattern.name.len()).max().unwrap_or(0);
    for category in library::PATTERNS.chunk_by(|a, b| a.category == b.category) {
        writeln!(Stdout, "{}:", category[0].category)?;
        for pattern in category {
            let metadata = pattern.world()?.metadata().clone();
            let credit = metadata.author.map(|author| format!(" ({author})")).unwrap_or_default();
            writeln!(Stdout, "  {:width$}  {}{credit}", pattern.name, metadata.comments.join(" "))?;
        }
    }
    gallery_patterns()
}

fn gallery_patterns() -> Result<()> {
    writeln!(Stdout, "\nThe gallery's patterns are downloaded when first used, unless an installed Golly has them.")?;
    let width = gallery::all().map(|entry| entry.name.len()).max().unwrap_or(0);
    for group in gallery::groups() {
        writeln!(Stdout, "{}:", group[0].group)?;
        for entry in group {
            let size = ByteSize(entry.bytes()).to_string();
            writeln!(Stdout, "  {:width$}  {size:>9}  {} ({})", entry.name, entry.title, entry.credit)?;
        }
    }
    Ok(())
}

pub(super) fn completions(shell: clap_complete::Shell, mut program: clap::Command) -> Result<()> {
    // The generator panics if it cannot write, so it writes to a buffer and not to standard output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "lifescope", &mut script);
    if shell == clap_complete::Shell::Zsh {
        script = with_pattern_or_command(&String::from_utf8_lossy(&script), &program).into();
    }
    Ok(Stdout.write_all(&script)?)
}

/// Mends clap's script for zsh, so that the first word may be a pattern or a command. clap expects a pattern and then a
/// command, so its script would complete neither the commands nor their flags.
fn with_pattern_or_command(script: &str, program: &clap::Command) -> String {
    let mut lines: Vec<_> = script.split_inclusive('\n').collect();
    if let Some(pattern) = lines.iter().position(|line| line.starts_with("'::pattern ")) {
        lines.remove(pattern);
    }
    // This hands the rest of the line to a command. After a pattern it must vanish, so that flags are still completed.
    let rest = r#""*::: :->lifescope""#;
    let commands = Vec::from_iter(program.get_subcommands().map(clap::Command::get_name)).join("|");
    let script = lines.concat().replace(rest, &format!("${{${{(M)words[2]:#({commands})}}:+{rest}}}"));
    script.replace("$line[2]", "$line[1]").replace(":_lifescope_commands", ":{_lifescope_commands; _files}")
}
