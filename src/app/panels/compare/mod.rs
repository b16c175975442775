//! The Compare panel, which charts the speed of each engine on the current world.

mod engine_timing;

use egui::{Align, Key, KeyboardShortcut, Layout, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::frame::section;
use super::interface::{Panel, PanelContext, PanelKind, PanelScope};
use crate::analysis::{Comparison, Machine, Timing};
use crate::app::actions::keys::PLAIN;
use crate::app::actions::table::{Description, Menu, PanelAction};
use crate::app::session::job::{Job, Waker};
use crate::app::session::notices::Notices;
use crate::app::widgets::text::elided;
use crate::app::widgets::{progress, theme};
use crate::document::{Command, SnapshotScope};
use crate::engine::Setup;
use crate::numbers::abridged;
use crate::playback::Playback;

pub(crate) static PANEL: PanelKind = PanelKind {
    action: PanelAction {
        name: "compare",
        description: Description {
            menu: Menu::World,
            group: 2,
            icon: Icon::Gauge,
            label: "Compare",
            help: "Compare the engines' speed",
            keys: &[KeyboardShortcut::new(PLAIN, Key::C)],
        },
    },
    scope: PanelScope::World,
    scrolls: true,
    new: || Box::<ComparePanel>::default(),
};

struct Charts {
    subject: String,
    machine: Machine,
    comparisons: Vec<Comparison>,
}

#[derive(Default)]
struct ComparePanel {
    running: Option<Job<Charts>>,
    charts: Option<Charts>,
}

impl ComparePanel {
    fn start(&mut self, playback: &Playback, setup: &Setup, waker: &Waker) {
        // The running world would compete with the engines that are being timed.
        playback.send(Command::Stop);
        let (pending, setup) = (playback.read(SnapshotScope::Whole), setup.clone());
        self.running = Some(Job::start(waker, move |control| {
            let world = pending.wait()?.world;
            let subject = format!(
                "{}, {}, from generation {}",
                world.rule(),
                world.topology(),
                abridged(world.generation().clone())
            );
            Ok(Charts {
                subject,
                machine: Machine::of(&setup),
                comparisons: engine_timing::compare(&world, &setup, control),
            })
        }));
    }
}

impl Panel for ComparePanel {
    fn poll(&mut self, notices: &mut Notices) {
        if let Some(charts) = Job::finished(&mut self.running).and_then(|outcome| notices.checked(outcome)) {
            self.charts = Some(charts);
        }
    }

    fn cancel(&mut self) -> bool {
        self.running.take().is_some()
    }

    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        if self.charts.is_none() {
            ui.weak(
                "Runs a copy of this generation on each engine that fits it. \
                 On a grid it measures the raw speed, and then the time that the world takes to settle.",
            );
        }
        let starts = ui.horizontal(|ui| {
            let starts = self.running.is_none() && ui.add(theme::main_button("Compare the engines")).clicked();
            self.running.take_if(|job| progress::show_bar(job, ui, true));
            if let Some(charts) = self.charts.as_ref().filter(|_| self.running.is_none())
                && ui.button("Copy as Markdown").clicked()
            {
                ui.copy_text(charts.markdown());
            }
            starts
        });
        self.charts.iter().for_each(|charts| charts.show(ui));
        if starts.inner {
            self.start(&context.workspace.playback, &context.environment.setup, &context.environment.waker);
            ui.request_repaint();
        }
    }
}

impl Charts {
    fn markdown(&self) -> String {
        let tables = self.comparisons.iter().map(Comparison::markdown);
        [format!("{}- {}\n", self.machine.markdown(), self.subject)]
            .into_iter()
            .chain(tables)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn show(&self, ui: &mut Ui) {
        ui.label(elided(&self.subject));
        for comparison in &self.comparisons {
            section(ui, &comparison.title);
            for (engine, timing) in &comparison.rows {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.spacing_mut().interact_size.y = 0.0;
                ui.add_space(4.0);
                ui.horizontal(|ui| {
                    ui.label(engine);
                    if let Ok(timing) = timing {
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(comparison.verdict(timing)));
                    }
                });
                match timing {
                    Ok(timing) => show_bar(ui, comparison, timing),
                    Err(reason) => drop(ui.weak(elided(reason))),
                }
            }
        }
        ui.add_space(8.0);
        ui.separator();
        self.machine.lines().iter().for_each(|line| drop(ui.label(egui::RichText::new(line).small().weak())));
    }
}

fn show_bar(ui: &mut Ui, comparison: &Comparison, timing: &Timing) {
    let (track, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
    let width = (track.width() * comparison.share_of_fastest(timing) as f32).max(2.0);
    ui.painter().rect_filled(track, 3.0, ui.visuals().extreme_bg_color);
    ui.painter().rect_filled(
        Rect::from_min_size(track.min, vec2(width, track.height())),
        3.0,
        ui.visuals().hyperlink_color,
    );
    let figure = format!("{} {}", comparison.figure(timing), comparison.measure.unit());
    ui.weak(
        [figure, Comparison::remark(timing)].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "),
    );
}
