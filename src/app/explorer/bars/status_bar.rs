//! The status bar under the canvas.
//!
//! Each figure has a slot whose width depends only on the window's width, so that changing digits move nothing. A
//! figure uses the fullest wording that fits its slot.

use egui::{Align2, Role, Sense, TextStyle, Ui, WidgetInfo, vec2};
use num_bigint::BigInt;

use crate::app::canvas::Canvas;
use crate::app::session::wording::NO_ACTIVITY;
use crate::app::widgets::{text, theme};
use crate::document::Status;
use crate::gpu::Device;
use crate::numbers::{abridged, briefly, grouped, rounded};
use crate::world::Spec;

const STYLE: TextStyle = TextStyle::Small;
const GAP: f32 = 8.0;

pub(crate) struct StatusBar<'a> {
    pub(crate) status: &'a Status,
    pub(crate) canvas: &'a Canvas,
    /// The graphics device that draws the window.
    pub(crate) device: Option<&'a Device>,
}

struct StatusField {
    caption: &'static str,
    /// Alternative wordings of the value, the longest first.
    wordings: Vec<String>,
    /// The tooltip.
    detail: String,
}

struct StatusSlot {
    field: StatusField,
    /// The slot's width in points, in a window that is about 800 points wide.
    width: f32,
    /// The slot's share of any further width, relative to the other slots.
    stretch: f32,
}

impl StatusBar<'_> {
    pub(crate) fn show(&self, ui: &mut Ui) {
        let slots = if theme::is_narrow(ui) {
            vec![
                StatusSlot { field: self.population(), width: 134.0, stretch: 2.0 },
                StatusSlot { field: self.rate(), width: 90.0, stretch: 1.0 },
                StatusSlot { field: self.world(), width: 90.0, stretch: 2.0 },
                StatusSlot { field: self.engine(), width: 56.0, stretch: 0.0 },
            ]
        } else {
            vec![
                StatusSlot { field: self.population(), width: 134.0, stretch: 2.0 },
                StatusSlot { field: self.active_share(), width: 96.0, stretch: 0.0 },
                StatusSlot { field: self.rate(), width: 104.0, stretch: 3.0 },
                StatusSlot { field: self.cursor(), width: 136.0, stretch: 1.0 },
                StatusSlot { field: self.scale(), width: 108.0, stretch: 0.5 },
                StatusSlot { field: self.world(), width: 142.0, stretch: 2.5 },
                StatusSlot { field: self.engine(), width: 60.0, stretch: 3.0 },
            ]
        };
        let least: f32 = slots.iter().map(|slot| slot.width).sum();
        let parts: f32 = slots.iter().map(|slot| slot.stretch).sum();
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            ui.add_space(4.0);
            let spare = ui.available_width() - least;
            for StatusSlot { field, width, stretch } in slots {
                field.show(
                    ui,
                    if spare >= 0.0 { width + spare * stretch / parts } else { width * (1.0 + spare / least) },
                );
            }
        });
    }

    fn population(&self) -> StatusField {
        let count = &self.status.frame.census.population;
        let wordings = vec![abridged(count.clone()), briefly(count.clone())];
        StatusField { caption: "Population", wordings, detail: grouped(count.clone()) }
    }

    fn active_share(&self) -> StatusField {
        let whole = if self.status.frame.config.spec.topology.grid().is_some() { "the grid's" } else { "the occupied" };
        let detail = format!("The share of {whole} 32 × 32 blocks that will be different in six generations");
        let (value, detail) = match self.status.activity.as_ref().map(|activity| 100.0 * activity.share) {
            _ if self.status.is_settled => ("settled".into(), "The world only repeats itself from here on".into()),
            None => ("–".into(), NO_ACTIVITY.into()),
            Some(percent @ ..0.01) if percent > 0.0 => ("<0.01%".into(), detail),
            Some(percent) => (format!("{}%", rounded(percent)), detail),
        };
        StatusField { caption: "Active", wordings: vec![value], detail }
    }

    fn rate(&self) -> StatusField {
        let Status { frame, rate, is_running, seek, .. } = self.status;
        let figure = |rate: f64| if rate.is_finite() { rounded(rate) } else { "1e308+".into() };
        let generations = rate.map(|rate| format!("{} gen/s", figure(rate.generations)));
        let updates = rate.filter(|_| frame.engine.is_dense()).map(|rate| figure(rate.cell_updates));
        let both =
            generations.clone().zip(updates).map(|(first, updates)| format!("{first}, {updates} cell updates/s"));
        let measured: Vec<_> = [both.clone(), both.map(|both| both.replace("cell updates", "cells")), generations]
            .into_iter()
            .flatten()
            .collect();
        let detail = measured.first().map_or("Nothing has been stepped yet".into(), |rate| {
            format!("As last measured: {rate}. Cells that an engine skips do not count")
        });
        let wordings = match (*is_running || seek.is_some(), measured.is_empty()) {
            (false, _) => vec!["Paused".into()],
            (true, true) => vec!["Running".into()],
            (true, false) => measured,
        };
        StatusField { caption: "", wordings, detail }
    }

    fn cursor(&self) -> StatusField {
        let cell = self.canvas.cell_under_pointer().map(|cell| self.status.frame.config.spec.topology.original(&cell));
        let worded = |show: fn(BigInt) -> String| {
            cell.clone().map(|cell| format!("x {}  y {}", show(cell.x), show(cell.y))).unwrap_or_default()
        };
        StatusField {
            caption: "",
            wordings: vec![worded(abridged), worded(briefly)],
            detail: "The cell under the pointer".into(),
        }
    }

    fn scale(&self) -> StatusField {
        let text = match self.canvas.camera.scale() {
            exponent @ ..=0.0 => format!("{} px/cell", rounded((-exponent).exp2())),
            exponent @ ..20.0 => format!("{} cells/px", rounded(exponent.exp2())),
            exponent => format!("2^{exponent:.0} cells/px"),
        };
        StatusField { caption: "", wordings: vec![text], detail: "The scale".into() }
    }

    fn world(&self) -> StatusField {
        let Spec { rule, topology } = self.status.frame.config.spec;
        let family = rule.capabilities().description;
        let whole = format!("{rule}, {topology}");
        let wordings = match rule.common_name() {
            Some(name) => {
                vec![format!("{name} {whole}"), format!("{name}, {topology}"), name, rule.to_string(), family.into()]
            }
            None => vec![whole, rule.to_string(), family.into()],
        };
        StatusField { caption: "", detail: wordings[0].clone(), wordings }
    }

    fn engine(&self) -> StatusField {
        let Status { frame, rate, is_running, .. } = self.status;
        let busy =
            rate.filter(|_| *is_running && frame.adapter.is_some() && self.device.is_some_and(Device::has_timestamps));
        let short = format!(
            "{}{}",
            frame.engine,
            busy.map(|rate| format!(", {:.0}% busy", 100.0 * rate.busy_share)).unwrap_or_default()
        );
        let (long, detail) = match &frame.adapter {
            Some(adapter) => (format!("{short} on {adapter}"), format!("Stepped by {short} on {adapter}")),
            None => (
                format!("{short} engine"),
                format!("Stepped by {short}, and drawn by {}", self.device.map_or("", Device::name)),
            ),
        };
        StatusField { caption: "", wordings: vec![long, short, frame.engine.to_string()], detail }
    }
}

impl StatusField {
    fn show(self, ui: &mut Ui, width: f32) {
        let (mut room, response) = ui.allocate_exact_size(vec2(width.max(0.0).floor(), 16.0), Sense::hover());
        room.max.x -= GAP;
        if !self.caption.is_empty() {
            room.min.x += 4.0
                + text::paint_line(ui, room, Align2::LEFT_CENTER, self.caption, STYLE, ui.visuals().weak_text_color());
        }
        let value = text::first_fitting(ui, &self.wordings, &STYLE, room.width());
        text::paint_line(ui, room, Align2::LEFT_CENTER, value, STYLE, ui.visuals().text_color());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{} {value}", self.caption).trim()));
        response.on_hover_text(text::elided(&self.detail));
    }
}
