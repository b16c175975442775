//! Decides which engine runs a world, in how much memory, and what to fall back on.
//!
//! An engine and its document's history share the memory limit. The work of loading, saving and editing may take the
//! total to one and a half times the limit, and [`Budget`] refuses anything beyond that.
//!
//! A dense engine needs two generations to run. A document needs a third, because the engine lends one generation to
//! the window while it steps between the other two. It also needs two planes for the active cells.
//!
//! The New dialog shows the plan that will be used. `gpu` may still refuse a world that its adapter cannot hold.

#[cfg(feature = "gpu")]
use std::sync::{Arc, OnceLock};

use super::options::{Purpose, Setup};
use crate::cells::bitmap::Bitmap;
use crate::cells::{Grid, Plane};
#[cfg(feature = "gpu")]
use crate::circuit::block_logic::BlockLogic;
use crate::engine_kind::EngineKind;
use crate::error::{Error, ErrorKind, Remedy, Result};
#[cfg(feature = "gpu")]
use crate::gpu::{Device, PlaneLayout};
use crate::memory::Budget;
use crate::rule::KernelKind;
#[cfg(feature = "gpu")]
use crate::rule::Rule;
use crate::world::{GluedGrid, Gluing, Spec, Topology, World};

/// The most that a document's checkpoints may take. More would rarely shorten a wait, and the machine has other uses
/// for the memory.
const MOST_CHECKPOINT_BYTES: u64 = 2 << 30;

/// The engines that can run a kind of world. [`check`] says why if there are none.
pub(crate) fn engines_for(spec: Spec) -> &'static [EngineKind] {
    use EngineKind::{Cpu, Gpu, Hashlife, Tiles};
    match (spec.topology, spec.rule.capabilities().runs_on_hashlife) {
        _ if check(spec).is_err() => &[],
        (Topology::Unbounded, true) => &[Tiles, Hashlife],
        (Topology::Unbounded, false) => &[Tiles],
        (Topology::Tube(_) | Topology::Strip(_), _) => &[Hashlife],
        (Topology::Torus(_) | Topology::Bounded(_), true) => &[Gpu, Cpu, Hashlife],
        // The shader that steps the seams reads only one column on each side.
        (Topology::Glued(_), _) if spec.rule.reach() > 1 => &[Cpu],
        (Topology::Torus(_) | Topology::Bounded(_) | Topology::Glued(_), _) => &[Gpu, Cpu],
    }
}

/// Fails for a rule and a topology that do not go together.
pub(crate) fn check(Spec { rule, topology }: Spec) -> Result<()> {
    let (is_long, least_side) = (rule.capabilities().has_long_range_limits, 2 * rule.reach());
    match topology {
        _ if rule.fills_empty_space() && topology.grid().is_none() => {
            let error =
                Error::unsupported(format!("{rule} brings empty space to life, so it cannot run on the {topology}"));
            Err(error.with_remedy(Remedy::SetGrid))
        }
        Topology::Glued(_) | Topology::Tube(_) | Topology::Strip(_) if is_long => Err(Error::unsupported(format!(
            "Larger than Life runs on the plane, a plain torus or a bounded grid, and not on a {topology}"
        ))),
        Topology::Torus(grid) | Topology::Bounded(grid) if is_long && grid.width.min(grid.height) < least_side => {
            Err(Error::unsupported(format!(
                "the {topology} is too small for {rule}: each side must be at least {least_side}"
            )))
        }
        _ if rule.reads_position() => check_parity(topology, if rule.has_blocks() { "blocks" } else { "triangles" }),
        _ => Ok(()),
    }
}

/// Fails for a topology whose edges join odd coordinates to even ones, or join with a twist. `shapes` names what the
/// rule is made of.
fn check_parity(topology: Topology, shapes: &str) -> Result<()> {
    let is_odd = |sides: [Option<u32>; 2]| sides.into_iter().flatten().any(|side| side % 2 == 1);
    let need = match topology {
        Topology::Glued(GluedGrid { gluing: Gluing::ShiftedTorus { shift, .. }, .. }) => {
            (shift % 2 != 0 || is_odd(topology.sides())).then_some("its sides and its shift must be even")
        }
        Topology::Glued(_) => Some("use the plane, a torus or a bounded grid"),
        _ => is_odd(topology.periods()).then_some("a side that wraps round must be even"),
    };
    let refusal = |need| format!("the rule's {shapes} would not meet at the edges of the {topology}: {need}");
    need.map_or(Ok(()), |need| Err(Error::unsupported(refusal(need))))
}

/// Whether `gpu` finds the active cells in one pass of its block kernel. The halo of that pass is too narrow for a rule
/// that reaches two columns.
#[cfg(feature = "gpu")]
pub(super) fn gpu_writes_active_cells(rule: Rule) -> bool {
    BlockLogic::exists_for(rule) && rule.reach() == 1
}

/// Returns `chosen` if that engine can run this kind of world, and otherwise `auto`.
pub(crate) fn chosen_or_auto(chosen: EngineKind, spec: Spec) -> EngineKind {
    if engines_for(spec).contains(&chosen) { chosen } else { EngineKind::Auto }
}

/// A way of running a world: an engine, or a pair that compete, with what is needed to start it.
#[derive(Clone)]
pub(super) enum Method {
    #[cfg(feature = "gpu")]
    Gpu(Arc<Device>, PlaneLayout),
    Cpu(Grid),
    /// Whichever of `gpu` and `cpu` is faster at the time. Its memory is planned as for `gpu`.
    #[cfg(feature = "gpu")]
    FasterDense(Arc<Device>, PlaneLayout),
    /// Like `FasterDense` if a hardware GPU might gain anything, and otherwise `cpu`. The GPU is not looked for until a
    /// dense engine is first started. The second field then keeps its plan, so that each later start shares the device
    /// and its compiled kernels.
    #[cfg(feature = "gpu")]
    AnyDense(Grid, Arc<OnceLock<Option<Plan>>>),
    Tiles,
    Hashlife,
    /// Whichever of `tiles` and Hashlife is faster at the time.
    Auto,
    /// Whichever of a dense engine and Hashlife is faster at the time. The second field is the engine to start with.
    AutoOnGrid(Box<Method>, EngineKind),
    /// The cells are held without an engine, for the reason that the error gives.
    Parked(Error),
}

impl Method {
    pub(super) fn kind(&self) -> EngineKind {
        match self {
            #[cfg(feature = "gpu")]
            Self::Gpu(..) | Self::FasterDense(..) => EngineKind::Gpu,
            Self::Cpu(_) => EngineKind::Cpu,
            // Until a GPU has been looked for, the memory is planned as for `cpu`.
            #[cfg(feature = "gpu")]
            Self::AnyDense(..) => EngineKind::Cpu,
            Self::Tiles => EngineKind::Tiles,
            Self::Hashlife => EngineKind::Hashlife,
            Self::Auto | Self::AutoOnGrid(..) | Self::Parked(_) => EngineKind::Auto,
        }
    }

    /// Whether this method holds a graphics device open.
    pub(super) fn has_device(&self) -> bool {
        match self {
            #[cfg(feature = "gpu")]
            Self::AnyDense(_, gpu_plan) => gpu_plan.get().is_some_and(Option::is_some),
            Self::AutoOnGrid(dense, _) => dense.has_device(),
            _ => self.kind() == EngineKind::Gpu,
        }
    }

    /// The dense engine that is planned for, if there is one.
    fn dense_kind(&self) -> Option<EngineKind> {
        match self {
            Self::AutoOnGrid(dense, _) => dense.dense_kind(),
            _ => Some(self.kind()).filter(|kind| kind.is_dense()),
        }
    }

    /// Whether the dense engine's kernel writes the plane of active cells directly. If not, the engine needs scratch
    /// planes in which to step ahead.
    fn writes_active_cells(&self, Spec { rule, topology }: Spec) -> bool {
        #[cfg(feature = "gpu")]
        if self.dense_kind() == Some(EngineKind::Gpu) {
            return gpu_writes_active_cells(rule);
        }
        rule.binary().is_some() && !matches!(topology, Topology::Glued(_))
    }

    /// The bytes of one plane of a dense engine, and whether a graphics card holds it in memory of its own.
    fn plane(&self) -> Option<(u64, bool)> {
        match self {
            #[cfg(feature = "gpu")]
            Self::Gpu(device, layout) | Self::FasterDense(device, layout) => {
                Some((layout.bytes(), device.has_own_memory()))
            }
            Self::Cpu(grid) => Some((Bitmap::bytes_for(*grid), false)),
            #[cfg(feature = "gpu")]
            Self::AnyDense(grid, _) => Self::Cpu(*grid).plane(),
            Self::AutoOnGrid(dense, _) => dense.plane(),
            Self::Tiles | Self::Hashlife | Self::Auto | Self::Parked(_) => None,
        }
    }
}

/// The number and size of the planes that a dense engine will take, not counting the obstacles.
#[derive(Clone, Copy)]
pub(super) struct DensePlanes {
    bytes_each: u64,
    /// The number of planes in a cell's state.
    states: u64,
    /// The number of generations that are held at once.
    pub(super) generations: u64,
    /// The number of planes that the engine steps into to find the active cells, if its kernel cannot write them
    /// directly.
    scratch: u64,
    /// Whether there is room for one more generation, in which `gpu`'s general kernel keeps the middle of a pass of two
    /// generations. A blinker is unchanged by a pass of two, so its block can be skipped.
    pub(super) has_middle: bool,
    /// The number of planes for the active cells: one that is drawn and one that is being made. It is 0 outside a
    /// document, or if they would leave too little room.
    pub(super) activity_planes: u64,
    /// Whether the planes are in a graphics card's own memory, which then bounds them in place of the memory limit.
    pub(super) is_on_card: bool,
}

impl DensePlanes {
    /// Plans the planes for `method`. Returns `None` if it has no dense engine.
    fn of(method: &Method, spec: Spec, setup: &Setup) -> Option<Self> {
        let ((bytes_each, has_own_memory), states) = (method.plane()?, spec.rule.planes() as u64);
        let generations = 2 + u64::from(!matches!(setup.purpose, Purpose::Run | Purpose::Convert));
        let (is_on_card, writes_active_cells) =
            (has_own_memory && !setup.has_memory_limit, method.writes_active_cells(spec));
        // Optional planes are granted only if that leaves room for a plane of obstacles, and a quarter of the limit for
        // the history.
        let has_room_for = |more: u64| {
            is_on_card || bytes_each.saturating_mul(generations * states + more + 1) <= setup.budget.limit() / 4 * 3
        };
        let scratch = if writes_active_cells { 0 } else { 2 * states };
        let shows_activity = setup.purpose == Purpose::Document && has_room_for(scratch + 2);
        let (scratch, activity_planes) = if shows_activity { (scratch, 2) } else { (0, 0) };
        let is_logic = matches!(spec.rule.capabilities().kernel, KernelKind::Logic);
        let has_general_kernel = method.dense_kind() == Some(EngineKind::Gpu) && !is_logic;
        let has_middle = has_general_kernel && setup.skips && has_room_for(scratch + activity_planes + states);
        Some(Self { bytes_each, states, generations, scratch, has_middle, activity_planes, is_on_card })
    }

    fn bytes(self, has_obstacles: bool) -> u64 {
        let generations = self.generations + u64::from(self.has_middle);
        let count =
            if self.is_on_card { self.states } else { self.states * generations + self.scratch + self.activity_planes };
        self.bytes_each.saturating_mul(count + u64::from(has_obstacles))
    }
}

/// The way in which a world will be run, and how the memory limit is shared out for it.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(super) method: Method,
    /// The memory that the engine may take.
    pub(super) budget: Budget,
    /// The whole memory limit, of which the engine's budget is a part.
    limit: u64,
    pub(super) dense: Option<DensePlanes>,
    /// The planes that `cpu` would take, if it may take over from `gpu`.
    rival: Option<DensePlanes>,
    /// The reason why `auto` could not use a GPU that would have been faster.
    pub(crate) gpu_refusal: Option<Error>,
}

impl Plan {
    /// Tries the plans for a world from best to worst, and returns the first that `start` accepts. If there is none,
    /// the error is that of the best one.
    pub(super) fn first_that_starts<T>(
        world: &World,
        setup: &Setup,
        mut start: impl FnMut(&Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut attempt = |method: Method| {
            let plan = Self::new(method, world, setup)?;
            start(&plan).map(|started| (plan, started))
        };
        check(world.spec())?;
        if setup.engine != EngineKind::Auto {
            return attempt(named(setup, world.spec())?);
        }
        #[cfg(feature = "gpu")]
        if let Some(Ok(started)) = hashlife_before_gpu(world, setup).map(&mut attempt) {
            return Ok(started);
        }
        #[cfg(not(feature = "gpu"))]
        let gpu_refusal = None;
        #[cfg(feature = "gpu")]
        let gpu_refusal = match worthwhile_gpu(setup, world.spec())? {
            Some(gpu) => match gpu.and_then(|gpu| attempt(paired_with_hashlife(gpu, world, setup))) {
                Ok(started) => return Ok(started),
                Err(error) => Some(error),
            },
            None => None,
        };
        let engines = engines_for(world.spec());
        let best = match (world.topology().grid(), engines) {
            (Some(grid), _) => paired_with_hashlife(Method::Cpu(grid), world, setup),
            (None, [EngineKind::Tiles]) => Method::Tiles,
            (None, [EngineKind::Hashlife]) => Method::Hashlife,
            (None, _) => Method::Auto,
        };
        let error = match attempt(best) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => error,
            outcome => return outcome.map(|(plan, started)| (Self { gpu_refusal, ..plan }, started)),
        };
        // The best plan did not fit in memory, but two cases need no bitmap. Hashlife can run a sparse pattern on a
        // vast grid, and a world that is only to be converted needs no engine at all.
        let is_sparse = world.cells().live.area().is_none() && world.topology().grid().is_some();
        let hashlife =
            (is_sparse && setup.skips && engines.contains(&EngineKind::Hashlife)).then_some(Method::Hashlife);
        let parked = (setup.purpose == Purpose::Convert).then(|| Method::Parked(error.clone()));
        hashlife.into_iter().chain(parked).find_map(|method| attempt(method).ok()).ok_or(error)
    }

    /// Returns the first plan that fits in memory, without starting an engine.
    pub(crate) fn preview(world: &World, setup: &Setup) -> Result<Self> {
        Self::first_that_starts(world, setup, |plan| plan.budget.require(plan.starting_bytes(world), "that soup"))
            .map(|(plan, ())| plan)
    }

    /// Plans for the faster of `gpu` and `cpu`. Returns `None` unless there is a hardware GPU that would gain anything
    /// and has the room.
    #[cfg(feature = "gpu")]
    pub(super) fn on_worthwhile_gpu(world: &World, setup: &Setup) -> Option<Self> {
        Self::new(worthwhile_gpu(setup, world.spec()).ok()??.ok()?, world, setup).ok()
    }

    fn new(method: Method, world: &World, setup: &Setup) -> Result<Self> {
        let (limit, has_obstacles) = (setup.budget.limit(), world.has_obstacles());
        let dense = DensePlanes::of(&method, world.spec(), setup);
        let on_cpu = world.topology().grid().filter(|_| setup.engine == EngineKind::Auto && method.has_device());
        let rival = on_cpu.and_then(|grid| DensePlanes::of(&Method::Cpu(grid), world.spec(), setup));
        let rival = rival.filter(|planes| planes.bytes(has_obstacles) <= limit);
        // A sparse engine grows into all that it is given, so the history's share is taken off first.
        let reserved = if dense.is_none() && setup.purpose == Purpose::Document {
            MOST_CHECKPOINT_BYTES.min(limit / 4)
        } else {
            0
        };
        let plan =
            Self { method, budget: setup.budget.with_limit(limit - reserved), limit, dense, rival, gpu_refusal: None };
        if let Some(bytes) = plan.dense_bytes(has_obstacles) {
            setup.budget.require(bytes, format_args!("a {}", world.topology()))?;
        }
        Ok(plan)
    }

    /// Whether the engine takes more memory as the pattern grows.
    pub(crate) fn grows(&self) -> bool {
        self.dense.is_none()
    }

    /// Returns all the main memory that a dense engine will ever take, or `None` for a sparse engine. If the planes are
    /// on a graphics card, that is one copy of the cells, for saving.
    pub(crate) fn dense_bytes(&self, has_obstacles: bool) -> Option<u64> {
        self.dense.map(|planes| planes.bytes(has_obstacles))
    }

    /// Whether a document has room to work out the active cells of a dense engine.
    pub(super) fn has_room_for_active_cells(&self) -> bool {
        self.dense.is_some_and(|planes| planes.activity_planes > 0)
    }

    /// Returns the bytes that `world` will take once it has been loaded into the engine. For a sparse engine it is an
    /// estimate.
    pub(crate) fn starting_bytes(&self, world: &World) -> u64 {
        /// The bits that a sparse engine takes for each cell of a soup. It holds the soup as a tree, as its own tiles
        /// or nodes, and as the picture's tree.
        const SPARSE_BITS: u64 = 6;
        let filled = world.cells().iter().filter(|plane| !plane.is_blank()).find_map(|plane| plane.area());
        let sparse = || filled.map_or(0, |area| area.cells() / 8 * SPARSE_BITS);
        self.dense_bytes(world.has_obstacles()).unwrap_or_else(sparse)
    }

    /// Returns the bytes that the engine leaves for a document's history: its starting world, edits and checkpoints.
    pub(crate) fn history_bytes(&self, has_obstacles: bool) -> u64 {
        let engine = self.dense_bytes(has_obstacles).max(self.rival.map(|planes| planes.bytes(has_obstacles)));
        self.limit.saturating_sub(engine.unwrap_or(self.budget.limit()))
    }

    /// Returns the bytes that a document's recorded edits may take, given that its starting world takes `start_bytes`.
    /// They get a share even if the engine leaves nothing.
    pub(crate) fn undo_bytes(&self, has_obstacles: bool, start_bytes: u64) -> u64 {
        /// Edits always get this much, which counts as part of the program's fixed overhead.
        const LEAST: u64 = 4 << 20;
        self.history_bytes(has_obstacles).saturating_sub(start_bytes).max(self.limit / 8).max(LEAST)
    }

    /// Returns the bytes that a document's checkpoints may take, given that its starting world and its recorded edits
    /// together take `other_bytes`.
    pub(crate) fn checkpoint_bytes(&self, has_obstacles: bool, other_bytes: u64) -> u64 {
        self.history_bytes(has_obstacles).saturating_sub(other_bytes).min(MOST_CHECKPOINT_BYTES)
    }

    /// Returns the budget of a second engine for the same world, or `None` if that would crowd the first.
    pub(crate) fn second_engine(&self, has_obstacles: bool) -> Option<Budget> {
        match self.dense_bytes(has_obstacles) {
            Some(bytes) => (bytes <= self.limit / 4).then_some(self.budget),
            // A second sparse engine gets half of the free memory. The rest is for the quadtrees in which it is given
            // the world and hands it back.
            None => Some(self.budget.with_limit(self.budget.available() / 2)),
        }
    }
}

/// Returns the method that races `dense` against Hashlife, or `dense` alone where Hashlife cannot be the faster.
fn paired_with_hashlife(dense: Method, world: &World, setup: &Setup) -> Method {
    /// The largest grid on which a dense engine that starts first is raced against Hashlife. Up to this size, copying
    /// the grid to a quadtree causes no noticeable pause.
    const MOST_CELLS_TO_COPY: u64 = 1 << 26;
    /// On a grid of at least this size, a sparse pattern starts on Hashlife. Just making a dense engine's planes would
    /// take longer than the whole run of many a pattern.
    const LEAST_CELLS_TO_AVOID: u64 = 1 << 29;
    let Some(grid) = world.topology().grid() else { return dense };
    let is_sparse = |plane: &Plane| match plane {
        Plane::Tree(tree) => tree.is_sparse_on(grid),
        _ => plane.is_blank(),
    };
    let has_room =
        dense.plane().is_some_and(|(bytes, _)| bytes * world.rule().planes() as u64 <= setup.budget.limit() / 32);
    let first = match grid.cells() {
        _ if !setup.skips || !engines_for(world.spec()).contains(&EngineKind::Hashlife) => return dense,
        cells
            if (cells >= LEAST_CELLS_TO_AVOID || is_worth_leaping(cells, setup))
                && world.cells().iter().all(is_sparse) =>
        {
            EngineKind::Hashlife
        }
        ..=MOST_CELLS_TO_COPY if has_room => dense.kind(),
        _ => return dense,
    };
    Method::AutoOnGrid(Box::new(dense), first)
}

/// Returns a method that starts on Hashlife and puts off looking for a GPU until a dense engine is first tried, or
/// `None` if that does not suit the world. A run on Hashlife may be over before a graphics driver could have started.
/// An adapter that the user named is looked for at once, because a wrong name is an error.
#[cfg(feature = "gpu")]
fn hashlife_before_gpu(world: &World, setup: &Setup) -> Option<Method> {
    let grid =
        world.topology().grid().filter(|_| setup.expected_generations.is_some() && setup.gpu.adapter.is_none())?;
    Some(paired_with_hashlife(Method::AnyDense(grid, Arc::default()), world, setup))
        .filter(|method| matches!(method, Method::AutoOnGrid(_, EngineKind::Hashlife)))
}

/// Whether a sparse pattern on a grid of `cells` has a long enough run ahead to start on Hashlife. The generations must
/// be asked for in one request, because Hashlife is slow to make a few at a time on a torus. They must also be enough
/// to keep `cpu` busy for milliseconds, even if it skips nearly all of the grid.
fn is_worth_leaping(cells: u64, setup: &Setup) -> bool {
    const LEAST_CELLS: u64 = 1 << 18;
    const LEAST_UPDATES: f64 = 5e8;
    /// Making a dense engine's planes takes as long as stepping this many generations.
    const START: f64 = 64.0;
    let is_long = |generations: f64| generations > 0.0 && (START + generations) * cells as f64 >= LEAST_UPDATES;
    cells >= LEAST_CELLS && setup.expected_generations.is_some_and(is_long)
}

/// Returns the method for the engine that was asked for by name, or an error if it cannot run the world. Such an engine
/// is never replaced.
fn named(setup: &Setup, spec: Spec) -> Result<Method> {
    let (engine, topology) = (setup.engine, spec.topology);
    match (engine, topology.grid()) {
        _ if !engines_for(spec).contains(&engine) => {}
        (EngineKind::Gpu, Some(grid)) => return on_gpu(setup, grid),
        (EngineKind::Cpu, Some(grid)) => return Ok(Method::Cpu(grid)),
        (EngineKind::Tiles, _) => return Ok(Method::Tiles),
        (EngineKind::Hashlife, _) => return Ok(Method::Hashlife),
        (EngineKind::Auto | EngineKind::Gpu | EngineKind::Cpu, _) => {}
    }
    let suits_topology = engines_for(Spec { topology, ..Spec::default() }).contains(&engine);
    let what = if suits_topology { spec.rule.to_string() } else { format!("the {topology}") };
    let error = Error::unsupported(format!("the {engine} engine cannot run {what}"))
        .with_remedy(Remedy::UseEngine(engines_for(spec)));
    Err(if topology == Topology::Unbounded && engine.is_dense() { error.with_remedy(Remedy::SetGrid) } else { error })
}

/// Returns the method for a hardware GPU, if there is one and the work is large enough to gain by it. The inner error
/// says why that GPU cannot be used.
#[cfg(feature = "gpu")]
fn worthwhile_gpu(setup: &Setup, spec: Spec) -> Result<Option<Result<Method>>> {
    /// The smallest grid for a GPU. On a smaller one, a pass takes little longer than it takes to dispatch.
    const LEAST_CELLS: u64 = 1 << 20;
    /// The smallest grid for a GPU if the length of the job is unknown, so that it may not repay the driver's start.
    const LEAST_CELLS_OF_ANY_JOB: u64 = 1 << 22;
    /// One core makes this many updates under Life in about the time that a driver takes to start.
    const CORE_UPDATES: f64 = 2.5e10;
    /// An analysis often copies the cells back from the card, so it gains only with this many cells for each core.
    const CORE_CELLS_OF_SEARCH: u64 = 1 << 24;
    let cost = spec.rule.capabilities().cost;
    let threads = setup.threads.map_or_else(rayon::current_num_threads, Into::into);
    let is_worthwhile = |grid: &Grid| match setup.expected_generations {
        Some(generations) => {
            grid.cells() >= LEAST_CELLS && generations * cost * grid.cells() as f64 >= CORE_UPDATES * threads as f64
        }
        None if setup.purpose == Purpose::Search => grid.cells() >= CORE_CELLS_OF_SEARCH * threads as u64,
        None => grid.cells() >= LEAST_CELLS_OF_ANY_JOB,
    };
    let has_gpu = engines_for(spec).contains(&EngineKind::Gpu);
    let Some(grid) = spec.topology.grid().filter(|grid| has_gpu && is_worthwhile(grid)) else { return Ok(None) };
    let on_device =
        |device: Arc<Device>| Ok(Method::FasterDense(device.clone(), PlaneLayout::new(grid, &device.limits)?));
    Ok(setup.gpu.hardware()?.map(|device| on_device(device?)))
}

#[cfg(feature = "gpu")]
fn on_gpu(setup: &Setup, grid: Grid) -> Result<Method> {
    let device = setup.gpu.device()?;
    PlaneLayout::new(grid, &device.limits).map(|layout| Method::Gpu(device, layout))
}

#[cfg(not(feature = "gpu"))]
fn on_gpu(_: &Setup, _: Grid) -> Result<Method> {
    Err(Error::unsupported("this build lacks the gpu feature").with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])))
}
