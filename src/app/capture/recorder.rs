//! Records the view as a GIF or a video, in real time. The pictures are encoded on another thread. If the encoder falls
//! behind, pictures are skipped, and the picture before them lasts longer.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::app::session::job::{Job, Waker};
use crate::error::Error;
use crate::format::OutputFile;
use crate::platform::{Instant, channel};
use crate::render::Image;
use crate::render::movie::{animation, video};

const FPS: u32 = 25;
/// The most pictures that may be waiting for the encoder.
const BACKLOG: u32 = 4;

pub(super) enum RecordingKind {
    /// An animated GIF, with its colour table.
    Gif(Vec<[u8; 3]>),
    Video,
}

pub(super) struct Recorder {
    /// The queue to the encoder. Each picture goes with the number of the frame at which it first shows.
    pictures: channel::Sender<(Image, u32)>,
    progress: Arc<RecordingProgress>,
    started: Instant,
    /// The frame number of the last picture that was added.
    last_frame: Option<u32>,
    /// The encoding job, which returns the file's path. It ends before the recording is stopped only if it fails.
    pub(super) writing: Option<Job<PathBuf>>,
}

#[derive(Default)]
struct RecordingProgress {
    /// The number of pictures that are waiting for the encoder.
    waiting: AtomicU32,
    /// The length of the recording in frames, which is set when the recording is stopped.
    end: AtomicU32,
}

impl Recorder {
    /// Starts the encoder. The first picture sets the size, and later pictures are cropped to it or padded with
    /// `background`.
    pub(super) fn start(path: PathBuf, kind: RecordingKind, background: [u8; 3], waker: &Waker) -> Self {
        let ((pictures, arriving), progress) =
            (channel::channel::<(Image, u32)>(), Arc::<RecordingProgress>::default());
        let shared = progress.clone();
        let writing = Job::start(waker, move |_| {
            let file = OutputFile::new(&path)?;
            let mut shown =
                Some(arriving.recv().map_err(|_| Error::invalid("it was stopped before its first picture"))?);
            let size = shown.as_ref().map_or([0; 2], |(image, _)| image.size);
            let frames = std::iter::from_fn(|| {
                shared.waiting.fetch_sub(u32::from(shown.is_some()), Ordering::Relaxed);
                let (image, from) = std::mem::replace(&mut shown, arriving.recv().ok())?;
                let to = shown.as_ref().map_or_else(|| shared.end.load(Ordering::Relaxed), |&(_, frame)| frame);
                Some(Ok((image.centred_in(size, background), to.saturating_sub(from).max(1))))
            });
            file.replace(|file, path| match &kind {
                RecordingKind::Video => {
                    video::VideoEncoder::find(video::Container::MP4)?.record(frames, size, FPS, path)
                }
                RecordingKind::Gif(colours) => {
                    let mut out = BufWriter::new(file);
                    animation::write(frames, size, FPS, colours, &mut out).and_then(|()| Ok(out.flush()?))
                }
            })?;
            Ok(std::path::absolute(&path).unwrap_or(path))
        });
        Self { pictures, progress, started: Instant::now(), last_frame: None, writing: Some(writing) }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn frame(&self) -> u32 {
        (self.elapsed().as_secs_f64() * f64::from(FPS)) as u32
    }

    /// How long to wait before offering another picture, or `None` if the recorder can take one at once.
    pub(super) fn time_until_ready(&self) -> Option<Duration> {
        let is_busy = self.last_frame == Some(self.frame()) || self.progress.waiting.load(Ordering::Relaxed) >= BACKLOG;
        is_busy.then(|| Duration::from_secs(1) / FPS)
    }

    pub(super) fn add(&mut self, image: Image) {
        let frame = *self.last_frame.insert(self.frame());
        self.progress.waiting.fetch_add(1, Ordering::Relaxed);
        // Sending fails only if the encoding job has failed, and the job reports that itself.
        drop(self.pictures.send((image, frame)));
    }

    /// Ends the recording, and returns the job that is still writing its last pictures.
    pub(super) fn stop(self) -> Option<Job<PathBuf>> {
        self.progress.end.store(self.frame(), Ordering::Relaxed);
        self.writing
    }
}
