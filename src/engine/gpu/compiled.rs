//! The stepping kernels of one world, each compiled in the background when it is first wanted.

use std::collections::HashMap;
use std::sync::Arc;

use super::kernel_spec::KernelSpec;
use super::stamps::TileStamps;
use super::variant::KernelVariant;
use crate::error::Result;
use crate::gpu::Device;
use crate::gpu::pipelines::{Compilation, ComputeShader};

/// The job that a kernel is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum KernelUse {
    /// The kernel steps every cell of the grid.
    Whole,
    /// The kernel steps only a list of *awake* tiles, which are those near a recent change.
    Listed,
    /// The kernel writes a plane that marks the active cells, which are those that will differ a few generations on.
    ActiveCells,
}

/// The compiled pipelines of one kernel.
pub(super) struct CompiledKernel {
    pub(super) variant: KernelVariant,
    /// The stepping pipelines for even generations and for odd ones. A state may have more planes than one dispatch can
    /// write, so each entry has a pipeline for each group of planes. A kernel for active cells has just one.
    pub(super) steps: [Vec<wgpu::ComputePipeline>; 2],
    /// The pipelines that step the cells along a glued grid's twisted or shifted edges (see `seams.rs`). The first
    /// copies those cells to a buffer, and the next two step them from an even and from an odd generation. This is
    /// `None` if the kernel needs no separate handling of those edges.
    pub(super) seams: Option<[wgpu::ComputePipeline; 3]>,
}

enum KernelState {
    Compiling { steps: [Vec<ComputeShader>; 2], earlier: Vec<String>, compilation: Compilation },
    Ready(Arc<CompiledKernel>),
}

pub(super) struct CompiledKernels {
    device: Arc<Device>,
    /// The kernels that have been asked for, keyed by variant, by use, and by whether the world has obstacles.
    kernels: HashMap<(KernelVariant, KernelUse, bool), KernelState>,
}

impl CompiledKernels {
    pub(super) fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), kernels: HashMap::new() }
    }

    /// Returns whether a kernel that steps the whole grid has been asked for, even if it is not ready.
    pub(super) fn has_whole(&self, spec: &KernelSpec) -> bool {
        self.kernels.keys().any(|&(_, usage, obstacles)| usage == KernelUse::Whole && obstacles == spec.obstacles)
    }

    /// Returns any compiled kernel that can step the world, to use while a better one is being compiled.
    pub(super) fn stand_in(&self, spec: &KernelSpec) -> Option<Arc<CompiledKernel>> {
        self.kernels.iter().find_map(|(&(_, usage, obstacles), state)| match state {
            KernelState::Ready(kernel) if usage != KernelUse::ActiveCells && obstacles == spec.obstacles => {
                Some(kernel.clone())
            }
            _ => None,
        })
    }

    /// Returns a kernel, or `None` while it is being compiled. The first call starts the compile. It is an error if the
    /// driver cannot compile it.
    pub(super) fn get(
        &mut self,
        spec: &KernelSpec,
        variant: KernelVariant,
        usage: KernelUse,
    ) -> Result<Option<Arc<CompiledKernel>>> {
        use std::collections::hash_map::Entry;
        let state = match self.kernels.entry((variant, usage, spec.obstacles)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(start(&self.device, spec, variant, usage)?),
        };
        let kernel = match state {
            KernelState::Ready(kernel) => return Ok(Some(kernel.clone())),
            KernelState::Compiling { compilation, .. } if !compilation.is_done()? => {
                return self.device.check().map(|()| None);
            }
            KernelState::Compiling { steps, earlier, .. } => {
                let [even, odd] = steps.each_ref().map(|parts| pipelines(&self.device, parts));
                let seams = spec.mends_seams().then(|| pipelines(&self.device, earlier)).transpose()?;
                Arc::new(CompiledKernel {
                    variant,
                    steps: [even?, odd?],
                    seams: seams.and_then(|all| all.try_into().ok()),
                })
            }
        };
        *state = KernelState::Ready(kernel.clone());
        Ok(Some(kernel))
    }
}

fn pipelines(device: &Device, shaders: &[impl Into<ComputeShader> + Clone]) -> Result<Vec<wgpu::ComputePipeline>> {
    shaders.iter().map(|shader| device.pipeline(shader.clone())).collect()
}

fn start(device: &Device, spec: &KernelSpec, variant: KernelVariant, usage: KernelUse) -> Result<KernelState> {
    let parts = |is_odd| match usage {
        KernelUse::ActiveCells => vec![spec.active_cells_shader(variant)],
        KernelUse::Whole | KernelUse::Listed => {
            spec.parts(device.most_written()).map(|written| spec.step_shader(variant, written, is_odd)).collect()
        }
    };
    let even: Vec<_> = parts(false);
    let odd = if spec.is_general() && spec.world.rule.alternates() { parts(true) } else { even.clone() };
    let (steps, earlier) = ([even, odd], spec.earlier_sources());
    let listing = TileStamps::SHADERS.into_iter().filter(|_| usage != KernelUse::Whole).map(|shader| shader.source());
    let others = earlier.iter().cloned().chain(listing).map(ComputeShader::from);
    let compilation = device.start_compiling(steps.concat().into_iter().chain(others).collect())?;
    Ok(KernelState::Compiling { steps, earlier, compilation })
}
