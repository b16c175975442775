//! Copies cells and links to the clipboard as text, and turns pasted text into cells.

use egui::{Context, Event, Ui, ViewportCommand};

use super::link::length_warning;
use super::source::WorldSource;
#[cfg(browser)]
use crate::app::host::browser::PageMessage;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::notices::Notices;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::{progress, text};
use crate::cells::{Plane, Planes};
use crate::document::SnapshotScope;
use crate::error::{Error, Result};
use crate::format::{self, Format};
#[cfg(browser)]
use crate::memory::Budget;
use crate::numbers::{abridged, grouped};
use crate::world::{Census, Metadata, Spec, Topology, World};

/// The size of the longest text that is put on the clipboard.
const MOST_BYTES: usize = 64 << 20;

/// The reason for reading the clipboard: to paste into the current world, or to open as a new one.
#[derive(Clone, Copy)]
pub(crate) enum ClipboardUse {
    Paste,
    Open,
}

/// A text that is ready for the clipboard.
struct CopiedText {
    text: String,
    /// The notice that tells the user what was copied.
    summary: String,
    warnings: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Clipboard {
    /// The use for the next text that is pasted, or `None` if no text is expected.
    wanted: Option<ClipboardUse>,
    /// The job that is writing cells or a link as text.
    copying: Option<Job<CopiedText>>,
    /// The title for the share sheet, if the job's link goes there instead of to the clipboard.
    shared_title: Option<String>,
}

impl Clipboard {
    /// Asks the host for the clipboard's text, which arrives as an event in a later frame.
    pub(crate) fn ask_for_text(&mut self, context: &Context, purpose: ClipboardUse) {
        self.wanted = Some(purpose);
        context.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    /// Prepares for text that the browser pastes without being asked. If `purpose` is `None`, the text is left to the
    /// field that has the focus.
    #[cfg(browser)]
    pub(crate) fn expect_text(&mut self, purpose: Option<ClipboardUse>) {
        self.wanted = purpose.and(self.wanted.or(purpose));
    }

    /// Copies a link to the world, or hands it to the system's share sheet if `shares` is true.
    pub(crate) fn copy_link(&mut self, shares: bool, workspace: &Workspace, environment: &Environment) {
        self.shared_title = shares.then(|| workspace.info.name().into());
        let (address, budget) = (environment.address.clone().unwrap_or_default(), environment.setup.budget);
        let maker = workspace.link_maker();
        self.copying = Some(Job::start(&environment.waker, move |_| {
            let link = format!("{address}#{}", maker.fragment(budget)?);
            let summary = format!("Copied a link of {} characters", grouped(link.len()));
            Ok(CopiedText { warnings: length_warning(&link).into_iter().collect(), text: link, summary })
        }));
    }

    /// Copies the selection, or the whole world if nothing is selected. If `cuts` is true, the selection is also
    /// cleared.
    pub(crate) fn copy(&mut self, cuts: bool, workspace: &Workspace, environment: &Environment) {
        let (scope, metadata) = match workspace.editor.selected(&workspace.playback) {
            Some(selection) if cuts => (SnapshotScope::Cut(selection), Metadata::default()),
            Some(selection) => (SnapshotScope::Selected(selection), Metadata::default()),
            None => (SnapshotScope::Whole, workspace.info.metadata.clone()),
        };
        let pending = workspace.playback.read(scope);
        let advice = if cuts { "Undo brings them back" } else { "save them to a file" };
        self.copy_world(move || Ok(pending.wait()?.world.with_metadata(metadata)), None, advice, environment);
    }

    /// Copies the cells of the object that is pointed at or chosen in the Census panel, as they were when it was found.
    pub(crate) fn copy_object(&mut self, workspace: &mut Workspace, environment: &mut Environment) {
        let (Some(object), budget) = (workspace.pointed.object(), environment.setup.budget) else { return };
        let Some(shape) = object.shape.clone() else {
            // The cells of a vast object are not kept, so they are read from the world by selecting them.
            let selected = workspace.editor.select_object(object, &workspace.playback, budget);
            if environment.notices.checked(selected).is_some() {
                self.copy(false, workspace, environment);
            }
            return;
        };
        let spec = Spec { rule: workspace.spec().rule.without_suffix(), topology: Topology::Unbounded };
        let world = move || {
            let planes = (0..spec.rule.planes()).map(|plane| shape.to_tree(plane, budget).map(Plane::Tree));
            World::from_cells(spec, &Planes::from_states(planes.collect::<Result<_>>()?, Plane::default()), budget)
        };
        self.copy_world(world, Some(object.title.clone()), "save them to a file", environment);
    }

    /// Copies the world that `read` gives. The notice calls it `title`, or else counts its cells. `advice` is for the
    /// user if the text would be too long.
    fn copy_world(
        &mut self,
        read: impl FnOnce() -> Result<World> + Send + 'static,
        title: Option<String>,
        advice: &'static str,
        environment: &Environment,
    ) {
        let (rule_folders, budget) = (environment.rule_folders.clone(), environment.setup.budget);
        self.shared_title = None;
        self.copying = Some(Job::start(&environment.waker, move |_| {
            let world = read()?;
            let written = [Format::Rle, Format::Macrocell].into_iter().find_map(|format| {
                Some((format::write_for_pasting(&world, format, &rule_folders, MOST_BYTES, budget)?, format))
            });
            let ((text, warnings), format) = written
                .ok_or_else(|| Error::too_large(format!("there are too many cells for the clipboard; {advice}")))?;
            let population = Census::of(world.cells(), budget)?.population;
            let plural = if population.bits() == 1 { "" } else { "s" };
            let cells =
                title.map_or_else(|| format!("{} cell{plural}", abridged(population)), |title| format!("the {title}"));
            Ok(CopiedText { text, summary: format!("Copied {cells} as {format}"), warnings })
        }));
    }

    /// Handles a finished copy and any pasted text. Returns the pasted text if it is to be opened as a world.
    pub(crate) fn poll(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        environment: &mut Environment,
    ) -> Option<WorldSource> {
        let notices = &mut environment.notices;
        if let Some(CopiedText { text, summary, warnings }) =
            Job::finished(&mut self.copying).and_then(|outcome| notices.checked(outcome))
        {
            match self.shared_title.take() {
                #[cfg(browser)]
                Some(title) => PageMessage::Share { link: text, title }.post(),
                _ => {
                    ui.copy_text(text);
                    notices.tell(summary);
                    warnings.into_iter().for_each(|warning| notices.warn(warning));
                }
            }
        }
        let purpose = self.wanted?;
        // The event is removed from the input, so that no text field receives the same paste.
        let event = ui.input_mut(|input| input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).last());
        let Some(Event::Paste(text)) = event else { return None };
        self.wanted = None;
        // The layers of a Generations apgcode mean nothing without a rule, so a bare one takes this world's.
        let rule = workspace.playback.status().frame.config.spec.rule;
        let takes_rule = format::is_apgcode_without_rule(text.trim()) && rule.has_apgcode_layers();
        let text = if takes_rule { format!("{}/{rule}", text.trim()) } else { text };
        let source = environment.notices.checked(WorldSource::of_text(text))?;
        match purpose {
            ClipboardUse::Open => return Some(source),
            ClipboardUse::Paste if matches!(source, WorldSource::Link(_)) => return Some(source),
            ClipboardUse::Paste => workspace.editor.pick_up(source, false, environment),
        }
        None
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        progress::show_card(&mut self.copying, ui, "Copying", false);
    }
}

pub(crate) fn copy_apgcode(apgcode: &str, context: &Context, notices: &mut Notices) {
    context.copy_text(apgcode.into());
    notices.tell(format_args!("Copied {}", text::shortened(apgcode, 60)));
}

/// Writes a world as text, and returns the text with the writer's warnings. Returns `None` if it is too long for the
/// clipboard, or the format is not text.
#[cfg(browser)]
pub(crate) fn as_text(world: &World, format: Format, budget: Budget) -> Option<(String, Vec<String>)> {
    let (bytes, warnings) = format::write_bounded(world, format, false, MOST_BYTES, budget)?;
    Some((String::from_utf8(bytes).ok()?, warnings))
}
