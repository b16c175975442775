//! What the pointer does on the canvas: panning, painting, selecting and placing a paste.
//!
//! It follows every event of the pointer, not its place once a frame, so that a curve keeps its shape and a quick
//! click is not lost when frames are slow.

use egui::{Event, Order, PointerButton, Pos2, Ui};

use super::canvas::Canvas;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::document::{Command, WorldConfig};
use crate::edit::{Clip, Edit, Ink, Stroke, turned_area};
use crate::playback::Playback;
use crate::rule::Rule;
use crate::world::{Spec, Topology};

/// A press that moves fewer points than this is a click.
const STILL: f32 = 4.0;
/// With smaller cells than this, a click of the pan tool is probably accidental, and edits nothing.
const CLICKABLE_CELL: f64 = 4.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Pan,
    Paint(Ink),
    Select,
}

/// A button that is down.
struct Press {
    button: PointerButton,
    tool: Tool,
    /// Where it went down, and where the pointer last was.
    positions: [Pos2; 2],
    cells: [Point; 2],
    is_drag: bool,
}

#[derive(Default)]
pub(super) struct Editor {
    pub(super) tool: Tool,
    /// The state that is drawn, less one.
    state_index: u8,
    /// On a torus it may lie across a seam.
    pub(super) selection: Option<Rect>,
    /// A paste that follows the pointer.
    pub(super) floating: Option<Clip>,
    /// The rule that the world is to take when the paste is placed.
    pub(super) floating_rule: Option<Rule>,
    /// The selection as the last turn left it.
    turned: Option<Rect>,
    press: Option<Press>,
    /// Counts the presses, so that each stroke is undone as one.
    gesture: u64,
}

/// What the editor works on during one frame.
pub(super) struct EditContext<'a> {
    pub(super) canvas: &'a mut Canvas,
    pub(super) playback: &'a Playback,
    pub(super) config: WorldConfig,
    pub(super) brush: u32,
}

impl Editor {
    pub(super) fn state(&self) -> u8 {
        self.state_index + 1
    }

    /// What the Draw tool paints with.
    pub(super) fn ink(&self) -> Ink {
        Ink::State(self.state())
    }

    /// Any state but 0. The Draw tool takes it at once.
    pub(super) fn choose_state(&mut self, state: u8) {
        self.state_index = state.saturating_sub(1);
        if matches!(self.tool, Tool::Paint(Ink::State(_))) {
            self.tool = Tool::Paint(self.ink());
        }
    }

    /// For another world, whose states mean other things.
    pub(super) fn take_tool_of(&mut self, other: &Self) {
        self.tool = other.tool;
        self.choose_state(1);
    }

    /// What the pointer is doing, or would do with its left button.
    pub(super) fn tool_in_use(&self) -> (Tool, bool) {
        self.press.as_ref().map_or((self.tool, false), |press| (press.tool, press.is_drag))
    }

    /// `takes_clicks` is false while a click would only close a menu.
    pub(super) fn follow_pointer(&mut self, ui: &Ui, context: &mut EditContext, takes_clicks: bool) {
        let area = context.canvas.area;
        let is_ours = |position: Pos2| {
            takes_clicks
                && area.contains(position)
                && ui.layer_id_at(position).is_none_or(|layer| layer.order == Order::Background)
        };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. } if self.press.is_none() && is_ours(pos) => {
                    // egui takes the focus from a text field on a click, but not on a drag.
                    ui.memory_mut(egui::Memory::stop_text_input);
                    self.begin(context, pos, button);
                }
                Event::PointerMoved(position) => self.drag(context, position),
                Event::PointerButton { button, pressed: false, .. } => {
                    if let Some(press) =
                        self.press.take_if(|press| press.button == button).filter(|press| !press.is_drag)
                    {
                        self.click(context, press);
                    }
                }
                Event::WindowFocused(false) => self.press = None,
                _ => continue,
            }
            ui.request_repaint();
        }
    }

    fn begin(&mut self, context: &mut EditContext, position: Pos2, button: PointerButton) {
        let tool = match (button, self.tool) {
            _ if self.floating.is_some() => Tool::Pan,
            (PointerButton::Primary, tool) => tool,
            (PointerButton::Secondary, Tool::Pan) => Tool::Paint(self.ink()),
            _ => Tool::Pan,
        };
        let cell = context.canvas.cell_at(position);
        self.gesture += 1;
        // A brush of one cell paints only once it moves, because a click toggles the cell and a stroke sets it.
        let paints_now = matches!(tool, Tool::Paint(ink) if ink == Ink::Blank || context.brush > 1);
        self.press =
            Some(Press { button, tool, positions: [position; 2], cells: [cell.clone(), cell], is_drag: paints_now });
        if paints_now {
            self.paint(context, context.canvas.cell_at(position));
        }
    }

    fn drag(&mut self, context: &mut EditContext, position: Pos2) {
        let Some(press) = &mut self.press else { return };
        let cell = context.canvas.cell_at(position);
        press.is_drag |= match press.tool {
            Tool::Paint(_) => cell != press.cells[0],
            _ => position.distance(press.positions[0]) >= STILL,
        };
        match press.tool {
            _ if !press.is_drag => {}
            Tool::Pan => context.canvas.pan(std::mem::replace(&mut press.positions[1], position) - position),
            Tool::Paint(_) if cell == press.cells[1] => {}
            Tool::Paint(_) => self.paint(context, cell),
            Tool::Select => {
                let parts = context.config.spec.topology.parts_of(&Rect::between(&press.cells[0], &cell));
                self.selection = Rect::around(parts.into_iter().map(|(part, _)| Some(part)));
            }
        }
    }

    fn paint(&mut self, context: &EditContext, to: Point) {
        if let Some(Press { tool: Tool::Paint(ink), cells: [_, last], .. }) = &mut self.press {
            let stroke = Stroke { from: std::mem::replace(last, to.clone()), to, size: context.brush };
            context.playback.send(Command::Edit(Edit::Paint(stroke, *ink), Some(self.gesture)));
        }
    }

    fn click(&mut self, context: &EditContext, Press { button, tool, cells: [cell, _], .. }: Press) {
        let edit = match (tool, self.floating.take()) {
            (_, Some(clip)) if button == PointerButton::Primary => {
                if let Some(rule) = self.floating_rule.take() {
                    context.playback.send(Command::Reconfigure(WorldConfig {
                        spec: Spec { rule, ..context.config.spec },
                        ..context.config
                    }));
                }
                let corner = clip.area.centred_on(&cell).first();
                Edit::Paste(clip.at(&corner))
            }
            (Tool::Paint(ink), None) => Edit::Toggle(cell, ink),
            (Tool::Pan | Tool::Select, None) if button == PointerButton::Primary => {
                if self.selection.take().is_some()
                    || tool == Tool::Select
                    || context.canvas.points_per_cell() < CLICKABLE_CELL
                {
                    return;
                }
                Edit::Toggle(cell, self.ink())
            }
            _ => return,
        };
        context.playback.send(Command::Edit(edit, None));
    }

    pub(super) fn edit_selection(&self, playback: &Playback, edit: impl FnOnce(Rect) -> Edit) {
        self.selection.clone().map(edit).into_iter().for_each(|edit| playback.send(Command::Edit(edit, None)));
    }

    /// Undoing may turn the cells back, and then the selection would no longer be around them.
    pub(super) fn drop_turned_selection(&mut self) {
        self.selection.take_if(|selection| self.turned.as_ref() == Some(selection));
    }

    /// Turns the paste if there is one, and otherwise the selection.
    pub(super) fn turn(&mut self, turn: Turn, playback: &Playback, topology: Topology) {
        match (&mut self.floating, &mut self.selection) {
            (Some(clip), _) => *clip = clip.turned(turn),
            (None, Some(area)) => {
                playback.send(Command::Edit(Edit::Turn(area.clone(), turn), None));
                *area = Some(turned_area(area, turn)).filter(|turned| topology.holds(turned)).unwrap_or(area.clone());
                self.turned = Some(area.clone());
            }
            (None, None) => {}
        }
    }
}
