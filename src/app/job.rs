//! Work that is too slow for the window's own thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::notices::{Notices, card};
use crate::error::{Error, ErrorKind, Result};

/// Has the window drawn again, from any thread.
pub(super) type Waker = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
pub(super) struct Control {
    pub(super) cancel: AtomicBool,
    pub(super) done: AtomicU64,
    /// 0 if it is not known.
    pub(super) total: AtomicU64,
}

/// Dropping it asks the work to stop, and does not wait for that.
pub(super) struct Job<T> {
    outcome: mpsc::Receiver<Result<T>>,
    control: Arc<Control>,
    started: Instant,
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(waker: &Waker, work: impl FnOnce(&Control) -> Result<T> + Send + 'static) -> Self {
        let ((sender, outcome), control) = (mpsc::channel(), Arc::<Control>::default());
        let (theirs, waker) = (control.clone(), waker.clone());
        // If there is no thread the channel closes, which `finished` reports.
        let _ = std::thread::Builder::new().name("job".into()).spawn(move || {
            drop(sender.send(work(&theirs)));
            waker();
        });
        Self { outcome, control, started: Instant::now() }
    }

    /// Takes the job out of its place if it has ended.
    pub(super) fn finished(place: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = match place.as_ref()?.outcome.try_recv() {
            Err(mpsc::TryRecvError::Empty) => return None,
            received => received.unwrap_or_else(|_| Err(Error::new(ErrorKind::Io, "the work ended unexpectedly"))),
        };
        *place = None;
        Some(outcome)
    }

    /// Like [`Self::finished`], for work whose failure needs no more than a notice.
    pub(super) fn succeeded(place: &mut Option<Self>, notices: &mut Notices) -> Option<T> {
        Self::finished(place)?.map_err(|error| notices.fail(error)).ok()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Shows work that has lasted long enough to be noticed, and drops it if the person gives up.
    pub(super) fn show_card(place: &mut Option<Self>, ui: &mut egui::Ui, caption: &str, can_cancel: bool) {
        const UNNOTICED: Duration = Duration::from_millis(300);
        place.take_if(|job| {
            ui.request_repaint_after(UNNOTICED);
            let row = |ui: &mut egui::Ui| {
                ui.label(caption);
                job.show_progress(ui, can_cancel)
            };
            job.elapsed() >= UNNOTICED && card(ui).show(ui, |ui| ui.horizontal(row).inner).inner
        });
    }

    /// A bar, or a spinner where the end is not in sight. Returns whether the person has cancelled.
    pub(super) fn show_progress(&self, ui: &mut egui::Ui, can_cancel: bool) -> bool {
        match [&self.control.done, &self.control.total].map(|count| count.load(Ordering::Relaxed)) {
            [done, total] if done < total => {
                ui.add(egui::ProgressBar::new(done as f32 / total as f32).desired_width(150.0))
            }
            _ => ui.spinner(),
        };
        ui.request_repaint_after(Duration::from_millis(100));
        can_cancel && ui.button("Give up").clicked()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.control.cancel.store(true, Ordering::Relaxed);
    }
}
