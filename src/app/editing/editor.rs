//! One world's editing state: the tool, the selection and the paste that is being placed, and the operations on them.

use egui::Ui;

use super::floating::{FloatingPaste, LoadedPaste, PasteOutcome};
use super::found_object::{FoundObject, SelectedObject};
use super::population::SelectionPopulation;
use super::selection_move::SelectionMove;
use super::shrinking::Shrinking;
use super::stencil_paste::StencilPaste;
use crate::app::files::source::WorldSource;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::widgets::progress;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::document::{Command, Frame, SeekTarget, Status, WorldConfig};
use crate::edit::{Edit, FigureKind, Ink, PasteMode, Selection};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::playback::Playback;
use crate::world::{Spec, Topology};

/// The tool that decides what the left button does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Pan,
    Paint(Ink),
    Select,
}

/// The shape that the Draw, Erase and Obstacle tools paint.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PaintShape {
    #[default]
    Freehand,
    Figure(FigureKind),
    Flood,
}

/// The chosen tool and its options, which stay the same when the user switches tabs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Toolset {
    pub(crate) tool: Tool,
    pub(crate) shape: PaintShape,
    /// Whether rectangles and ellipses are filled.
    pub(crate) is_filled: bool,
    pub(crate) paste_mode: PasteMode,
}

/// The progress of dragging a pattern in from the library. The user may drop it before its file has been read.
pub(super) enum LibraryDrag {
    Held,
    DroppedAt(Point),
}

#[derive(Default)]
pub(crate) struct Editor {
    pub(crate) toolset: Toolset,
    /// The cell state that the Draw tool paints, minus one, so that the default is state 1.
    state_index: u8,
    /// The selected cells. On a torus, the rectangle may extend across an edge of the grid.
    pub(crate) selection: Option<Rect>,
    /// The object that the selection was made from. It counts only while the selection is still that object's area.
    object: Option<SelectedObject>,
    pub(crate) shrinking: Shrinking,
    pub(crate) population: SelectionPopulation,
    /// The selection just after its cells were last rotated, flipped or moved. If the selection is still this area at
    /// an Undo, it is cleared, because the cells may go back to where they were.
    moved: Option<Rect>,
    selection_move: Option<SelectionMove>,
    pub(crate) floating: Option<FloatingPaste>,
    /// The text or picture that the floating paste is made from, if it is made from one.
    pub(crate) stencil: Option<StencilPaste>,
    /// The job that is reading a pattern to be pasted.
    reading: Option<Job<PasteOutcome>>,
    /// A pattern that could not be pasted for lack of its rule, and that the explorer is to open instead.
    pub(crate) to_open: Option<WorldSource>,
    pub(super) library_drag: Option<LibraryDrag>,
    /// The number of the latest gesture, such as a brush stroke or a drag of the selection. Edits that share a number
    /// are undone together.
    gesture: u64,
}

impl Editor {
    pub(crate) fn state(&self) -> u8 {
        self.state_index + 1
    }

    /// What the Draw tool paints, which is the chosen cell state.
    pub(crate) fn ink(&self) -> Ink {
        Ink::State(self.state())
    }

    /// Chooses the state that the Draw tool paints. State 0 is treated as state 1.
    pub(crate) fn choose_state(&mut self, state: u8) {
        self.state_index = state.saturating_sub(1);
        if matches!(self.toolset.tool, Tool::Paint(Ink::State(_))) {
            self.toolset.tool = Tool::Paint(self.ink());
        }
    }

    /// Takes over the tool and any paste from another tab's editor. The state to draw with is not taken, because it may
    /// mean something else under this world's rule.
    pub(crate) fn take_over_from(&mut self, other: &mut Self) {
        (self.toolset, self.stencil, self.floating) = (other.toolset, other.stencil.take(), other.floating.take());
        (self.reading, self.library_drag) = (other.reading.take(), other.library_drag.take());
        self.choose_state(self.state());
    }

    pub(super) fn next_gesture(&mut self) -> u64 {
        self.gesture += 1;
        self.gesture
    }

    /// Whether a paste, a text or a picture is following the pointer.
    pub(crate) fn is_placing(&self) -> bool {
        self.floating.is_some() || self.stencil.is_some()
    }

    /// Discards the paste, even if it is still being read. Returns whether there was one.
    pub(crate) fn drop_paste(&mut self) -> bool {
        let had_one = self.is_placing() || self.reading.is_some();
        (self.floating, self.stencil, self.reading, self.library_drag) = (None, None, None, None);
        had_one
    }

    /// Starts to read a pattern as a floating paste. If `is_dragged` is true, the paste is placed where the mouse
    /// button is released.
    pub(crate) fn pick_up(&mut self, source: WorldSource, is_dragged: bool, environment: &Environment) {
        self.drop_paste();
        (self.reading, self.library_drag) =
            (Some(LoadedPaste::start(source, environment)), is_dragged.then_some(LibraryDrag::Held));
    }

    pub(crate) fn begin_stencil(&mut self, stencil: StencilPaste) {
        self.drop_paste();
        (self.stencil, self.selection) = (Some(stencil), None);
    }

    /// Pastes the floating cells as if the pointer were at `cell`. Returns the area that they cover, or `None` if there
    /// is nothing to paste.
    pub(crate) fn place(&mut self, cell: &Point, playback: &Playback) -> Option<Rect> {
        let (floating, status) = (self.floating.take()?, playback.status());
        self.drop_paste();
        let (config, rule) = (status.frame.config, floating.rule_for(&status.frame));
        // The paste is lined up for one generation, so a world that is on the move must not be in another when it
        // lands.
        let generation = floating
            .generation_for(&status.frame)
            .filter(|generation| status.is_running || status.seek.is_some() || *generation != status.frame.generation);
        generation.iter().for_each(|generation| playback.send(Command::Seek(SeekTarget::Scrub(generation.clone()))));
        if rule != config.spec.rule {
            playback.send(Command::Reconfigure(WorldConfig { spec: Spec { rule, ..config.spec }, ..config }));
        }
        let clip = floating.cells.clip()?.clone().moved_by(&floating.offset_for(cell, &status.frame));
        let area = clip.area.clone();
        playback.send(Command::Edit(Edit::Paste(clip, self.toolset.paste_mode), None));
        if generation.is_some() && status.is_running {
            playback.send(Command::resume(&status));
        }
        Some(area)
    }

    /// Handles finished jobs, and sends any pending move of the selection to the world.
    pub(crate) fn poll(&mut self, ui: &Ui, playback: &Playback, status: &Status, environment: &mut Environment) {
        self.poll_paste(playback, status, environment);
        self.shrinking.poll(&mut self.selection, environment);
        self.object.take_if(|object| self.selection.as_ref() != Some(&object.selection.area));
        self.selection_move.take_if(|moving| !moving.is_current(self.selection.as_ref(), playback));
        if let Some(moving) = &mut self.selection_move {
            moving.poll(environment);
            self.follow_move();
            // A move is sent only once earlier edits are done, so moves that come faster than the world can make them
            // are merged.
            if status.pending_edits == 0 {
                self.finish_move(playback);
            }
        }
        let is_dragging = ui.input(|input| input.pointer.any_down());
        let wait = self.population.poll(self.selected(playback), is_dragging, playback, status, environment);
        wait.into_iter().for_each(|wait| ui.request_repaint_after(wait));
    }

    fn poll_paste(&mut self, playback: &Playback, status: &Status, environment: &mut Environment) {
        if let Some(outcome) = Job::finished(&mut self.reading) {
            let notices = &mut environment.notices;
            match notices.checked(outcome) {
                Some(PasteOutcome::Loaded(read)) => self.floating = Some(read.into_floating(&status.frame, notices)),
                Some(PasteOutcome::NeedsRule(source)) => {
                    self.to_open = Some(source);
                    (environment.waker)();
                }
                None => {}
            }
            self.selection.take_if(|_| self.floating.is_some());
            self.library_drag.take_if(|_| self.floating.is_none());
        }
        let (rule, state) = (status.frame.config.spec.rule, self.state());
        if let Some(outcome) = self.stencil.as_mut().and_then(|stencil| stencil.poll(rule, state, environment)) {
            self.floating = environment.notices.checked(outcome).flatten().map(FloatingPaste::new);
            self.stencil.take_if(|stencil| stencil.is_unreadable());
        }
        let Some(floating) = &mut self.floating else { return };
        floating.cells.poll(floating.rule_for(&status.frame), environment);
        if let Some(LibraryDrag::DroppedAt(cell)) = &self.library_drag {
            // A pattern that is dragged in from the library is placed as soon as it is dropped, so it is left selected
            // for the user to rotate or flip.
            self.selection = self.place(&cell.clone(), playback);
            self.moved = self.selection.clone();
        }
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        progress::show_card(&mut self.reading, ui, "Reading the paste", true);
        self.stencil
            .iter_mut()
            .for_each(|stencil| progress::show_card(&mut stencil.making, ui, "Making the cells", false));
    }

    /// The selected cells: those of an object if one is selected and the world has not changed since, and otherwise
    /// the whole rectangle.
    pub(crate) fn selected(&self, playback: &Playback) -> Option<Selection> {
        let object = self.selected_object().filter(|object| object.changes_sent == playback.changes_sent());
        object.map(|object| object.selection.clone()).or_else(|| self.selection.clone().map(Selection::from))
    }

    /// The apgcode of the object that is selected, if the selection was made from one.
    pub(crate) fn selected_apgcode(&self) -> Option<&str> {
        self.selected_object().map(|object| object.apgcode.as_str())
    }

    fn selected_object(&self) -> Option<&SelectedObject> {
        self.object.as_ref().filter(|object| self.selection.as_ref() == Some(&object.selection.area))
    }

    /// Selects the cells of an object, and stops the world at the generation in which the object was found.
    pub(crate) fn select_object(&mut self, object: &FoundObject, playback: &Playback, budget: Budget) -> Result<()> {
        let (status, selection) = (playback.status(), object.selection(budget)?);
        if status.edition != object.edition || status.pending_edits > 0 {
            return Err(Error::invalid("the world has been edited since that object was found"));
        }
        if status.is_running || status.seek.is_some() || status.frame.generation != object.generation {
            playback.send(Command::Seek(SeekTarget::Scrub(object.generation.clone())));
        }
        self.drop_paste();
        (self.selection, self.selection_move) = (Some(selection.area.clone()), None);
        let (apgcode, changes_sent) = (object.apgcode.clone(), playback.changes_sent());
        self.object = Some(SelectedObject { apgcode, selection, changes_sent });
        Ok(())
    }

    /// Makes `selection` the selection, after an edit that was sent for its cells. An object thus stays selected.
    fn reselect(&mut self, selection: Selection, playback: &Playback) {
        let object = self.object.take().filter(|object| self.selection.as_ref() == Some(&object.selection.area));
        self.selection = Some(selection.area.clone());
        self.object =
            object.map(|object| SelectedObject { selection, changes_sent: playback.changes_sent(), ..object });
    }

    /// Edits the selection's whole rectangle, even if an object is selected.
    pub(crate) fn edit_area(&self, playback: &Playback, edit: impl FnOnce(Rect) -> Edit) {
        self.selection.clone().map(edit).into_iter().for_each(|edit| playback.send(Command::Edit(edit, None)));
    }

    pub(crate) fn clear(&mut self, playback: &Playback) {
        let Some(selection) = self.selected(playback) else { return };
        playback.send(Command::Edit(Edit::Clear(selection.clone()), None));
        self.reselect(selection, playback);
    }

    pub(crate) fn clear_outside(&mut self, playback: &Playback) {
        let Some(selection) = self.selected(playback) else { return };
        let kept = selection.clone();
        playback.send(Command::EditWhole(Box::new(move |area| Edit::ClearOutside(area, kept.clone()))));
        self.reselect(selection, playback);
    }

    /// Clears the envelope of the selection's rectangle, or of the whole world if nothing is selected.
    pub(crate) fn clear_envelope(&self, playback: &Playback) {
        match self.selection {
            Some(_) => self.edit_area(playback, Edit::ClearEnvelope),
            None => playback.send(Command::EditWhole(Box::new(Edit::ClearEnvelope))),
        }
    }

    pub(crate) fn shrink(&mut self, playback: &Playback, environment: &Environment) {
        if let Some(selection) = self.selected(playback) {
            self.shrinking.start(selection, playback, environment);
        }
    }

    /// Undoes or redoes the last shrink of the selection if that comes next, and otherwise the last edit.
    pub(crate) fn undo_or_redo(&mut self, undoes: bool, playback: &Playback) {
        if !self.shrinking.switch(undoes, &mut self.selection, &playback.status()) {
            // Cells that were just moved or turned may go back, which would leave the selection in the wrong place.
            self.selection.take_if(|selection| self.moved.as_ref() == Some(selection));
            playback.send(if undoes { Command::Undo } else { Command::Redo });
        }
    }

    /// Whether the paste, or else the selection, is a pattern of triangles. A text or a picture is not.
    pub(crate) fn holds_triangles(&self, frame: &Frame) -> bool {
        self.floating
            .as_ref()
            .map_or(Some(frame.config.spec.rule), |floating| floating.rule)
            .is_some_and(|rule| rule.is_triangular())
    }

    /// Rotates or flips the paste if there is one, and otherwise the selection.
    pub(crate) fn turn(&mut self, turn: Turn, playback: &Playback, topology: Topology) {
        self.stencil.iter_mut().for_each(|stencil| stencil.style.turns.push(turn));
        if let Some(floating) = &mut self.floating {
            floating.turn(turn);
        } else if let Some(selection) = self.selected(playback) {
            let turned = selection.turned(turn, playback.status().frame.config.spec.rule);
            playback.send(Command::Edit(Edit::Turn(selection.clone(), turn), None));
            self.reselect(if topology.holds(&turned.area) { turned } else { selection }, playback);
            self.moved = self.selection.clone();
        }
    }

    /// Moves the paste if there is one, and otherwise the selection. A selection's move reaches the world in a later
    /// frame, or at [`Self::finish_move`].
    pub(crate) fn nudge(&mut self, offset: &Point, playback: &Playback) {
        if let Some(floating) = &mut self.floating {
            floating.cells.transform(|clip| clip.clone().moved_by(offset));
        } else if let Some(moving) = self.current_or_new_move(playback) {
            (moving.offset, moving.has_moved) = (moving.offset.plus(offset), true);
            self.follow_move();
        }
    }

    /// Puts the selection where the move in progress has taken its cells.
    fn follow_move(&mut self) {
        let Some(area) = self.selection_move.as_ref().map(SelectionMove::area) else { return };
        self.object.iter_mut().for_each(|object| object.selection.area = area.clone());
        self.selection = Some(area);
    }

    /// Sends any pending move of the selection to the world.
    pub(crate) fn finish_move(&mut self, playback: &Playback) {
        if let Some(moving) = self.selection_move.as_mut().filter(|moving| moving.has_moved) {
            let selection = moving.send(playback);
            self.reselect(selection, playback);
            self.moved = self.selection.clone();
        }
    }

    /// Steps the paste, or else the selection, by `steps` generations without stepping the rest of the world.
    pub(crate) fn step(&mut self, steps: i64, playback: &Playback, environment: &Environment) {
        self.selection_move.take_if(|moving| !moving.can_step());
        let frame = playback.status().frame;
        let rule = self.floating.as_ref().map_or(frame.config.spec.rule, |floating| floating.rule_for(&frame));
        let steps = if rule.counts_in_twos() { 2 * steps } else { steps };
        if let Some(floating) = &mut self.floating {
            floating.cells.wanted += steps;
        } else if let Some(moving) = self.current_or_new_move(playback) {
            moving.step(steps, playback, environment);
        }
    }

    /// Whether the selection is being shrunk, or a move or step of it has yet to reach the world.
    pub(crate) fn is_changing_selection(&self) -> bool {
        self.shrinking.is_measuring() || self.selection_move.as_ref().is_some_and(SelectionMove::is_unfinished)
    }

    /// The number of generations by which the paste or the selection has been stepped.
    pub(crate) fn phase(&self) -> i64 {
        let pasted = self.floating.as_ref().map(|floating| floating.cells.wanted);
        pasted.or(self.selection_move.as_ref().map(SelectionMove::phase)).unwrap_or(0)
    }

    /// The move in progress, or else a new one. Returns `None` if nothing is selected.
    fn current_or_new_move(&mut self, playback: &Playback) -> Option<&mut SelectionMove> {
        self.selection_move.take_if(|moving| !moving.is_current(self.selection.as_ref(), playback));
        self.object.take_if(|object| self.selection.as_ref() != Some(&object.selection.area));
        let (selection, gesture) = (self.selected(playback)?, self.next_gesture());
        Some(self.selection_move.get_or_insert_with(|| SelectionMove::new(selection, gesture, playback)))
    }
}
