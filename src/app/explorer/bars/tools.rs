//! The strip of tools beside the canvas.

use egui::{ScrollArea, Separator, Ui, vec2};

use crate::app::actions::table::Action::*;
use crate::app::widgets::controls::Controls;

/// Draws the strip of tools.
pub(crate) fn show(ui: &mut Ui, controls: &mut Controls) {
    (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(0.0, 1.0), 28.0);
    let line = |ui: &mut Ui| drop(ui.add(Separator::default().spacing(7.0)));
    ScrollArea::vertical().show(ui, |ui| {
        controls.icons(ui, [Pan, Draw, Erase, Obstacle, Select]);
        line(ui);
        controls.icons(ui, [Freehand, Line, Rectangle, Ellipse, Flood]);
        line(ui);
        controls.icons(ui, [Text, Picture]);
        line(ui);
        controls.icons(ui, [ZoomIn, Fit, ZoomOut]);
    });
}
