//! An open graphics device whose failures come back as errors. Left alone, wgpu would panic on them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};

pub(crate) struct Device {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) raw: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    name: String,
    /// The first thing that went wrong. Nothing that the device computes after it can be trusted.
    failure: Arc<OnceLock<Error>>,
    /// Held while work is submitted.
    busy: Mutex<()>,
    /// By source text.
    pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
}

impl Device {
    pub(crate) fn open(adapter: wgpu::Adapter) -> Result<Arc<Self>> {
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (raw, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::device(format!("cannot open {}: {error}", describe(&adapter.get_info()))))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        raw.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(translate(error)))));
        raw.set_device_lost_callback(move |_, why| {
            let error = Error::device(format!("the graphics device was lost: {why}").trim_end_matches([':', ' ']));
            let _ = on_loss.set(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])));
        });
        Ok(Arc::new(Self {
            name: describe(&adapter.get_info()),
            adapter,
            raw,
            queue,
            failure,
            busy: Mutex::default(),
            pipelines: Mutex::default(),
        }))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_software(&self) -> bool {
        is_software(&self.adapter.get_info())
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Makes something large. If there is no room for it, the device stays usable.
    pub(crate) fn allocate<T>(&self, make: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        let scope = self.raw.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let made = make(&self.raw);
        pollster::block_on(scope.pop()).map_or_else(|| self.check().map(|()| made), |error| Err(translate(error)))
    }

    pub(crate) fn uniform<T: bytemuck::Pod>(&self, value: &T) -> wgpu::Buffer {
        let mut contents = bytemuck::bytes_of(value).to_vec();
        contents.resize(contents.len().next_multiple_of(16), 0);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = self.buffer(contents.len() as u64, usage);
        self.queue.write_buffer(&buffer, 0, &contents);
        buffer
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

    /// The compute pipeline of a shader whose entry is `main`, compiled once.
    pub(crate) fn pipeline(&self, source: String) -> Result<wgpu::ComputePipeline> {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let pipeline = pipelines.entry(source).or_insert_with_key(|source| {
            self.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &self.shader(source),
                entry_point: Some("main"),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        self.check().map(|()| pipeline.clone())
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

    /// Records some work, and waits until the device has done it.
    pub(crate) fn execute(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let mut encoder = self.raw.create_command_encoder(&Default::default());
        record(&mut encoder);
        let commands = encoder.finish();
        self.check()?;
        let index = self.exclusively(|_| self.queue.submit([commands]));
        self.wait(Some(index))
    }

    /// Keeps other threads from submitting, which configuring a surface cannot bear.
    pub(crate) fn exclusively<T>(&self, work: impl FnOnce(&wgpu::Device) -> T) -> T {
        let _turn = self.busy.lock().unwrap_or_else(PoisonError::into_inner);
        work(&self.raw)
    }

    fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let waited = self.raw.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()?;
        waited.map(drop).map_err(|error| Error::device(format!("the graphics device stopped answering: {error}")))
    }

    /// The `size` bytes that `copy` puts into the buffer that it is given.
    pub(crate) fn read_back(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>> {
        let buffer = self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        self.execute(|encoder| copy(encoder, &buffer))?;
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.wait(None)?;
        let unreadable = || Error::device("cannot read from the graphics device");
        mapped.recv().map_err(|_| unreadable())?.map_err(|_| unreadable())?;
        buffer.get_mapped_range(..).map(|bytes| bytes.to_vec()).map_err(|_| unreadable())
    }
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
    format!("{} [{:?}{}]", info.name, info.backend, if is_software(info) { ", software" } else { "" })
}
