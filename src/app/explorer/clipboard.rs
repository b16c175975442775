//! Copying cells out as text, and pasting text in as cells.

use std::io::Cursor;

use egui::{Context, Event, Ui, ViewportCommand};

use super::Explorer;
use crate::app::action::Action;
use crate::app::job::Job;
use crate::app::notices::card;
use crate::app::source::Source;
use crate::error::{Error, Result};
use crate::format::{self, Format, Loaded};
use crate::memory::Budget;
use crate::numbers::abridged;
use crate::playback::Part;
use crate::world::clip::Clip;
use crate::world::{Rule, World};

const MOST_BYTES: usize = 64 << 20;

/// What the clipboard's text is wanted for.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Paste,
    Open,
}

#[derive(Default)]
pub(super) struct Clipboard {
    wanted: Option<Use>,
    /// Gives the text, and what to say of it.
    copying: Option<Job<(String, String)>>,
    pasting: Option<Job<(Clip, Rule, Vec<String>)>>,
    /// The text of the last paste.
    pasted: String,
}

impl Clipboard {
    /// The text arrives as an event of a later frame.
    pub(super) fn ask_for_text(&mut self, context: &Context, purpose: Use) {
        self.wanted = Some(purpose);
        context.send_viewport_cmd(ViewportCommand::RequestPaste);
    }
}

impl Explorer {
    pub(super) fn copy(&mut self, cuts: bool) {
        let (part, metadata) = match self.document.editor.selection.clone() {
            Some(area) => (if cuts { Part::Cut(area) } else { Part::Area(area) }, Default::default()),
            None => (Part::Whole, self.document.metadata.clone()),
        };
        let (reading, budget) = (self.document.playback.read(part), self.setup.budget);
        self.clipboard.copying = Some(Job::start(&self.waker, move |_| {
            let world = reading.wait()?.world.with_metadata(metadata);
            let written = [Format::Rle, Format::Macrocell]
                .into_iter()
                .find_map(|format| Some((as_text(&world, format, budget)?, format)));
            let advice = if cuts { "Undo brings them back" } else { "save them to a file" };
            let (text, format) = written
                .ok_or_else(|| Error::too_large(format!("there are too many cells for the clipboard; {advice}")))?;
            let population = world.layers.census(budget)?.population;
            let plural = if population.bits() == 1 { "" } else { "s" };
            Ok((text, format!("Copied {} cell{plural} as {format}", abridged(population))))
        }));
    }

    pub(super) fn attend_to_clipboard(&mut self, ui: &Ui) {
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        if let Some(text) = ui.input(|input| input.events.iter().find_map(pasted)) {
            match self.clipboard.wanted.take() {
                Some(Use::Open) => self.open(Source::Clipboard(text)),
                Some(Use::Paste) => self.read_paste(text),
                None => {}
            }
        }
        if let Some((text, summary)) = Job::succeeded(&mut self.clipboard.copying, &mut self.notices) {
            ui.copy_text(text);
            self.notices.tell(summary);
        }
        if let Some((clip, rule, warnings)) = Job::succeeded(&mut self.clipboard.pasting, &mut self.notices) {
            warnings.into_iter().for_each(|warning| self.notices.fail(warning));
            self.float(clip, rule);
        }
    }

    fn read_paste(&mut self, text: String) {
        let budget = self.setup.budget;
        self.clipboard.pasted.clone_from(&text);
        self.clipboard.pasting = Some(Job::start(&self.waker, move |control| -> Result<_> {
            let Loaded { world, warnings } = Source::Clipboard(text).read(budget, control)?;
            let clip = Clip::around(world.layers.to_trees(budget)?);
            Ok((clip.ok_or_else(|| Error::invalid("the pattern on the clipboard has no cells"))?, world.rule, warnings))
        }));
    }

    fn float(&mut self, clip: Clip, rule: Rule) {
        let frame = self.status().frame;
        let (differs, is_empty) = (rule != frame.shape.rule, frame.census.bounds.is_none());
        if differs {
            let outcome = if is_empty {
                "which this empty world will take".into()
            } else {
                format!("but this world runs {}", frame.shape.rule)
            };
            self.notices.tell(format_args!("The paste is for {rule}, {outcome}"));
        }
        self.document.editor.floating_rule = (differs && is_empty).then_some(rule);
        (self.document.editor.floating, self.document.editor.selection) = (Some(clip), None);
    }

    pub(super) fn show_clipboard_cards(&mut self, ui: &mut Ui) {
        Job::show_card(&mut self.clipboard.copying, ui, "Copying", false);
        Job::show_card(&mut self.clipboard.pasting, ui, "Reading the clipboard", true);
        let hint = |ui: &mut Ui| {
            let [left, right, across, down, drop] =
                [Action::TurnLeft, Action::TurnRight, Action::FlipAcross, Action::FlipDown, Action::Cancel]
                    .map(|action| action.description().plain_key());
            ui.label(format!(
                "Click to place it. {left} and {right} rotate, {across} and {down} flip, {drop} drops it."
            ));
            ui.button("Open as a new world").clicked()
        };
        if self.document.editor.floating.is_some() && card(ui).show(ui, |ui| ui.horizontal_wrapped(hint).inner).inner {
            self.document.editor.floating = None;
            let text = std::mem::take(&mut self.clipboard.pasted);
            self.open(Source::Clipboard(text));
        }
    }
}

/// Nothing if it would be too long.
fn as_text(world: &World, format: Format, budget: Budget) -> Option<String> {
    let mut room = Cursor::new(vec![0; MOST_BYTES].into_boxed_slice());
    format::write_within(world, format, &mut room, budget).ok()?;
    Some(String::from_utf8_lossy(&room.get_ref()[..room.position() as usize]).into_owned())
}
