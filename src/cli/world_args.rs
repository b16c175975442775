//! The arguments that describe a world and its engine, which every command shares.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::values::{self, Obstacles};
use super::{Usage, output, suggestion};
use crate::engine::{EngineKind, Options, Setup};
use crate::format::{self, ReadOptions, library};
use crate::memory::Budget;
use crate::world::{Grid, Layer, Topology, World};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Edges {
    Torus,
    Bounded,
    Unbounded,
}

impl Edges {
    fn on(self, grid: Option<Grid>) -> Option<Topology> {
        match self {
            Self::Torus => grid.map(Topology::Torus),
            Self::Bounded => grid.map(Topology::Bounded),
            Self::Unbounded => Some(Topology::Unbounded),
        }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "World (flags override the file)")]
pub(super) struct WorldArgs {
    /// A file, - for standard input, a built-in name or an apgcode
    pub(super) pattern: Option<PathBuf>,
    /// The same as PATTERN
    #[arg(short, long, value_name = "PATTERN", conflicts_with = "pattern")]
    pub(super) input: Option<PathBuf>,
    /// B3/S23, 23/3, B2-a/S12, a MAP string, or a name such as HighLife
    #[arg(long)]
    pub(super) rule: Option<String>,
    /// The size of a torus, or with --edges unbounded the area that --soup and --obstacles fill
    #[arg(long, value_name = "WxH", value_parser = values::grid)]
    pub(super) grid: Option<Grid>,
    /// What lies beyond the grid
    #[arg(long, ignore_case = true)]
    pub(super) edges: Option<Edges>,
    /// Make each free cell live with this chance
    #[arg(long, value_name = "DENSITY", value_parser = values::density)]
    pub(super) soup: Option<f64>,
    /// Make each cell an obstacle with this chance, or take the cells of a pattern or the dark pixels of a PNG
    #[arg(long, value_name = "DENSITY|FILE", value_parser = values::obstacles)]
    pub(super) obstacles: Option<Obstacles>,
    /// Selects the soup and the random obstacles [default: 0]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
}

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// What steps the world
    #[arg(long, default_value = "auto", ignore_case = true,
          value_parser = PossibleValuesParser::new(EngineKind::ALL.map(EngineKind::name)).try_map(|name| name.parse::<EngineKind>()))]
    engine: EngineKind,
    #[command(flatten)]
    pub(super) resources: ResourceArgs,
}

#[derive(Args)]
pub(super) struct ResourceArgs {
    /// Part of the name of a graphics adapter, as `lifescope devices` lists them
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Threads for cpu and tiles [default: one for each core]
    #[arg(long, value_name = "T", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    threads: Option<usize>,
    /// The most memory for the engine, such as 512M or 8G [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
}

impl ResourceArgs {
    pub(super) fn setup(&self, engine: EngineKind) -> Setup {
        let threads = self.threads.and_then(NonZeroUsize::new);
        Setup::new(&Options { engine, adapter: self.adapter.clone(), threads, memory: self.memory })
    }
}

impl EngineArgs {
    pub(super) fn setup(&self) -> Setup {
        self.resources.setup(self.engine)
    }
}

impl WorldArgs {
    pub(super) fn pattern(&self) -> Option<&Path> {
        self.pattern.as_deref().or(self.input.as_deref())
    }

    /// Like [`Self::build`], for the commands that have no world of their own to fall back on.
    pub(super) fn require(&self, budget: Budget) -> Result<World> {
        if self.pattern().is_none() && self.soup.is_none() && self.grid.is_none() {
            bail!(Usage("there is nothing to run: give a PATTERN, or --grid WxH with --soup DENSITY"));
        }
        self.build(budget)
    }

    /// Reads the files, and prints their warnings.
    pub(super) fn build(&self, budget: Budget) -> Result<World> {
        let edges = self.edges.or(self.grid.map(|_| Edges::Torus));
        let (rule, suffix) = self.rule.as_deref().map(format::parse_rule).transpose()?.unzip();
        let options = ReadOptions {
            rule,
            topology: edges.and_then(|edges| edges.on(self.grid)).or(suffix.flatten()),
            memory: Some(budget.0),
        };
        let mut world = match self.pattern() {
            Some(pattern) => load(pattern, &options)?,
            None => World::new(options.rule.unwrap_or_default(), options.topology.unwrap_or_default()),
        };
        let area = self.grid.or(world.topology.grid());
        if let Some(edges) = edges {
            world.topology =
                edges.on(area).ok_or(Usage("--edges torus and --edges bounded need a size: add --grid WxH"))?;
        }
        let area = || area.ok_or(Usage("--soup and random --obstacles need an area to fill: add --grid WxH"));
        let seed = self.seed.unwrap_or(0);
        if let Some(density) = self.soup {
            let pattern = world.layers.live.clone();
            world = world.with_soup(area()?, density, seed)?;
            world.layers.live = merged(&world.layers.live, &pattern, budget)?;
        }
        if self.obstacles.is_some() && !world.layers.obstacles.is_blank() {
            output::warn("--obstacles replaces those in the file");
        }
        match &self.obstacles {
            Some(Obstacles::Random(density)) => world = world.with_random_obstacles(area()?, *density, seed)?,
            Some(Obstacles::Pattern(path)) => {
                let options = ReadOptions {
                    rule: Some(world.rule),
                    topology: Some(area().map_or(Topology::Unbounded, Topology::Bounded)),
                    ..options
                };
                let mask = load(path, &options)?.layers;
                world.layers.obstacles = merged(&mask.live, &mask.obstacles, budget)?;
            }
            None => {}
        }
        Ok(world)
    }
}

fn merged(first: &Layer, second: &Layer, budget: Budget) -> Result<Layer> {
    if second.is_blank() {
        return Ok(first.clone());
    }
    Ok(Layer::Tree(first.to_tree(budget)?.union(&second.to_tree(budget)?, budget)?))
}

/// A file takes precedence over a built-in pattern of the same name.
fn load(pattern: &Path, options: &ReadOptions) -> Result<World> {
    let name = pattern.to_string_lossy();
    let loaded = if name == "-" {
        format::read(std::io::stdin().lock(), "standard input", options)?
    } else if pattern.try_exists().unwrap_or(!format::is_apgcode(&name)) {
        format::open(pattern, options)?
    } else if let Some(built_in) = library::find(&name) {
        format::read(built_in.rle.as_bytes(), &name, options)?
    } else if format::is_apgcode(&name) {
        format::read(name.as_bytes(), "the command line", options)?
    } else {
        let hint = suggestion::pattern_or_command(&name)
            .map_or("`lifescope patterns` lists those".into(), |meant| format!("did you mean {meant}?"));
        bail!("{name}: no such file, and it is not an apgcode or a built-in pattern; {hint}");
    };
    loaded.warnings.iter().for_each(output::warn);
    Ok(loaded.world)
}
