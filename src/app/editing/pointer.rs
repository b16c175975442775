//! Turns the pointer's events on the canvas into pans, strokes, selections, moves of cells and the placing of a paste.
//!
//! Every event is handled, not just the pointer's position in each frame, so that a curve keeps its shape and a quick
//! click is not lost when frames are slow.

use egui::{Event, Order, PointerButton, Pos2, Ui};
use num_traits::Signed;

use super::editor::{Editor, LibraryDrag, PaintShape, Tool};
use crate::app::canvas::Canvas;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::Command;
use crate::edit::{Edit, Figure, FigureKind, Ink, Stroke};
use crate::playback::Playback;
use crate::world::Topology;

/// A press during which the pointer moves fewer points than this is a click.
const CLICK_DISTANCE: f32 = 4.0;
/// A click with the Pan tool toggles a cell only if cells are at least this many points wide. On smaller cells the
/// click is probably an accident.
const CLICKABLE_CELL: f64 = 4.0;
/// A finger that stays within this many points of where it went down is being held still.
const HOLD_DISTANCE: f32 = 10.0;

/// The effect of dragging with a button held down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gesture {
    Pan,
    Paint(Ink, PaintShape),
    Select,
    SelectionMove,
}

/// The state of a mouse button or finger that is down on the canvas.
struct Press {
    button: PointerButton,
    gesture: Gesture,
    /// The gesture number that this press's edits share, so that they are undone together.
    id: u64,
    /// The screen position where the button went down.
    first_position: Pos2,
    /// The pointer's screen position when this press last panned the view.
    last_position: Pos2,
    /// The cell where the button went down.
    first_cell: Point,
    /// The cell under the pointer when this press last extended a stroke or a shape, or moved the selection.
    last_cell: Point,
    /// Whether the press has become a drag, and so is not a click.
    is_drag: bool,
    /// Whether this press gave the focus to its half of a split view. If it ends as a click, it must not also edit.
    has_focused: bool,
    /// Whether the press can still become a long touch: it has stayed within [`HOLD_DISTANCE`], and places no paste.
    may_open_menu: bool,
}

/// The context menu that a right-click or a long touch on the canvas has asked for.
#[derive(Clone, Copy)]
pub(crate) struct CanvasMenu {
    pub(crate) position: Pos2,
    /// Whether the menu has been shown yet.
    pub(crate) is_open: bool,
}

#[derive(Default)]
pub(crate) struct Pointer {
    press: Option<Press>,
    /// The canvas's context menu, from the right-click that asks for it until it closes.
    pub(crate) menu: Option<CanvasMenu>,
    /// Whether a press in this frame has just made this half of a split view current.
    pub(crate) has_just_focused: bool,
}

/// Everything that the pointer can read and change during one frame.
pub(crate) struct EditContext<'a> {
    pub(crate) editor: &'a mut Editor,
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) playback: &'a Playback,
    pub(crate) topology: Topology,
    pub(crate) brush: u32,
}

impl EditContext<'_> {
    /// The gesture that pressing the left button on `cell` would start.
    pub(super) fn gesture_at(&self, cell: &Point) -> Gesture {
        let has_cell = |area| self.topology.copy_nearest(area, cell).contains(&Rect::new(cell.clone(), 1, 1));
        match self.editor.toolset.tool {
            _ if self.editor.is_placing() => Gesture::Pan,
            Tool::Paint(ink) => Gesture::Paint(ink, self.editor.toolset.shape),
            Tool::Select if self.editor.selection.as_ref().is_some_and(has_cell) => Gesture::SelectionMove,
            Tool::Select => Gesture::Select,
            Tool::Pan => Gesture::Pan,
        }
    }
}

impl Pointer {
    /// Whether `position` is inside a canvas's `area`, and not covered by a menu, the minimap or another popup.
    pub(crate) fn is_on(ui: &Ui, area: egui::Rect, position: Pos2) -> bool {
        area.contains(position) && ui.layer_id_at(position).is_none_or(|layer| layer.order == Order::Background)
    }

    /// The gesture of the drag in progress, if there is one.
    pub(super) fn dragging(&self) -> Option<Gesture> {
        self.press.as_ref().filter(|press| press.is_drag).map(|press| press.gesture)
    }

    /// The line, rectangle or ellipse that is being dragged out, and what it is to be painted with.
    pub(super) fn figure(&self, ui: &Ui, context: &EditContext) -> Option<(Figure, Ink)> {
        let Some(Press {
            gesture: Gesture::Paint(ink, PaintShape::Figure(kind)), first_cell: from, last_cell: to, ..
        }) = &self.press
        else {
            return None;
        };
        let to = if ui.input(|input| input.modifiers.shift) {
            from.plus(&constrained(to.minus(from), *kind))
        } else {
            to.clone()
        };
        let stroke = Stroke { from: from.clone(), to, size: context.brush };
        Some((Figure { kind: *kind, stroke, is_filled: context.editor.toolset.is_filled }, *ink))
    }

    /// Handles this frame's pointer events. `takes_clicks` is false while a menu or a dialog is open.
    pub(crate) fn follow(&mut self, ui: &Ui, context: &mut EditContext, takes_clicks: bool) {
        let area = context.canvas.area;
        let is_ours = |position: Pos2| takes_clicks && Self::is_on(ui, area, position);
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. } if self.press.is_none() && is_ours(pos) => {
                    // egui takes the focus from a text field on a click, but not on a drag.
                    ui.memory_mut(egui::Memory::stop_text_input);
                    self.begin(context, pos, button);
                }
                Event::PointerMoved(position) => self.drag(context, position),
                Event::PointerButton { pos, pressed: false, .. }
                    if matches!(context.editor.library_drag, Some(LibraryDrag::Held)) =>
                {
                    context.editor.library_drag = Some(LibraryDrag::DroppedAt(context.canvas.cell_at(pos)));
                    if !is_ours(pos) {
                        context.editor.drop_paste();
                    }
                }
                Event::PointerButton { button, pressed: false, .. } => self.release(ui, context, button),
                Event::WindowFocused(false) => self.press = None,
                Event::Touch { .. } if ui.input(|input| input.multi_touch().is_some()) => self.end_for_pinch(context),
                _ => continue,
            }
            ui.request_repaint();
        }
        self.open_menu_if_held(ui);
        self.has_just_focused = false;
    }

    /// Ends a press and asks for the context menu, if it is a finger that has been held still and has edited nothing.
    fn open_menu_if_held(&mut self, ui: &Ui) {
        let is_idle = |press: &&Press| press.may_open_menu && (!press.is_drag || press.gesture == Gesture::Pan);
        let started = ui.input(|input| input.pointer.press_start_time().filter(|_| input.any_touches()));
        let Some((press, started)) = self.press.as_ref().filter(is_idle).zip(started) else { return };
        // A shorter touch is a click to egui, so lifting the finger would close the menu again.
        let wait =
            started + ui.options(|options| options.input_options.max_click_duration) - ui.input(|input| input.time);
        if wait < 0.0 {
            (self.menu, self.press) = (Some(CanvasMenu { position: press.first_position, is_open: false }), None);
        }
        ui.request_repaint_after_secs(wait.max(0.0) as f32);
    }

    /// Cancels the figure that is being dragged out. Returns whether there was one.
    pub(crate) fn drop_figure(&mut self) -> bool {
        self.press.take_if(|press| matches!(press.gesture, Gesture::Paint(_, PaintShape::Figure(_)))).is_some()
    }

    /// Ends the first finger's gesture, because a second finger has started a pinch.
    fn end_for_pinch(&mut self, context: &mut EditContext) {
        if self.press.take().is_some_and(|press| press.gesture == Gesture::SelectionMove && press.is_drag) {
            context.editor.finish_move(context.playback);
        }
    }

    fn begin(&mut self, context: &mut EditContext, position: Pos2, button: PointerButton) {
        let cell = context.canvas.cell_at(position);
        let gesture = match button {
            PointerButton::Primary => context.gesture_at(&cell),
            PointerButton::Secondary if context.editor.toolset.tool == Tool::Pan && !context.editor.is_placing() => {
                Gesture::Paint(context.editor.ink(), PaintShape::Freehand)
            }
            _ => Gesture::Pan,
        };
        // The eraser and the larger brushes paint as soon as the button goes down. A one-cell brush waits for the
        // pointer to move, because a click must toggle the cell, whereas a stroke sets it.
        let is_drag = (button == PointerButton::Primary && !self.has_just_focused)
            && matches!(gesture, Gesture::Paint(ink, PaintShape::Freehand) if ink == Ink::Blank || context.brush > 1);

        let press = self.press.insert(Press {
            button,
            gesture,
            id: context.editor.next_gesture(),
            first_position: position,
            last_position: position,
            first_cell: cell.clone(),
            last_cell: cell.clone(),
            is_drag,
            has_focused: self.has_just_focused,
            may_open_menu: !context.editor.is_placing(),
        });
        if is_drag {
            press.move_to(cell, context);
        }
    }

    fn drag(&mut self, context: &mut EditContext, position: Pos2) {
        let Some(press) = &mut self.press else { return };
        let (cell, has_moved) =
            (context.canvas.cell_at(position), position.distance(press.first_position) >= CLICK_DISTANCE);
        press.may_open_menu &= position.distance(press.first_position) < HOLD_DISTANCE;
        press.is_drag |= match press.gesture {
            Gesture::Paint(_, PaintShape::Flood) => false,
            Gesture::Paint(..) => cell != press.first_cell && (has_moved || press.button == PointerButton::Primary),
            _ => has_moved,
        };
        match press.gesture {
            _ if !press.is_drag => {}
            Gesture::Pan => context.canvas.pan(std::mem::replace(&mut press.last_position, position) - position),
            Gesture::Select => {
                let parts = context.topology.parts_of(&Rect::between(&press.first_cell, &cell));
                context.editor.selection = Rect::around(parts.into_iter().map(|(part, _)| Some(part)));
            }
            _ if cell == press.last_cell => {}
            _ => press.move_to(cell, context),
        }
    }

    fn release(&mut self, ui: &Ui, context: &mut EditContext, button: PointerButton) {
        let figure = self.figure(ui, context);
        let Some(Press { gesture, first_position: position, first_cell: cell, is_drag, has_focused, .. }) =
            self.press.take_if(|press| press.button == button)
        else {
            return;
        };
        let EditContext { editor, playback, canvas, .. } = context;
        let send = |edit| playback.send(Command::Edit(edit, None));
        match (gesture, button) {
            (Gesture::SelectionMove, _) if is_drag => editor.finish_move(playback),
            _ if is_drag => figure.into_iter().for_each(|(figure, ink)| send(Edit::Draw(figure, ink))),
            (_, PointerButton::Primary) if editor.is_placing() => drop(editor.place(&cell, playback)),
            _ if editor.is_placing() => drop(editor.drop_paste()),
            (_, PointerButton::Secondary) => self.menu = Some(CanvasMenu { position, is_open: false }),
            (_, PointerButton::Primary) if has_focused => {}
            (Gesture::Paint(ink, PaintShape::Flood), _) => send(Edit::Flood(cell, editor.selection.clone(), ink)),
            (Gesture::Paint(ink, _), _) => send(Edit::Toggle(cell, ink)),
            (_, PointerButton::Primary) => {
                let has_deselected = editor.selection.take().is_some();
                if !has_deselected && gesture == Gesture::Pan && canvas.points_per_cell() >= CLICKABLE_CELL {
                    send(Edit::Toggle(cell, editor.ink()));
                }
            }
            _ => {}
        }
    }
}

impl Press {
    fn move_to(&mut self, to: Point, context: &mut EditContext) {
        let from = std::mem::replace(&mut self.last_cell, to.clone());
        match self.gesture {
            Gesture::Paint(ink, PaintShape::Freehand) => {
                let stroke = Stroke { from, to, size: context.brush };
                context.playback.send(Command::Edit(Edit::Paint(stroke, ink), Some(self.id)));
            }
            Gesture::SelectionMove => context.editor.nudge(&to.minus(&from), context.playback),
            _ => {}
        }
    }
}

/// Constrains the offset of a drag while Shift is held. A rectangle becomes a square, an ellipse becomes a circle, and
/// a line snaps to a multiple of 45 degrees.
fn constrained(Point { x, y }: Point, kind: FigureKind) -> Point {
    let longest = x.abs().max(y.abs());
    let even = |length: num_bigint::BigInt| match length {
        _ if kind == FigureKind::Line && 2 * length.abs() < longest => 0.into(),
        _ if length.is_negative() => -&longest,
        _ => longest.clone(),
    };
    Point { x: even(x), y: even(y) }
}
