//! The figures under the canvas.

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::canvas::Canvas;
use crate::document::Status;
use crate::numbers::{abridged, grouped, rounded};
use crate::world::Spec;

pub(super) struct StatusBar<'a> {
    pub(super) status: &'a Status,
    pub(super) canvas: &'a Canvas,
    /// The adapter that draws.
    pub(super) adapter: &'a str,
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
    Field { detail: grouped(number.clone()), ..field(caption, abridged(number), 140.0) }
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

    fn fields(&self) -> [Field; 8] {
        let Status { frame, rate, .. } = self.status;
        let Spec { rule, topology } = frame.config.spec;
        let figure = |rate: Option<f64>| {
            rate.map_or("–".into(), |rate| if rate.is_finite() { rounded(rate) } else { "over 1e308".into() })
        };
        let area = topology.grid().map(|grid| grid.rect()).or(frame.census.bounds.clone());
        let cells = area.and_then(|area| (area.width * area.height).to_f64());
        let updates = field("Cell updates/s", figure(rate.zip(cells).map(|(rate, cells)| rate * cells)), 90.0);
        let engine = match &frame.adapter {
            Some(adapter) => format!("{} on {adapter}", frame.engine),
            None => format!("{}; drawn by {}", frame.engine, self.adapter),
        };
        let pointer = self.canvas.cell_under_pointer().map(|cell| topology.original(&cell));
        let cursor = |show: fn(BigInt) -> String| {
            pointer.clone().map_or("–".into(), |cell| format!("x {}   y {}", show(cell.x), show(cell.y)))
        };
        [
            count("Generation", frame.generation.clone()),
            count("Population", frame.census.population.clone()),
            field("Generations/s", figure(*rate), 90.0),
            Field {
                detail: "Over the grid, or on the plane over the rectangle around the live cells".into(),
                ..updates
            },
            field("Scale", scale(self.canvas.camera.scale()), 110.0),
            Field { detail: cursor(grouped), ..field("Cursor", cursor(abridged), 210.0) },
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
