//! Runs the world on each engine that fits it, and charts their speed.

use std::sync::atomic::Ordering;
use std::time::Duration;

use egui::{Align, Layout, Rect, Sense, Ui, vec2};
use num_traits::ToPrimitive;

use super::common::PanelRequest;
use crate::analysis::generations_a_second;
use crate::app::job::{Job, Waker};
use crate::app::notices::Notices;
use crate::app::text::elided;
use crate::app::{progress, theme, wording};
use crate::document::{Command, SnapshotScope};
use crate::engine::{Setup, plan};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::numbers::{abridged, rounded};
use crate::playback::Playback;

const TIME_EACH: Duration = Duration::from_millis(1200);

struct Chart {
    subject: String,
    /// Only a grid has a fixed number of cells to update.
    cells: Option<f64>,
    /// Generations a second.
    rates: Vec<(EngineKind, Result<f64>)>,
    is_gpu_software: bool,
}

#[derive(Default)]
pub(crate) struct ComparePanel {
    running: Option<Job<Chart>>,
    chart: Option<Chart>,
}

impl ComparePanel {
    pub(crate) fn start(&mut self, playback: &Playback, setup: &Setup, waker: &Waker) {
        // The running world would compete with the engines that are being timed.
        playback.send(Command::Stop);
        let (pending, setup) = (playback.read(SnapshotScope::Whole), setup.clone());
        self.running = Some(Job::start(waker, move |control| {
            let world = pending.wait()?.world;
            let engines = plan::engines_for(world.spec());
            control.total.store(engines.len() as u64, Ordering::Relaxed);
            let timed = |&engine: &EngineKind| {
                let rate = generations_a_second(&world, &Setup { engine, ..setup.clone() }, TIME_EACH, &control.cancel);
                control.done.fetch_add(1, Ordering::Relaxed);
                (engine, rate)
            };
            Ok(Chart {
                subject: format!("The {}, from generation {}", world.topology(), abridged(world.generation().clone())),
                cells: world.topology().grid().and_then(|grid| grid.cells().to_f64()),
                rates: engines.iter().take_while(|_| !control.cancel.load(Ordering::Relaxed)).map(timed).collect(),
                is_gpu_software: setup.gpu.device.is_some_and(|device| device.is_software()),
            })
        }));
    }

    pub(in crate::app) fn poll(&mut self, notices: &mut Notices) {
        if let Some(chart) = Job::finished(&mut self.running).and_then(|outcome| notices.checked(outcome)) {
            self.chart = Some(chart);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<PanelRequest> {
        ui.weak("Runs a copy of this generation for about a second on each engine that fits it.");
        let starts = self.running.is_none() && ui.add(theme::main_button("Compare the engines")).clicked();
        self.running.take_if(|job| ui.horizontal(|ui| progress::show_bar(job, ui, true)).inner);
        self.chart.iter().for_each(|chart| chart.show(ui));
        starts.then_some(PanelRequest::Compare)
    }
}

impl Chart {
    fn show(&self, ui: &mut Ui) {
        ui.add_space(8.0);
        ui.label(&self.subject);
        let best =
            self.rates.iter().filter_map(|(_, rate)| rate.as_ref().ok()).fold(0.0, |best: f64, &rate| best.max(rate));
        for (engine, rate) in &self.rates {
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                ui.strong(if *engine == EngineKind::Gpu && self.is_gpu_software {
                    "gpu, emulated in software"
                } else {
                    engine.name()
                });
                if let Ok(rate) = rate {
                    let verdict =
                        if *rate == best { "fastest".into() } else { format!("{}× slower", rounded(best / rate)) };
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(verdict));
                }
            });
            match rate {
                Ok(rate) => self.show_bar(ui, *rate, best),
                Err(error) => drop(ui.weak(elided(&wording::of_error(error)))),
            }
        }
    }

    fn show_bar(&self, ui: &mut Ui, rate: f64, best: f64) {
        let (track, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
        let bar = Rect::from_min_size(track.min, vec2((track.width() * (rate / best) as f32).max(2.0), track.height()));
        ui.painter().rect_filled(track, 3.0, ui.visuals().extreme_bg_color);
        ui.painter().rect_filled(bar, 3.0, ui.visuals().hyperlink_color);
        let updates = self.cells.map(|cells| rate * cells).filter(|updates| updates.is_finite());
        let updates = updates.map(|updates| format!(", {} cell updates/s", rounded(updates))).unwrap_or_default();
        ui.weak(format!("{} generations/s{updates}", rounded(rate)));
    }
}
