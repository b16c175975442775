//! An open graphics device whose failures come back as errors. Left alone, wgpu would panic on them.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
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

thread_local! {
    /// Whether this thread is inside [`Device::guarded`].
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// The queries for the start and end timestamps of a pass, and the buffer that they are resolved to.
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
    /// The counter to which shaders add their finished workgroups. See `shaders/tally.wgsl`.
    pub(super) tally: wgpu::Buffer,
    /// A placeholder for the buffer that lists which bands of a plane to cover. It is bound when a dispatch has no
    /// list, because the shader declares the binding either way.
    pub(super) no_list: wgpu::Buffer,
    /// The timestamp queries, if the device has any. Every submission shares them, because Metal allows a process only
    /// 32 query sets.
    pub(super) stopwatch: Option<Stopwatch>,
    /// Whether this device presents frames to a window, in which case waiting for it must not block.
    pub(crate) presents: AtomicBool,
    /// How many devices have failed in a row before this one, each soon after it replaced the last.
    pub(crate) recent_failures: u32,
    opened: Instant,
    /// The time at which opening a replacement for this device first failed.
    pub(super) missed_since: OnceLock<Instant>,
    pub(super) replacement: OnceLock<Arc<Self>>,
    name: String,
    kind: wgpu::DeviceType,
    /// The device's first error. Nothing that the device computes after it can be trusted.
    failure: Arc<OnceLock<Error>>,
    /// The value that `tally`, the count of finished workgroups, will have once all submitted work is done. This lock
    /// is held while work is submitted.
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

    /// Opens a device with `limits`, which must be no higher than the adapter's.
    pub(crate) fn open_within(instance: &wgpu::Instance, adapter: wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        use wgpu::BufferUsages as Usage;
        let (info, name) = (adapter.get_info(), describe(&adapter.get_info()));
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits.clone(),
            required_features: adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | PipelineFile::FEATURE),
            // By default wgpu takes staging memory 64 MB or more at a time, from a heap that may have only 256 MB.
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
        // Tests use no cache folder, because they must not depend on what earlier runs have left.
        let cache = folders::cache().filter(|_| !cfg!(test));
        // Start the count of finished workgroups above zero. A read-back whose copy never ran gives zero, which must
        // not pass for a correct count.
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

    /// Opens a device of the best adapter for a test that will disturb it, and so cannot share it with other tests.
    #[cfg(test)]
    pub(crate) fn open_unshared() -> Arc<Self> {
        let (instance, adapters) = super::adapter::adapters();
        Self::open(&instance, super::adapter::select(adapters, None).unwrap()).unwrap()
    }

    /// Opens the default device, and makes it claim to be of another kind.
    #[cfg(test)]
    pub(crate) fn posing_as(kind: wgpu::DeviceType) -> Arc<Self> {
        let device = Self::open_unshared();
        Arc::new(Self { kind, ..Arc::into_inner(device).unwrap() })
    }

    /// Holds up every background compile until the returned guard is dropped.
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

    /// Returns the most planes that a state may have. That is half of the textures that a shader can read, because a
    /// kernel that compares two generations reads both.
    pub(crate) fn most_planes(&self) -> usize {
        self.limits.max_sampled_textures_per_shader_stage as usize / 2
    }

    /// Returns the most planes that one dispatch can write. WebGPU promises only four.
    pub(crate) fn most_written(&self) -> usize {
        self.limits.max_storage_textures_per_shader_stage as usize
    }

    /// Returns the size of the largest buffer that a shader can read or write.
    pub(crate) fn most_storage_bytes(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size)
    }

    /// Returns whether the device is a discrete card, whose memory is separate from the machine's.
    pub(crate) fn has_own_memory(&self) -> bool {
        self.kind == wgpu::DeviceType::DiscreteGpu
    }

    pub(crate) fn has_timestamps(&self) -> bool {
        self.stopwatch.is_some()
    }

    /// Returns whether shaders can be compiled on another thread. They cannot on OpenGL, which has one context that a
    /// compile would keep from every other thread.
    fn compiles_in_background(&self) -> bool {
        self.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// Returns whether a kernel that may never be needed can be compiled without holding anything up. A software driver
    /// cannot do that, because it finishes compiling at the first dispatch, in the queue that steps the world.
    pub(crate) fn compiles_unnoticed(&self) -> bool {
        self.compiles_in_background() && !self.is_software()
    }

    /// Marks the device as failed, so that every later use is an error. Returns the first error that it has had.
    pub(super) fn fail(&self, error: Error) -> Error {
        self.failure.get_or_init(|| error).clone()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs a call that may panic when the device is lost, and turns such a panic into the device's failure.
    ///
    /// wgpu treats a loss that it meets while polling as fatal, and so does egui's renderer when a staging buffer is
    /// refused. Neither can return an error instead. Nothing of the device is used after its failure, so it does not
    /// matter what state the panic leaves it in.
    pub(crate) fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let was_guarded = IS_GUARDED.replace(true);
        let outcome = catch_unwind(AssertUnwindSafe(call));
        IS_GUARDED.set(was_guarded);
        outcome.map_err(|panic| {
            let message = panic.downcast_ref::<String>().map_or("", String::as_str);
            let words: Vec<_> = message.split_whitespace().collect();
            self.fail(Error::device(format!("the graphics device failed: {}", words.join(" "))))
        })
    }

    /// Calls `make` to create a large buffer or texture. If there is no memory for it, that is an error but the device
    /// stays usable.
    pub(crate) fn allocate<T>(&self, make: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        let scope = self.raw.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let made = make(&self.raw);
        block_on(scope.pop()).map_or_else(|| self.check().map(|()| made), |error| Err(translate(error)))
    }

    /// Reserves memory on a discrete card for what is needed besides the planes: the window, staging buffers and
    /// kernels. Running out of memory for those loses the device, whereas a plane that does not fit is only refused.
    ///
    /// The memory stays reserved until the returned buffer is dropped, and it is an error if there is too little.
    /// Returns `None` if no reserve is needed, as when the planes, which take `plane_bytes`, are small.
    pub(crate) fn headroom(&self, plane_bytes: u64) -> Result<Option<wgpu::Buffer>> {
        const BYTES: u64 = 128 << 20;
        let size = BYTES.min(self.limits.max_buffer_size);
        // A device that shares the machine's memory needs no reserve, because the memory limit covers it.
        let is_at_risk = self.has_own_memory() && plane_bytes >= BYTES;
        is_at_risk.then(|| self.allocate(|_| self.buffer(size, wgpu::BufferUsages::STORAGE))).transpose()
    }

    pub(crate) fn uniform<T: bytemuck::Pod>(&self, value: &T) -> wgpu::Buffer {
        filled(&self.raw, &self.queue, bytemuck::bytes_of(value), wgpu::BufferUsages::UNIFORM)
    }

    /// Creates a buffer with these contents, which shaders can read and write and which can be copied from.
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

    /// Returns the pipeline of a shader, and compiles it on this thread if that has not been done. If the driver cannot
    /// compile it, the device stays usable.
    pub(crate) fn pipeline(&self, shader: impl Into<ComputeShader>) -> Result<wgpu::ComputePipeline> {
        let pipeline = self.pipelines.get(shader.into());
        self.check().and(pipeline)
    }

    /// Starts to compile some shaders, in the background if the device allows. Once the compilation is done,
    /// [`Self::pipeline`] returns them without waiting.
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

    /// Runs `work` while no other thread can submit. They must not submit while a surface is being configured.
    #[cfg(not(browser))]
    pub(crate) fn exclusively<T>(&self, work: impl FnOnce(&wgpu::Device) -> T) -> T {
        let _turn = self.expected_tally();
        work(&self.raw)
    }

    pub(super) fn expected_tally(&self) -> MutexGuard<'_, u32> {
        self.expected_tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps the panics that [`Device::guarded`] catches from being printed. The panic hook belongs to the whole process,
/// so only a program should call this, at its start.
pub(crate) fn hide_guarded_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            print(panic);
        }
    }));
}

/// Creates a buffer with these contents, padded to a multiple of 16 bytes as a uniform needs.
fn filled(raw: &wgpu::Device, queue: &wgpu::Queue, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let mut contents = contents.to_vec();
    contents.resize(contents.len().next_multiple_of(16), 0);
    let (size, usage) = (contents.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
    let buffer = raw.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    queue.write_buffer(&buffer, 0, &contents);
    buffer
}

/// Describes a plain two-dimensional texture, or an array of them.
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

/// Whether an adapter is desktop OpenGL before 4.3, whose shading language has no compute shaders. NVIDIA's driver
/// gives wgpu version 3.3 with an extension for them, so wgpu reports that it has them but cannot compile one.
pub(crate) fn only_draws(info: &wgpu::AdapterInfo) -> bool {
    let is_old = ["3.", "4.0", "4.1", "4.2"].iter().any(|version| info.driver_info.starts_with(version));
    info.backend == wgpu::Backend::Gl && is_old
}

pub(crate) fn describe(info: &wgpu::AdapterInfo) -> String {
    // Browsers do not reveal the adapter's name.
    let name = if info.name.is_empty() { "the browser's adapter" } else { &info.name };
    let backend = match info.backend {
        wgpu::Backend::BrowserWebGpu => "WebGPU".into(),
        wgpu::Backend::Gl if cfg!(browser) => "WebGL".into(),
        other => format!("{other:?}"),
    };
    format!("{name} [{backend}{}]", if is_software(info) { ", software" } else { "" })
}

#[test]
fn only_old_desktop_opengl_is_taken_to_lack_compute_shaders() {
    use wgpu::Backend::{Gl, Vulkan};
    let info = Device::open_unshared().adapter.get_info();
    let only_draws_with =
        |backend, driver: &str| only_draws(&wgpu::AdapterInfo { backend, driver_info: driver.into(), ..info.clone() });
    assert!(only_draws_with(Gl, "3.3.0 NVIDIA 580.178.04"));
    assert!(
        !only_draws_with(Gl, "4.5 (Core Profile) Mesa 22.3.6") && !only_draws_with(Gl, "OpenGL ES 3.2 Mesa 22.3.6")
    );
    assert!(!only_draws_with(Vulkan, "3.0.1"));
}
