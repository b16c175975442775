//! Changes the rule, edges, size and engine in place, and what the world says about itself.

use egui::{Slider, TextEdit, Ui};

use super::section;
use crate::app::document::Document;
use crate::app::settings::Settings;
use crate::app::shape_form::{self, ShapeForm};
use crate::app::theme;
use crate::playback::{Command, Shape, Status};

/// The form, and the shape that it was filled in from.
#[derive(Default)]
pub(crate) struct WorldPanel(Option<(ShapeForm, Shape)>);

pub(super) fn show(ui: &mut Ui, document: &mut Document, settings: &mut Settings, status: &Status) {
    show_shape(ui, document, status);
    section(ui, "Random fill");
    let slider = Slider::new(&mut settings.fill_percent, 0.0..=100.0).suffix("%").max_decimals(2);
    shape_form::table(ui, |ui| drop(shape_form::row(ui, "Density", |ui| ui.add(slider))));
    section(ui, "About this pattern");
    show_metadata(ui, document);
}

fn show_shape(ui: &mut Ui, document: &mut Document, status: &Status) {
    let (current, panel) = (status.frame.shape, &mut document.world_panel.0);
    panel.take_if(|(_, basis)| *basis != current);
    let (form, _) = panel.get_or_insert_with(|| (ShapeForm::new(current), current));
    let was_typing = ui.text_edit_focused();
    shape_form::table(ui, |ui| form.show(ui, false));
    let is_entered = was_typing && !ui.text_edit_focused() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let shape = match form.shape() {
        Ok(shape) if shape == current => return,
        Ok(shape) => shape,
        Err(error) => return drop(theme::complain(ui, error)),
    };
    let edges = shape.topology.grid().map(|grid| grid.rect());
    if edges.zip(status.frame.census.bounds.as_ref()).is_some_and(|(edges, cells)| !edges.contains(cells)) {
        ui.weak("The cells outside the new edges will go. Undo brings them back.");
    }
    // A choice of engine alone changes no cell, so it needs no second thought.
    let is_engine_only = Shape { engine: current.engine, ..shape } == current;
    let buttons = |ui: &mut Ui| (ui.add(theme::main_button("Apply")).clicked(), ui.button("Revert").clicked());
    let (applies, reverts) = if is_engine_only { (true, true) } else { ui.horizontal(buttons).inner };
    if applies || is_entered {
        document.playback.send(Command::Reshape(shape));
    }
    if reverts {
        document.world_panel.0 = None;
    }
}

fn show_metadata(ui: &mut Ui, document: &mut Document) {
    let name = document.metadata.name.clone();
    let metadata = &mut document.metadata;
    shape_form::table(ui, |ui| {
        for (caption, value) in [("Name", &mut metadata.name), ("Author", &mut metadata.author)] {
            let mut text = value.clone().unwrap_or_default();
            if shape_form::row(ui, caption, |ui| shape_form::field(ui, caption, &mut text, f32::INFINITY)).changed() {
                *value = Some(text).filter(|text| !text.is_empty());
            }
        }
    });
    let mut comments = metadata.comments.join("\n");
    if ui.add(TextEdit::multiline(&mut comments).hint_text("Comments").desired_width(f32::INFINITY)).changed() {
        metadata.comments =
            if comments.is_empty() { Vec::new() } else { comments.split('\n').map(String::from).collect() };
    }
    if document.metadata.name != name {
        document.rename(&document.metadata.name.clone().unwrap_or_else(|| "Untitled".into()));
    }
}
