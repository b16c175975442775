//! The strip of tools beside the canvas, and the row above the canvas that has the options of the paste, the selection
//! or the tool.

use egui::{DragValue, Label, Popup, RichText, ScrollArea, Separator, TextStyle, Ui, vec2};
use lucide_icons::Icon;

use crate::app::actions::table::Action;
use crate::app::actions::table::Action::*;
use crate::app::editing::{Editor, PaintShape, StencilPaste, Tool};
use crate::app::session::settings::{LARGEST_BRUSH, Settings};
use crate::app::widgets::controls::{Controls, style_menu};
use crate::app::widgets::text::{line_field, typed_number};
use crate::app::widgets::{icons, text, theme};
use crate::cells::Rect;
use crate::edit::{FigureKind, Stencil};
use crate::numbers::{abridged, briefly};

/// Draws the strip of tools.
pub(crate) fn show_strip(ui: &mut Ui, controls: &mut Controls) {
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

/// A request from one of the buttons shown while a paste is being placed, for those buttons that are not in the table
/// of actions.
#[derive(PartialEq, Eq)]
pub(crate) enum PasteRequest {
    PlaceInMiddle,
    OpenAsWorld,
}

/// Draws the options of the paste if there is one, and otherwise those of the tool or the selection.
pub(crate) fn show_options(
    ui: &mut Ui,
    controls: &mut Controls,
    editor: &mut Editor,
    settings: &mut Settings,
) -> Option<PasteRequest> {
    controls.icons(ui, [Undo, Redo]);
    ui.separator();
    if editor.is_placing() {
        return show_paste(ui, controls, editor);
    }
    match (&editor.selection, editor.toolset.tool) {
        (_, Tool::Paint(_)) => show_brush(ui, editor, settings),
        (Some(selection), _) => {
            controls.icons(ui, [Cut, Copy, Clear, Fill]);
            let more = icons::button(ui, Icon::Ellipsis, "More edits", None).on_hover_text("More edits");
            Popup::menu(&more).show(|ui| {
                style_menu(ui);
                controls.entries(ui, [ShrinkSelection, Invert, ClearOutside, ClearEnvelope, CopyApgcode]);
            });
            ui.separator();
            show_turns_and_phase(ui, controls, editor.phase());
            let population = editor.population.count().map(|count| [abridged(count.clone()), briefly(count.clone())]);
            let [long, short] =
                population.map(|counts| counts.map(|count| format!(", population {count}"))).unwrap_or_default();
            let sizes = sizes_of(selection);
            remark(ui, &[format!("{}{long}", sizes[0]), format!("{}{short}", sizes[1]), sizes[1].clone()]);
        }
        (None, Tool::Select) => hint(ui, "Drag to select", "Then drag the selection to move its cells"),
        (None, Tool::Pan) if theme::is_touch(ui) => {
            hint(ui, "Drag to pan, pinch to zoom", "Tap a cell to flip it, or hold for a menu")
        }
        (None, Tool::Pan) => hint(ui, "Drag to pan, scroll to zoom, right-drag to draw", "Right-click for a menu"),
    }
    None
}

fn show_brush(ui: &mut Ui, editor: &mut Editor, settings: &mut Settings) {
    let toolset = &mut editor.toolset;
    if toolset.shape == PaintShape::Flood {
        let first = format!("{} an enclosed area, or joined cells", theme::click_or_tap(ui));
        return hint(ui, &first, "A selection bounds the fill");
    }
    ui.add_space(4.0);
    let label = ui.weak("Brush");
    ui.add_space(4.0);
    let brush = DragValue::new(&mut settings.brush).range(1..=LARGEST_BRUSH).speed(0.2).custom_parser(typed_number);
    ui.add_sized([56.0, icons::BUTTON.y], brush).labelled_by(label.id).on_hover_text("The side of the brush, in cells");
    ui.add_space(8.0);
    let is_touch = theme::is_touch(ui);
    let unless_touch = |advice| if is_touch { "Two fingers pan and zoom" } else { advice };
    match toolset.shape {
        PaintShape::Figure(FigureKind::Line) => {
            hint(ui, "Drag from end to end", unless_touch("Shift keeps it straight or diagonal"))
        }
        PaintShape::Figure(_) => {
            ui.checkbox(&mut toolset.is_filled, "Filled");
            ui.add_space(8.0);
            hint(ui, "Drag from corner to corner", unless_touch("Shift keeps the sides equal"));
        }
        _ if is_touch => hint(ui, "Drag to paint", "Two fingers pan and zoom"),
        _ => {
            let [smaller, larger] = [SmallerBrush, LargerBrush].map(|action| action.key_or_menu(ui));
            hint(ui, "Drag to paint, right-drag to pan", &format!("{smaller} and {larger} change the brush"))
        }
    }
}

fn show_paste(ui: &mut Ui, controls: &mut Controls, editor: &mut Editor) -> Option<PasteRequest> {
    // A narrow window shows only the start of the row, so the buttons that end a paste go there.
    let is_narrow = theme::is_narrow(ui);
    let mut request = is_narrow.then(|| show_place_and_cancel(ui, controls, editor)).flatten();
    if let Some(stencil) = &mut editor.stencil {
        show_stencil(ui, stencil);
        ui.separator();
        controls.icons(ui, [TurnRight]);
    } else {
        for (action, word) in [(PasteOr, "Or"), (PasteCopy, "Copy"), (PasteXor, "Xor")] {
            controls.worded(ui, action, word);
        }
        ui.separator();
        show_turns_and_phase(ui, controls, editor.phase());
        let open = icons::button(ui, Icon::SquareArrowOutUpRight, "Open as a new world", None);
        request = open.on_hover_text("Open as a new world").clicked().then_some(PasteRequest::OpenAsWorld).or(request);
    }
    if !is_narrow {
        request = show_place_and_cancel(ui, controls, editor).or(request);
    }
    let clip = editor.floating.as_ref().and_then(|floating| floating.cells.clip());
    if let Some([long, short]) = clip.map(|clip| sizes_of(&clip.area)) {
        remark(ui, &[format!("{long}. {} to place it", theme::click_or_tap(ui)), short, String::new()]);
    }
    request
}

fn show_place_and_cancel(ui: &mut Ui, controls: &mut Controls, editor: &Editor) -> Option<PasteRequest> {
    let is_ready = editor.floating.as_ref().is_some_and(|floating| floating.cells.clip().is_some());
    let place = ui.add_enabled(is_ready, theme::main_button("Place"));
    controls.icons(ui, [Action::Cancel]);
    place.on_hover_text("Place it in the middle of the view").clicked().then_some(PasteRequest::PlaceInMiddle)
}

fn show_stencil(ui: &mut Ui, stencil: &mut StencilPaste) {
    match &mut stencil.style.text {
        Some(text) => {
            let field =
                line_field(ui, "Words", text, |edit| edit.hint_text("Type here").desired_width(130.0).margin(4.0));
            if std::mem::take(&mut stencil.wants_focus) {
                field.response.request_focus();
            }
        }
        None => {
            let label = ui.weak("Threshold");
            let threshold = DragValue::new(&mut stencil.style.threshold).range(0..=254).custom_parser(typed_number);
            ui.add(threshold).labelled_by(label.id).on_hover_text("How dark a pixel must be, from 0 to 254");
        }
    }
    ui.add_space(4.0);
    let (label, mut width) = (ui.weak("Width"), stencil.width);
    let field =
        DragValue::new(&mut width).range(1..=Stencil::LONGEST_SIDE).speed(1.0 + f64::from(stencil.width) / 200.0);
    if ui.add_sized([62.0, icons::BUTTON.y], field.custom_parser(typed_number)).labelled_by(label.id).changed() {
        (stencil.style.width, stencil.width) = (Some(width), width);
    }
    ui.add_space(4.0);
    ui.selectable_value(&mut stencil.style.is_obstacle, false, "Cells");
    ui.selectable_value(&mut stencil.style.is_obstacle, true, "Obstacles");
    let invert = icons::button(ui, Icon::Contrast, "Invert", Some(stencil.style.is_inverted));
    stencil.style.is_inverted ^= invert.on_hover_text("Invert").clicked();
}

fn show_turns_and_phase(ui: &mut Ui, controls: &mut Controls, phase: i64) {
    controls.icons(ui, [TurnLeft, TurnRight, FlipAcross, FlipDown]);
    ui.separator();
    controls.icons(ui, [StepPieceBack]);
    let text = if phase == 0 { "Phase".into() } else { format!("Phase {phase:+}") };
    ui.add_sized([66.0, icons::BUTTON.y], Label::new(RichText::new(text).small()));
    controls.icons(ui, [StepPiece]);
    ui.separator();
}

/// An area's width and height in two wordings, the longer first.
fn sizes_of(area: &Rect) -> [String; 2] {
    [abridged, briefly].map(|show| format!("{} × {}", show(area.width.clone()), show(area.height.clone())))
}

/// Shows two sentences of advice, or as many whole ones as fit.
fn hint(ui: &mut Ui, first: &str, second: &str) {
    remark(ui, &[format!("{first}. {second}"), first.into(), String::new()]);
}

/// Shows the first of the `wordings` that fits in the rest of the row.
fn remark(ui: &mut Ui, wordings: &[String]) {
    ui.add_space(4.0);
    let text = text::first_fitting(ui, wordings, &TextStyle::Small, ui.available_width());
    ui.add(Label::new(RichText::new(text).small().weak()).truncate());
}
