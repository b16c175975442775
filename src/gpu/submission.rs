//! Work that has been handed to the device, and whose end can be polled for.
//!
//! Each submission ends by copying the device's tally of finished workgroups back. Metal reports a command buffer
//! that it has killed as finished, so only that count shows that the work was really done.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::device::{Device, Stopwatch};
use super::errors::lost;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::platform::{Instant, threads};

/// A submission's buffer holds its output, then two timestamps, and then the tally.
const TIMESTAMP_BYTES: u64 = 16;
const TALLY_BYTES: u64 = 4;
/// In a browser, a buffer smaller than this is not checked for lack of memory, because that check waits for another
/// process.
const LEAST_TO_CHECK: u64 = 1 << 20;

/// The number of workgroups in a dispatch, along each of three dimensions.
#[derive(Clone)]
pub(crate) enum Workgroups {
    Known([u32; 3]),
    /// An indirect dispatch, whose size is at this offset in a buffer. The host cannot know how many workgroups to
    /// expect, so the shader that writes the size also subtracts it from the device's count of finished workgroups.
    InBuffer(wgpu::Buffer, u64),
}

/// A compiled shader with its bindings and its size, which can be recorded any number of times. Each of the shader's
/// workgroups must count itself as `shaders/tally.wgsl` does, or the work will be reported as lost.
#[derive(Clone)]
pub(crate) struct BoundDispatch {
    pub(crate) pipeline: wgpu::ComputePipeline,
    pub(crate) bindings: wgpu::BindGroup,
    pub(crate) workgroups: Workgroups,
}

/// The commands of a submission, while they are being recorded.
pub(crate) struct Recording {
    pub(crate) encoder: wgpu::CommandEncoder,
    /// The buffer that is read back. Whatever is copied to its start can be read once the work is done.
    pub(crate) output: wgpu::Buffer,
    /// The number of workgroups recorded so far, which is how much the device's count of finished ones should grow.
    workgroups: u32,
    is_timed: bool,
}

impl Recording {
    pub(crate) fn compute_pass(&mut self) -> wgpu::ComputePass<'static> {
        self.encoder.begin_compute_pass(&Default::default()).forget_lifetime()
    }

    /// Begins the compute pass whose time is measured, if the device has timestamps. A submission may have only one.
    pub(crate) fn timed_compute_pass(&mut self, device: &Device) -> wgpu::ComputePass<'static> {
        self.is_timed = true;
        let timestamp_writes = device.stopwatch.as_ref().map(|stopwatch| wgpu::ComputePassTimestampWrites {
            query_set: &stopwatch.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        self.encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
            .forget_lifetime()
    }

    pub(crate) fn dispatch(&mut self, pass: &mut wgpu::ComputePass, dispatch: &BoundDispatch) {
        pass.set_pipeline(&dispatch.pipeline);
        pass.set_bind_group(0, &dispatch.bindings, &[]);
        match dispatch.workgroups {
            Workgroups::Known([x, y, z]) => {
                pass.dispatch_workgroups(x, y, z);
                self.workgroups = self.workgroups.wrapping_add(x * y * z);
            }
            Workgroups::InBuffer(ref buffer, offset) => pass.dispatch_workgroups_indirect(buffer, offset),
        }
    }

    /// Copies the first `bytes` of a buffer to the submission's output.
    pub(crate) fn set_output(&mut self, buffer: &wgpu::Buffer, bytes: u64) {
        self.encoder.copy_buffer_to_buffer(buffer, 0, &self.output, 0, bytes);
    }
}

pub(crate) struct Submission {
    device: Arc<Device>,
    index: wgpu::SubmissionIndex,
    buffer: wgpu::Buffer,
    output_bytes: u64,
    /// Whether the buffer could be mapped for reading. It is set when the work has ended.
    is_mapped: Arc<OnceLock<bool>>,
    expected_tally: u32,
    watched_end: OnceLock<Instant>,
}

impl Device {
    /// Submits the commands that `record` makes, and does not wait for them. The submission has room for `output_bytes`
    /// of output, which must be a multiple of 4.
    pub(crate) fn submit(
        self: &Arc<Self>,
        output_bytes: u64,
        record: impl FnOnce(&mut Recording),
    ) -> Result<Submission> {
        use wgpu::BufferUsages as Usage;
        let size = output_bytes + TIMESTAMP_BYTES + TALLY_BYTES;
        let make = || self.buffer(size, Usage::MAP_READ | Usage::COPY_DST);
        let output = if cfg!(browser) && size < LEAST_TO_CHECK { make() } else { self.allocate(|_| make())? };
        let encoder = self.raw.create_command_encoder(&Default::default());
        let mut recording = Recording { encoder, output, workgroups: 0, is_timed: false };
        record(&mut recording);
        let Recording { mut encoder, output: buffer, workgroups, is_timed } = recording;
        if let Some(Stopwatch { queries, resolved }) = self.stopwatch.as_ref().filter(|_| is_timed) {
            encoder.resolve_query_set(queries, 0..2, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, &buffer, output_bytes, TIMESTAMP_BYTES);
        }
        encoder.copy_buffer_to_buffer(&self.tally, 0, &buffer, output_bytes + TIMESTAMP_BYTES, TALLY_BYTES);
        let is_mapped = Arc::<OnceLock<bool>>::default();
        let on_map = is_mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |outcome| {
            on_map.get_or_init(|| outcome.is_ok());
        });
        let commands = encoder.finish();
        self.check()?;
        let mut expected_tally = self.expected_tally();
        *expected_tally = expected_tally.wrapping_add(workgroups);
        let index = self.queue.submit([commands]);
        self.check()?;
        Ok(Submission {
            device: self.clone(),
            index,
            buffer,
            output_bytes,
            is_mapped,
            expected_tally: *expected_tally,
            watched_end: OnceLock::new(),
        })
    }

    /// Records some work, and waits until the device has done it.
    pub(crate) fn execute(self: &Arc<Self>, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.submit(0, |recording| record(&mut recording.encoder))?.wait()
    }

    /// Lets `copy` record commands that fill a buffer of `size` bytes, waits for them, and returns the bytes.
    pub(crate) fn read_back(
        self: &Arc<Self>,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>> {
        self.submit(size, |recording| copy(&mut recording.encoder, &recording.output))?.read(<[u8]>::to_vec)
    }
}

impl Submission {
    /// Returns whether the submission has finished, without waiting. It is an error if the device has failed, or has
    /// dropped any of the work so far.
    pub(crate) fn is_done(&self) -> Result<bool> {
        self.is_done_after(wgpu::PollType::Poll)
    }

    fn is_done_after(&self, poll: wgpu::PollType) -> Result<bool> {
        self.device.check()?;
        if self.is_mapped.get().is_none()
            && let Err(error) = self.device.guarded(|| self.device.raw.poll(poll))?
        {
            return Err(self.device.fail(Error::device(format!("the graphics device stopped answering: {error}"))));
        }
        self.device.check()?;
        match self.is_mapped.get() {
            None => Ok(false),
            Some(true) if self.trailer::<u32>(TIMESTAMP_BYTES)? == self.expected_tally => Ok(true),
            Some(false) => Err(self.unreadable()),
            Some(true) => {
                let error =
                    Error::device("the graphics device dropped some of its work, so its cells cannot be trusted");
                Err(self.device.fail(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu]))))
            }
        }
    }

    pub(crate) fn wait(&self) -> Result<()> {
        const BETWEEN_POLLS: Duration = Duration::from_micros(200);
        // If the device also draws a window, poll it instead of blocking, because wgpu's own wait holds a lock that
        // presenting a frame needs. Otherwise wait with no timeout, because with one wgpu can panic while another
        // thread polls.
        let poll = match self.device.presents.load(Ordering::Relaxed) {
            true => wgpu::PollType::Poll,
            false => wgpu::PollType::Wait { submission_index: Some(self.index.clone()), timeout: None },
        };
        while !self.is_done_after(poll.clone())? {
            threads::sleep(BETWEEN_POLLS);
        }
        Ok(())
    }

    /// Waits like [`Self::wait`], and records when the work ended if it was still going on. That times the work on a
    /// device that has no timestamps.
    pub(crate) fn watch(&self) -> Result<()> {
        if !self.is_done()? {
            self.wait()?;
            self.watched_end.get_or_init(Instant::now);
        }
        Ok(())
    }

    /// The time at which [`Self::watch`] saw the work end, if it did.
    pub(crate) fn watched_end(&self) -> Option<Instant> {
        self.watched_end.get().copied()
    }

    /// Passes the submission's output to `read`, after waiting for it if need be.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.wait()?;
        self.mapped(|bytes| read(&bytes[..self.output_bytes as usize]))
    }

    /// Returns when the timed pass began and ended by the device's clock. The submission must be done. Both times are
    /// zero without timestamps, and a driver may also leave the values of an earlier pass.
    pub(crate) fn timestamps(&self) -> Result<Range<Duration>> {
        let period = f64::from(self.device.queue.get_timestamp_period());
        let [start, end] =
            self.trailer::<[u64; 2]>(0)?.map(|ticks| Duration::from_nanos((ticks as f64 * period) as u64));
        Ok(start..end)
    }

    fn trailer<T: bytemuck::Pod>(&self, offset: u64) -> Result<T> {
        self.mapped(|bytes| {
            bytemuck::pod_read_unaligned(&bytes[(self.output_bytes + offset) as usize..][..size_of::<T>()])
        })
    }

    fn mapped<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        Ok(read(&self.buffer.get_mapped_range(..).map_err(|_| self.unreadable())?))
    }

    /// Marks the device as lost, because a buffer could not be read. That is the first sign of a loss: wgpu reports the
    /// loss itself only once the queue is empty.
    fn unreadable(&self) -> Error {
        self.device.fail(lost(""))
    }
}

/// Frees the buffer at once, because a browser would keep it until its next garbage collection. A buffer that is not
/// mapped yet is left to the collector, because destroying it would make its mapping fail.
#[cfg(browser)]
impl Drop for Submission {
    fn drop(&mut self) {
        if self.is_mapped.get().is_some() {
            self.buffer.destroy();
        }
    }
}
