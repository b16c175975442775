//! Compiles compute shaders, each once, and the long ones on threads of their own.
//!
//! A driver may take seconds over a stepping kernel, and cannot be interrupted. So whoever wants one polls a
//! [`Compilation`], and meanwhile steps with another kernel, or stays free to be cancelled.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

#[cfg(browser)]
use super::browser::compile_ahead;
use super::errors::translate;
use super::pipeline_cache::PipelineFile;
use crate::error::{Error, Result};
use crate::platform::threads::{self, block_on};

/// The number of threads that are compiling, for any device.
static COMPILING: AtomicUsize = AtomicUsize::new(0);
/// Whether a dropped [`Compilation`] leaves its thread running.
static ABANDONS: AtomicBool = AtomicBool::new(cfg!(browser));

/// Makes dropping an engine stop waiting for its kernels to compile. A driver may crash if the process runs its exit
/// handlers during a compile, so only a program that checks [`is_compiling`] before it exits should call this.
pub(crate) fn abandon_compiles() {
    ABANDONS.store(true, Ordering::Relaxed);
}

#[cfg(unix)]
pub(crate) fn is_compiling() -> bool {
    COMPILING.load(Ordering::Acquire) > 0
}

/// The source of a compute shader, in WGSL, whose entry point is `main`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ComputeShader {
    pub(crate) source: String,
    has_checks: bool,
}

impl From<String> for ComputeShader {
    fn from(source: String) -> Self {
        Self { source, has_checks: true }
    }
}

impl ComputeShader {
    /// A shader that is compiled without bounds checks and without counters on its loops.
    ///
    /// # Safety
    /// With whatever it is bound to, it must keep every index in range, end every loop, and never divide by zero.
    #[expect(unsafe_code)]
    pub(crate) unsafe fn unchecked(source: String) -> Self {
        Self { source, has_checks: false }
    }
}

/// The most compiled shaders that a device keeps. It may stay open while a script tries thousands of rules.
const MOST_KEPT: usize = 512;

/// The compute pipelines of one device.
pub(super) struct Pipelines {
    device: wgpu::Device,
    file: Option<PipelineFile>,
    compiled: Mutex<HashMap<ComputeShader, wgpu::ComputePipeline>>,
    /// A lock that background compiles wait for. Tests hold it to imitate a slow driver.
    #[cfg(test)]
    pub(super) gate: Mutex<()>,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, file: Option<PipelineFile>) -> Arc<Self> {
        Arc::new(Self {
            device: device.clone(),
            file,
            compiled: Mutex::default(),
            #[cfg(test)]
            gate: Mutex::default(),
        })
    }

    fn known(&self, shader: &ComputeShader) -> Option<wgpu::ComputePipeline> {
        self.compiled.lock().unwrap_or_else(PoisonError::into_inner).get(shader).cloned()
    }

    /// Returns a shader's pipeline, and compiles it on this thread if that has not been done. After an error the device
    /// is still usable.
    pub(super) fn get(&self, shader: ComputeShader) -> Result<wgpu::ComputePipeline> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        if let Some(known) = self.known(&shader) {
            return Ok(known);
        }
        #[cfg(browser)]
        compile_ahead(&self.device, &shader.source);
        let scopes = [Internal, OutOfMemory, Validation].map(|filter| self.device.push_error_scope(filter));
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.module(&shader),
            entry_point: Some("main"),
            // Our shaders write workgroup memory before they read it, and FXC takes minutes over the code that clears
            // it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: self.file.as_ref().map(|file| &file.cache),
        });
        // Pop all the error scopes before waiting for any, because in a browser another thread may push its own during
        // the wait.
        let outcomes: Vec<_> = scopes.into_iter().rev().map(wgpu::ErrorScopeGuard::pop).collect();
        let errors: Vec<_> = outcomes.into_iter().filter_map(block_on).collect();
        errors.into_iter().next().map_or(Ok(()), |error| Err(translate(error)))?;
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if compiled.len() >= MOST_KEPT {
            compiled.clear();
        }
        compiled.insert(shader, pipeline.clone());
        Ok(pipeline)
    }

    #[expect(unsafe_code)]
    fn module(&self, ComputeShader { source, has_checks }: &ComputeShader) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        if *has_checks {
            return self.device.create_shader_module(descriptor);
        }
        // SAFETY: whoever called `ComputeShader::unchecked` has shown that the checks could never fail.
        unsafe { self.device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) }
    }

    /// Starts to compile some shaders, after which [`Self::get`] returns them without waiting.
    pub(super) fn start(self: &Arc<Self>, mut shaders: Vec<ComputeShader>, in_background: bool) -> Result<Compilation> {
        shaders.retain(|shader| self.known(shader).is_none());
        let (pipelines, outcome, needs_thread) = (self.clone(), Arc::<OnceLock<_>>::default(), !shaders.is_empty());
        let compile = move || shaders.into_iter().try_for_each(|shader| pipelines.get(shader).map(drop));
        if !(in_background && needs_thread) {
            return Ok(Compilation { outcome: Arc::new(compile().into()), thread: None });
        }
        let (pipelines, told) = (self.clone(), outcome.clone());
        let counted = CompilerCount::raise();
        let thread = threads::spawn("compiler", move || {
            #[cfg(test)]
            drop(pipelines.gate.lock());
            // Catch a panic, because whoever polls for the outcome would otherwise wait for ever.
            let compiled = catch_unwind(AssertUnwindSafe(compile));
            told.get_or_init(|| compiled.unwrap_or_else(|_| Err(Error::device("the shader compiler failed"))));
            pipelines.file.iter().for_each(PipelineFile::save);
            // Drop the pipelines while this thread still counts as compiling. They may hold the last reference to the
            // device, and closing that runs the driver's code too.
            drop((pipelines, counted));
        })?;
        Ok(Compilation { outcome, thread: Some(thread) })
    }
}

/// A guard that counts one thread in [`COMPILING`] for as long as it lives.
struct CompilerCount;

impl CompilerCount {
    fn raise() -> Self {
        COMPILING.fetch_add(1, Ordering::Relaxed);
        Self
    }
}

impl Drop for CompilerCount {
    fn drop(&mut self) {
        COMPILING.fetch_sub(1, Ordering::Release);
    }
}

/// A handle on shaders that are being compiled. Dropping it waits for them, unless [`abandon_compiles`] was called.
pub(crate) struct Compilation {
    outcome: Arc<OnceLock<Result<()>>>,
    thread: Option<threads::JoinHandle>,
}

impl Compilation {
    /// Returns whether every shader has been compiled, without waiting. It is an error if the driver could not compile
    /// one of them.
    pub(crate) fn is_done(&self) -> Result<bool> {
        self.outcome.get().cloned().transpose().map(|done| done.is_some())
    }
}

impl Drop for Compilation {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take().filter(|_| !ABANDONS.load(Ordering::Relaxed)) {
            let _ = thread.join();
        }
    }
}
