//! An open graphics device whose failures come back as errors. Left alone, wgpu would panic on them.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::errors::{lost, translate};
use super::outcomes::TrialOutcomes;
use super::pipeline_cache::PipelineFile;
use super::pipelines::{Compilation, ComputeShader, Pipelines};
use crate::error::{Error, Result};
use crate::platform::threads::block_on;
use crate::platform::{Instant, folders};

/// The two timestamps of a pass, and the buffer that they are resolved to.
pub(super) struct Stopwatch {
    pub(super) queries: wgpu::QuerySet,
    pub(super) resolved: wgpu::Buffer,
}

pub(crate) struct Device {
    pub(crate) instance: wgpu::Instance,
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) raw: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    pub(crate) outcomes: TrialOutcomes,
    /// Shaders count their finished workgroups in it. See `shaders/tally.wgsl`.
    pub(super) tally: wgpu::Buffer,
    /// What a shader that is given no list of tiles has in its place.
    pub(super) no_list: wgpu::Buffer,
    /// Every submission uses the same one, because Metal allows a process only 32 query sets.
    pub(super) stopwatch: Option<Stopwatch>,
    /// Whether a window shows what it draws.
    pub(crate) presents: AtomicBool,
    /// How many devices have failed in a row before this one, each soon after it replaced the last.
    pub(crate) recent_failures: u32,
    opened: Instant,
    /// When a replacement for it was first asked for in vain.
    pub(super) missed_since: OnceLock<Instant>,
    pub(super) replacement: OnceLock<Arc<Self>>,
    name: String,
    kind: wgpu::DeviceType,
    /// The first thing that went wrong. Nothing that the device computes after it can be trusted.
    failure: Arc<OnceLock<Error>>,
    /// What the tally will be once all that has been submitted is done. It is held while work is submitted.
    expected_tally: Mutex<u32>,
    pipelines: Arc<Pipelines>,
}

impl Device {
    pub(crate) fn open(instance: &wgpu::Instance, adapter: wgpu::Adapter) -> Result<Arc<Self>> {
        let limits = adapter.limits();
        Self::open_within(instance, adapter, limits).map(Arc::new)
    }

    /// Opens the device that is to replace one that has failed.
    pub(super) fn open_after(failed: &Self, adapter: wgpu::Adapter) -> Result<Arc<Self>> {
        const SOON: Duration = Duration::from_secs(300);
        let recent_failures = 1 + if failed.opened.elapsed() < SOON { failed.recent_failures } else { 0 };
        let limits = adapter.limits().or_worse_values_from(&failed.limits);
        let opened = Self::open_within(&failed.instance, adapter, limits)?;
        let kind = if opened.name == failed.name { failed.kind } else { opened.kind };
        Ok(Arc::new(Self { recent_failures, kind, ..opened }))
    }

    /// With limits that are no higher than the adapter's.
    pub(crate) fn open_within(instance: &wgpu::Instance, adapter: wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        use wgpu::BufferUsages as Usage;
        let (info, name) = (adapter.get_info(), describe(&adapter.get_info()));
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits.clone(),
            required_features: adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | PipelineFile::FEATURE),
            // The default takes staging memory 64 MB or more at a time, from a heap that may have only 256 MB.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (raw, queue) = block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::device(format!("cannot open {name}: {error}")))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        raw.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(translate(error)))));
        raw.set_device_lost_callback(move |_, why| {
            // wgpu's own reason is usually just "Device is lost".
            let detail = if why.is_empty() || why.contains("is lost") { String::new() } else { format!(" ({why})") };
            let _ = on_loss.set(lost(&detail));
        });
        let timestamps = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let stopwatch = raw.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Stopwatch {
            queries: raw.create_query_set(&timestamps),
            resolved: filled(&raw, &queue, &[0; 16], Usage::QUERY_RESOLVE | Usage::COPY_SRC),
        });
        // Tests must not depend on what earlier runs have left.
        let cache = folders::cache().filter(|_| !cfg!(test));
        // It starts above zero, which is what a buffer holds if nothing was ever copied to it.
        let first_tally = 1u32;
        Ok(Self {
            tally: filled(&raw, &queue, bytemuck::bytes_of(&first_tally), Usage::STORAGE | Usage::COPY_SRC),
            no_list: filled(&raw, &queue, &[0], Usage::STORAGE),
            pipelines: Pipelines::new(&raw, cache.as_ref().and_then(|folder| PipelineFile::open(&raw, &info, folder))),
            outcomes: TrialOutcomes::new(cache, format!("{name} {}", info.driver_info)),
            stopwatch,
            limits,
            presents: AtomicBool::new(false),
            recent_failures: 0,
            opened: Instant::now(),
            missed_since: OnceLock::new(),
            replacement: OnceLock::new(),
            kind: info.device_type,
            name,
            instance: instance.clone(),
            adapter,
            raw,
            queue,
            failure,
            expected_tally: Mutex::new(first_tally),
        })
    }

    /// The default device, passed off as one of this kind.
    #[cfg(test)]
    pub(crate) fn posing_as(kind: wgpu::DeviceType) -> Arc<Self> {
        let device = super::GpuOptions::default().device().unwrap();
        Arc::new(Self { kind, ..Arc::into_inner(device).unwrap() })
    }

    /// Until the guard is dropped, nothing is compiled in the background.
    #[cfg(test)]
    pub(crate) fn stall_compiles(&self) -> MutexGuard<'_, ()> {
        self.pipelines.gate.lock().unwrap()
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_software(&self) -> bool {
        self.kind == wgpu::DeviceType::Cpu
    }

    /// The most planes of a state. A kernel that compares two generations reads both.
    pub(crate) fn most_planes(&self) -> usize {
        self.limits.max_sampled_textures_per_shader_stage as usize / 2
    }

    /// The most planes that one dispatch can write. WebGPU promises only four.
    pub(crate) fn most_written(&self) -> usize {
        self.limits.max_storage_textures_per_shader_stage as usize
    }

    /// The largest buffer that a shader can read or write.
    pub(crate) fn most_storage_bytes(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size)
    }

    /// Whether it is a card, whose memory is not the machine's.
    pub(crate) fn has_own_memory(&self) -> bool {
        self.kind == wgpu::DeviceType::DiscreteGpu
    }

    pub(crate) fn has_timestamps(&self) -> bool {
        self.stopwatch.is_some()
    }

    /// OpenGL has one context, which a compile would keep from every other thread.
    fn compiles_in_background(&self) -> bool {
        self.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// Whether a kernel that may never be needed can be compiled without holding anything up. Software finishes the
    /// job at the first dispatch, in the queue that steps the world.
    pub(crate) fn compiles_unnoticed(&self) -> bool {
        self.compiles_in_background() && !self.is_software()
    }

    /// Makes this and every later use an error.
    pub(super) fn fail(&self, error: Error) -> Error {
        self.failure.get_or_init(|| error).clone()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Makes something large. If there is no room for it, the device stays usable.
    pub(crate) fn allocate<T>(&self, make: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        let scope = self.raw.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let made = make(&self.raw);
        block_on(scope.pop()).map_or_else(|| self.check().map(|()| made), |error| Err(translate(error)))
    }

    /// Fails unless there is room for a window, staging and kernels beside planes of so many bytes. A driver that runs
    /// out of memory for those loses the device, where a plane is only refused. The room is taken until this is dropped.
    pub(crate) fn headroom(&self, plane_bytes: u64) -> Result<Option<wgpu::Buffer>> {
        const BYTES: u64 = 128 << 20;
        let size = BYTES.min(self.limits.max_buffer_size);
        // Memory that is the machine's own is covered by the limit.
        let is_at_risk = self.has_own_memory() && plane_bytes >= BYTES;
        is_at_risk.then(|| self.allocate(|_| self.buffer(size, wgpu::BufferUsages::STORAGE))).transpose()
    }

    pub(crate) fn uniform<T: bytemuck::Pod>(&self, value: &T) -> wgpu::Buffer {
        filled(&self.raw, &self.queue, bytemuck::bytes_of(value), wgpu::BufferUsages::UNIFORM)
    }

    /// A buffer that shaders can read and write, and that can be copied from.
    pub(crate) fn storage(&self, contents: &[u8]) -> wgpu::Buffer {
        filled(&self.raw, &self.queue, contents, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    }

    pub(crate) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.raw.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub(crate) fn shader(&self, source: &str) -> wgpu::ShaderModule {
        self.raw.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    /// The pipeline of a shader, which is compiled now unless it has been. If the driver cannot compile it, the device
    /// stays usable.
    pub(crate) fn pipeline(&self, shader: impl Into<ComputeShader>) -> Result<wgpu::ComputePipeline> {
        let pipeline = self.pipelines.get(shader.into());
        self.check().and(pipeline)
    }

    /// Once the compilation is done, [`Self::pipeline`] has these shaders at once.
    pub(crate) fn start_compiling(&self, shaders: Vec<ComputeShader>) -> Result<Compilation> {
        self.pipelines.start(shaders, self.compiles_in_background())
    }

    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            resources.into_iter().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Keeps other threads from submitting, which they must not do while a surface is being configured.
    #[cfg(not(browser))]
    pub(crate) fn exclusively<T>(&self, work: impl FnOnce(&wgpu::Device) -> T) -> T {
        let _turn = self.expected_tally();
        work(&self.raw)
    }

    pub(super) fn expected_tally(&self) -> MutexGuard<'_, u32> {
        self.expected_tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A buffer with some contents, padded as a uniform needs.
fn filled(raw: &wgpu::Device, queue: &wgpu::Queue, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let mut contents = contents.to_vec();
    contents.resize(contents.len().next_multiple_of(16), 0);
    let (size, usage) = (contents.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
    let buffer = raw.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    queue.write_buffer(&buffer, 0, &contents);
    buffer
}

/// A plain two-dimensional texture, or an array of them.
pub(crate) fn texture_descriptor(
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

pub(crate) fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu
}

pub(crate) fn describe(info: &wgpu::AdapterInfo) -> String {
    // Browsers keep the name to themselves.
    let name = if info.name.is_empty() { "the browser's adapter" } else { &info.name };
    let backend = match info.backend {
        wgpu::Backend::BrowserWebGpu => "WebGPU".into(),
        wgpu::Backend::Gl if cfg!(browser) => "WebGL".into(),
        other => format!("{other:?}"),
    };
    format!("{name} [{backend}{}]", if is_software(info) { ", software" } else { "" })
}
