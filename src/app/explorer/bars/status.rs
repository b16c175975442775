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

struct Field {
    caption: &'static str,
    /// Alternative wordings of the value, the longest first.
    wordings: Vec<String>,
    /// The tooltip.
    detail: String,
}

impl StatusBar<'_> {
    pub(crate) fn show(&self, ui: &mut Ui) {
        let fields = if theme::is_narrow(ui) {
            vec![
                (self.population(), 134.0, 2.0),
                (self.rate(), 90.0, 1.0),
                (self.world(), 90.0, 2.0),
                (self.engine(), 56.0, 0.0),
            ]
        } else {
            vec![
                (self.population(), 134.0, 2.0),
                (self.active_share(), 96.0, 0.0),
                (self.rate(), 104.0, 3.0),
                (self.cursor(), 136.0, 1.0),
                (self.scale(), 108.0, 0.5),
                (self.world(), 142.0, 2.5),
                (self.engine(), 60.0, 3.0),
            ]
        };
        let (least, parts) = fields.iter().fold((0.0, 0.0), |sums, field| (sums.0 + field.1, sums.1 + field.2));
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            ui.add_space(4.0);
            let spare = ui.available_width() - least;
            for (field, width, own_parts) in fields {
                field.show(
                    ui,
                    if spare >= 0.0 { width + spare * own_parts / parts } else { width * (1.0 + spare / least) },
                );
            }
        });
    }

    fn population(&self) -> Field {
        let count = &self.status.frame.census.population;
        let wordings = vec![abridged(count.clone()), briefly(count.clone())];
        Field { caption: "Population", wordings, detail: grouped(count.clone()) }
    }

    fn active_share(&self) -> Field {
        let whole = if self.status.frame.config.spec.topology.grid().is_some() { "the grid's" } else { "the occupied" };
        let detail = format!("The share of {whole} 32 × 32 blocks that will be different in six generations");
        let (value, detail) = match self.status.activity.as_ref().map(|activity| 100.0 * activity.share) {
            _ if self.status.is_settled => ("settled".into(), "The world only repeats itself from here on".into()),
            None => ("–".into(), NO_ACTIVITY.into()),
            Some(percent @ ..0.01) if percent > 0.0 => ("<0.01%".into(), detail),
            Some(percent) => (format!("{}%", rounded(percent)), detail),
        };
        Field { caption: "Active", wordings: vec![value], detail }
    }

    fn rate(&self) -> Field {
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
        Field { caption: "", wordings, detail }
    }

    fn cursor(&self) -> Field {
        let cell = self.canvas.cell_under_pointer().map(|cell| self.status.frame.config.spec.topology.original(&cell));
        let worded = |show: fn(BigInt) -> String| {
            cell.clone().map(|cell| format!("x {}  y {}", show(cell.x), show(cell.y))).unwrap_or_default()
        };
        Field {
            caption: "",
            wordings: vec![worded(abridged), worded(briefly)],
            detail: "The cell under the pointer".into(),
        }
    }

    fn scale(&self) -> Field {
        let text = match self.canvas.camera.scale() {
            exponent @ ..=0.0 => format!("{} px/cell", rounded((-exponent).exp2())),
            exponent @ ..20.0 => format!("{} cells/px", rounded(exponent.exp2())),
            exponent => format!("2^{exponent:.0} cells/px"),
        };
        Field { caption: "", wordings: vec![text], detail: "The scale".into() }
    }

    fn world(&self) -> Field {
        let Spec { rule, topology } = self.status.frame.config.spec;
        let family = rule.capabilities().description;
        let whole = format!("{rule}, {topology}");
        Field { caption: "", wordings: vec![whole.clone(), rule.to_string(), family.into()], detail: whole }
    }

    fn engine(&self) -> Field {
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
        Field { caption: "", wordings: vec![long, short, frame.engine.to_string()], detail }
    }
}

impl Field {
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
