//! Decides whether each action is enabled, and whether it is switched on.

use super::table::Action;
use crate::app::canvas::Tracking;
use crate::app::editing::{Editor, PaintShape, Tool};
use crate::app::session::settings::Settings;
use crate::app::session::tabs::Tabs;
use crate::app::widgets::controls::ActionState;
use crate::document::Status;
use crate::edit::{FigureKind, Ink, PasteMode};
use crate::rule::Suffix;

/// The tool that an action selects, or `None` if the action is not a tool.
pub(crate) fn tool_of(action: Action, editor: &Editor) -> Option<Tool> {
    Some(match action {
        Action::Pan => Tool::Pan,
        Action::Draw => Tool::Paint(editor.ink()),
        Action::Erase => Tool::Paint(Ink::Blank),
        Action::Obstacle => Tool::Paint(Ink::Obstacle),
        Action::Select => Tool::Select,
        _ => return None,
    })
}

pub(crate) fn shape_of(action: Action) -> PaintShape {
    match action {
        Action::Line => PaintShape::Figure(FigureKind::Line),
        Action::Rectangle => PaintShape::Figure(FigureKind::Rectangle),
        Action::Ellipse => PaintShape::Figure(FigureKind::Ellipse),
        Action::Flood => PaintShape::Flood,
        _ => PaintShape::Freehand,
    }
}

pub(crate) fn paste_mode_of(action: Action) -> PasteMode {
    match action {
        Action::PasteCopy => PasteMode::Copy,
        Action::PasteXor => PasteMode::Xor,
        _ => PasteMode::Or,
    }
}

/// Everything that decides whether an action is enabled or switched on.
pub(crate) struct ActionContext<'a> {
    pub(crate) tabs: &'a Tabs,
    /// The status of the current tab's world.
    pub(crate) status: &'a Status,
    pub(crate) settings: &'a Settings,
    pub(crate) is_recording: bool,
    pub(crate) is_full_screen: bool,
    pub(crate) shows_interface: bool,
    pub(crate) shows_comments: bool,
}

/// The state of an action. An action that has no arm of its own here is always enabled, and is not a switch.
pub(crate) fn state_of(action: Action, context: &ActionContext) -> ActionState {
    use Action::*;
    use ActionState::Switch;
    let (ActionContext { tabs, status, settings, .. }, workspace) = (context, context.tabs.current());
    let (editor, tracking, rule) = (&workspace.editor, &workspace.canvas.tracking, status.frame.config.spec.rule);
    let (toolset, ready_if) =
        (editor.toolset, |is_ready| if is_ready { ActionState::Ready } else { ActionState::Unavailable });
    match action {
        Undo | Redo if editor.shrinking.switched(action == Undo, editor.selection.as_ref(), status).is_some() => {
            ActionState::Ready
        }
        Undo => ready_if(status.can_undo),
        Redo => ready_if(status.can_redo),
        ClearOutside | Invert | ShrinkSelection => ready_if(editor.selection.is_some()),
        ClearEnvelope => ready_if(rule.has_envelope()),
        SelectObject | CopyObject => ready_if(workspace.pointed.object().is_some()),
        CopyApgcode => ready_if(workspace.pointed.object().is_some() || editor.selected_apgcode().is_some()),
        Back => ready_if(status.is_reversible || status.frame.generation > status.span.start),
        RunBackward if status.is_reversible => Switch(status.is_running && status.is_backward),
        RunBackward => ActionState::Unavailable,
        Cut | Clear | Fill | GoToSelection => ready_if(editor.selection.is_some()),
        TurnRight | TurnLeft | FlipAcross | FlipDown | StepPiece | StepPieceBack | NudgeLeft | NudgeRight | NudgeUp
        | NudgeDown => ready_if(editor.selection.is_some() || editor.floating.is_some()),
        PasteOr | PasteCopy | PasteXor => Switch(paste_mode_of(action) == toolset.paste_mode),
        Pan | Draw | Erase | Obstacle | Select => Switch(tool_of(action, editor) == Some(toolset.tool)),
        Freehand | Line | Rectangle | Ellipse | Flood => {
            Switch(shape_of(action) == toolset.shape && matches!(toolset.tool, Tool::Paint(_)))
        }
        Text | Picture => {
            Switch(editor.stencil.as_ref().is_some_and(|stencil| stencil.style.text.is_some() == (action == Text)))
        }
        LowerState | HigherState => ready_if(rule.states() > 2),
        History if rule.suffix() == Some(Suffix::History) => Switch(true),
        History => ready_if(rule.with_suffix(Suffix::History).is_ok()),
        TogglePanel(panel) => Switch(settings.open_panels().iter().any(|open| open.name() == panel.name)),
        Library => Switch(settings.library),
        Hyperspeed => Switch(status.is_hyper),
        Loop => Switch(status.loop_at.is_some()),
        LastView => ready_if(workspace.canvas.can_fly_back()),
        AutoFit => Switch(workspace.canvas.keeps_fitted()),
        Follow => Switch(matches!(tracking, Tracking::Ship { .. })),
        FollowVelocity => Switch(matches!(tracking, Tracking::Typed { .. })),
        PlayFlight if matches!(tracking, Tracking::Tour { .. }) => Switch(true),
        PreviousBookmark | NextBookmark | PlayFlight | RecordFlight | CopyFlightCommand => {
            ready_if(!workspace.places.stops().is_empty())
        }
        ScriptColours if workspace.script_run.script.look.restyles_cells() => Switch(workspace.follows_script_look),
        ScriptColours => ActionState::Unavailable,
        Icons => Switch(settings.icons),
        GollyColours => Switch(settings.golly_colours),
        Legend => Switch(settings.legend),
        Minimap => Switch(settings.minimap),
        AutoStop => Switch(settings.stop_when_settled),
        Trails => Switch(settings.trails),
        Calm => Switch(settings.calm),
        Labels => Switch(settings.labels),
        ObjectNames => Switch(settings.object_names),
        NextTab | PreviousTab => ready_if(tabs.all().len() > 1),
        Split => Switch(tabs.other().is_some()),
        LinkViews => Switch(tabs.is_linked),
        Record | RecordGif => Switch(context.is_recording),
        FullScreen => Switch(context.is_full_screen),
        Comments => Switch(context.shows_comments),
        HideInterface => Switch(!context.shows_interface),
        _ => ActionState::Ready,
    }
}
