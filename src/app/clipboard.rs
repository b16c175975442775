//! Copying cells out as text, and pasting text in as cells.

use std::io::Cursor;
use std::sync::Arc;

use egui::{Context, Event, Ui, ViewportCommand};

use super::action::Action;
use super::editor::Editor;
use super::environment::Environment;
use super::job::Job;
use super::notices::{Notices, card};
use super::progress;
use super::source::WorldSource;
use super::workspace::Workspace;
use crate::document::SnapshotScope;
use crate::edit::Clip;
use crate::engine::plan;
use crate::error::Error;
use crate::format::{self, Format, Loaded};
use crate::memory::Budget;
use crate::numbers::abridged;
use crate::world::{Census, Metadata, Spec, World};

const MOST_BYTES: usize = 64 << 20;

/// What the clipboard's text is wanted for.
#[derive(Clone, Copy)]
pub(super) enum ClipboardUse {
    Paste,
    Open,
}

#[derive(Default)]
pub(super) struct Clipboard {
    wanted: Option<ClipboardUse>,
    /// Gives the text, and what to say of it.
    copying: Option<Job<(String, String)>>,
    pasting: Option<Job<(Clip, Vec<String>)>>,
    /// The text of the last paste.
    pasted: Arc<String>,
}

impl Clipboard {
    /// The text arrives as an event of a later frame.
    pub(super) fn ask_for_text(&mut self, context: &Context, purpose: ClipboardUse) {
        self.wanted = Some(purpose);
        context.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    pub(super) fn copy(&mut self, cuts: bool, workspace: &Workspace, environment: &Environment) {
        let (scope, metadata) = match workspace.editor.selection.clone() {
            Some(area) => {
                (if cuts { SnapshotScope::Cut(area) } else { SnapshotScope::Area(area) }, Metadata::default())
            }
            None => (SnapshotScope::Whole, workspace.info.metadata.clone()),
        };
        let (pending, budget) = (workspace.playback.read(scope), environment.setup.budget);
        self.copying = Some(Job::start(&environment.waker, move |_| {
            let world = pending.wait()?.world.with_metadata(metadata);
            let written = [Format::Rle, Format::Macrocell]
                .into_iter()
                .find_map(|format| Some((as_text(&world, format, budget)?, format)));
            let advice = if cuts { "Undo brings them back" } else { "save them to a file" };
            let (text, format) = written
                .ok_or_else(|| Error::too_large(format!("there are too many cells for the clipboard; {advice}")))?;
            let population = Census::of(world.cells(), budget)?.population;
            let plural = if population.bits() == 1 { "" } else { "s" };
            Ok((text, format!("Copied {} cell{plural} as {format}", abridged(population))))
        }));
    }

    /// Deals with text that has arrived and with finished work. Returns text that is to be opened as a world.
    pub(super) fn poll(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        environment: &mut Environment,
    ) -> Option<WorldSource> {
        let notices = &mut environment.notices;
        if let Some((text, summary)) = Job::finished(&mut self.copying).and_then(|outcome| notices.checked(outcome)) {
            ui.copy_text(text);
            notices.tell(summary);
        }
        if let Some((clip, warnings)) = Job::finished(&mut self.pasting).and_then(|outcome| notices.checked(outcome)) {
            warnings.into_iter().for_each(|warning| notices.warn(warning));
            start_placing(clip, workspace, notices);
        }
        let purpose = self.wanted?;
        // Taken out of the input, so that no text field gets it too.
        let event = ui.input_mut(|input| input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).last());
        let Some(Event::Paste(text)) = event else { return None };
        self.wanted = None;
        match purpose {
            ClipboardUse::Open => Some(WorldSource::Clipboard(text.into())),
            ClipboardUse::Paste => {
                self.read_paste(text.into(), environment);
                None
            }
        }
    }

    /// Returns the paste if the user would rather open it as a world.
    pub(super) fn show_cards(&mut self, ui: &mut Ui, editor: &mut Editor) -> Option<WorldSource> {
        progress::show_card(&mut self.copying, ui, "Copying", false);
        progress::show_card(&mut self.pasting, ui, "Reading the clipboard", true);
        let hint = |ui: &mut Ui| {
            let [left, right, across, down, drop] =
                [Action::TurnLeft, Action::TurnRight, Action::FlipAcross, Action::FlipDown, Action::Cancel]
                    .map(|action| action.description().plain_key());
            ui.label(format!(
                "Click to place it. {left} and {right} rotate, {across} and {down} flip, {drop} drops it."
            ));
            ui.button("Open as a new world").clicked()
        };
        editor.floating.take_if(|_| card(ui).show(ui, |ui| ui.horizontal_wrapped(hint).inner).inner)?;
        Some(WorldSource::Clipboard(std::mem::take(&mut self.pasted)))
    }

    fn read_paste(&mut self, text: Arc<String>, environment: &Environment) {
        let (budget, rule_folders) = (environment.setup.budget, environment.rule_folders.clone());
        self.pasted = text.clone();
        self.pasting = Some(Job::start(&environment.waker, move |control| {
            let Loaded { world, warnings } = WorldSource::Clipboard(text).read(&rule_folders, budget, control)?;
            let clip = Clip::around(world.cells().to_trees(budget)?, world.rule());
            Ok((clip.ok_or_else(|| Error::invalid("the pattern on the clipboard has no cells"))?, warnings))
        }));
    }
}

fn start_placing(clip: Clip, workspace: &mut Workspace, notices: &mut Notices) {
    let (frame, editor) = (workspace.playback.status().frame, &mut workspace.editor);
    let (rule, own_rule) = (clip.rule, frame.config.spec.rule);
    let is_empty = frame.census.bounds.is_none() && plan::check(Spec { rule, ..frame.config.spec }).is_ok();
    if rule != own_rule {
        let outcome = if is_empty {
            "which this empty world will take".into()
        } else {
            format!("but this world runs {own_rule}")
        };
        notices.tell(format_args!("The paste is for {rule}, {outcome}"));
    }
    editor.floating_rule = (rule != own_rule && is_empty).then_some(rule);
    (editor.floating, editor.selection) = (Some(clip), None);
}

/// Nothing if it would be too long.
fn as_text(world: &World, format: Format, budget: Budget) -> Option<String> {
    let mut room = Cursor::new(vec![0; MOST_BYTES].into_boxed_slice());
    format::write_within(world, format, &mut room, budget).ok()?;
    Some(String::from_utf8_lossy(&room.get_ref()[..room.position() as usize]).into_owned())
}
