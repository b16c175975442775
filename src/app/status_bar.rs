//! The figures under the canvas.

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use num_bigint::BigInt;

use super::canvas::Canvas;
use crate::document::Status;
use crate::gpu::Device;
use crate::numbers::{abridged, grouped, rounded};
use crate::world::Spec;

pub(super) const NO_ACTIVITY: &str =
    "The activity is not known yet, or there is no room for it within the memory limit";

pub(super) struct StatusBar<'a> {
    pub(super) status: &'a Status,
    pub(super) canvas: &'a Canvas,
    /// The one that draws.
    pub(super) device: Option<&'a Device>,
}

/// A caption over a value. Its width is fixed, so that changing digits do not move the rest.
struct Field {
    caption: String,
    value: String,
    detail: String,
    width: f32,
}

fn field(caption: &str, value: String, width: f32) -> Field {
    Field { caption: caption.into(), detail: value.clone(), value, width }
}

fn count(caption: &str, number: impl Into<BigInt>) -> Field {
    let number = number.into();
    Field { detail: grouped(number.clone()), ..field(caption, abridged(number), 125.0) }
}

impl StatusBar<'_> {
    pub(super) fn show(&self, ui: &mut Ui) {
        const HEIGHT: f32 = 32.0;
        /// In a lower window than this there is one row, with as many fields as it holds.
        const ROOM_TO_WRAP: f32 = 600.0;
        let wraps = ui.content_rect().height() >= ROOM_TO_WRAP;
        ui.horizontal_wrapped(|ui| {
            for Field { caption, value, detail, width } in self.fields() {
                if !wraps && width > ui.available_size_before_wrap().x {
                    break;
                }
                let shown = ui.allocate_ui_with_layout(vec2(width, HEIGHT), Layout::top_down(Align::Min), |ui| {
                    ui.set_width(width);
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for text in [RichText::new(caption).small().weak(), RichText::new(value).strong()] {
                        ui.add(Label::new(text).truncate().show_tooltip_when_elided(false));
                    }
                });
                shown.response.on_hover_text(detail);
            }
        });
    }

    fn active_share(&self) -> Field {
        let whole = if self.status.frame.config.spec.topology.grid().is_some() { "the grid's" } else { "the occupied" };
        let detail = format!("The share of {whole} 32 × 32 blocks that will be different in six generations");
        let (value, detail) = match self.status.activity.as_ref().map(|activity| 100.0 * activity.share) {
            _ if self.status.is_settled => ("settled".into(), "The world only repeats itself from here on".into()),
            None => ("–".into(), NO_ACTIVITY.into()),
            Some(percent @ ..0.01) if percent > 0.0 => ("< 0.01%".into(), detail),
            Some(percent) => (format!("{}%", rounded(percent)), detail),
        };
        Field { detail, ..field("Active", value, 58.0) }
    }

    fn fields(&self) -> [Field; 9] {
        let Status { frame, rate, .. } = self.status;
        let Spec { rule, topology } = frame.config.spec;
        let figure = |rate: Option<f64>| {
            rate.map_or("–".into(), |rate| if rate.is_finite() { rounded(rate) } else { "over 1e308".into() })
        };
        let is_dense = frame.engine.is_dense();
        let updates = field("Cell updates/s", figure(rate.filter(|_| is_dense).map(|rate| rate.cell_updates)), 84.0);
        let busy = rate.filter(|_| self.status.is_running && self.device.is_some_and(Device::has_timestamps));
        let busy = busy.map(|rate| format!(", {:.0}% busy,", 100.0 * rate.busy_share)).unwrap_or_default();
        let engine = match &frame.adapter {
            Some(adapter) => format!("{}{busy} on {adapter}", frame.engine),
            None => format!("{}; drawn by {}", frame.engine, self.device.map_or("", Device::name)),
        };
        let pointer = self.canvas.cell_under_pointer().map(|cell| topology.original(&cell));
        let cursor = |show: fn(BigInt) -> String| {
            pointer.clone().map_or("–".into(), |cell| format!("x {}   y {}", show(cell.x), show(cell.y)))
        };
        [
            count("Generation", frame.generation.clone()),
            count("Population", frame.census.population.clone()),
            self.active_share(),
            field("Generations/s", figure(rate.map(|rate| rate.generations)), 84.0),
            Field {
                detail: "The cells that gpu or cpu really steps. Those that it skips do not count".into(),
                ..updates
            },
            field("Scale", scale(self.canvas.camera.scale()), 100.0),
            Field { detail: cursor(grouped), ..field("Cursor", cursor(abridged), 190.0) },
            field("World", format!("{rule}, {topology}"), 200.0),
            field("Engine", engine, 220.0),
        ]
    }
}

fn scale(exponent: f64) -> String {
    match exponent {
        ..=0.0 => format!("{} px/cell", rounded((-exponent).exp2())),
        ..20.0 => format!("{} cells/px", rounded(exponent.exp2())),
        _ => format!("2^{exponent:.1} cells/px"),
    }
}
