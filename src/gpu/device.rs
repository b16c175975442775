//! An open graphics device whose failures come back as errors. Left alone, wgpu would panic on them.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::platform::threads::block_on;

pub(crate) struct Device {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) raw: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    /// Shaders count their finished workgroups in it. See `shaders/tally.wgsl`.
    pub(super) tally: wgpu::Buffer,
    /// What a shader that is given no list of tiles has in its place.
    pub(super) no_list: wgpu::Buffer,
    /// Whether a window shows what it draws.
    pub(crate) presents: AtomicBool,
    name: String,
    kind: wgpu::DeviceType,
    /// The first thing that went wrong. Nothing that the device computes after it can be trusted.
    failure: Arc<OnceLock<Error>>,
    /// What the tally will be once all that has been submitted is done. It is held while work is submitted.
    expected_tally: Mutex<u32>,
    /// By source text.
    pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
}

impl Device {
    pub(crate) fn open(adapter: wgpu::Adapter) -> Result<Arc<Self>> {
        let limits = adapter.limits();
        Self::open_within(adapter, limits)
    }

    /// With limits that are no higher than the adapter's.
    pub(crate) fn open_within(adapter: wgpu::Adapter, limits: wgpu::Limits) -> Result<Arc<Self>> {
        let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: limits.clone(), required_features, ..Default::default() };
        let (raw, queue) = block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::device(format!("cannot open {}: {error}", describe(&adapter.get_info()))))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        raw.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(translate(error)))));
        raw.set_device_lost_callback(move |_, why| {
            let error = Error::device(format!("the graphics device was lost: {why}").trim_end_matches([':', ' ']));
            let _ = on_loss.set(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])));
        });
        // It starts above zero, which is what a buffer holds if nothing was ever copied to it.
        let (first_tally, storage) = (1u32, wgpu::BufferUsages::STORAGE);
        Ok(Arc::new(Self {
            tally: filled(&raw, &queue, bytemuck::bytes_of(&first_tally), storage | wgpu::BufferUsages::COPY_SRC),
            no_list: filled(&raw, &queue, &[0], storage),
            limits,
            presents: AtomicBool::new(false),
            kind: adapter.get_info().device_type,
            name: describe(&adapter.get_info()),
            adapter,
            raw,
            queue,
            failure,
            expected_tally: Mutex::new(first_tally),
            pipelines: Mutex::default(),
        }))
    }

    /// The default device, passed off as one of this kind.
    #[cfg(test)]
    pub(crate) fn posing_as(kind: wgpu::DeviceType) -> Arc<Self> {
        let device = super::GpuOptions::default().device().unwrap();
        Arc::new(Self { kind, ..Arc::into_inner(device).unwrap() })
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
        self.raw.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// About how many invocations keep all of it busy. No API gives the number.
    pub(crate) fn capacity(&self) -> u64 {
        match self.kind {
            wgpu::DeviceType::Cpu => 1 << 10,
            wgpu::DeviceType::DiscreteGpu => 1 << 16,
            _ => 1 << 14,
        }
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

    /// The compute pipeline of a shader whose entry is `main`, compiled once. If the driver cannot compile it, the
    /// device stays usable.
    pub(crate) fn pipeline(&self, source: String) -> Result<wgpu::ComputePipeline> {
        let pipelines = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = pipelines().get(&source) {
            return self.check().map(|()| known.clone());
        }
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Internal, OutOfMemory, Validation].map(|filter| self.raw.push_error_scope(filter));
        let pipeline = self.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.shader(&source),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        // All are popped before any is waited for, because in a browser another thread may push its own meanwhile.
        let outcomes: Vec<_> = scopes.into_iter().rev().map(wgpu::ErrorScopeGuard::pop).collect();
        let errors: Vec<_> = outcomes.into_iter().filter_map(block_on).collect();
        errors.into_iter().next().map_or_else(|| self.check(), |error| Err(translate(error)))?;
        pipelines().insert(source, pipeline.clone());
        Ok(pipeline)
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
    #[cfg(all(feature = "window", not(browser)))]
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

fn translate(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::out_of_memory("the graphics device is out of memory")
            .with_remedy(Remedy::ShrinkWorld)
            .with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])),
        other => Error::device(format!("the graphics device failed: {other}")),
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
