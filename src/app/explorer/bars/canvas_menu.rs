//! The menu that a right-click or a long touch on the canvas opens.

use egui::{Id, Label, LayerId, Popup, PopupKind, RichText, ScrollArea, SetOpenCommand, Ui};

use crate::app::actions::table::Action;
use crate::app::actions::table::Action::*;
use crate::app::editing::{CanvasMenu, FoundObject};
use crate::app::session::workspace::Workspace;
use crate::app::widgets::controls::{ActionState, Controls, style_menu};
use crate::app::widgets::text;

/// Shows the menu from when the pointer asks for it until it closes.
pub(crate) fn show(ui: &Ui, controls: &mut Controls, workspace: &mut Workspace) {
    let Workspace { pointer, editor, pointed, .. } = workspace;
    let Some(CanvasMenu { position, is_open }) = pointer.menu.filter(|_| !pointed.delays_menu()) else { return };
    let groups: &[&[Action]] = match editor.selection {
        Some(_) => &[
            &[Cut, Copy, Paste, Clear, ClearOutside, ClearEnvelope, Fill, Invert, ShrinkSelection],
            &[TurnLeft, TurnRight, FlipAcross, FlipDown, StepPieceBack, StepPiece],
            &[Identify, Follow, GoToSelection],
        ],
        // Beside an object's own entries, Copy would only repeat one of them.
        None if pointed.on_canvas().is_some() => {
            &[&[Undo, Paste, SelectAll, ClearEnvelope], &[AddBookmark, AddLabel, Fit, LastView], &[HideInterface]]
        }
        None => &[
            &[Undo, Paste, Copy, SelectAll, ClearEnvelope],
            &[AddBookmark, AddLabel, Fit, LastView],
            &[ShareLink, CopyLink, CopyCommand, Screenshot, Record],
            &[FullScreen, HideInterface],
        ],
    };
    let has_envelope = controls.state(ClearEnvelope) != ActionState::Unavailable;
    let entries = |ui: &mut Ui| {
        if let Some(object) = pointed.on_canvas() {
            show_heading(ui, object);
            controls.entries(ui, [SelectObject, CopyObject, CopyApgcode]);
            ui.separator();
        }
        for (nth, &group) in groups.iter().enumerate() {
            if nth > 0 {
                ui.separator();
            }
            controls.entries(ui, group.iter().copied().filter(|&action| action != ClearEnvelope || has_envelope));
        }
    };
    let popup = Popup::new(Id::unique("canvas menu"), ui.ctx().clone(), position, LayerId::background());
    let popup = popup.kind(PopupKind::Menu).open_memory((!is_open).then_some(SetOpenCommand::Bool(true)));
    let shown = popup.show(|ui| {
        style_menu(ui);
        let height = ui.content_rect().height() - 20.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, entries);
    });
    pointer.menu = shown.map(|_| CanvasMenu { position, is_open: true });
}

fn show_heading(ui: &mut Ui, object: &FoundObject) {
    ui.horizontal(|ui| {
        ui.add_space(6.0);
        ui.add(Label::new(RichText::new(&object.title).strong()).truncate());
        ui.add(Label::new(RichText::new(text::shortened(&object.apgcode, 40)).weak()).truncate());
    });
}
